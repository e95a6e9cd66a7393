"""Runs one job for cmd/bench. usage: main.py MODULE.FUNCTION FOLDER CORES"""

import importlib
import os
import sys
from pathlib import Path


def main() -> None:
    name, folder, cores = sys.argv[1:]
    # Libraries size their thread pools when they are imported.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(cores)])
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = cores
    module, function = name.split(".")
    getattr(importlib.import_module(module), function)(
        importlib.import_module("job").Job(Path(folder))
    )


if __name__ == "__main__":
    main()
