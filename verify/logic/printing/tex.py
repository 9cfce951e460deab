"""Formulas in TeX, in the form in which they were written."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from verify.arithmetic.formula import Formula, Node, Proposition, Relation
from verify.logic.kernel.terms import exact, free, kind_of, sort, variable
from verify.logic.printing import lettering
from verify.logic.printing.breaking import broken
from verify.logic.printing.lettering import ATOM, FRACTION, POWER, PRODUCT, SUM, unmarked, width

NARROW, _WIDE = 44, 66
"""About as many characters as fit on a line of a narrow page, and of a wide one."""
_RELATIONS = {"<": "<", "≤": r"\le", ">": ">", "≥": r"\ge", "=": "=", "≠": r"\ne"}
_CONNECTIVES = {
    "and": r"\text{ and }",
    "or": r"\text{ or }",
    "implies": r"\Rightarrow",
    "iff": r"\Leftrightarrow",
}
_MIRROR = {"<": ">", "≤": "≥", ">": "<", "≥": "≤", "=": "=", "≠": "≠"}
_TALL = re.compile(r"\\(frac|sum|begin)")
_SETS = {"integer": r"\mathbb{Z}", "real": r"\mathbb{R}", "vector": r"\mathbb{R}^{\mathbb{Z}}"}


@dataclass(frozen=True)
class Notation:
    """How a statement departs from the plainest print, where that could be misread."""

    has_letter_e: bool = False
    """If so, the exponential is always written exp."""
    in_full: frozenset[Any] = frozenset()
    """The families and definitions that show the arguments which their TeX leaves out."""
    renamed: tuple[tuple[Node, str], ...] = ()
    sorted: frozenset[Node] = frozenset()
    """The bound variables whose quantifiers say what they range over."""
    within_bars: bool = False
    mark: Callable[[Any], str] | None = None
    """Gives the key under which a family, a definition or an assumption is marked, if it is."""


_NOTATION = ContextVar("notation", default=Notation())  # noqa: B039


@contextmanager
def using(notation: Notation) -> Iterator[None]:
    token = _NOTATION.set(notation)
    try:
        yield
    finally:
        _NOTATION.reset(token)


def in_use() -> Notation:
    return _NOTATION.get()


def marked(thing: Any, text: str) -> str:
    """The text that names something, marked if the notation asks for that."""
    key = (mark := in_use().mark) and mark(thing)
    return f"{lettering.OPEN}{key}{lettering.NAMED}{text}{lettering.CLOSE}" if key else text


def introduced(x: Node) -> str:
    """A variable as its quantifier names it."""
    return tex(x) + (rf" \in {_SETS[sort(x)]}" if x in in_use().sorted else "")


def symbol(name: str, shown: str = "") -> Formula:
    """The real symbol ``name``, shown as it is spelt unless told otherwise."""
    return variable(name, shown or lettering.spelt(name), "real")


def tex(x: Any, least: int = SUM, small: bool = False) -> str:
    """``x``, in brackets if it binds less tightly than ``least``. ``small`` is for scripts."""
    if isinstance(x, Proposition):
        return _logical(x, least)
    # A part is set several times over, to see how it fits, and so its text is kept.
    known = x.known if isinstance(x, Node) else {}
    if (key := (in_use(), small)) not in known:
        known[key] = _formula(x, small)
    text, tightness = known[key]
    return text if tightness >= least else _fenced("(", text, ")")


def _fenced(left: str, text: str, right: str) -> str:
    return rf"\left{left}{text}\right{right}" if _TALL.search(text) else f"{left}{text}{right}"


def _number(x: Fraction, small: bool) -> tuple[str, int]:
    if x < 0:
        return "-" + _number(-x, small)[0], SUM
    p, q = x.numerator, x.denominator
    digits = str(Decimal(p * q))  # Python's own str refuses a long integer.
    if re.fullmatch("10{5,}", digits) and 1 in (p, q):
        return f"10^{{{'-' * (q > 1)}{len(digits) - 1}}}", POWER
    if q == 1:
        return digits, ATOM
    is_decimal = p < 10**20 and q % 5 == 0 and 10**6 % q == 0
    if is_decimal and (p > 5 or (p > 1 and q > 5) or q in (10, 100, 1000)):
        return str(Context(prec=28).divide(p, q)), ATOM
    return _quotient(Fraction(p), Fraction(q), small)


def _quotient(a: Any, b: Any, small: bool) -> tuple[str, int]:
    if small:
        least = ATOM if lettering.is_open_ended(tex(a, PRODUCT, True)) else PRODUCT
        return f"{tex(a, least, True)}/{tex(b, POWER, True)}", PRODUCT
    top, bottom = (tex(x, small=_is_short_quotient(x)) for x in (a, b))
    if max(width(top), width(bottom)) > _WIDE:  # a line cannot break within a fraction
        return f"{tex(a, POWER)}/{tex(b, POWER)}", PRODUCT
    return rf"\frac{{{top}}}{{{bottom}}}", FRACTION


def _is_short_quotient(x: Any) -> bool:
    """Whether a slash reads better than a fraction inside a fraction."""
    return type(x) is not Formula or (x.op == "/" and all(len(_plain(a)) < 9 for a in x.args))


def _plain(x: Any) -> str:
    return unmarked(tex(x))


def _op(x: Any) -> str:
    return getattr(x, "op", "")


def _is(x: Any, number: Fraction | int) -> bool:
    return type(x) is not Formula and exact(x) == number


def _formula(x: Any, small: bool) -> tuple[str, int]:
    if not isinstance(x, Node):
        return _number(exact(x), small)
    match x.form:
        case "symbol", _, shown, *_:
            shown = next((new for old, new in in_use().renamed if old is x), shown)
            shown = shown or "z"  # a variable that the kernel made has no letter
            return shown, lettering.binding(shown)
        case "apply" | "defined", head, *args:
            shown = applied(head, args)
            return shown, lettering.binding(shown)
        case "entry", a, i:
            whole = tex(a, small=small)
            whole = whole if lettering.is_letter(whole) else tex(a, ATOM, small)
            return f"{whole}({tex(i, small=True)})", ATOM
        case "vector", i, a if (whole := _whole(a, i)) is not None:
            return _formula(whole, small)
        case "vector", i, a:
            return f"{_fenced('(', tex(a, small=small), ')')}_{{{tex(i)}}}", ATOM
        case "some", chosen, _:
            return tex(chosen), ATOM
        case "first", t, condition:
            return rf"\min\{{{tex(t)} \ge 0 : {tex(condition)}\}}", POWER
        case "sum" | "greatest", i, a, low, high:
            return _over(r"\sum" if x.op == "sum" else r"\max", i, a, low, high, small), SUM
        case "supremum", n, a:
            return rf"\sup_{{{tex(n)} \ge 0}} {tex(a, PRODUCT, small)}", SUM
        case "recursion", k, step, start, n:
            term, following = map(tex, step.args)
            rule = rf"{term} \gets {following} \text{{ for }} 0 \le {tex(k)} < {tex(n)}"
            return rf"[{term} \gets {tex(start)};\ {rule}]", ATOM
        case "step", term, following:
            return rf"{tex(term)} \mapsto {tex(following)}", SUM
        case "if", condition, a, b if _is(a, 1) and _is(b, 0):
            return r"\mathbb{1}" + _fenced("[", tex(condition), "]"), ATOM
        case "if", *_:
            return _cases(x)
        case "+", a, b if _is(a, 0):
            return tex(b, small=small), SUM
        case "+", a, b:
            return f"{tex(a, small=small)} + {tex(b, small=small)}".replace("+ -", "- "), SUM
        case "-", a, b:
            return f"{tex(a, small=small)} - {tex(b, PRODUCT, small)}", SUM
        case "neg", a:
            return "-" + tex(a, PRODUCT, small), SUM
        case "*", a, b:
            return _product(a, b, small)
        case "/", Formula(form=("neg", a)), b:
            return "-" + _quotient(a, b, small)[0], SUM
        case "/", Formula(form=("/", a, b)), c if not small and not _is_short_quotient(x.args[0]):
            return _quotient(a, Formula("*", b, c), small)
        case "/", Formula(form=("*", Formula(op="/") as a, b)), c if not small:
            return _product(a, Formula("/", b, c), small)
        case "/", a, b:
            return _quotient(a, b, small)
        case "**", a, b if width(tex(b, small=True)) > _WIDE:
            return r"\operatorname{pow}" + _fenced("(", rf"{tex(a)},\ {tex(b)}", ")"), POWER
        case "**", a, b:
            # sqrt raises to a Fraction. A symbol that is raised to R(1, 2) keeps its exponent.
            is_root = _is(b, Fraction(1, 2)) and (type(b) is Fraction or _op(a) != "symbol")
            if is_root and width(tex(a)) <= _WIDE:
                return rf"\sqrt{{{tex(a, small=small)}}}", POWER
            return f"{tex(a, ATOM, small)}^{{{tex(b, small=True)}}}", POWER
        case "exp", a if _is(a, 1) and not in_use().has_letter_e:
            return "e", ATOM
        case "exp", a if width(tex(a)) < 12 and not in_use().has_letter_e:
            return f"e^{{{tex(a, small=True)}}}", POWER
        case "exp", a:
            return r"\exp" + _fenced("(", tex(a, small=small), ")"), POWER
        case "expm1", a:
            return _formula(Formula("exp", a) - 1, small)
        case "log1p", a:
            return _formula(Formula("log", Formula("+", 1, a)), small)
        case "log", a:
            return rf"\log {tex(a, ATOM if small else FRACTION, small)}", PRODUCT
        case "abs", a:
            with using(replace(in_use(), within_bars=True)):
                return _fenced("|", tex(a, small=small), "|"), ATOM
        case "ceil" | "floor", a:
            return _fenced(rf"\l{x.op} ", tex(a, small=small), rf"\r{x.op} "), ATOM
    terms = r",\ ".join(tex(a, small=small) for a in x.args)
    return "\\" + x.op + _fenced(r"\{", terms, r"\}"), POWER


def _cases(x: Any) -> tuple[str, int]:
    """A row to each case. A line cannot break within a row, so long cases are set in turn."""
    rows = []
    while _op(x) == "if":
        rows.append((tex(x.args[1]), tex(x.args[0])))
        x = x.args[2]
    other = r"\text{undefined}" if x is Formula("/", 1, 0) else tex(x)
    table = "".join(rf"{a} & \text{{if }} {when} \\ " for a, when in rows) + other
    if width(table := rf"\begin{{cases}} {table} & \text{{otherwise}} \end{{cases}}") < _WIDE - 10:
        return table, SUM
    in_turn = "".join(rf"{a} \text{{ if }} {when}, \text{{ else }} " for a, when in rows)
    return _fenced("(", in_turn + other, ")"), ATOM


def _over(sign: str, i: Node, a: Any, low: Any, high: Any, small: bool) -> str:
    """A sum or a maximum. Terms that are 0 by a condition are left out of a sum."""
    ends = [tex(end, small=True) for end in (low, high)]
    plain = rf"{ends[0]} \le {tex(i)} \le {ends[1]}"
    among = _members(i, low, high) or plain
    match getattr(a, "form", ()):
        case "if", condition, term, other if sign == r"\sum" and _is(other, 0) and not _is(term, 1):
            among, a = rf"{among},\ {tex(condition)}", term
    if width(among) > NARROW:  # a line cannot break within an index
        return sign + _fenced(r"\{", f"{tex(a, small=small)} : {among}", r"\}")
    index = f"{tex(i)}={ends[0]}}}^{{{ends[1]}" if among == plain and sign == r"\sum" else among
    return f"{sign}_{{{index}}} {tex(a, PRODUCT, small)}"


def _members(i: Node, low: Any, high: Any) -> str:
    """i ∈ X, if an index runs over all of a space, or from 0 to a size that is called |X|."""
    match getattr(high, "form", ()):
        case "-", size, one if _is(low, 0) and _is(one, 1):
            if getattr(kind_of(i), "size", None) is size:
                return tex(kind_of(i).condition(i))
            named = re.fullmatch(r"\|([^|]+)\|", _plain(size))
            if named and _op(size) in ("apply", "defined"):
                return rf"{tex(i)} \in {marked(size.args[0], named[1])}"
    return ""


def hidden(template: str | Callable[..., str], count: int) -> list[int]:
    """The places of the arguments that a template leaves out."""
    return [] if callable(template) else [k for k in range(count) if f"#{k + 1}" not in template]


def applied(head: Any, args: Sequence[Any]) -> str:
    """A family or a definition at these arguments."""
    text = marked(head, filled(head.tex, args))
    if head not in in_use().in_full:
        return text
    rest = ", ".join(tex(args[k], small=True) for k in hidden(head.tex, len(args)))
    return f"{text if lettering.binding(text) >= POWER else f'({text})'}({rest})"


def filled(template: str | Callable[..., str], args: Sequence[Any]) -> str:
    """A family's or a definition's TeX, with these arguments for #1, #2 and so on."""
    if callable(template):
        return template(*args)
    return re.sub(r"#(\d)", lambda m: _argument(args[int(m[1]) - 1], m), template)


def _argument(x: Any, place: re.Match[str]) -> str:
    before, after = place.string[: place.start()], place.string[place.end() :]
    if before.endswith(("_", "^")):
        return f"{{{tex(x, small=True)}}}"
    is_side = re.fullmatch(r"#\d (?:[<>=]|\\[lg]e) #\d", place.string)
    text = tex(x, lettering.needed_between(before, after), small=not is_side)
    # TeX refuses a second index, and a factor must not seem to be under the argument's slash.
    is_unclear = lettering.is_open_ended(text) and re.match(r" ?\\(hat|nabla)| ?[a-zA-Z#]", after)
    is_doubled = after.startswith("_") and lettering.is_indexed(text)
    return f"({text})" if is_unclear or is_doubled else text


def _logical(x: Proposition, least: int) -> str:
    """A proposition, in brackets if it is compound and ``least`` asks for any binding."""
    match x.form:
        case "apply" | "defined", head, *args:
            return applied(head, args)
        case _ if isinstance(x, Relation):
            return inline(chains([x])[0])
        case "and" | "or", only:
            return _logical(only, least)
        case ("and" | "or",):
            return rf"\text{{{'true' if x.op == 'and' else 'false'}}}"
        case "and", *args if all(isinstance(a, Relation) for a in args):
            text = r",\ ".join(map(inline, joined := chains(args)))
            least = least if len(joined) > 1 else SUM
        case "not", a:
            return rf"\neg({tex(a)})"
        case "forall", i, Proposition(form=("implies", condition, body)) if _bounds(condition, i):
            text = rf"\forall {tex(condition)}\!:\ {tex(body)}"
        case "forall" | "exists", i, body:
            text = rf"\{x.op} {introduced(i)}\!:\ {tex(body)}"
        case _:
            text = f" {_CONNECTIVES[x.op]} ".join(tex(a, ATOM) for a in x.args)
    return text if least == SUM else _fenced("(", text, ")")


def _bounds(condition: Node, i: Node) -> bool:
    """Whether a condition can introduce its variable, as t ≥ 0, 1 ≤ t ≤ T and s ∈ S can."""
    each: Sequence[Any] = condition.args if condition.op == "and" else [condition]
    if all(isinstance(x, Relation) for x in each) and len(found := chains(each)) == 1:
        subject = found[0][-3]
    elif condition.op == "defined":
        subject = re.split(r" \\(?:in |text\{ an? )", _plain(condition))[0]
    else:
        return False
    return subject == introduced(i) == tex(i)


def _product(a: Any, b: Any, small: bool) -> tuple[str, int]:
    if _is(a, -1):
        return _formula(Formula("neg", b), small)
    if _is(a, 1) or _is(b, 1):
        return _formula(b if _is(a, 1) else a, small)
    if small and type(a) is not Formula and exact(a) > 0 and exact(a).denominator > 1:
        return _quotient(Formula("*", exact(a).numerator, b), exact(a).denominator, small)
    left, right = tex(a, small=small), tex(b, PRODUCT, small)
    negative = unmarked(left).startswith("-") and lettering.binding(unmarked(left)[1:]) > SUM
    left = left if negative else tex(a, PRODUCT, small)
    before, after = unmarked(left), unmarked(right)
    loose = lettering.is_open_ended(before) or (before.endswith(" e") and after.startswith("e^"))
    # Between bars, a bar that follows a factor would seem to close them.
    loose |= in_use().within_bars and after.startswith(("|", r"\left|"))
    numeric = after[0].isdigit() or (after.startswith(r"\frac") and before[-1].isdigit())
    return left + (r" \cdot " if loose or numeric else " ") + right, SUM if negative else PRODUCT


def chains(relations: Iterable[Relation]) -> list[list[str]]:
    """Relations that share a side, joined: each chain alternates sides and relation signs."""
    joined: list[list[str]] = []
    reversible = False
    for relation in relations:
        link = [tex(relation.lhs), relation.relation, tex(relation.rhs)]
        # Python turns 0 <= x into x >= 0, so a link that ends in a number may face either way.
        constant = not isinstance(relation.rhs, Node)
        heads, tails = _ways(joined[-1], reversible) if joined else [], _ways(link, constant)
        fits = [h + t[1:] for h in heads for t in tails if h[-1] == t[0] and _one_way(h + t)]
        joined[-1:] = fits[:1] or [*joined[-1:], link]
        reversible = constant and not fits
    return joined


def _ways(chain: list[str], reversible: bool) -> list[list[str]]:
    return [chain, [_MIRROR.get(part, part) for part in reversed(chain)]][: 1 + reversible]


def _one_way(chain: list[str]) -> bool:
    signs = set(chain)
    return "≠" not in signs and not (signs & {"<", "≤"} and signs & {">", "≥"})


def inline(chain: Sequence[str]) -> str:
    return " ".join(_RELATIONS.get(part, part) for part in chain)


def display(chain: Sequence[str]) -> str:
    """A chain as a display, with one link to a line if it is long, and a long link broken."""
    if width(inline(chain)) <= (NARROW if chain[5:] else _WIDE - 4):
        return f"$${inline(chain)}$$"
    first, *links = (
        r" \\ &\qquad {}".join(broken(x, _WIDE - 12))
        for x in (chain[0], *(inline(chain[k : k + 2]) for k in range(1, len(chain), 2)))
    )
    if links and (width(first) < 8 or width(first) + max(map(width, links)) <= _WIDE - 8):
        lines = first + " &" + r" \\ &".join(links)
    else:
        lines = "&" + r" \\ &\quad ".join([first, *links])
    return rf"$$\begin{{aligned}} {lines} \end{{aligned}}$$"


def _whole(x: Any, i: Node) -> Any:
    """Entry i of a linear combination of vectors, as that combination. Otherwise None."""
    if i not in free(x):
        letter = variable("vector", "0" if _is(x, 0) else r"\mathbb{1}", "real")
        return letter if _is(x, 0) else Formula("*", x, letter)
    match getattr(x, "form", ()):
        case "entry", whole, index if index is i and i not in free(whole):
            return variable("vector", tex(whole), "real")
        case "neg" | "abs", a if (whole := _whole(a, i)) is not None:
            return Formula(x.op, whole)
        case "/", a, by if i not in free(by) and (whole := _whole(a, i)) is not None:
            return Formula("/", whole, by)
        case "+" | "-", a, b:
            sides = _whole(a, i), _whole(b, i)
            return None if any(side is None for side in sides) else Formula(x.op, *sides)
        case "*", a, b if i not in free(a) or i not in free(b):
            factor, a = (b, a) if i in free(a) else (a, b)
            return None if (whole := _whole(a, i)) is None else Formula("*", factor, whole)
    return None
