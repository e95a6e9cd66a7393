"""Writes the examples' tables, or compares pclc with IPOPT on many more rows.

From the top of the repository:

    python -m systems.reference
    python -m systems.reference --compare ./pclc --rows 300
"""

import argparse
import csv
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from . import climate, combustion, grid
from .problem import Row, Vector, nearest, rounded, write

SYSTEMS = Path(__file__).parent.parent
KEPT_ROWS, KEPT_ANSWERS = 12, 4
EXAMPLES = {
    "combustion": (combustion.write_tables, combustion.make_row),
    "climate": (climate.write_tables, climate.make_row),
    "grid": (grid.write_tables, grid.make_row),
}
Sample = list[tuple[Row, Vector]]


def sample(make_row: Callable[[np.random.Generator], Row], count: int) -> Sample:
    """Returns rows, each with a prediction: the truth with errors of one sigma."""
    rng, rows = np.random.default_rng(1), []
    for _ in range(count):
        row = make_row(rng)
        error = row.sigma(row.truth) * rng.standard_normal(len(row.truth))
        rows.append((row, rounded(row.truth + error, 5)))
    return rows


def write_rows(path: Path, rows: Sample) -> None:
    """Writes inputs and outputs, without the unknowns."""
    write(
        path,
        (
            row.inputs | dict(zip(row.names[: len(y) - row.unknowns], y, strict=False))
            for row, y in rows
        ),
    )


def write_example(folder: Path, rows: Sample) -> None:
    """Writes predictions, the truth behind them, and IPOPT's answers for the first few."""
    write_rows(folder / "predictions.csv", rows)
    write_rows(folder / "true.csv", [(row, rounded(row.truth, 10)) for row, _ in rows])
    write(
        folder / "testdata" / "ipopt.csv",
        (
            {"row": number, "column": name, "value": f"{value:.14g}", "sigma": f"{sigma:.3g}"}
            for number, (row, y) in enumerate(rows[:KEPT_ANSWERS], 1)
            for name, value, sigma in zip(row.names, nearest(row, y), row.sigma(y), strict=True)
        ),
    )


def compare(pclc: str, law: Path, rows: Sample) -> str:
    """Says how far pclc's answers are from IPOPT's."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "predictions.csv"
        write_rows(table, rows)
        done = subprocess.run(
            [pclc, "project", str(law), str(table)], capture_output=True, text=True, check=False
        )
    gaps, bounded = [], 0
    for (row, y), got in zip(rows, csv.DictReader(done.stdout.splitlines()), strict=True):
        if got["status"] == "ok":
            point = np.array([float(got[name]) for name in row.names])
            gaps.append(max(abs(point - nearest(row, y)) / row.sigma(y)))
            room = np.minimum(point - row.lower, row.upper - point) / row.sigma(y)
            bounded += int(min(room) < 1e-9)
    return (
        f"{len(gaps)} of {len(rows)} rows ok, {bounded} on a bound, "
        f"at most {max(gaps):.1e} sigma from IPOPT"
    )


def main() -> None:
    """Runs the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compare", metavar="PCLC", help="the binary to compare; writes nothing")
    parser.add_argument("--rows", type=int, default=KEPT_ROWS)
    args = parser.parse_args()
    for name, (write_tables, make_row) in EXAMPLES.items():
        folder, rows = SYSTEMS / name, sample(make_row, args.rows)
        if args.compare:
            print(f"{name}: {compare(args.compare, folder / f'{name}.law', rows)}")
        else:
            write_tables(folder)
            write_example(folder, rows)


if __name__ == "__main__":
    main()
