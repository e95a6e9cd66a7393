"""Arrays and frames, as users have them, to the rows that the library takes."""

import difflib
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import Error
from ._library import conversion
from ._system import Variable

Floats = NDArray[np.float64]

_FLOAT64 = np.dtype(np.float64)
_HEADING = re.compile(r"(.*?)\s*(?:\[(.+)\]|\((.+)\))")


class Column(NamedTuple):
    """Where a frame has a variable. Its value is the column's * scale + offset."""

    label: Any
    scale: float = 1.0
    offset: float = 0.0


def find_columns(labels: Sequence[Any], variables: Sequence[Variable]) -> list[Column | None]:
    """Matches columns to variables by name or alias, with any unit in the heading."""
    by_name: dict[str, list[tuple[Any, str | None]]] = {}
    for label in labels:
        heading = str(label).strip()
        by_name.setdefault(heading, []).append((label, None))
        if parts := _HEADING.fullmatch(heading):
            by_name.setdefault(parts[1], []).append((label, parts[2] or parts[3]))
    # A heading such as O2(X) is another variable's name, and not O2 in the unit X.
    names = {name for v in variables for name in (v.name, v.alias)}
    columns: list[Column | None] = []
    for v in variables:
        found = [
            (label, unit)
            for name in dict.fromkeys(filter(None, (v.name, v.alias)))
            for label, unit in by_name.get(name, [])
            if unit is None or str(label).strip() not in names
        ]
        if len(found) > 1:
            raise Error(f"the columns {found[0][0]!r} and {found[1][0]!r} are both {v.name}")
        columns.append(_column(v, *found[0]) if found else None)
    return columns


def _column(variable: Variable, label: Any, unit: str | None) -> Column:
    try:
        return Column(label, *conversion(unit, variable.unit)) if unit else Column(label)
    except Error as cause:
        raise Error(f"column {label!r}: {cause}") from None


def has_names(table: object) -> bool:
    """Reports whether a table is a frame whose columns are named, and not just numbered."""
    return any(isinstance(label, str) for label in getattr(table, "columns", ()))


def read_frame(frame: Any, variables: Sequence[Variable]) -> Floats:
    """Returns the variables' columns of a frame, in declared order and units."""
    labels = list(frame.columns)
    rows = np.empty((len(frame), len(variables)))
    for j, (v, column) in enumerate(zip(variables, find_columns(labels, variables), strict=True)):
        if column is None:
            folded = {str(label).lower(): label for label in labels}
            near = difflib.get_close_matches(v.name.lower(), folded, n=1)
            hint = f"; is it {folded[near[0]]!r}?" if near else ""
            raise Error(f"the frame has no column for {v.name}{hint}")
        values = _floats(frame[column.label], f"column {column.label!r}")
        rows[:, j] = values if column[1:] == (1, 0) else values * column.scale + column.offset
    return rows


def _floats(values: Any, what: str) -> Floats:
    if isinstance(values, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(values), np.nan, _floats(values.data, what))
    try:
        array = np.asarray(values)
        if array.dtype == object and hasattr(values, "isna"):  # pandas.NA is no float
            array = values.to_numpy(dtype=object, na_value=np.nan)
        if array.dtype.kind in "cmMV":
            raise TypeError(f"its dtype is {array.dtype}")
        return np.require(array, _FLOAT64, ("C", "A"))
    except (TypeError, ValueError) as cause:
        raise Error(f"{what} must hold real numbers: {cause}") from None


def rows_of(values: ArrayLike | None, variables: Sequence[Variable], what: str) -> Floats:
    """Returns contiguous doubles whose last axis is the variables. It copies only if it must."""
    if type(values) is np.ndarray and values.dtype is _FLOAT64 and values.flags.carray:
        array = values
    elif has_names(values):
        return read_frame(values, variables)
    elif hasattr(values, "to_frame") and has_names(row := values.to_frame().T):  # type: ignore[union-attr]
        return read_frame(row, variables).reshape(-1)  # one row of a frame, as a Series
    else:
        array = np.empty(0) if values is None else _floats(values, what)
    if array.shape[-1:] == (len(variables),):
        return array
    if len(variables) == 1 and array.ndim <= 1 and values is not None:
        return array[..., np.newaxis]
    names = ", ".join(v.name for v in variables[:8]) + (", ..." if len(variables) > 8 else "")
    raise Error(
        f"{what} has the shape {array.shape}; its last axis must be {len(variables)} ({names})"
    )


def side_by_side(first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """Broadcasts two tables to the same rows."""
    try:
        rows = np.broadcast_shapes(first.shape[:-1], second.shape[:-1])
    except ValueError:
        raise Error(f"the shapes {first.shape} and {second.shape} are not the same rows") from None
    first, second = (
        np.ascontiguousarray(np.broadcast_to(table, (*rows, table.shape[-1])))
        for table in (first, second)
    )
    return first, second
