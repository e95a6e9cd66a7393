"""The steps by which setuptools compiles the Go library into the package."""

import os
import shutil
import subprocess
from pathlib import Path

from setuptools.command.bdist_wheel import bdist_wheel
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parents[2]


def compile_library(folder: Path) -> Path:
    """Compiles cmd/libpclc into a folder, and returns the library's path."""
    if shutil.which("go") is None:
        raise SystemExit("Building pclc needs Go (https://go.dev/dl) and a C compiler.")
    library = folder.resolve() / "libpclc.so"  # ctypes loads it under this name on any system
    build = ["go", "build", "-buildmode=c-shared", "-buildvcs=false", "-ldflags=-s -w", "-trimpath"]
    environment = {**os.environ, "CGO_ENABLED": "1"}
    subprocess.run([*build, "-o", library, "./cmd/libpclc"], cwd=ROOT, env=environment, check=True)
    library.with_suffix(".h").unlink(missing_ok=True)
    return library


class BuildWithLibrary(build_py):  # type: ignore[misc]
    """Puts the library beside the Python files."""

    def run(self) -> None:
        super().run()
        folder = Path(__file__).parent if self.editable_mode else Path(self.build_lib)
        compile_library(folder / "pclc")


class PlatformWheel(bdist_wheel):  # type: ignore[misc]
    """Marks the wheel as being for one platform, but any version of Python."""

    def finalize_options(self) -> None:
        self.distribution.has_ext_modules = lambda: True
        super().finalize_options()

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]
