"""Other libraries' arrays as sequences of rows. What is sparse stays so."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from verify.arithmetic import InputError
from verify.mdp.validation import within_limits


@dataclass(frozen=True, slots=True)
class SparseRow:
    """A row of ``size`` entries, which are 0 apart from ``values`` at the sorted ``columns``."""

    size: int
    columns: Any
    values: Any

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, column: int) -> Any:
        k = self.columns.searchsorted(column)
        return self.values[k] if k < len(self.columns) and self.columns[k] == column else 0

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self.size))


def is_nested(x: Any) -> bool:
    """Whether ``x`` has rows or entries, as a list has and a number or a string has not."""
    if isinstance(x, str | bytes) or getattr(x, "ndim", 1) == 0:
        return False
    if isinstance(x, Mapping):
        return hasattr(x, "tocsr")
    return hasattr(x, "tocsr") or (hasattr(x, "__len__") and hasattr(x, "__getitem__"))


def support(row: Any) -> list[int]:
    """Where a row may be other than zero, found without converting every entry."""
    if isinstance(row, SparseRow):
        return row.columns.tolist()
    if hasattr(row, "nonzero") and row.dtype.kind in "biuf" and row.ndim == 1:
        return row.nonzero()[0].tolist()
    return [t for t, p in enumerate(row) if type(p) not in (int, str) or p not in (0, "0", "0.0")]


@dataclass(frozen=True)
class Rows:
    """Reads the arrays of one MDP. pandas axes with the same labels are put in the same order."""

    _orders: dict[frozenset[Any], list[Any]] = field(default_factory=dict)

    def of(self, x: Any, name: str) -> Any:
        """``x`` as something whose k-th item is its k-th row."""
        if not is_nested(x):
            raise InputError(f"{name} must be a list")
        if hasattr(x, "tocsr"):
            return _sparse_rows(x)
        if hasattr(x, "iloc"):
            return self._aligned(x, name)
        if hasattr(x, "tolist") and not hasattr(x, "dtype"):
            return x.tolist()  # The matrices of sympy and mpmath count entries, and not rows.
        return x.getA() if hasattr(x, "getA") else x

    def vector(self, x: Any, name: str) -> Any:
        """Like ``of``, but a matrix of one row or column is the vector that it stands for."""
        matrix = hasattr(x, "getA") or hasattr(x, "tocsr")
        if matrix and x.ndim == 2 and 1 in x.shape:
            return self.of(x if x.shape[0] == 1 else x.T, name)[0]
        return self.of(x, name)

    def _aligned(self, frame: Any, name: str) -> Any:
        for axis, labels in enumerate(map(list, frame.axes)):
            key = frozenset(labels)
            if len(key) < len(labels):
                raise InputError(f"the labels of {name} repeat, so its order is in doubt")
            numbered = key == frozenset(range(len(key)))
            order = self._orders.setdefault(key, sorted(labels) if numbered else labels)
            if order != labels:
                frame = frame.reindex(order) if axis == 0 else frame[order]
        mixed = frame.ndim == 2 and frame.dtypes.nunique() > 1
        return frame.to_numpy(object if mixed else None)


def _sparse_rows(x: Any) -> Any:
    within_limits(states=x.shape[-1], transitions=max(x.nnz, x.shape[0]))
    if x.ndim == 1:
        return x.toarray()
    if x.ndim > 2:
        height = x.shape[1]
        within_limits(transitions=x.shape[0] * height)
        rows = _sparse_rows(x.reshape((x.shape[0] * height, -1)))
        return [rows[k : k + height] for k in range(0, len(rows), height)]
    matrix = x.tocsr(copy=True)
    matrix.sum_duplicates()
    ends = matrix.indptr.tolist()
    return [SparseRow(x.shape[1], matrix.indices[i:j], matrix.data[i:j]) for i, j in pairwise(ends)]
