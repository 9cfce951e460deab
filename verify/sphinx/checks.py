"""The checks of one build: each is executed once, and each must be as recorded and be shown."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from docutils import nodes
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
from verify.sphinx.terms import Terms


class ClaimsError(SphinxError):
    category = "The claims and the book disagree"


@dataclass
class Foot:
    """The keys that a page links to, and those that it shows, with the entry if its foot has it."""

    paper: str = ""
    wanted: list[str] = field(default_factory=list)
    shown: dict[str, nodes.Element | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Checks:
    """Claims, their results, and the commands that repeat them, all by id."""

    app: Sphinx
    claims: dict[str, Claim]
    results: dict[str, Result]
    commands: dict[str, str]
    remaining: dict[str, tuple[str, list[nodes.Node]]] = field(default_factory=dict)
    """For each ``remaining-claims`` directive, its page and the blocks that fall to it."""
    waiting: list[Callable[[], Sequence[nodes.Node]]] = field(default_factory=list)
    """What makes each part of a page that waits until all pages are read."""
    equations: dict[tuple[str, str], str] = field(default_factory=dict)
    """For each paper, and each equation's number or assumption's name, the label of its place."""
    named: dict[tuple[str, str], str] = field(default_factory=dict)
    """The same, for those that an entry states."""
    options: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each page, the anchor at which it first names each option of a command."""
    terms: Terms = field(default_factory=Terms)
    feet: dict[str, Foot] = field(default_factory=lambda: defaultdict(Foot))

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
    def papers(self) -> dict[str, Paper]:
        """By the first word of the ids. Claims that name no paper get a bare one."""
        heads = (id.partition(".")[0] for id in self.claims)
        return {head: Paper(head) for head in heads} | papers_of(self.claims.values())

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
        return self.papers[id.partition(".")[0]].name(id)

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
