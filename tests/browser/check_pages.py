"""What must be true of every page, at a phone's width and with all of it unfolded."""

import re
from urllib.parse import unquote, urlsplit

import pytest

PROSE = """(article => {
    article.querySelectorAll("pre, code, script, style").forEach(x => x.remove());
    article.querySelectorAll("mjx-container").forEach(x => x.replaceWith("x"));
    return article.textContent;
})(document.querySelector("article").cloneNode(true))"""

BROKEN_WORDS = """all("article :is(td, th)").flatMap(cell => {
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), broken = [];
    for (let text; (text = walker.nextNode()); ) {
        if (text.parentElement.closest("mjx-container")) continue;
        for (const word of text.data.matchAll(/(--)?[A-Za-z]+/g)) {
            const range = new Range();
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            if (new Set([...range.getClientRects()].map(x => x.top)).size > 1) broken.push(word[0]);
        }
    }
    return broken;
})"""

SCROLLS = """x => x.scrollWidth > x.clientWidth + 1 && x.checkVisibility()
    && ["auto", "scroll"].includes(getComputedStyle(x).overflowX)"""


def check_layout(page):
    assert (
        page.ask("document.documentElement.scrollWidth - document.documentElement.clientWidth") <= 0
    )
    assert page.ask(BROKEN_WORDS) == []
    # An inline formula scrolls only if it has a line to itself. Whatever scrolls has a shade.
    assert set(page.each("span.math:not(.wide)", "getComputedStyle(x).overflowX")) <= {"visible"}
    assert all(page.each("span.math.wide", "x.scrollWidth > x.clientWidth"))
    boxes = "article :is(div, span, mjx-container):not(.highlight, .more-right)"
    assert page.ask(f"all({boxes!r}).filter({SCROLLS}).map(x => x.outerHTML.slice(0, 200))") == []


def test_page(chromium, files, any_page):
    page = chromium.go(any_page)
    if page.each("details.fold", "1"):
        page.click(".unfold-all").until("!all('[data-tex]').length").settle()
        assert all(page.each("details.fold", "x.open"))

    assert page.each("[data-mjx-error]", "x.getAttribute('data-mjx-error')") == []
    assert page.each("article .math:not(:has(mjx-container))", "x.textContent") == []
    prose = page.ask(PROSE)
    assert [word for word in prose.split() if "$" in word or "\\" in word] == []
    assert re.findall(r"\d{40}|= \d+ is false", prose) == []
    doubled = "/[,;]$/.test(x.textContent) && /^[,.;]/.test(x.nextSibling?.data ?? '')"
    assert not any(page.each("span.math", doubled))
    assert 0 not in page.each("article img", "x.naturalWidth")
    assert [
        alt for alt in page.each("article img", "x.alt") if re.search(r"[$\\]|  |^$", alt)
    ] == []
    check_layout(page)

    # A proof's line breaks, and none of its reasons is a Python name.
    widths = page.each(".line mjx-container > svg", "x.getBoundingClientRect().width")
    assert max(widths, default=0) < 800
    assert [x for x in page.each(".line-by a", "x.textContent") if re.search("[_“]", x)] == []

    # Figures are drawn with labels of 10 points, at 160 dots to the inch.
    sizes = page.each("img.computed", "x.clientWidth / x.naturalWidth * 160 * 10 / 72")
    assert [size for size in sizes if 0 < size < 10] == []

    targets = {}
    for link in set(page.each("a[*|href]", "new URL(x.href.baseVal ?? x.href, location).href")):
        if link.startswith(page.site):
            address = urlsplit(link)
            targets.setdefault(unquote(address.path[1:]), set()).add(unquote(address.fragment))
    for file, anchors in targets.items():
        html = (files / file).read_bytes()
        assert [x for x in anchors if x and f'id="{x}"'.encode() not in html] == [], file


@pytest.mark.parametrize(
    "path", ["index.html", "pg/final_stage.html", "errata.html", "manual/commands.html"]
)
def test_layout_in_firefox(firefox, path):
    check_layout(firefox.go(path))
