"""Metrics, and the other choices that a projector is bound to."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from ._errors import Error
from ._library import Options, address
from ._system import System


@dataclass(frozen=True)
class Metric:
    """The expected errors of the outputs, which decide how far each moves."""

    #: The contents of a metric file, as `pclc calibrate` writes it.
    file: bytes = field(repr=False)
    #: After `Laws.calibrate`, the keys raw, chosen and candidates.
    report: dict[str, Any] | None = field(default=None, compare=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Metric":
        """Reads a metric file. It is checked when a projector is made from it."""
        return cls(Path(path).read_bytes())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file for `load` and for `pclc project --metric`."""
        Path(path).write_bytes(self.file)


class Choices(TypedDict, total=False):
    """The keyword arguments of whatever projects."""

    #: The laws and sets to obey; all by default.
    laws: str | Iterable[str] | None
    #: The laws and sets to leave out.
    without: str | Iterable[str] | None
    #: Changed params, in their declared units.
    params: Mapping[str, float] | None
    #: A metric, or sigmas by output. By default, the model's own or the law file's.
    metric: Metric | Mapping[str, float] | None
    #: The most cores that one call uses; 0, the default, means all.
    threads: int


def _joined(names: str | Iterable[str] | None) -> bytes | None:
    if names is None:
        return None
    return (names if isinstance(names, str) else ",".join(names)).encode()


class Binding:
    """Choices in a form that pickles, and that later changes to them do not reach."""

    def __init__(self, system: System, choices: Choices) -> None:
        if unknown := choices.keys() - Choices.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.laws, self.without = _joined(choices.get("laws")), _joined(choices.get("without"))
        params = choices.get("params") or {}
        self.params = _joined(f"{name}={float(value)!r}" for name, value in params.items())
        self.threads = choices.get("threads", 0)
        self.metric, self.sigma = None, None
        metric = choices.get("metric")
        if isinstance(metric, Metric):
            self.metric = metric.file
        elif isinstance(metric, Mapping):
            names = [v.name for v in system.predicted]
            for name, sigma in metric.items():
                if name not in names:
                    raise Error(f"{system.name} has no predicted output named {name!r}")
                if not sigma > 0:
                    raise Error(f"the sigma of {name} is {sigma}; it must be positive")
            self.sigma = np.array([metric.get(name, 0) for name in names], np.float64)
        elif metric is not None:
            raise TypeError("metric must be a pclc.Metric, as from Metric.load, or sigmas by name")

    def options(self) -> Options:
        """Returns a pclc_options, which points into this object."""
        metric = self.metric, len(self.metric or b""), address(self.sigma)
        return Options(self.laws, self.without, self.params, *metric, self.threads)
