# RUN: %python %s %S/Inputs
# Each released pass, flag, target and name of the Python package is still there.
import re
import subprocess
import sys
from pathlib import Path

import mlir_tile


def list_flags(tool):
    """An option of a pass comes after the name of the pass."""
    flag = ""
    text = subprocess.check_output([tool, "--help"], text=True)
    for indent, name in re.findall(r"^( +)(--?[\w-]+)", text, re.MULTILINE):
        is_option = len(indent) > 6
        flag = flag if is_option else name
        yield f"{tool} {flag} {name[2:]}" if is_option else f"{tool} {flag}"


present = {line for tool in ("tile-opt", "tile-compile", "tile-run") for line in list_flags(tool)}
present |= {f"target {target}" for target in mlir_tile.targets()}
present |= {f"python {name}" for name in mlir_tile.__all__ if hasattr(mlir_tile, name)}

# A line is a prefix, a colon and the names that may follow the prefix.
released = set()
for file in Path(sys.argv[1]).glob("*/names.txt"):
    for line in file.read_text().splitlines():
        prefix, names = line.split(":")
        released |= {f"{prefix} {name}" for name in names.split()}
assert released and released <= present, f"gone: {sorted(released - present)}"
