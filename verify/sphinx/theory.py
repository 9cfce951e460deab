"""The ``theory`` directive: the definitions and the public lemmas of a module or a package."""

import importlib
import pkgutil
import sys

from docutils import nodes

from verify.arithmetic import InputError
from verify.logic.kernel.terms import Definition, Family
from verify.logic.statements import Assumption, Lemma
from verify.sphinx.checks import Checks
from verify.sphinx.elements import prose
from verify.sphinx.entries import entry
from verify.sphinx.source import Member, is_named_by, members, plain


def theory(checks: Checks, name: str) -> list[nodes.Node]:
    """A section to each module, after those that it builds on."""
    public = {x: [each for each in members(x) if each.name[0] != "_"] for x in _modules(name)}
    # The lemmas come first, since a statement may be the first to make a space's definition.
    lemmas = {
        key: entry(key, "", checks, member.name)
        for found in public.values()
        for member in found
        if isinstance(member.value, Lemma) and (key := checks.terms.key(member.value))
    }
    sections, seen = list[nodes.Node](), {""}
    for module, found in public.items():
        body = []
        for member in found:
            if (key := _key(member, checks)) not in seen:
                seen.add(key)
                body.append(lemmas.get(key) or entry(key, member.text, checks, member.name))
                checks.places.setdefault(key, (checks.page, key))
        if body:
            title = nodes.title("", module.rpartition(".")[2].replace("_", " ").capitalize())
            about = prose(plain(sys.modules[module].__doc__))
            sections.append(nodes.section("", title, *about, *body, ids=[nodes.make_id(module)]))
    return sections


def _modules(name: str) -> list[str]:
    try:
        found = importlib.import_module(name)
        for each in pkgutil.walk_packages(getattr(found, "__path__", ()), f"{name}."):
            importlib.import_module(each.name)
    except ImportError as error:
        raise InputError(f"{name} cannot be imported: {error}") from None
    # Python lists a module once it has run, and so after those that it imports.
    return [x for x in sys.modules if f"{x}.".startswith(f"{name}.")]


def _key(member: Member, checks: Checks) -> str:
    value = member.value
    is_labelled = isinstance(value, Assumption) and not value.written_out
    if is_labelled or isinstance(value, Lemma | Definition | Family):
        return checks.terms.key(value)
    return next((key for key, x in checks.terms.things.items() if is_named_by(member, x)), "")
