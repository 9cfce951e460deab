// Sphinx's search drops numbers and dashes, and quotes raw TeX. This adds the first, and typesets the second.
(() => {
  "use strict";

  // "Eq. (160)", "equation 160" and "(160)" are all ["160"]; "lemma8.ii" is ["lemma", "8", "ii"].
  const SHORT = { thm: "theorem", lem: "lemma", cor: "corollary", alg: "algorithm" };
  const words = (text) =>
    (text.toLowerCase().replaceAll("'", "′").match(/\d+(?:[a-z](?![a-z]))?′?|\p{L}+/gu) ?? [])
      .map((word) => SHORT[word] ?? word)
      .filter((word) => !["eq", "eqn", "equation", "of", "in", "the", "paper"].includes(word));

  const asHTML = (text) => Object.assign(document.createElement("p"), { textContent: text }).innerHTML;

  function numbered(query) {
    const rows = [];
    if (query.trim().startsWith("--") && VERIFY_OPTIONS[query.trim()]) {
      const { page, title, anchor } = VERIFY_OPTIONS[query.trim()];
      rows.push([page, asHTML(`${title}: ${query.trim()}`), anchor, null, 1000, page]);
    }
    for (const entry of VERIFY_NUMBERS) {
      const paper = words(`${entry.head} ${entry.paper}`);
      const name = words(entry.name);
      const asked = words(query).filter((word) => name.includes(word) || !paper.includes(word));
      const byId = entry.id !== "" && entry.id.toLowerCase() === query.trim().toLowerCase();
      const byNumber = /\d/.test(asked) && asked.every((word, k) => word === name[k]);
      if (!byId && !byNumber) continue;
      const title = asHTML(`${entry.paper}, ${entry.name}: ${entry.title}`);
      // The statement comes before its parts, and they before the steps of its proof.
      const score = 1000 + 100 * byId - name.length - 10 * name.includes("step") + !entry.id / 2;
      rows.push([entry.page, title, entry.anchor, null, score, entry.page]);
    }
    rows.sort((a, b) => b[4] - a[4]);
    return rows.filter((row, k) => rows.findIndex((x) => x[0] + x[2] === row[0] + row[2]) === k);
  }

  const search = Search._performSearch;
  if (search) {
    // Results are shown from the end of the list.
    Search._performSearch = (query, ...terms) => [
      ...search(query, ...terms),
      ...numbered(query).reverse(),
    ];
  }

  // While Sphinx cuts a snippet, one private-use character stands for each formula.
  const FIRST = 0xe000;
  const COUNT = 6400;
  const summarise = Search.makeSearchSummary;
  Search.makeSearchSummary = (html, ...rest) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    page.querySelectorAll(".fold-aside, .page-foot, .onlyprint, svg").forEach((node) => node.remove());
    const formulas = [...page.querySelectorAll(".math, [data-tex]")].map((node, k) => {
      // A term's link leads nowhere from this page.
      const tex = (node.dataset.tex ?? node.textContent).replace(/\\mmlToken\{mspace\}\[.*?\]\{\}/g, "");
      node.replaceWith(node.tagName === "SPAN" && k < COUNT ? String.fromCharCode(FIRST + k) : " … ");
      return tex;
    });
    const snippet = summarise(page.documentElement.outerHTML, ...rest) ?? document.createElement("p");
    const pieces = snippet.textContent.split(/([\ue000-\uf8ff])/).map((piece, k) => {
      if (k % 2 === 0) return piece;
      const formula = document.createElement("span");
      formula.dataset.tex = formulas[piece.charCodeAt(0) - FIRST] ?? "";
      return formula;
    });
    snippet.replaceChildren(...pieces);
    setTimeout(() => snippet.dispatchEvent(new Event("verify-formulas", { bubbles: true })));
    return snippet;
  };
})();
