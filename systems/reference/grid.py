"""An invented grid of 14 buses, at its cheapest dispatch for random demands."""

from pathlib import Path

import casadi  # type: ignore[import-untyped, import-not-found, unused-ignore]
import numpy as np
from numpy.typing import NDArray

from .problem import Row, Symbolic, Vector, minimise, rounded, write

BUSES = range(1, 15)
# A ring, and six lines across it.
ENDS = [(i, i % 14 + 1) for i in BUSES] + [(1, 5), (2, 9), (3, 12), (4, 7), (6, 11), (8, 13)]
REACTANCE = np.round(np.random.default_rng(14).uniform(0.05, 0.2, len(ENDS)), 3)
RESISTANCE, CHARGING = np.round(REACTANCE / 4, 4), np.round(REACTANCE / 5, 4)

# By bus: Pmin, Pmax, Qmin and Qmax; and the price of the first unit of power.
GENERATORS = {
    1: (0.0, 2.0, -0.3, 0.8),
    3: (0.1, 0.6, -0.2, 0.4),
    6: (0.0, 0.5, -0.2, 0.4),
    9: (0.1, 0.8, -0.2, 0.4),
    12: (0.0, 0.4, -0.1, 0.4),
}
PRICES = [20, 12, 34, 16, 26]
LIMITS = np.array(list(GENERATORS.values()))
LOADS = [i for i in BUSES if i not in GENERATORS]
NAMES = [f"V_{i}" for i in LOADS] + [f"theta_{i}" for i in BUSES[1:]]
NAMES += [f"{power}_{i}" for power in ("Pg", "Qg") for i in GENERATORS]
LOWER = np.r_[np.full(len(LOADS), 0.94), np.full(13, -np.inf), LIMITS[:, 0], LIMITS[:, 2]]
UPPER = np.r_[np.full(len(LOADS), 1.06), np.full(13, np.inf), LIMITS[:, 1], LIMITS[:, 3]]
SIGMA = np.r_[np.full(len(LOADS), 0.005), np.full(13, 0.3), np.full(2 * len(GENERATORS), 0.02)]


def write_tables(folder: Path) -> None:
    """Writes the tables that the law file reads."""
    lines = zip(ENDS, RESISTANCE, REACTANCE, CHARGING, strict=True)
    write(
        folder / "lines.csv",
        ({"from": i, "to": j, "r": r, "x": x, "b": b} for (i, j), r, x, b in lines),
    )
    columns = ["bus", "Pmin", "Pmax", "Qmin", "Qmax"]
    write(
        folder / "generators.csv",
        (dict(zip(columns, (i, *limits), strict=True)) for i, limits in GENERATORS.items()),
    )


def admittance() -> NDArray[np.complex128]:
    """Returns the bus admittance matrix. The law file goes line by line instead."""
    matrix = np.zeros((15, 15), dtype=np.complex128)
    for (i, j), r, x, b in zip(ENDS, RESISTANCE, REACTANCE, CHARGING, strict=True):
        matrix[[i, j], [i, j]] += 1 / (r + 1j * x) + 0.5j * b
        matrix[[i, j], [j, i]] -= 1 / (r + 1j * x)
    return matrix[1:, 1:]


def mismatch(inputs: dict[str, float], y: Symbolic) -> list[Symbolic]:
    """Returns the active and reactive power that each bus has left over."""
    known = inputs | {"theta_1": 0.0} | {name: y[k] for k, name in enumerate(NAMES)}
    size = casadi.vertcat(*(known[f"V_{i}"] for i in BUSES))
    angle = casadi.vertcat(*(known[f"theta_{i}"] for i in BUSES)) * np.pi / 180
    e, f, matrix = size * casadi.cos(angle), size * casadi.sin(angle), admittance()
    g, b = casadi.sparsify(casadi.DM(matrix.real)), casadi.sparsify(casadi.DM(matrix.imag))
    real, imaginary = g @ e - b @ f, g @ f + b @ e
    leaving = {"P": e * real + f * imaginary, "Q": f * real - e * imaginary}
    return [
        known.get(f"{power}g_{i}", 0) - known[f"{power}d_{i}"] - leaving[power][i - 1]
        for power in "PQ"
        for i in BUSES
    ]


def dispatch(inputs: dict[str, float]) -> Vector | None:
    """Solves the optimal power flow, which leaves some generators at their limits."""
    y = casadi.SX.sym("y", len(NAMES))
    made = [y[NAMES.index(f"Pg_{i}")] for i in GENERATORS]
    cost = sum(price * p + 4 * p**2 for price, p in zip(PRICES, made, strict=True))
    start = np.clip(np.zeros(len(NAMES)), LOWER, UPPER)
    return minimise(y, cost, mismatch(inputs, y), np.zeros(28), x0=start, lbx=LOWER, ubx=UPPER)


def make_row(rng: np.random.Generator) -> Row:
    """Returns a demand that the grid can meet."""
    truth = None
    while truth is None:
        demand = rounded(rng.uniform(0.6, 1.2) * rng.uniform(0.05, 0.35, 14), 3)
        reactive = rounded(demand * rng.uniform(0.2, 0.5, 14), 3)
        inputs = {f"Pd_{i}": demand[i - 1] for i in BUSES}
        inputs |= {f"Qd_{i}": reactive[i - 1] for i in BUSES}
        inputs |= {f"V_{i}": round(rng.uniform(1.01, 1.04), 3) for i in GENERATORS}
        truth = dispatch(inputs)
    return Row(inputs, NAMES, truth, lambda _: SIGMA, LOWER, UPPER, lambda y: mismatch(inputs, y))
