"""Each checked file's own neighbours: two files may each have a ``helpers.py`` beside them.

Python keeps one module to a name. So the modules of one folder are set aside while a file of
another, which has its own of that name, is loaded or checked.
"""

import ast
import pkgutil
import sys
from collections import defaultdict
from functools import cache
from pathlib import Path
from types import ModuleType

from verify.arithmetic.rounding import tree_of
from verify.claims.source import is_library

_folders: list[str] = []
"""The folders of the checked files, with the present one last."""
_aside: dict[str, dict[str, ModuleType]] = defaultdict(dict)


def root_of(path: Path) -> Path:
    """The folder from which a file is imported, which holds its outermost package."""
    return next(folder for folder in path.parents if not (folder / "__init__.py").is_file())


def enter(folder: str) -> None:
    """Let ``import`` find this folder's modules before those of any other checked folder."""
    if _folders[-1:] == [folder]:
        return
    own = {module.name for module in pkgutil.iter_modules([folder])} - {"conftest", "__main__"}
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in own and (home := _home(name, module)) not in (None, folder):
            _aside[str(home)][name] = sys.modules.pop(name)
    sys.modules.update(_aside.pop(folder, {}))
    _folders[:] = [*(each for each in _folders if each != folder), folder]
    if folder not in sys.path:
        sys.path.append(folder)
    ahead = next(k for k, entry in enumerate(sys.path) if entry in _folders)
    sys.path.insert(ahead, sys.path.pop(sys.path.index(folder)))


def return_to(file: str) -> None:
    """Before a function of a checked file runs, since it may import a neighbour only then."""
    if len(_folders) > 1 and (folder := _folder_of(file)) in _folders:
        enter(folder)


@cache
def _folder_of(file: str) -> str:
    return str(root_of(Path(file).resolve()))


def _home(name: str, module: ModuleType) -> str | None:
    """The folder from which a module of the author's was imported."""
    file = getattr(module, "__file__", None)
    if not file or is_library(file) or name.partition(".")[0] == "verify":
        return None
    path = Path(file).resolve()
    levels = name.count(".") + (path.stem == "__init__")
    return str(path.parents[levels]) if levels < len(path.parents) else None


def mistaken(file: Path) -> str:
    """Why a file did not get a neighbour that it imports, if another module had its name."""
    for node in tree_of(str(file)).body:
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        names += [node.module or ""] if isinstance(node, ast.ImportFrom) and not node.level else []
        for name in sorted(set(names) - {*sys.stdlib_module_names, file.stem}):
            meant = root_of(file) / f"{name}.py"
            got = getattr(sys.modules.get(name), "__file__", None)
            if got and name != "verify" and meant.is_file() and not meant.samefile(got):
                return f"`import {name}` gave {got}, and not {meant}; rename one of them"
    return ""
