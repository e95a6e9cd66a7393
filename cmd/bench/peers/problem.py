"""The projection problem of a compiled law file, in any library's arithmetic."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from job import Job

OPERATORS: dict[str, Callable[..., Any]] = {
    "neg": operator.neg,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "pow": operator.pow,
    "less": operator.lt,
    "lesseq": operator.le,
    "equal": operator.eq,
}
CASADI_NAMES = {"abs": "fabs", "min": "fmin", "max": "fmax", "select": "if_else"}
CASADI_NAMES |= {"and": "logic_and", "or": "logic_or", "not": "logic_not"}


class Problem:
    """Laws as functions of z, each output's move in sigmas: the best scaling for a solver."""

    def __init__(self, job: Job, library: Any) -> None:
        self.library = library
        self.nodes: list[list[Any]] = job["nodes"]
        self.inputs: int = job["inputs"]
        self.outputs: list[dict[str, Any]] = job["outputs"]
        self.laws: list[dict[str, Any]] = job["laws"]

    def evaluate(self, row: Any, outputs: Sequence[Any]) -> list[Any]:
        values: list[Any] = []
        for op, *args in self.nodes:
            if op == "const":
                values.append(float(args[0]))
            elif op in ("input", "output"):
                values.append((row if op == "input" else outputs)[args[0]])
            else:
                function = OPERATORS.get(op) or getattr(self.library, CASADI_NAMES.get(op, op))
                values.append(function(*(values[a] for a in args)))
        return values

    def frame(self, row: Any) -> list[tuple[Any, Any, Any, Any]]:
        """Each output's start, sigma, lower and upper bound; a missing bound is None."""
        predicted = [row[self.inputs + i] for i in range(len(self.outputs))]
        values, frame = self.evaluate(row, predicted), []
        for out, start in zip(self.outputs, predicted, strict=True):
            guess, sigma, lower, upper = (
                values[out[k]] if out[k] >= 0 else None
                for k in ("guess", "sigma", "lower", "upper")
            )
            if guess is not None:
                start, sigma = (
                    guess,
                    0.05 * (1 if out["log"] else self.library.fmax(self.library.fabs(guess), 1)),
                )
            frame.append((start, sigma, lower, upper))
        return frame

    def point(self, row: Any, z: Any) -> list[Any]:
        return [
            start * self.library.exp(sigma * z[i])
            if self.outputs[i]["log"]
            else start + sigma * z[i]
            for i, (start, sigma, _, _) in enumerate(self.frame(row))
        ]

    def residuals(self, row: Any, z: Any) -> list[Any]:
        values = self.evaluate(row, self.point(row, z))
        return [values[law["residual"]] * law["scale"] for law in self.laws]

    def limits(self, row: Any) -> dict[str, list[Any]]:
        """The bounds on z and on the residuals, under CasADi's names."""
        limits: dict[str, list[Any]] = {"lbx": [], "ubx": [], "lbg": [], "ubg": []}
        for out, (start, sigma, lower, upper) in zip(self.outputs, self.frame(row), strict=True):
            for name, bound, absent in (
                ("lbx", lower, -float("inf")),
                ("ubx", upper, float("inf")),
            ):
                if bound is None or (out["log"] and isinstance(bound, float) and bound <= 0):
                    limits[name].append(absent)
                else:
                    limits[name].append(
                        (self.library.log(bound / start) if out["log"] else bound - start) / sigma
                    )
        values = self.evaluate(row, [0.0 * row[0]] * len(self.outputs))
        for law in self.laws:
            within = values[law["within"]] * law["scale"]
            limits["lbg"].append(-float("inf") if law["inequality"] else -within)
            limits["ubg"].append(within)
        return limits
