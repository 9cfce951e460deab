// A glance at what a link leads to: on hover, on focus, or at the first tap.
(() => {
  "use strict";

  const TARGETS = /^#(term|lemma|claim|equation|account)-/;
  const pages = new Map();
  let glance = null;
  let timer = null;
  let touching = false;

  function linkAt(node) {
    const link = node.closest?.("a[href]");
    const address = link && new URL(link.getAttribute("href"), location);
    const isOurs = address?.origin === location.origin && TARGETS.test(address.hash);
    return isOurs && !link.closest(".glance, nav, #search-results") ? link : null;
  }

  // A book that is opened as files cannot read its other pages. Its links still lead there.
  function pageOf({ pathname }) {
    if (pathname === location.pathname) return document;
    if (location.protocol === "file:") return null;
    const parsed = (html) => new DOMParser().parseFromString(html, "text/html");
    if (!pages.has(pathname)) pages.set(pathname, fetch(pathname).then((x) => x.text()).then(parsed));
    return pages.get(pathname);
  }

  // Of a claim or a lemma, its heading and its statement. Of a block of lines, the first.
  function gist(target) {
    // A further label of a table or a paragraph is an empty span before it.
    if (target.matches("span:empty") && target.nextElementSibling) return gist(target.nextElementSibling);
    const parts = [".claim-heading, summary", ".claim-statement"].map((x) => target.querySelector(x));
    if (parts[1]) return parts;
    return target.matches(".line-group") ? [target.firstElementChild] : [target];
  }

  function copy(part, address) {
    const box = document.createElement("div");
    const whole = part.cloneNode(true);
    box.append(...(part.matches("summary, tr") ? whole.childNodes : [whole]));
    box.querySelectorAll("[id]:not(svg *)").forEach((node) => node.removeAttribute("id"));
    for (const link of box.querySelectorAll("a[href]")) {
      link.setAttribute("href", new URL(link.getAttribute("href"), address));
    }
    for (const formula of box.querySelectorAll(".math:not(:has(mjx-container))")) {
      formula.dataset.tex = formula.textContent;
      formula.textContent = "";
    }
    return box;
  }

  function place(link) {
    const { left, top, bottom } = link.getBoundingClientRect();
    const room = document.documentElement.clientWidth - glance.offsetWidth - 8;
    const isBelow = bottom + glance.offsetHeight < innerHeight || top < glance.offsetHeight;
    glance.style.left = `${scrollX + Math.max(8, Math.min(left, room))}px`;
    glance.style.top = `${scrollY + (isBelow ? bottom + 4 : top - glance.offsetHeight - 4)}px`;
  }

  async function show(link) {
    const address = new URL(link.getAttribute("href"), location);
    const asked = timer;
    const target = (await pageOf(address))?.getElementById(decodeURIComponent(address.hash.slice(1)));
    if (!target || asked !== timer) return;
    hide();
    const box = Object.assign(document.createElement("div"), { className: "glance", opener: link });
    box.setAttribute("role", "tooltip");
    box.dataset.page = address.pathname;
    box.append(...gist(target).map((part) => copy(part, address)));
    document.body.append((glance = box));
    new ResizeObserver(() => glance === box && place(link)).observe(box);
    box.dispatchEvent(new Event("verify-formulas", { bubbles: true }));
  }

  function hide() {
    glance?.remove();
    glance = null;
  }

  function soon(action) {
    clearTimeout(timer);
    timer = setTimeout(action, 250);
  }

  function approach({ target, pointerType }) {
    if (pointerType === "touch" || (touching && !pointerType)) return;
    const link = linkAt(target);
    if (target.closest?.(".glance") || (link && link === glance?.opener)) clearTimeout(timer);
    else soon(link ? () => show(link) : hide);
  }
  document.addEventListener("pointerover", approach);
  document.addEventListener("focusin", approach);
  document.addEventListener("pointerdown", (event) => (touching = event.pointerType === "touch"));
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());

  // The first tap on a symbol or on an equation's number shows it, and the second goes there.
  const onClick = (event) => {
    const link = linkAt(event.target);
    clearTimeout(timer);
    if (touching && link && link !== glance?.opener && /#(term|equation|lemma)-/.test(link.getAttribute("href"))) {
      event.preventDefault();
      show(link);
    } else if (!event.target.closest(".glance") || event.target.closest("a")) {
      setTimeout(hide);
    }
  };
  document.addEventListener("click", onClick, true);
})();
