"""Python that says something else than it seems to, found in the source: comparisons that it drops
before any reader sees them, ``10^3``, and floats that it has rounded.

``a <= b <= c`` and ``p and q`` are sound for single comparisons: Python stops at the first that is
false, and gives that one. But a list or a generator of comparisons is true whatever it holds.
"""

import ast
import inspect
import sys
from collections import ChainMap
from collections.abc import Callable
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

from verify.arithmetic import chain, equal
from verify.arithmetic.rationals import already_rounded, is_short
from verify.arithmetic.rounding import Scope, assignments, own_nodes, tree_of
from verify.claims.source import closure, definition, is_library
from verify.logic import assume, define

_SEVERAL = ast.List | ast.Tuple | ast.Set | ast.ListComp | ast.SetComp | ast.GeneratorExp
_SCANNED: dict[int, Any] = {}
"""What each module's top level has given, beside its globals, which so keep their id."""


@lru_cache(8192)
def dropped(function: Callable[..., Any]) -> tuple[str, tuple[str, int]] | None:
    """The first fault in a function or in the helpers that it calls, with its file and line."""
    pending, seen, modules = [function], set(), {}
    while pending:
        current = pending.pop()
        current = inspect.unwrap(current) if inspect.isroutine(current) else current
        if not isinstance(current, FunctionType) or current in seen:
            continue
        seen.add(current)
        (tree, nodes), file = _inside(current), current.__code__.co_filename
        if not tree:
            continue
        modules[file] = current.__globals__
        several = _names_of_several(nodes, current)
        inner = {x.name for x in nodes if isinstance(x, ast.FunctionDef) and _yields(x)}
        local = dict.fromkeys((*current.__code__.co_varnames, *current.__code__.co_cellvars))
        variables = ChainMap(local, closure(current), current.__globals__)
        scope = Scope(file, variables, assignments(tree))
        for node in nodes:
            if fault := _fault(node, current, several, inner) or _miscomputed(node, scope):
                return fault, (file, getattr(node, "lineno", 0))
            pending.append(_called(node, current))
        if unread := _unread(nodes, current):
            fault = f"the comparison {unread.id} is computed and never used; yield it"
            return fault, (file, unread.lineno)
    return _at_top_level(list(modules.values()))


def _at_top_level(spaces: list[dict[str, Any]]) -> tuple[str, tuple[str, int]] | None:
    """The first fault outside the functions of these modules, or of the author's that they import.
    Constants, ranges and instances are computed there."""
    for space in spaces:
        if (file := space.get("__file__")) and not is_library(file):
            if id(space) not in _SCANNED:
                _SCANNED[id(space)] = space, _scanned(file, space)
            found, imported = _SCANNED[id(space)][1]
            if found:
                return found
            spaces += [x for x in imported if not any(x is other for other in spaces)]
    return None


def _scanned(file: str, space: dict[str, Any]) -> tuple[Any, list[dict[str, Any]]]:
    nodes = list(own_nodes(tree_of(file)))
    # Names at top level are looked up as in a function that has none of its own.
    outermost = FunctionType((lambda: None).__code__, space)
    for node in list(nodes):
        if isinstance(node, ast.keyword) and node.arg in ("gt", "ge", "lt", "le"):
            nodes += ast.walk(node.value)
    for node in tree_of(file).body:
        if any(_called(x, outermost) is define for x in getattr(node, "decorator_list", ())):
            nodes += ast.walk(node)
    several, scope = _names_of_several(nodes, outermost), Scope(file, space, {})
    for node in nodes:
        joins = isinstance(node, ast.BoolOp) and _fault(node, outermost, several, set())
        if fault := joins or _miscomputed(node, scope):
            return (fault, (file, getattr(node, "lineno", 0))), []
    names = [x.module for x in nodes if isinstance(x, ast.ImportFrom) and not x.level]
    modules = [*map(sys.modules.get, filter(None, names)), *space.values()]
    imported = (x for x in modules if type(x) is ModuleType)
    return None, [vars(x) for x in imported if not x.__name__.startswith("verify")]


def _miscomputed(node: ast.AST, scope: Scope) -> str | None:
    """A slip in arithmetic."""
    match node:
        case ast.BinOp(left=a, op=ast.BitXor(), right=b) if not any(map(_is_bits, (a, b))):
            return (
                f"in {ast.unparse(node)}, ^ is Python's exclusive or; write ** for a power, or "
                "operator.xor if that is meant"
            )
        case ast.BinOp() | ast.Call() | ast.Constant():
            # A float that is long, or 0.0, is refused by its value wherever it enters a claim.
            if (value := scope.rounded(node)) and is_short(value):
                typed = isinstance(node, ast.Constant)
                return already_rounded("a long decimal" if typed else ast.unparse(node), value)
    return None


def _is_bits(node: ast.expr) -> bool:
    """Whether it is plainly a truth value, a set or a mask."""
    masks = ast.LShift | ast.RShift | ast.BitAnd | ast.BitOr
    is_mask = isinstance(node, ast.BinOp) and isinstance(node.op, masks)
    is_set = isinstance(node, ast.Call) and ast.unparse(node.func) in ("set", "frozenset", "bool")
    return is_mask or is_set or isinstance(node, ast.Compare | ast.Set | ast.SetComp)


def _unread(nodes: list[ast.AST], function: FunctionType) -> ast.Name | None:
    """A variable that is assigned a comparison, and that nothing reads."""
    kept = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Load)}
    kept |= {name for x in nodes if isinstance(x, ast.Global | ast.Nonlocal) for name in x.names}
    for node in nodes:
        match node:
            case ast.Assign(targets=[ast.Name(id=name) as target], value=value):
                if name not in kept and name != "_" and _states(value, function):
                    return target
    return None


def _inside(function: Any) -> tuple[Any, list[ast.AST]]:
    """The definition of a function of the author's, and all the nodes of its body."""
    own = isinstance(function, FunctionType) and not is_library(function.__code__.co_filename)
    if not (tree := own and definition(function)):
        return None, []
    body = tree.body if isinstance(tree.body, list) else [tree.body]
    return tree, [node for part in body for node in ast.walk(part)]


def _names_of_several(nodes: list[ast.AST], function: FunctionType) -> set[str]:
    """The variables that are only ever assigned a collection of comparisons."""
    assigned = [
        target
        for node in nodes
        if isinstance(node, ast.Assign) and _gives_several(node.value, function)
        for target in node.targets
    ]
    stored = [x for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)]
    return {x.id for x in stored} - {x.id for x in stored if x not in assigned}


def _yields(tree: ast.AST) -> bool:
    return any(isinstance(x, ast.Yield | ast.YieldFrom) for x in ast.walk(tree))


def _fault(node: ast.AST, function: FunctionType, several: set[str], inner: set[str]) -> str | None:
    """``several`` names collections of comparisons, and ``inner`` the generators defined inside."""
    match node:
        case ast.Expr(value) if _states(value, function):
            return "this comparison is computed and dropped; put `yield` before it"
        case ast.Expr(ast.Call(ast.Name(name))) if name in inner:
            return f"what {name} yields is dropped; put `yield` before it"
        case ast.Expr(ast.YieldFrom(call)):
            helper = _called(call, function)
            tree = inspect.isgeneratorfunction(helper) and definition(helper)
            if tree and any(not isinstance(x, ast.Constant) for x in _returned(tree)):
                return f"`yield from` drops what {helper.__name__} returns; write `yield` alone"
    # `if links:` may only ask whether there are any, but `links and …` drops them.
    joined = node.values[:-1] if isinstance(node, ast.BoolOp) else []
    named = any(isinstance(x, ast.Name) and x.id in several for x in joined)
    if named or any(_gives_several(tested, function) for tested in _tested(node)):
        return (
            "several comparisons together are true to Python whatever they say; yield each, "
            "or wrap them in all(…)"
        )
    return None


def _states(node: ast.expr, function: FunctionType) -> bool:
    is_hypothesis = _called(node, function) is assume
    return is_hypothesis or _compares(node, function) or _gives_several(node, function)


def _compares(node: ast.expr, function: FunctionType, depth: int = 3) -> bool:
    """Whether the value of the expression is plainly a comparison."""
    match node:
        case ast.IfExp(body=a, orelse=b):
            return _compares(a, function, depth) or _compares(b, function, depth)
        case ast.BoolOp(values=[*_, last]) | ast.UnaryOp(op=ast.Not(), operand=last):
            return _compares(last, function, depth)
    helper = _called(node, function)
    if helper is equal or isinstance(node, ast.Compare):
        return True
    if not depth or not isinstance(helper, FunctionType) or is_library(helper.__code__.co_filename):
        return False
    # A helper of more than one line may be called for its effects.
    match definition(helper):
        case (
            ast.Lambda(body=given)
            | ast.FunctionDef(
                body=[ast.Return(given)] | [ast.Expr(ast.Constant()), ast.Return(given)]
            )
        ) if given:
            return _compares(given, helper, depth - 1)
    return False


@lru_cache(8192)
def ordered(function: Callable[..., Any]) -> list[tuple[set[str], tuple[str, int]]]:
    """Each order that a function states between its own parameters or lists that it writes out:
    the parameters' names, and its place. Python orders lists as a dictionary orders words."""
    tree, nodes = _inside(function := inspect.unwrap(function))
    given = [x.value for x in nodes if isinstance(x, ast.Yield | ast.Return)]
    given += [tree.body] if isinstance(tree, ast.Lambda) else []
    stored = {x.id for x in nodes if isinstance(x, ast.Name) and isinstance(x.ctx, ast.Store)}
    found = []
    for node in (y for x in given if x for y in (x, *_members(x))):
        match node:
            case ast.Compare(ops=[ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()], comparators=[b]):
                sides = [x for x in (node.left, b) if not isinstance(x, _SEVERAL)]
                if all(isinstance(x, ast.Name) and x.id not in stored for x in sides):
                    names = {ast.unparse(x) for x in sides}
                    found.append((names, (function.__code__.co_filename, node.lineno)))
    return found


def _tested(node: ast.AST) -> list[ast.expr]:
    """The expressions whose truth Python takes at this node."""
    match node:
        case ast.BoolOp(values=values):
            return values[:-1]
        case ast.UnaryOp(op=ast.Not(), operand=tested) | ast.Assert(test=tested):
            return [tested]
        case ast.If(test=tested) | ast.IfExp(test=tested) | ast.While(test=tested):
            return [tested]
        case ast.comprehension(ifs=tests):
            return tests
        case ast.Call(func=ast.Name(id="all" | "any"), args=[several]):
            return _members(several)
    return []


def _members(node: ast.expr) -> list[ast.expr]:
    if not isinstance(node, _SEVERAL):
        return []
    return node.elts if isinstance(node, ast.List | ast.Tuple | ast.Set) else [node.elt]


def _gives_several(node: ast.expr, function: FunctionType, depth: int = 3) -> bool:
    """Whether the expression is plainly a collection of comparisons."""
    if members := _members(node):
        return any(
            _compares(x, function, depth) or _gives_several(x, function, depth) for x in members
        )
    helper = _called(node, function)
    if helper is chain:
        return True
    if not depth or not isinstance(helper, FunctionType) or not (tree := definition(helper)):
        return False
    if inspect.isgeneratorfunction(helper):
        return True
    given = [tree.body] if isinstance(tree, ast.Lambda) else _returned(tree)
    return bool(given) and all(_gives_several(x, helper, depth - 1) for x in given)


def _returned(tree: ast.AST) -> list[ast.expr]:
    return [x.value for x in own_nodes(tree) if isinstance(x, ast.Return) and x.value]


def _called(node: ast.AST, function: FunctionType) -> Any:
    """The function that a call names, if it is a global or comes from an enclosing function."""
    return _named(node.func, function) if isinstance(node, ast.Call) else None


def _named(node: ast.expr, function: FunctionType) -> Any:
    if isinstance(node, ast.Attribute):
        module = _named(node.value, function)
        return getattr(module, node.attr, None) if isinstance(module, ModuleType) else None
    if not isinstance(node, ast.Name):
        return None
    name, code = node.id, function.__code__
    if name in code.co_freevars:
        return closure(function).get(name)
    return None if name in code.co_varnames + code.co_cellvars else function.__globals__.get(name)
