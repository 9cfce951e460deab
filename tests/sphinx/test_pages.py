"""What the book's pages refer to is there. Nothing is checked or built."""

import re
from pathlib import Path

import pytest
import yaml

from verify.sources import load
from verify.sphinx.checks import Checks
from verify.sphinx.displays import display

BOOK = Path(__file__).parents[2] / "book"
PAGES = {
    page.relative_to(BOOK).as_posix(): page.read_text("utf-8")
    for folder in (".", "pg", "reps")
    for page in sorted((BOOK / folder).glob("*.md"))
}
DIRECTIVE = re.compile(r"^```\{([a-z-]+)\} (\S+) ?(.*)\n((?:[^`\n].*\n)*)", re.MULTILINE)


@pytest.fixture(scope="module")
def checks():
    config = yaml.safe_load((BOOK / "_config.yml").read_text("utf-8"))
    sources = config["sphinx"]["config"]["verify_sources"]
    return Checks(None, load([x if x == "papers" else str(BOOK / x) for x in sources]), {}, {})


@pytest.mark.parametrize("page", PAGES)
def test_each_reference_resolves(checks, page):
    for id in re.findall(r"\{verdict\}`([^`]+)`", PAGES[page]):
        assert checks.selected(id)
    for kind, id, name, more in DIRECTIVE.findall(PAGES[page]):
        if kind == "display":
            names = [x for x in (name, *more.splitlines()) if x and not x.startswith(":tag:")]
            assert display(checks, id, *names)[0].astext()
        elif kind in ("claim", "proof-step", "remaining-claims", "errata", "dependency-graph"):
            assert checks.selected(id)


def test_each_claim_is_shown_once(checks):
    found = [x[:2] for text in PAGES.values() for x in DIRECTIVE.findall(text)]
    shown = [
        c.id for kind, x in found if kind in ("claim", "proof-step") for c in checks.selected(x)
    ]
    shown += [repair for id in shown if (repair := checks.claims[id].repair)]
    rest = {c.id for kind, x in found if kind == "remaining-claims" for c in checks.beneath(x)}
    assert sorted(shown) == sorted({*checks.claims} - rest.difference(shown))
