// Folds, the typesetting of what they hide, printing, and the signs that something scrolls.
(() => {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const mathjax = new Promise((resolve) => addEventListener("load", resolve)).then(
    () => window.MathJax?.startup?.promise,
  );

  // Typesetting

  const BATCH = 60;
  const inSight = (node) => !node.closest("details:not([open]) > :not(summary)");
  const waiting = () => all("[data-tex]").filter(inSight);

  function reveal(formulas) {
    for (const formula of formulas) {
      formula.textContent = formula.dataset.tex;
      formula.className = "math notranslate nohighlight";
      delete formula.dataset.tex;
    }
    return formulas;
  }

  // In batches, so that the page still answers while a long proof is set.
  let queue = mathjax;
  function typeset() {
    queue = queue.then(async () => {
      for (let left; (left = waiting()).length; ) {
        await window.MathJax?.typesetPromise?.(reveal(left.slice(0, BATCH))).catch(console.error);
        await new Promise((resolve) => setTimeout(resolve));
      }
      linkTerms();
      measure();
    });
  }
  document.addEventListener("toggle", typeset, true);
  document.addEventListener("verify-formulas", typeset);

  // In a formula, an empty space whose class names an entry stands before each term.
  function linkTerms() {
    for (const pointer of all("mjx-container > :first-child [class*='mjx-term-']")) {
      const term = pointer.nextElementSibling;
      const key = pointer.getAttribute("class").match(/mjx-(term-\S+)/)[1];
      pointer.classList.remove(`mjx-${key}`);
      if (!term) continue;
      const link = document.createElementNS(term.namespaceURI, "a");
      link.setAttribute("href", `${pointer.closest(".glance")?.dataset.page ?? ""}#${key}`);
      link.setAttribute("class", "term-link");
      link.setAttribute("tabindex", -1);
      term.replaceWith(link);
      link.append(term);
    }
  }

  // Scrolling

  const SCROLLERS =
    "div.math mjx-container, span.math.wide, .pst-scrollable-table-container, .scroller";

  function shade(box) {
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("more-left", box.scrollLeft > 1);
    box.classList.toggle("more-right", hidden - box.scrollLeft > 1);
  }

  function room(node) {
    const block = node.closest("p, li, td, th, dd, summary, figcaption, div");
    const style = getComputedStyle(block);
    // clientWidth is rounded, and the rectangle is not.
    const inner = block.getBoundingClientRect().width - (block.offsetWidth - block.clientWidth);
    return inner - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight);
  }

  // Only an inline formula that is wider than its line may scroll: scrolling lifts it off the
  // baseline. Less than a pixel could not be scrolled to. All are read before any class is
  // written, to lay the page out once.
  function measure() {
    all("span.math > mjx-container > :first-child")
      .filter(inSight)
      .map((drawn) => [drawn.closest("span.math"), drawn.getBoundingClientRect().width > room(drawn) + 1])
      .forEach(([formula, wide]) => formula.classList.toggle("wide", wide));
    all("span.math:not(.wide):is(.more-left, .more-right)").forEach((x) => x.classList.remove("more-left", "more-right"));
    all(SCROLLERS).filter(inSight).forEach(shade);
  }
  document.addEventListener("scroll", ({ target }) => target.matches?.(SCROLLERS) && shade(target), true);
  addEventListener("resize", measure);

  // Folds

  function unfoldTo(hash) {
    const target = document.getElementById(decodeURIComponent(hash.slice(1)));
    if (!target) return;
    target.querySelector(":scope > details.fold:first-child")?.setAttribute("open", "");
    for (let fold = target; (fold = fold?.closest("details")); fold = fold.parentElement) {
      fold.open = true;
    }
    // Typesetting moves all that follows it, the target too.
    typeset();
    queue = queue.then(() => target.scrollIntoView({ behavior: "instant" }));
  }

  // Going back returns to the link that was followed, with the folds as they were.
  const LINKS = "a:not(.term-link), span.math, div.math, [data-tex]";
  const folds = () => all("details.fold");
  const pageLinks = () => all(LINKS).filter((node) => !node.closest(".glance"));

  function remember(link) {
    const place = link.closest("span.math, div.math") ?? link;
    const left = { open: folds().map((fold) => fold.open), link: pageLinks().indexOf(place) };
    history.replaceState({ left: { ...left, top: place.getBoundingClientRect().top } }, "");
  }

  // Sphinx clears the state as soon as the page has loaded.
  const stateOnLoad = history.state;

  function arrive(state) {
    const left = state?.left;
    if (!left) return unfoldTo(location.hash);
    folds().forEach((fold, k) => (fold.open = left.open[k]));
    typeset();
    queue = queue.then(() => {
      const link = pageLinks()[left.link];
      const align = () => {
        if (link) scrollBy({ top: link.getBoundingClientRect().top - left.top, behavior: "instant" });
      };
      align();
      // The browser may yet restore a position of its own, measured before the folds were open.
      const again = [300, 1000, 2500].map((delay) => setTimeout(align, delay));
      for (const act of ["wheel", "keydown", "pointerdown", "hashchange"]) {
        addEventListener(act, () => again.forEach(clearTimeout), { once: true });
      }
      history.replaceState(null, "");
    });
  }
  addEventListener("hashchange", () => arrive(history.state));
  addEventListener("pageshow", ({ persisted }) => persisted && history.replaceState(null, ""));
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    const address = new URL(link.getAttribute("href"), location).href;
    if (location.hash && address === location.href) unfoldTo(location.hash);
    else remember(link.closest(".glance")?.opener ?? link);
  });

  function offerUnfolding() {
    if (!folds().length) return;
    const atFirst = folds().map((fold) => fold.open);
    const button = Object.assign(document.createElement("button"), {
      type: "button",
      className: "unfold-all",
      textContent: "Unfold all",
    });
    let unfolded = false;
    button.addEventListener("click", () => {
      unfolded = !unfolded;
      folds().forEach((fold, k) => (fold.open = unfolded || atFirst[k]));
      button.textContent = unfolded ? "Fold again" : "Unfold all";
    });
    (document.querySelector("section > h1") ?? folds()[0].parentElement).after(button);
  }

  // Printing

  let afterPrinting = null;
  addEventListener("beforeprint", () => {
    if (afterPrinting) return;
    const page = document.documentElement.dataset;
    const theme = page.theme;
    const closed = all("details.fold:not(.fold-aside):not([open])");
    closed.forEach((fold) => (fold.open = true));
    if (theme) page.theme = "light";
    // The browser prints as soon as this returns, so there is no waiting for a promise.
    if (waiting().length) window.MathJax?.typeset?.(reveal(waiting()));
    afterPrinting = () => {
      closed.forEach((fold) => (fold.open = false));
      if (theme) page.theme = theme;
    };
  });
  addEventListener("afterprint", () => {
    afterPrinting?.();
    afterPrinting = null;
  });

  document.addEventListener("DOMContentLoaded", () => {
    offerUnfolding();
    arrive(stateOnLoad);
    typeset();
  });
})();
