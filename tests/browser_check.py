"""The built book in a real browser. Run it after a build: ``pytest tests/browser_check.py``."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import sync_playwright

BOOK = Path(__file__).parent.parent / "book"
SITE = BOOK / "_build" / "html"
PAGES = sorted(
    path.relative_to(BOOK).with_suffix(".html").as_posix()
    for path in BOOK.rglob("*.md")
    if "_build" not in path.parts
)
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, mjx-container, script, style").forEach(x => x.remove());
    return article.textContent;
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@pytest.fixture(scope="session")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, site):
    """Opens a page at a phone's width. Any error, or any request that leaves the site, fails."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.set_default_timeout(120_000)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("response", lambda response: response.ok or faults.append(response.url))

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    page.route(lambda url: not url.startswith(site), refuse)

    def go(path):
        page.goto(site + path)
        page.evaluate("async () => { await window.MathJax?.startup?.promise }")
        return page

    yield go
    page.close()
    assert faults == []


@pytest.mark.parametrize("path", PAGES)
def test_page(visit, site, path):
    page = visit(path)

    def each(selector, expression):
        return page.eval_on_selector_all(selector, f"all => all.map(x => {expression})")

    assert each("[data-mjx-error]", "x.getAttribute('data-mjx-error')") == []
    assert each("article .math:not(:has(mjx-container))", "x.textContent") == []
    assert [word for word in page.evaluate(PROSE).split() if "$" in word or "\\" in word] == []
    assert 0 not in each("article img", "x.naturalWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    targets = {}
    for link in set(each("a[*|href]", "new URL(x.href.baseVal ?? x.href, location).href")):
        if link.startswith(site):
            address = urlsplit(link)
            targets.setdefault(unquote(address.path[1:]), set()).add(unquote(address.fragment))
    for file, anchors in targets.items():
        html = (SITE / file).read_bytes()
        assert [x for x in anchors if x and f'id="{x}"'.encode() not in html] == [], file


def test_search(visit):
    page = visit("search.html?q=Tsallis")
    page.wait_for_selector("#search-results a[href*='reps/tsallis']")


def test_folding(visit):
    details = visit("pg/recursions.html").locator(".claim-facts + details:visible").first
    source = details.locator(".highlight-python")
    assert not source.is_visible()
    details.locator("summary").click()
    assert source.is_visible()


def test_a_click_in_the_graph_leads_to_the_statement(visit):
    page = visit("standing.html")
    page.locator(".claim-graph a", has_text="Lemma 7").first.click()
    page.wait_for_url("**/pg/final_stage.html#claim-pg-lemma7*")
