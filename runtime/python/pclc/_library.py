"""The C library, through ctypes, which releases the GIL for each call.

The library is loaded on first use and not on import, so a process that has only
imported pclc can still fork.
"""

import ctypes
import functools
import os
from collections.abc import Callable
from ctypes import c_char_p, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ._errors import Error, ForkError

T = TypeVar("T")


class Options(ctypes.Structure):
    """pclc_options."""

    _fields_ = (
        ("laws", c_char_p),
        ("without", c_char_p),
        ("params", c_char_p),
        ("metric", c_char_p),
        ("metric_size", c_size_t),
        ("sigma", c_void_p),
        ("threads", c_int64),
    )


# The result and then the arguments of each function of pclc.h that is used here.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "error": (c_char_p,),
    "load": (c_void_p, c_char_p, c_size_t, c_char_p),
    "pair": (c_void_p, c_void_p, c_void_p),
    "close": (None, c_void_p),
    "info": (c_char_p, c_void_p),
    "bind": (c_void_p, c_void_p, c_void_p),
    "unbind": (None, c_void_p),
    "project": (c_int64, c_void_p, c_int64, *[c_void_p] * 5),
    "predict": (c_int64, c_void_p, c_int64, *[c_void_p] * 5),
    "predict_raw": (c_int64, c_void_p, c_int64, c_void_p, c_void_p),
    "derivative": (c_int64, c_void_p, c_int64, *[c_void_p] * 4),
    "describe": (c_char_p, c_void_p, c_int32),
    "compiled": (c_void_p, c_void_p, c_void_p),
    "spread": (c_void_p, c_void_p, c_int64, c_void_p, c_void_p),
    "calibrate": (c_void_p, c_void_p, c_void_p, c_int64, *[c_void_p] * 5),
    "free": (None, c_void_p),
    "convert": (c_int64, c_char_p, c_char_p, c_void_p, c_void_p),
}

_loaded_in: list[int] = []


@functools.cache
def library() -> ctypes.CDLL:
    """Loads the library: the one that PCLC_LIBRARY names, or else the package's own."""
    path = os.environ.get("PCLC_LIBRARY") or str(Path(__file__).with_name("libpclc.so"))
    try:
        loaded = ctypes.CDLL(path)
    except OSError as cause:
        raise ImportError(f"cannot load pclc's library ({cause}); install pclc with pip") from cause
    _loaded_in.append(os.getpid())
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, "pclc_" + name)
        function.restype, function.argtypes = result, arguments
    return loaded


def failure(kind: type[Error] = Error) -> Exception:
    """Returns the exception for the call that has just failed in this thread."""
    if _loaded_in[0] != os.getpid():
        return ForkError(
            "pclc cannot run in a forked child of a process that has already used it. Start "
            'workers with multiprocessing.get_context("spawn"), or use threads: pclc releases '
            "the GIL."
        )
    return kind(library().pclc_error().decode(errors="replace"))


def checked(result: T | None, kind: type[Error] = Error) -> T:
    """Returns the result of a call, unless it marks a failure."""
    if result is None or result == -1:
        raise failure(kind)
    return result


def take_file(call: Callable[[object], int | None]) -> bytes:
    """Returns the file from a function that is given the place for its size."""
    size = c_size_t()
    memory = checked(call(ctypes.byref(size)))
    try:
        return ctypes.string_at(memory, size.value)
    finally:
        library().pclc_free(memory)


def conversion(unit: str, to: str) -> tuple[float, float]:
    """Returns the scale and offset that take a value from one unit to another."""
    scale, offset = ctypes.c_double(), ctypes.c_double()
    places = ctypes.byref(scale), ctypes.byref(offset)
    checked(library().pclc_convert(unit.encode(), to.encode(), *places))
    return scale.value, offset.value


_view, _address = ctypes.c_char.from_buffer, ctypes.addressof


def address(array: NDArray[np.generic] | None) -> int | None:
    """Returns where a contiguous array's data are. The caller keeps the array alive."""
    if array is None:
        return None
    try:
        return _address(_view(array))  # a fifth of the cost of .ctypes
    except (TypeError, ValueError):  # read-only, or empty
        return array.ctypes.data
