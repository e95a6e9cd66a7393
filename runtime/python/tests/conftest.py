"""Builds the library and the command, and holds the laws that the tests share."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest

import pclc
from build_library import ROOT, compile_library

SPLITTER = """system splitter
param share = 0.25 [1]
input feed [kg/s]
output top [kg/s] >= 0 +- 0.2 as "distillate"
output bottom [kg/s] >= 0 +- 0.1
law mass: top + bottom = feed
law valve: top = share * feed
"""


@pytest.fixture(scope="session", autouse=True)
def library(tmp_path_factory: pytest.TempPathFactory) -> None:
    os.environ["PCLC_LIBRARY"] = str(compile_library(tmp_path_factory.mktemp("library")))
    os.environ["PYTHONPATH"] = str(ROOT / "runtime/python")  # for processes that tests start


@pytest.fixture(scope="session")
def command(tmp_path_factory: pytest.TempPathFactory) -> Callable[..., None]:
    program = tmp_path_factory.mktemp("command") / "pclc"
    subprocess.run(["go", "build", "-o", program, "./cmd/pclc"], cwd=ROOT, check=True)

    def run(*arguments: str | Path) -> None:
        subprocess.run([program, *arguments], check=True)

    return run


@pytest.fixture
def splitter() -> pclc.Laws:
    return pclc.compile(SPLITTER)


@pytest.fixture
def mass(splitter: pclc.Laws) -> pclc.Projector:
    """Shares any excess between top and bottom as 4 to 1."""
    return splitter.projector(laws="mass")


@pytest.fixture
def plasma() -> Path:
    return ROOT / "systems/plasma"
