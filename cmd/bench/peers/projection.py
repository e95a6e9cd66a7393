"""Other ways to project: CasADi, IPOPT and JAX."""

import ctypes
import os
import subprocess
from pathlib import Path
from typing import Any

import casadi as ca
import numpy as np
from job import Array, Job, Solver, fastest
from problem import Problem

# The fewest Gauss-Newton steps that bring the plasma laws to rounding error.
STEPS = 5

LOOP = """
void each_row(const double *rows, double *answers, long n) {{
  static const double *arg[{args}]; static double *res[{results}], w[{reals}];
  static casadi_int iw[{integers}];
  for (; n > 0; n--, rows += {width}, answers += {outputs}) {{
    *arg = rows; *res = answers;
    f(arg, res, iw, w, 0);
  }}
}}
"""


def as_c(folder: Path, row: Any, result: Any) -> Solver:
    """Compiles result(row) as C, with the loop over rows in C too."""
    f = ca.Function("f", [row], [result])
    name = f"f{len(list(folder.glob('*.so')))}"
    generator = ca.CodeGenerator(name + ".c")
    generator.add(f)
    sizes = {
        "args": f.sz_arg(),
        "results": f.sz_res(),
        "reals": f.sz_w() + 1,
        "integers": f.sz_iw() + 1,
    }
    with open(generator.generate(f"{folder}/"), "a") as source:
        source.write(LOOP.format(width=row.numel(), outputs=result.numel(), **sizes))
    flags = ["-O3", "-march=native", "-shared", "-fPIC"]
    subprocess.run(["gcc", *flags, name + ".c", "-o", name + ".so", "-lm"], cwd=folder, check=True)
    each_row = ctypes.CDLL(str(folder / f"{name}.so")).each_row
    each_row.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_long]
    buffers: dict[int, Array] = {}

    def solve(rows: Array) -> Array:
        if len(rows) not in buffers:
            buffers[len(rows)] = np.zeros((len(rows), result.numel()))
        answers = buffers[len(rows)]
        each_row(rows.ctypes.data, answers.ctypes.data, len(rows))
        return answers

    return solve


def symbols(job: Job) -> tuple[Problem, Any, Any, Any]:
    problem = Problem(job, ca)
    row, z = ca.SX.sym("row", job["width"]), ca.SX.sym("z", len(problem.outputs))
    return problem, row, z, ca.vertcat(*problem.residuals(row, z))


def unrolled_forms(job: Job) -> list[Solver]:
    """A fixed number of steps with no bounds or checks, by each of CasADi's symbolic solves."""
    problem, row, z, g = symbols(job)
    jacobian = ca.jacobian(g, z)
    gram, rhs = jacobian @ jacobian.T, jacobian @ z - g
    forms = []
    for multipliers in (ca.solve(gram, rhs), ca.ldl_solve(rhs, *ca.ldl(gram))):
        step, at = ca.Function("step", [row, z], [jacobian.T @ multipliers]), ca.SX.zeros(z.numel())
        for _ in range(STEPS):
            at = step(row, at)
        forms.append(as_c(job.folder, row, ca.cse(ca.vertcat(*problem.point(row, at)))))
    return forms


def casadi_unrolled(job: Job) -> None:
    job.time_rows(*unrolled_forms(job))


def general_solver(job: Job, plugin: str, options: dict[str, Any]) -> tuple[Any, Any]:
    problem, row, z, g = symbols(job)
    cost = ca.sumsqr(z[: sum(out["guess"] < 0 for out in problem.outputs)])
    solver = ca.nlpsol(
        "solver",
        plugin,
        {"x": z, "p": row, "f": cost, "g": g},
        {"print_time": False, "show_eval_warnings": False, **options},
    )
    limits = problem.limits(row)
    limits_of = ca.Function("limits", [row], [ca.SX(ca.vertcat(*v)) for v in limits.values()])
    point = ca.Function("point", [row, z], [ca.vertcat(*problem.point(row, z))])
    given = ca.MX.sym("given", job["width"])
    return given, point(
        given, solver(p=given, **dict(zip(limits, limits_of(given), strict=True)))["x"]
    )


def casadi_sqp(job: Job) -> None:
    qp = {"print_iter": False, "print_header": False, "print_info": False, "error_on_fail": False}
    quiet = {"print_header": False, "print_iteration": False, "print_status": False}
    options = {**quiet, "qpsol": "qrqp", "qpsol_options": qp, "tol_pr": 1e-10, "tol_du": 1e-7}
    job.time_rows(as_c(job.folder, *general_solver(job, "sqpmethod", options)))


def ipopt(job: Job) -> None:
    """The problem is built once, and the loop over rows is CasADi's own."""
    options = {"print_level": 0, "sb": "yes", "tol": 1e-9, "bound_relax_factor": 0}
    given, answer = general_solver(job, "ipopt", {"ipopt": options})
    solve = ca.Function("solve", [given], [answer])
    job.time_rows(lambda rows: solve(rows.T).full().T)


def jax_vmap(job: Job) -> None:
    os.environ["JAX_ENABLE_X64"] = "1"
    import jax
    import jax.numpy as jnp

    problem = Problem(job, jnp)

    def one_row(row: Any) -> Any:
        def g(z: Any) -> Any:
            return jnp.stack(problem.residuals(row, z))

        z = jnp.zeros(len(problem.outputs))
        for _ in range(STEPS):
            jacobian = jax.jacrev(g)(z)
            z = jacobian.T @ jnp.linalg.solve(jacobian @ jacobian.T, jacobian @ z - g(z))
        return jnp.stack(problem.point(row, z))

    batch = jax.jit(jax.vmap(one_row))
    job.time_rows(lambda rows: np.asarray(batch(rows)))


def polars_pipeline(job: Job) -> None:
    """Reads a CSV, projects it with the unrolled C, and writes it. Start-up is not counted."""
    import polars as pl

    solve = min(unrolled_forms(job), key=lambda form: fastest(form, job.rows()))
    result = job.folder / "result.csv"
    schema = dict.fromkeys(
        pl.read_csv(job["tables"][0], n_rows=0, infer_schema=False).columns, pl.Float64
    )

    def run(path: str) -> None:
        frame = pl.read_csv(path, schema=schema)
        answers = solve(frame.to_numpy(order="c"))
        names = frame.columns[job["inputs"] :]
        frame.with_columns(pl.from_numpy(answers, schema=names, orient="row")).write_csv(result)

    job.report(
        [fastest(run, path) / size for path, size in zip(job["tables"], job["sizes"], strict=True)],
        solve(job.rows()),
    )
