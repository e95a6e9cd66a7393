"""Model files."""

import math
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ._arrays import Floats, rows_of
from ._errors import Error
from ._laws import Laws, compiled
from ._library import address, checked, library
from ._metric import Choices
from ._projector import Projector, Result
from ._system import Handle, System, open_system

if TYPE_CHECKING:
    import pandas as pd


class Model(System):
    """A model with its laws and its metric, from `load_model`. It pickles."""

    def __init__(self, file: bytes, name: str, laws: Laws | None = None) -> None:
        self._file, self._source, self._other_laws = file, name, laws
        super().__init__()
        if self._members == 0:
            raise Error(f"{name}: not a model file; pclc train and pclc import write those")
        self.laws = laws or Laws(compiled(self._address), name)

    def _open(self) -> Handle:
        own = open_system(self._file, self._source)
        if self._other_laws is None:
            return own
        paired = library().pclc_pair(own.address, self._other_laws._address)
        return Handle(checked(paired), library().pclc_close)

    def projector(self, **choices: Unpack[Choices]) -> Projector:
        """Binds the model to other choices. Call `predict` on the result."""
        return Projector(self, choices)

    @cached_property
    def _default(self) -> Projector:
        return self.projector()

    def _projector_for(self, inputs: ArrayLike) -> Projector:
        if self._needs_spread:  # imported without data
            return self.projector(metric=self.laws.spread(self.predict_raw(inputs)))
        return self._default

    def predict(self, inputs: ArrayLike, *, distance: bool = False) -> Result:
        """Returns lawful predictions, as `pclc predict` does."""
        return self._projector_for(inputs).predict(inputs, distance=distance)

    def predict_frame(self, frame: "pd.DataFrame") -> "pd.DataFrame":
        """Is `predict` for a frame; see `Projector.predict_frame`."""
        return self._projector_for(frame).predict_frame(frame)

    def predict_raw(self, inputs: ArrayLike) -> Floats:
        """Returns the model's own predictions, not projected."""
        x = rows_of(inputs, self.inputs, "inputs")
        predicted = np.empty((*x.shape[:-1], len(self.predicted)))
        rows = math.prod(x.shape[:-1])
        checked(library().pclc_predict_raw(self._address, rows, address(x), address(predicted)))
        return predicted


def load_model(path: str | os.PathLike[str], laws: Laws | None = None) -> Model:
    """Reads a file that `pclc train` or `pclc import` wrote. `laws` replaces its own."""
    return Model(Path(path).read_bytes(), os.fspath(path), laws)
