"""Compiled laws."""

import ctypes
import json
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from numpy.typing import ArrayLike

from ._arrays import rows_of, side_by_side
from ._errors import Error, LawError
from ._library import address, library, take_file
from ._metric import Binding, Choices, Metric
from ._projector import Projector, Result
from ._system import Handle, System, open_system

if TYPE_CHECKING:
    import pandas as pd


def compiled(system: int) -> bytes:
    """Returns the laws of one of the library's systems as a .lawc file."""
    return take_file(lambda size: library().pclc_compiled(system, size))


class Laws(System):
    """A compiled system of laws, from `compile` or `load_laws`. It pickles."""

    def __init__(self, file: bytes, name: str) -> None:
        source = open_system(file, name, LawError)
        self._file = compiled(source.address)  # which needs none of the law file's tables
        super().__init__()

    def _open(self) -> Handle:
        return open_system(self._file, "laws.lawc")

    def projector(self, **choices: Unpack[Choices]) -> Projector:
        """Binds the laws. Each output that can move needs a sigma, in the law file or a metric."""
        return Projector(self, choices)

    def _projector_for(self, predicted: ArrayLike | None, choices: Choices) -> Projector:
        if self._needs_spread and choices.get("metric") is None:
            choices["metric"] = self.spread(predicted)
        return Projector(self, choices)

    def project(
        self, inputs: ArrayLike | None, predicted: ArrayLike | None, **choices: Unpack[Choices]
    ) -> Result:
        """Projects one table, as `pclc project` does: `spread` weighs outputs with no sigma."""
        return self._projector_for(predicted, choices).project(inputs, predicted, distance=True)

    def project_frame(self, frame: "pd.DataFrame", **choices: Unpack[Choices]) -> "pd.DataFrame":
        """Is `project` for a frame; see `Projector.project_frame`."""
        return self._projector_for(frame, choices).project_frame(frame)

    def spread(self, predicted: ArrayLike | None) -> Metric:
        """Returns a metric that weighs each output with no sigma by the spread of its column."""
        f = rows_of(predicted, self.predicted, "predicted")
        arguments = self._address, math.prod(f.shape[:-1]), address(f)
        return Metric(take_file(lambda size: library().pclc_spread(*arguments, size)))

    def calibrate(
        self,
        inputs: ArrayLike | None,
        predicted: ArrayLike,
        truth: ArrayLike,
        **choices: Unpack[Choices],
    ) -> Metric:
        """Fits a metric to a model's errors on rows that it was not trained on.

        It raises `Error` if the truth breaks a law systematically.
        """
        f = rows_of(predicted, self.predicted, "predicted")
        t = rows_of(truth, self.predicted, "truth")
        if f.shape != t.shape:
            raise Error(f"predicted has the shape {f.shape}, but truth has {t.shape}")
        x, t = side_by_side(rows_of(inputs, self.inputs, "inputs"), t)
        x, f = side_by_side(x, f)
        binding, report = Binding(self, choices), ctypes.c_char_p()
        options = binding.options()
        data = ctypes.byref(options), math.prod(t.shape[:-1]), *map(address, (x, f, t))
        file = take_file(
            lambda size: library().pclc_calibrate(self._address, *data, size, ctypes.byref(report))
        )
        try:
            return Metric(file, json.loads(report.value or b""))
        finally:
            library().pclc_free(report)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .lawc file."""
        Path(path).write_bytes(self._file)


def compile(source: str, name: str = "<string>") -> Laws:
    """Compiles the text of a law file, or raises `LawError`. Its tables are sought beside name."""
    return Laws(source.encode(), name)


def load_laws(path: str | os.PathLike[str]) -> Laws:
    """Reads a law file or a .lawc file, or the laws of a model file."""
    return Laws(Path(path).read_bytes(), os.fspath(path))
