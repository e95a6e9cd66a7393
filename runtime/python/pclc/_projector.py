"""Projecting and predicting rows."""

import ctypes
import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats, rows_of, side_by_side
from ._errors import Error
from ._frames import with_results
from ._library import address, checked, failure, library
from ._metric import Binding, Choices
from ._system import Handle, Lazy, System

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """Lawful rows. A row that failed is NaN."""

    __slots__ = ("_codes", "_projector", "distance", "failed", "outputs", "std")

    def __init__(
        self,
        projector: "Projector",
        outputs: Floats,
        codes: NDArray[np.int32],
        failed: int,
        distance: Floats | None,
        std: Floats | None = None,
    ) -> None:
        self._projector, self._codes = projector, codes
        #: The outputs, and then any unknowns, along the last axis.
        self.outputs = outputs
        #: The number of rows that failed.
        self.failed = failed
        #: How far each row moved, in sigmas, if that was asked for.
        self.distance = distance
        #: For an ensemble's predictions, the standard deviation of each output.
        self.std = std

    @property
    def ok(self) -> NDArray[np.bool_]:
        """Whether each row is lawful."""
        return np.asarray(self._codes == 0)

    @property
    def status(self) -> NDArray[np.object_]:
        """Each row's status, such as "ok" or "infeasible: mass"."""
        status = np.full(self._codes.shape, "ok", object)
        for code in np.unique(self._codes[~self.ok]):
            text = checked(library().pclc_describe(self._projector._address, int(code)))
            status[self._codes == code] = text.decode()
        return status

    def __repr__(self) -> str:
        return f"<pclc.Result: {self._codes.size} rows, {self.failed} failed>"


class Projector(Lazy):
    """Laws bound to a choice of params and metric, from `Laws.projector` or `Model.projector`.

    A row's result depends on no other row. Threads may share a projector, and it pickles.
    """

    def __init__(self, system: System, choices: Choices) -> None:
        self.system = system
        self._binding = Binding(system, choices)
        _ = self._address  # so that bad choices are refused now

    def _open(self) -> Handle:
        options = self._binding.options()
        bound = library().pclc_bind(self.system._address, ctypes.byref(options))
        if bound is None:
            cause = failure()
            if "has no sigma" in str(cause):
                cause.add_note("A metric comes from Laws.calibrate or Laws.spread.")
            raise cause
        return Handle(bound, library().pclc_unbind)

    def _rows(self, inputs: ArrayLike | None, predicted: ArrayLike | None) -> tuple[Floats, Floats]:
        x = rows_of(inputs, self.system.inputs, "inputs")
        f = rows_of(predicted, self.system.predicted, "predicted")
        return (x, f) if x.shape[:-1] == f.shape[:-1] else side_by_side(x, f)

    def project(
        self,
        inputs: ArrayLike | None,
        predicted: ArrayLike | None,
        *,
        out: Floats | None = None,
        distance: bool = False,
    ) -> Result:
        """Moves each row of predictions to the nearest lawful point.

        The last axis of an array has the variables in declared order and units, and the
        other axes broadcast. A frame's columns are matched by name. None stands for no
        columns. `out` takes the result, and may be `predicted` itself.
        """
        x, f = self._rows(inputs, predicted)
        rows = f.shape[:-1]
        shape = (*rows, len(self.system.outputs))
        if out is None:
            out = np.empty(shape)
        elif out.shape != shape or out.dtype != np.float64 or not out.flags.carray:
            raise Error(f"out must be a writable C-contiguous float64 array of shape {shape}")
        else:
            if np.may_share_memory(out, x):
                x = x.copy()
            if out is not f and np.may_share_memory(out, f):
                f = f.copy()
        codes, moved = np.empty(rows, np.int32), np.empty(rows) if distance else None
        failed = library().pclc_project(
            self._address,
            codes.size,
            address(x),
            address(f),
            address(out),
            address(codes),
            address(moved),
        )
        if failed < 0:
            raise failure()
        return Result(self, out, codes, failed, moved)

    def predict(self, inputs: ArrayLike, *, distance: bool = False) -> Result:
        """Projects the model's own predictions. These are the answers that `pclc eval` judges."""
        x = rows_of(inputs, self.system.inputs, "inputs")
        rows = x.shape[:-1]
        out, codes = np.empty((*rows, len(self.system.outputs))), np.empty(rows, np.int32)
        moved = np.empty(rows) if distance else None
        std = np.empty_like(out) if self.system._members > 1 else None
        places = map(address, (x, out, codes, moved, std))
        failed = checked(library().pclc_predict(self._address, codes.size, *places))
        return Result(self, out, codes, failed, moved, std)

    def derivative(
        self, inputs: ArrayLike | None, predicted: ArrayLike, outputs: ArrayLike
    ) -> Floats:
        """Returns the derivative of projected rows by their predictions.

        `outputs` is what `project` gave. The last two axes are outputs and predicted
        outputs. A row's matrix is NaN if it failed, or if it has no derivative there.
        """
        x, f = self._rows(inputs, predicted)
        p = rows_of(outputs, self.system.outputs, "outputs")
        if p.shape[:-1] != f.shape[:-1]:
            raise Error(f"the shapes {f.shape} and {p.shape} are not the same rows")
        jacobian = np.empty((*p.shape, f.shape[-1]))
        places = map(address, (x, f, p, jacobian))
        checked(library().pclc_derivative(self._address, math.prod(p.shape[:-1]), *places))
        return jacobian

    def project_frame(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """Returns a copy of a frame with lawful outputs, and the columns status and distance."""
        return with_results(frame, self.system, self.project(frame, frame, distance=True))

    def predict_frame(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """Returns a copy of a frame of inputs with lawful predictions, status and distance."""
        return with_results(frame, self.system, self.predict(frame, distance=True))

    def __repr__(self) -> str:
        return f"<pclc.Projector of {self.system.name}>"
