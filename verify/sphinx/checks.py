"""The checks of one build, each executed once and as recorded, and the places that show them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.display import status_iterator

from verify.arithmetic import InputError
from verify.claims import Budget, Claim, Paper, Result
from verify.claims.ids import select
from verify.claims.ledger import BUILT_IN
from verify.claims.loading import papers_of
from verify.report.findings import Finding, findings
from verify.report.results import account, replay_command
from verify.search.workers import all_shards, check_shards, cores, gather
from verify.sources import claims_of, load
from verify.sphinx.elements import badge, joined, status
from verify.sphinx.terms import Terms


class ClaimsError(SphinxError):
    category = "The claims and the book disagree"


class waiting(nodes.General, nodes.Inline, nodes.Element):
    """It stands for what ``later`` was given."""


class Checks:
    """Claims, their results, and the commands that repeat them, all by id."""

    def __init__(
        self, app: Sphinx, claims: dict[str, Claim], results: dict[str, Result], commands: Any
    ) -> None:
        self.app, self.claims, self.results, self.commands = app, claims, results, commands
        self.papers = {head: Paper(head) for head in map(paper_of, claims)}
        """By the first word of the ids. Claims that name no paper get a bare one."""
        self.papers |= papers_of(claims.values())
        self.terms, self._waiting = Terms(), list[Callable[[], Sequence[nodes.Node]]]()
        self.remaining: dict[str, tuple[str, list[nodes.Node]]] = {}
        """For each ``remaining-claims`` directive, its page and the blocks that fall to it."""
        self.equations: dict[tuple[str, str], str] = {}
        """For each paper, and each equation's number or assumption's name, its place's label."""
        self.options: dict[str, dict[str, str]] = defaultdict(dict)
        """For each page, the anchor at which it first names each option of a command."""
        self.about: dict[str, str] = defaultdict(str)
        """The paper that each page is about, if there is just one."""
        self.wanted: dict[str, list[str]] = defaultdict(list)
        """The keys of the terms that each page links to."""
        self.shown: dict[str, dict[str, nodes.Element | None]] = defaultdict(dict)
        """Those that each page shows, with the entry if it stands at the foot."""

    @property
    def page(self) -> str:
        """The page that is being read or written."""
        return self.app.env.docname

    @property
    def places(self) -> dict[str, tuple[str, str]]:
        """The page and the anchor of each label. A place lasts as long as its page."""
        return self.app.env.domaindata["std"]["anonlabels"]

    def mark(self, element: nodes.Element, name: str, page: str = "") -> nodes.Element:
        """Give an element an anchor, unless an earlier one has this label."""
        if name not in self.places:
            element["ids"].append(nodes.make_id(name.replace("′", "-prime")))
            self.places[name] = page or self.page, element["ids"][-1]
        return element

    @cached_property
    def findings(self) -> dict[str, dict[int, Finding]]:
        """Each paper's, under the numbers that its report gives them."""
        return {
            paper: dict(enumerate(findings(self.of_paper(paper), self.results), 1))
            for paper in self.papers
        }

    def of_paper(self, paper: str) -> dict[str, Claim]:
        return {id: claim for id, claim in self.claims.items() if self.papers[paper].has(id)}

    def name(self, id: str) -> str:
        """What its paper calls a claim, or a statement whose parts are claims."""
        return self.papers[paper_of(id)].name(id)

    def beneath(self, head: str) -> list[Claim]:
        """The claims at or beneath an id. There must be one."""
        return select(list(self.claims.values()), [head])

    def selected(self, head: str) -> list[Claim]:
        """The claim with this id, or else the statements beneath it, or else the steps."""
        below = self.beneath(head)
        printed = [c for c in below if not c.is_repair]
        return [c for c in below if c.id == head] or [c for c in below if c.is_statement] or printed

    def paper(self, id: str) -> Paper:
        if id not in self.papers:
            raise InputError(f"{id!r} is no paper's id; there is {', '.join(self.papers)}")
        return self.papers[id]

    def link(self, id: str) -> nodes.Node:
        """A claim's name, as a link to its block."""
        return link_to(label(id), self.name(id))

    def verdict(self, id: str, parts: Sequence[str] = ()) -> nodes.Node:
        """A link to a claim, with its verdict; for an id with ``parts``, with each of theirs."""
        ids = parts or [id]
        results = {status(self.results[part]): self.results[part] for part in ids}
        shown = [link_to(label(ids[0]), self.name(id)), *map(badge, results.values())]
        return nodes.inline("", "", *joined(shown, " "), paper=paper_of(id))

    def fact(self, lemma: Any) -> nodes.Node:
        """A link to an auxiliary lemma, which brings its entry into the book."""
        key = self.terms.key(lemma)
        return self.later(lambda: [link_to(key, self.terms.names[key])], key=key)

    def later(self, make: Callable[[], Sequence[nodes.Node]], **marks: str) -> nodes.Element:
        """What ``make`` gives once every page has been read, and so all places are known."""
        self._waiting.append(make)
        return waiting(number=len(self._waiting) - 1, **marks)

    def fill_in(self, doctree: nodes.document) -> None:
        while found := list(doctree.findall(waiting)):
            for node in found:
                node.parent.replace(node, list(self._waiting[node["number"]]()))


def paper_of(id: str) -> str:
    return id.partition(".")[0]


def label(id: str) -> str:
    """The cross-reference label of a claim."""
    return f"claim-{id.lower()}"


def link_to(name: str, text: str) -> nodes.Node:
    """A link to a label."""
    kind = {"refdomain": "std", "reftype": "ref", "refexplicit": True, "refwarn": True}
    return addnodes.pending_xref("", nodes.inline("", text), reftarget=name, **kind)


def checks_of(app: Sphinx) -> Checks:
    return vars(app)["verify_checks"]


def execute(app: Sphinx) -> None:
    named = app.config.verify_sources
    sources = [name if name == BUILT_IN else str(Path(app.srcdir, name)) for name in named]
    try:
        claims = load(sources)
    except InputError as error:
        raise ClaimsError(str(error)) from None
    budget = Budget()
    work = all_shards(list(claims.values()), budget)
    running = check_shards(partial(load, sources), work, budget, cores())
    pieces = status_iterator(
        running, "checking claims... ", length=len(work), stringify_func=lambda result: result.id
    )
    results = gather(list(pieces), Counter(id for id, _ in work))
    commands = {
        claim.id: replay_command(claim, budget, context=[] if name == BUILT_IN else [name])
        for name, source in zip(named, sources)
        for claim in claims_of(source)
    }
    if wrong := [result for result in results if not result.as_recorded]:
        accounts = ("\n".join(account(claims[r.id], r, commands[r.id])) for r in wrong)
        raise ClaimsError("\n\n".join(accounts))
    # Beside the application, not in its environment, which Sphinx would save for the next build.
    vars(app)["verify_checks"] = Checks(app, claims, {x.id: x for x in results}, commands)
