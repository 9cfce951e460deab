"""The built book in real browsers, with ordinary scrollbars.

Run it after a build: ``pytest tests/browser/check_*.py``. ``BOOK_SITE`` names another build.
"""

import base64
import gc
import io
import os
import shutil
import socket
import threading
import time
import warnings
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

SITE = Path(os.environ.get("BOOK_SITE", Path(__file__).parents[2] / "book" / "_build" / "html"))
PHONE, PATIENCE = 390, 90
TYPESET = """document.readyState === "complete"
    && !all("[data-tex], .math:not(:has(mjx-container))").some(x => x.checkVisibility())"""


def pytest_generate_tests(metafunc):
    if "any_page" in metafunc.fixturenames:
        sources = SITE / "_sources"
        pages = (x.relative_to(sources).with_suffix(".html") for x in sources.rglob("*.md"))
        metafunc.parametrize(
            "any_page", sorted(page.as_posix() for page in pages) or ["index.html"]
        )


def scripted(expression):
    prelude = "const all = selector => [...document.querySelectorAll(selector)];"
    return f"(() => {{ {prelude} return ({expression}); }})()"


class Reader:
    """What the tests ask of a browser. In an expression, ``all(selector)`` is an array."""

    def go(self, path, width=PHONE):
        self.open(self.site + path, width)
        return self.settle()

    def ask(self, expression):
        return self.run(scripted(expression))

    def each(self, selector, expression):
        return self.ask(f"all({selector!r}).map(x => {expression})")

    def until(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.ask(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.2)
        return self

    def settle(self):
        """Wait until every formula in sight is typeset, and the page has been measured again."""
        self.until(TYPESET).run("new Promise(done => setTimeout(done, 100))")
        return self

    def printed(self):
        """The pages of a printout."""
        return PdfReader(io.BytesIO(self.pdf())).pages


class Chromium(Reader):
    """Any error, or any request that leaves the site, is a fault."""

    def __init__(self, browser, site):
        self.site, self.faults = site, []
        self.page = page = browser.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("console", lambda line: line.type == "error" and self.faults.append(line.text))
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("response", lambda reply: reply.status < 400 or self.faults.append(reply.url))
        page.route(lambda url: not url.startswith(site), self.refuse)
        self.run, self.pdf = page.evaluate, page.pdf

    def refuse(self, route):
        self.faults.append(f"outside request: {route.request.url}")
        route.abort()

    def open(self, url, width):
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.goto(url)

    def until(self, expression):
        """Playwright's own wait outlasts a change of page."""
        self.page.wait_for_function(scripted(expression), polling=200)
        return self

    def click(self, selector):
        self.page.locator(selector).first.click()
        return self


class Firefox(Reader):
    """Playwright drives only a Firefox of its own, so Marionette drives the system's."""

    def __init__(self, marionette, site):
        self.site, self.marionette = site, marionette

    def open(self, url, width):
        self.marionette.navigate("about:blank")
        self.marionette.set_window_rect(width=width, height=900)
        self.marionette.navigate(url)

    def run(self, expression):
        return self.marionette.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector):
        element = self.marionette.find_element("css selector", selector)
        self.marionette.execute_script(
            "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", [element]
        )
        element.click()
        return self

    def pdf(self):
        return base64.b64decode(self.marionette._send_message("WebDriver:Print", {}, key="value"))


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


def program(*names):
    return next(filter(None, map(shutil.which, names)), None)


@pytest.fixture(scope="session")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def files():
    return SITE


@pytest.fixture(scope="session")
def chromium_process():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium", "google-chrome"),
            ignore_default_args=["--hide-scrollbars"],
        )


@pytest.fixture
def chromium(chromium_process, site):
    reader = Chromium(chromium_process, site)
    yield reader
    reader.page.close()
    assert reader.faults == []


@pytest.fixture(scope="session")
def firefox(site, tmp_path_factory):
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        from marionette_driver.marionette import Marionette

    if not (binary := program("firefox-esr", "firefox")):
        pytest.skip("Firefox is not installed")
    with socket.socket() as spare:
        spare.bind(("127.0.0.1", 0))
        port = spare.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    # While it waits for Firefox to start, the driver leaves sockets to the garbage collector.
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        marionette = Marionette(
            bin=binary,
            port=port,
            headless=True,
            workspace=str(folder),
            gecko_log=str(folder / "gecko.log"),
            prefs={"widget.gtk.overlay-scrollbars.enabled": False},
        )
        marionette.start_session()
        gc.collect()
    marionette.timeout.script = PATIENCE
    reader = Firefox(marionette, site)
    yield reader
    marionette.quit()
    marionette.cleanup()
    # Its profile must be collected before the interpreter begins to shut down.
    del reader.marionette, marionette
    gc.collect()


@pytest.fixture(params=["chromium", "firefox"])
def reader(request):
    return request.getfixturevalue(request.param)
