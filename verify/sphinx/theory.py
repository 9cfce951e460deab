"""The ``theory`` directive: the definitions and the public lemmas of a module or a package."""

import importlib
import pkgutil
import sys
from collections.abc import Iterator

from docutils import nodes
from sphinx.util.docutils import SphinxDirective

from verify.logic.kernel.terms import Definition, Family
from verify.logic.statements import Assumption, Lemma
from verify.sphinx.checks import Checks, ClaimsError, checks_of
from verify.sphinx.docstrings import Member, is_named_by, members, plain
from verify.sphinx.elements import prose
from verify.sphinx.entries import entry
from verify.sphinx.places import places


class TheoryDirective(SphinxDirective):
    """A section to each module, after those that it builds on."""

    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        checks = checks_of(self.env.app)
        modules = self._modules(self.arguments[0])
        # The lemmas come first, since a statement may be the first to make a space's definition.
        lemmas = {
            key: entry(key, "", checks, member.name)
            for module in modules
            for member in _public(module)
            if isinstance(member.value, Lemma) and (key := checks.terms.key(member.value))
        }
        sections: list[nodes.Node] = []
        seen: set[str] = set()
        for module in modules:
            body: list[nodes.Node] = []
            for member in _public(module):
                if (key := _key(member, checks)) and key not in seen:
                    seen.add(key)
                    body.append(lemmas.get(key) or entry(key, member.text, checks, member.name))
                    places(self.env).setdefault(key, (self.env.docname, key))
            sections += [self._section(module, body)] if body else []
        return sections or prose("None.")

    def _modules(self, name: str) -> list[str]:
        try:
            found = importlib.import_module(name)
            for each in pkgutil.walk_packages(getattr(found, "__path__", ()), f"{name}."):
                importlib.import_module(each.name)
        except ImportError as error:
            raise ClaimsError(f"{self.env.docname}: {name} cannot be imported: {error}") from None
        # Python lists a module once it has run, and so after those that it imports.
        return [x for x in sys.modules if f"{x}.".startswith(f"{name}.")]

    def _section(self, module: str, body: list[nodes.Node]) -> nodes.Node:
        title = nodes.title("", module.rpartition(".")[2].replace("_", " ").capitalize())
        about = prose(plain(sys.modules[module].__doc__))
        return nodes.section("", title, *about, *body, ids=[nodes.make_id(module)])


def _public(module: str) -> Iterator[Member]:
    return (member for member in members(module) if not member.name.startswith("_"))


def _key(member: Member, checks: Checks) -> str:
    value = member.value
    if isinstance(value, Lemma | Definition | Family):
        return checks.terms.key(value)
    if isinstance(value, Assumption) and not value.written_out:
        return checks.terms.key(value)
    return next((key for key, x in checks.terms.things.items() if is_named_by(member, x)), "")
