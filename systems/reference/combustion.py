"""Hydrogen flames: mixtures part of the way through burning, stored as float32."""

from pathlib import Path

import numpy as np
from numpy.polynomial import polynomial

from .problem import Row, Symbolic, Vector, rounded, write

GAS_CONSTANT = 8.314462618
KELVIN_PER_WAVENUMBER = 1.438777
ATOMIC_MASS = {"H": 1.008, "O": 15.999, "N": 14.007, "Ar": 39.95}

# Atoms of H, O, N and Ar; enthalpy of formation in kJ/mol; vibrations in 1/cm.
SPECIES: dict[str, tuple[list[int], float, list[int]]] = {
    "H2": ([2, 0, 0, 0], 0.0, [4161]),
    "O2": ([0, 2, 0, 0], 0.0, [1556]),
    "H": ([1, 0, 0, 0], 218.0, []),
    "O": ([0, 1, 0, 0], 249.2, []),
    "OH": ([1, 1, 0, 0], 37.3, [3570]),
    "H2O": ([2, 1, 0, 0], -241.8, [1595, 3657, 3756]),
    "HO2": ([1, 2, 0, 0], 12.3, [1098, 1392, 3436]),
    "H2O2": ([2, 2, 0, 0], -135.9, [371, 877, 1266, 1402, 3599, 3608]),
    "N2": ([0, 0, 2, 0], 0.0, [2330]),
    "AR": ([0, 0, 0, 1], 0.0, []),
}
NAMES = list(SPECIES)
ATOMS = np.array([atoms for atoms, _, _ in SPECIES.values()])
FORMATION = np.array([1e3 * h for _, h, _ in SPECIES.values()])
MOLAR_MASS = 1e-3 * ATOMS @ np.array(list(ATOMIC_MASS.values()))

# Moles made by each reaction, and the largest share of its reactants that a step uses.
REACTIONS: list[tuple[dict[str, int], float]] = [
    ({"H2": -2, "O2": -1, "H2O": 2}, 0.25),
    ({"H2": -1, "O2": -1, "OH": 2}, 0.02),
    ({"OH": -1, "H2": -1, "H2O": 1, "H": 1}, 0.5),
    ({"H": -1, "O2": -1, "OH": 1, "O": 1}, 0.3),
    ({"H": -1, "O2": -1, "HO2": 1}, 0.02),
    ({"HO2": -2, "H2O2": 1, "O2": 1}, 0.1),
]


def heat_capacity(atoms: int, vibrations: list[int]) -> Vector:
    """Fits a + b T + c T^2 to a rigid rotor with harmonic vibrations, from 300 to 3000 K."""
    temperature = np.linspace(300, 3000, 28)
    x = KELVIN_PER_WAVENUMBER * np.outer(vibrations, 1 / temperature)
    rigid = {1: 2.5, 2: 3.5}.get(atoms, 4.0)
    cp = GAS_CONSTANT * (rigid + (x**2 * np.exp(x) / np.expm1(x) ** 2).sum(axis=0))
    if not vibrations:
        return rounded([cp[0], 0, 0], 5)
    return rounded(polynomial.polyfit(temperature, cp, 2), 5)


CP = np.array([heat_capacity(sum(atoms), modes) for atoms, _, modes in SPECIES.values()])


def enthalpy(fractions: Symbolic, temperature: Symbolic) -> Symbolic:
    """Returns a mixture's enthalpy in J/kg."""
    rise = [(temperature**n - 298.15**n) / n for n in (1, 2, 3)]
    return sum(
        fractions[k] / MOLAR_MASS[k] * (FORMATION[k] + sum(CP[k, n] * rise[n] for n in range(3)))
        for k in range(len(NAMES))
    )


def write_tables(folder: Path) -> None:
    """Writes the table that the law file reads."""
    columns = ["a [J/(mol*K)]", "b [J/(mol*K^2)]", "c [J/(mol*K^3)]"]
    write(
        folder / "species.csv",
        (
            {"name": name}
            | dict(zip(ATOMIC_MASS, atoms, strict=True))
            | {"h_formation [kJ/mol]": formation}
            | dict(zip(columns, CP[k], strict=True))
            for k, (name, (atoms, formation, _)) in enumerate(SPECIES.items())
        ),
    )


def burn(fractions: Vector, rng: np.random.Generator) -> Vector:
    """Advances the first few reactions by random amounts, so some species stay absent."""
    moles = fractions / MOLAR_MASS
    for reaction, most in REACTIONS[: rng.integers(1, len(REACTIONS) + 1)]:
        change = np.array([reaction.get(name, 0) for name in NAMES])
        moles = moles + change * rng.uniform(0, most) * min(moles[change < 0] / -change[change < 0])
    return np.asarray(moles * MOLAR_MASS)


def make_row(rng: np.random.Generator) -> Row:
    """Returns hydrogen and oxygen in nitrogen, in argon, or in air."""
    nitrogen, argon = [(3.76, 0.0), (0.0, 7.0), (3.73, 0.044)][rng.integers(3)]
    fresh = {"H2": rng.uniform(1, 4), "O2": 1.0, "N2": nitrogen, "AR": argon}
    now = np.array([fresh.get(name, 0.0) for name in NAMES]) * MOLAR_MASS
    for _ in range(rng.integers(4)):
        now = burn(now, rng)
    now = np.array([float(str(np.float32(y))) for y in now / now.sum()])
    temperature = float(rng.integers(900, 1800))

    after, hotter = burn(now, rng), temperature
    for _ in range(20):
        excess = enthalpy(after, hotter) - enthalpy(now, temperature)
        hotter -= excess / (enthalpy(after, hotter + 1) - enthalpy(after, hotter))

    def laws(y: Symbolic) -> list[Symbolic]:
        count = range(len(NAMES))
        moles = [(y[k] - now[k]) / MOLAR_MASS[k] for k in count]
        return [
            sum(y[k] for k in count) - 1,
            (enthalpy(y, y[-1]) - enthalpy(now, temperature)) / 1e4,
            *(10 * sum(ATOMS[k, e] * moles[k] for k in count) for e in range(len(ATOMIC_MASS))),
        ]

    return Row(
        inputs={"T": temperature} | {f"Y_{name}": y for name, y in zip(NAMES, now, strict=True)},
        names=[*(f"Y_{name}_next" for name in NAMES), "T_next"],
        truth=np.append(after, hotter),
        sigma=lambda y: np.append(0.01 * abs(y[:-1]) + 1e-6, 1.0),
        lower=np.append(np.zeros(len(NAMES)), 200),
        upper=np.append(np.full(len(NAMES), np.inf), 4000),
        laws=laws,
        unknowns=1,
        within={0: 1e-6},
    )
