"""Installing the package, and the examples of its manual."""

import re
import shutil
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pytest

from build_library import ROOT

MAIN_JOB = """
import importlib.util, sys, numpy, pclc
assert importlib.util.find_spec("pandas") is None and pclc.__file__.startswith(sys.prefix)
rows = numpy.genfromtxt(sys.argv[1] + "/predictions.csv", delimiter=",", skip_header=1)
result = pclc.load_laws(sys.argv[1] + "/plasma.law").project(rows[:, :3], rows[:, 3:])
assert len(rows) > 0 and result.ok.all() and (result.distance > 0).all()
"""


def run(*command: str | Path, cwd: Path) -> None:
    subprocess.run(command, cwd=cwd, check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_install_in_a_clean_environment(source: str, plasma: Path, tmp_path: Path) -> None:
    copy, environment = tmp_path / "checkout", tmp_path / "environment"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "*.so"))
    if source == "wheel":  # by way of a source distribution
        run(sys.executable, "-m", "build", "--no-isolation", cwd=copy)
        (wheel,) = (copy / "dist").glob("pclc-*-py3-none-*.whl")
        assert not wheel.name.endswith("-any.whl")
        target = str(wheel)
    else:
        run("git", "init", "-q", cwd=copy)
        run("git", "add", ".", cwd=copy)
        run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Test", cwd=copy)
        target = "git+" + copy.as_uri()
    venv.create(environment, symlinks=True)
    (packages,) = environment.glob("lib/python*/site-packages")
    for folder in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / folder.name).symlink_to(folder)
    offline = ["--no-index", "--no-deps", "--no-build-isolation"]
    run(sys.executable, "-m", "pip", "install", *offline, "-t", packages, target, cwd=tmp_path)
    shutil.rmtree(copy)
    assert (packages / "pclc/py.typed").exists()
    subprocess.run([environment / "bin/python", "-c", MAIN_JOB, plasma], env={}, check=True)


def test_the_manual(
    command: Callable[..., None], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    """Runs each Python block in order, but for Spark's. `# prints` gives a line's output."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "systems", "systems")
    page = (ROOT / "docs/python.md").read_text()
    for line in re.findall(r"^\$ pclc (.*)", page, re.MULTILINE):
        command(*line.split())
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    script = "\n".join(block for block in blocks if "spark" not in block)
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == re.findall(r"# prints (.*)", script) != []
