"""The programs that the benchmark runs."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .cases import Case
from .errors import BenchError, Unavailable

Argument = str | Path


def run(*command: Argument) -> str:
    """Returns what a program printed, on both streams."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        raise BenchError(f"{' '.join(map(str, command))} failed:\n{done.stdout.strip()}")
    return done.stdout


class Usage(NamedTuple):
    seconds: float  # of CPU time, in all threads
    peak: float  # bytes of resident memory


def measure_usage(*command: Argument) -> Usage:
    """A child's peak starts at its parent's size, so a small parent measures it."""
    parent = (
        "import os, sys; "
        "_, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.argv[1], sys.argv[1:]), 0); "
        "print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss); sys.exit(status != 0)"
    )
    seconds, kibibytes = run(sys.executable, "-S", "-c", parent, *command).split()[-2:]
    return Usage(float(seconds), int(kibibytes) * 1024)


def find_vendor_tool(name: str) -> str:
    """Prefers the version that requirements/ pins, in this Python's wheels, to one on PATH."""
    wheels = Path(sysconfig.get_path("purelib")).glob("nvidia/*/bin")
    found = shutil.which(name, path=os.pathsep.join([*map(str, wheels), *os.get_exec_path()]))
    if not found:
        raise Unavailable(f"there is no {name}; 'make bench' installs it")
    return found


def describe_processor() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


@dataclass(frozen=True)
class Toolchain:
    """A build of this project, and the chip to compile for."""

    build: Path
    chip: str

    def program(self, name: str, folder: str = "bin") -> Path:
        path = self.build / folder / name
        if not path.exists():
            raise Unavailable(f"{path} is missing; 'make build' makes it")
        return path

    @property
    def checkout(self) -> Path:
        return Path(__file__).resolve().parents[3]

    @property
    def mock_driver(self) -> Path:
        return self.build / "test" / "mock-cuda"

    def source(self, case: Case) -> Path:
        return self.checkout / "examples" / f"{case.example}.mlir"

    def compile_command(self, source: Path, emit: str, output: Path) -> list[Argument]:
        options = (f"--target={self.chip}", f"--emit={emit}")
        return [self.program("tile-compile"), source, *options, "-o", output]

    def tile_run(self, case: Case, *arguments: Argument) -> None:
        run(self.program("tile-run"), self.source(case), f"--entry={case.entry}", *arguments)

    def describe(self) -> str:
        cache = (self.build / "CMakeCache.txt").read_text()
        settings = dict(re.findall(r"^(\w+):\w+=(.*)$", cache, re.MULTILINE))
        details = [f"{settings['CMAKE_BUILD_TYPE']} build"]
        flags = settings.get(f"CMAKE_CXX_FLAGS_{settings['CMAKE_BUILD_TYPE'].upper()}", "")
        details += re.findall(r"-O\w", flags)[-1:]
        if (self.checkout / ".git").exists():
            commit = run("git", "-C", self.checkout, "rev-parse", "--short", "HEAD")
            details.insert(0, f"commit {commit.strip()}")
        return f"mlir-tile {settings['CMAKE_PROJECT_VERSION']} ({', '.join(details)})"
