"""Our own interfaces that are timed from Python: the package, and generated C."""

import ctypes
import os
import subprocess
import sys

import numpy as np
from job import Array, Job, fastest

# Small calls are made from C, each on rows of its own, as a simulation would make them.
CALLER = """
#include "laws.c"
void calls(long count, long size, const double *x, const double *f, double *y, int *status) {{
  for (long at = 0; at < count * size; at += size)
    {system}_project(size, x + at * {inputs}, f + at * {outputs}, 0, y + at * {outputs}, status);
}}
"""


def split(job: Job, size: int) -> tuple[Array, Array]:
    rows = np.resize(job.rows(), (size, job["width"]))
    return rows[:, : job["inputs"]].copy(), rows[:, job["inputs"] :].copy()


def generated_c(job: Job) -> None:
    def build(name: str, *flags: str) -> ctypes.CDLL:
        command = [
            "gcc",
            "-O3",
            "-march=native",
            "-shared",
            "-fPIC",
            *flags,
            "caller.c",
            "-o",
            name,
            "-lm",
        ]
        subprocess.run(command, cwd=job.folder, check=True)
        return ctypes.CDLL(str(job.folder / name))

    subprocess.run(
        [job["pclc"], "compile", job["law"], "--emit", "c", "-o", job.folder / "laws.c"], check=True
    )
    shape = {
        "system": job["system"],
        "inputs": job["inputs"],
        "outputs": job["width"] - job["inputs"],
    }
    (job.folder / "caller.c").write_text(CALLER.format(**shape))
    libraries, seconds = {True: build("one.so", "-DPCLC_LANES=1"), False: build("many.so")}, []
    for size in job["sizes"]:
        count = max(1, 1000 // size)
        x, predicted = split(job, count * size)
        y, status = np.zeros_like(predicted), np.zeros(size, np.intc)
        arrays = [ctypes.c_void_p(a.ctypes.data) for a in (x, predicted, y, status)]
        took = fastest(
            libraries[size == 1].calls, ctypes.c_long(count), ctypes.c_long(size), *arrays
        )
        seconds.append(took / (count * size))
    job.report(seconds, y[: len(job.rows())])


def find_package(job: Job) -> None:
    os.environ["PCLC_LIBRARY"] = job["library"]
    sys.path.append("runtime/python")


def predict(job: Job) -> None:
    find_package(job)
    import pclc

    projector = pclc.load_model(job["model"]).projector(threads=1)
    job.time_rows(lambda rows: projector.predict(rows).outputs)


def package(job: Job) -> None:
    find_package(job)
    import pclc

    project, seconds = pclc.load_laws(job["law"]).projector(threads=1).project, []
    for size in job["sizes"]:
        x, predicted = split(job, size)
        seconds.append(fastest(project, x, predicted) / size)
    job.report(seconds, project(*split(job, len(job.rows()))).outputs)
