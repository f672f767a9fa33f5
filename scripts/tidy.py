"""Runs clang-tidy on every source of a build: tidy.py BUILD_DIR [TARGET...].

Most of clang-tidy's time goes to upstream's headers, once per translation unit. So the sources of
each CMake target are checked as one unit, which is halved while their file-local names clash.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def check(unit: Path, commands: list[dict[str, str]]) -> bool:
    includes = (
        f'#include "{command["file"]}" // NOLINT(bugprone-suspicious-include)\n'
        for command in commands
    )
    unit.write_text("".join(includes))
    arguments = shlex.split(commands[0]["command"])
    compiler, *flags = arguments[: arguments.index("-o")]
    parse = [compiler, *flags, "-fsyntax-only", "-ferror-limit=1", str(unit)]
    if len(commands) > 1 and subprocess.run(parse, capture_output=True).returncode != 0:
        middle = len(commands) // 2
        return check(unit, commands[:middle]) & check(unit, commands[middle:])
    config = Path(__file__).resolve().parents[1] / ".clang-tidy"
    done = subprocess.run(
        ["clang-tidy-22", "--quiet", f"--config-file={config}", unit, "--", *flags],
        cwd=commands[0]["directory"],
        capture_output=True,
        text=True,
    )
    if done.returncode != 0:
        print(done.stdout, done.stderr, flush=True)
    return done.returncode == 0


def main() -> int:
    build, wanted = Path(sys.argv[1]).resolve(), sys.argv[2:]
    (build / "lint").mkdir(exist_ok=True)
    units: dict[Path, list[dict[str, str]]] = defaultdict(list)
    for command in json.loads((build / "compile_commands.json").read_text()):
        source = Path(command["file"])
        target = re.findall(r" -o \S*CMakeFiles/(\S+?)\.dir/", command["command"])[0]
        # The build also compiles generated sources, and nanobind's.
        is_ours = not source.is_relative_to(build) and "site-packages" not in source.parts
        if is_ours and (not wanted or target in wanted):
            units[build / "lint" / f"{target}{source.suffix}"].append(command)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return 0 if all(list(pool.map(check, units, units.values()))) else 1


if __name__ == "__main__":
    sys.exit(main())
