"""Results as pandas frames, laid out as the commands lay out their tables."""

from typing import TYPE_CHECKING, Any

from ._arrays import Column, find_columns, has_names
from ._errors import Error
from ._system import System

if TYPE_CHECKING:
    import pandas as pd

    from ._projector import Result


def with_results(frame: "pd.DataFrame", system: System, result: "Result") -> "pd.DataFrame":
    """Returns a copy of a frame with each output in its column, and in that column's unit."""
    import pandas as pd

    if not has_names(frame):
        raise Error("the frame's columns have no names; pass arrays to project or predict")
    copy = frame.copy()
    added: dict[str, Any] = {}
    extra: dict[str, Any] = {}
    found = find_columns(list(frame.columns), system.outputs)
    for j, (variable, column) in enumerate(zip(system.outputs, found, strict=True)):
        label, scale, offset = column or Column(variable.name)
        (copy if column else added)[label] = (result.outputs[:, j] - offset) / scale
        if result.std is not None:
            extra[variable.name + "_std"] = result.std[:, j] / scale
    extra |= {"status": pd.array(result.status, dtype="string"), "distance": result.distance}
    for name, values in extra.items():
        while name in copy.columns or name in added:
            name = "pclc_" + name
        added[name] = values
    return pd.concat([copy, pd.DataFrame(added, index=frame.index)], axis=1)
