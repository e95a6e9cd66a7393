"""What laws and models share: a file, and the library's handle on it."""

import json
import os
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from ._errors import Error
from ._library import checked, library


class Variable(NamedTuple):
    """A column: its name, its declared unit, and another name for it or ""."""

    name: str
    unit: str
    alias: str


class Handle:
    """An object of the library's, which is released with this."""

    def __init__(self, address: int, release: Callable[[int], None]) -> None:
        self.address = address
        # At exit, another thread may still be using it.
        weakref.finalize(self, release, address).atexit = False  # type: ignore[misc]  # a property


class Lazy:
    """An object that pickles without its handle, and makes a new one when it is next used.

    Unpickling thus never calls the library. An error there would kill a worker of a
    multiprocessing pool outside any task, and leave the pool waiting for ever.
    """

    def _open(self) -> Handle:
        raise NotImplementedError

    @property
    def _address(self) -> int:
        handle: Handle | None = self.__dict__.get("_handle")
        if handle is None:  # of threads that race here, all use the first one's
            handle = self.__dict__.setdefault("_handle", self._open())
        return handle.address

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in self.__dict__.items() if key != "_handle"}


def open_system(file: bytes, name: str, kind: type[Error] = Error) -> Handle:
    """Opens the contents of a law file, a .lawc file or a model file."""
    address = checked(library().pclc_load(file, len(file), os.fsencode(name)), kind)
    return Handle(address, library().pclc_close)


def describe(address: int) -> dict[str, Any]:
    """Returns what pclc_info says of a system."""
    info: dict[str, Any] = json.loads(checked(library().pclc_info(address)))
    return info


class System(Lazy):
    """Laws, with or without a model."""

    def __init__(self) -> None:
        info = describe(self._address)
        self.name: str = info["name"]
        #: The columns of `inputs`.
        self.inputs = tuple(Variable(**v) for v in info["inputs"])
        #: The columns of a result: those of `predicted`, and then the unknowns.
        self.outputs = tuple(Variable(**v) for v in info["outputs"])
        #: The columns of `predicted`.
        self.predicted = self.outputs[: info["predicted"]]
        self.law_names: tuple[str, ...] = tuple(info["laws"])
        self.sets: dict[str, list[str]] = info["sets"]
        #: Each param's default, in its declared unit.
        self.params: dict[str, float] = info["params"]
        self._needs_spread: bool = info["needs_spread"]
        self._members: int = info["members"]

    def __repr__(self) -> str:
        sizes = f"{len(self.inputs)} inputs, {len(self.outputs)} outputs"
        return f"<pclc.{type(self).__name__} {self.name}: {sizes}, {len(self.law_names)} laws>"
