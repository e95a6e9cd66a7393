"""One row of an example, and its nearest lawful point by IPOPT."""

import csv
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import casadi  # type: ignore[import-untyped, import-not-found, unused-ignore]
import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Symbolic = Any  # CasADi has no type annotations
Table = Iterable[Mapping[str, object]]


@dataclass
class Row:
    """A row's inputs and true outputs, and the laws that hold there."""

    inputs: dict[str, float]
    names: list[str]
    truth: Vector
    sigma: Callable[[Vector], Vector]
    """The sigmas of a prediction. That of an unknown is only the scale of its error."""
    lower: Vector
    upper: Vector
    laws: Callable[[Symbolic], list[Symbolic]]
    """Residuals, scaled to about 1."""
    unknowns: int = 0
    within: dict[int, float] = field(default_factory=dict)


def minimise(
    x: Symbolic, cost: Symbolic, laws: list[Symbolic], slack: Vector, **start: Vector
) -> Vector | None:
    """Minimises cost with each law within its slack of 0. Gives None if IPOPT fails."""
    ipopt = {
        "print_level": 0,
        "sb": "yes",
        "tol": 1e-12,
        "compl_inf_tol": 1e-16,
        "mu_min": 1e-18,
        "mu_strategy": "adaptive",
        "bound_relax_factor": 0.0,
    }
    problem = {"x": x, "f": cost, "g": casadi.vertcat(*laws)}
    solver = casadi.nlpsol("solver", "ipopt", problem, {"print_time": False, "ipopt": ipopt})
    result = solver(lbg=-slack, ubg=slack, **start)
    if not solver.stats()["success"]:
        return None
    return np.array(result["x"], dtype=np.float64).ravel()


def nearest(row: Row, predicted: Vector) -> Vector:
    """Returns the lawful point that is nearest to a prediction, in sigmas."""
    sigma = row.sigma(predicted)
    u = casadi.SX.sym("u", len(predicted))
    laws = row.laws(predicted + sigma * u)
    moved = minimise(
        u,
        casadi.sumsqr(u[: len(predicted) - row.unknowns]) / 2,
        laws,
        np.array([row.within.get(j, 0.0) for j in range(len(laws))]),
        x0=np.zeros(len(predicted)),
        lbx=(row.lower - predicted) / sigma,
        ubx=(row.upper - predicted) / sigma,
    )
    if moved is None:
        raise RuntimeError("IPOPT found no nearest point")
    return predicted + sigma * moved


def rounded(values: Iterable[float], digits: int) -> Vector:
    """Rounds to significant digits, which keeps the files short."""
    return np.array([float(f"{v:.{digits}g}") for v in values])


def write(path: Path, table: Table) -> None:
    """Writes rows as CSV."""
    rows = list(table)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
