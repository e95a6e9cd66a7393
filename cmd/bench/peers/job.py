"""A job from the Go side: its settings, its arrays, and the clock."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
# A solver takes rows and returns their answers.
Solver = Callable[[Any], Any]


class Job:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.settings: dict[str, Any] = json.loads((folder / "job.json").read_text())

    def __getitem__(self, key: str) -> Any:
        return self.settings[key]

    def rows(self) -> Array:
        return np.fromfile(self.folder / "rows.f64").reshape(-1, self["width"])

    def report(self, seconds: list[float], answers: Any) -> None:
        np.asarray(answers, dtype=np.float64).tofile(self.folder / "answers.f64")
        (self.folder / "seconds.json").write_text(json.dumps(seconds))

    def time_rows(self, *forms: Solver, prepare: Callable[[Array], Any] = np.asarray) -> None:
        """Reports the seconds per row of the fastest form at each size, and its answers."""
        rows, seconds = self.rows(), []
        for size in self["sizes"]:
            batch = prepare(np.resize(rows, (size, rows.shape[1])))
            times = [fastest(form, batch) / size for form in forms]
            seconds.append(min(times))
        self.report(seconds, forms[int(np.argmin(times))](prepare(rows)))


def fastest(run: Callable[..., Any], *args: Any) -> float:
    """The least time of a call, by the rule of `fastest` in clock.go."""
    best, spent, tries, calls = float("inf"), 0.0, 0, 1
    while spent < 0.4 or tries < 2 or (tries < 5 and spent < 5):
        start = time.perf_counter()
        for _ in range(calls):
            run(*args)
        took = time.perf_counter() - start
        best, spent, tries = min(best, took / calls), spent + took, tries + 1
        if took < 1e-3:
            calls *= 2
    return best
