"""Tropical columns with deep convection, in some of which a level dries out completely."""

from pathlib import Path

import numpy as np

from .problem import Row, Symbolic, rounded, write

LEVELS, STEP, DAY = 30, 1200.0, 86400.0
GRAVITY, HEAT_CAPACITY, LATENT_HEAT = 9.80665, 1004.64, 2.501e6

# Interfaces are at fixed pressures near the top, and follow the ground near the bottom.
ETA = 0.002 + 0.998 * np.sin(np.linspace(0, np.pi / 2, LEVELS + 1)) ** 2
B = np.round(np.clip((ETA - 0.1) / 0.9, 0, 1) ** 1.3, 5)
A = np.round(1e5 * (ETA - B))


def write_tables(folder: Path) -> None:
    """Writes the table that the law file reads."""
    write(
        folder / "interfaces.csv", ({"a [Pa]": int(a), "b": b} for a, b in zip(A, B, strict=True))
    )


def make_row(rng: np.random.Generator) -> Row:
    """Returns a column whose rain and radiation close its budgets."""
    surface = float(rng.integers(96_000, 103_000))
    sensible, latent = float(rng.integers(5, 40)), float(rng.integers(40, 200))
    pressure = A + B * surface
    mass, height = np.diff(pressure) / GRAVITY, (pressure[1:] + pressure[:-1]) / (2 * surface)
    q = rounded(3e-6 + 0.018 * height**3.5 * rng.uniform(0.6, 1, LEVELS), 3)

    convection = rng.uniform(0, 8) * np.sin(np.pi * height) ** 2
    heating = (convection - 1.5) / DAY
    moistening = -0.1 * convection * q / DAY
    dried = rng.integers(4, 12, size=2)
    moistening[dried] = -q[dried] / STEP
    rain = latent / LATENT_HEAT - mass @ moistening
    rad_surface = rng.uniform(-60, 400)
    stored = mass @ (HEAT_CAPACITY * heating + LATENT_HEAT * moistening)

    def laws(y: Symbolic) -> list[Symbolic]:
        heat = sum(mass[k] * HEAT_CAPACITY * y[k] for k in range(LEVELS))
        vapour = sum(mass[k] * LATENT_HEAT * y[LEVELS + k] for k in range(LEVELS))
        return [
            (heat + vapour - y[-2] + y[-1] - sensible - latent) / 10,
            (vapour - latent + LATENT_HEAT * y[-3]) / 10,
        ]

    numbers = range(1, LEVELS + 1)
    return Row(
        inputs={"p_s": surface}
        | {f"q_{k}": q[k - 1] for k in numbers}
        | {"sensible": sensible, "latent": latent},
        names=[f"d{x}_{k}" for x in "Tq" for k in numbers] + ["rain", "rad_top", "rad_surface"],
        truth=np.r_[
            heating, moistening, rain, stored + rad_surface - sensible - latent, rad_surface
        ],
        sigma=lambda _: np.r_[np.full(LEVELS, 0.5 / DAY), 0.3 * q / DAY + 1e-12, 1 / DAY, 5, 5],
        lower=np.r_[np.full(LEVELS, -np.inf), -q / STEP, 0, -np.inf, -np.inf],
        upper=np.full(2 * LEVELS + 3, np.inf),
        laws=laws,
    )
