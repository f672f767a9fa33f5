# A library that cannot be made gets one error, and both old files stay.
# RUN: rm -rf %t && mkdir %t && cd %t && %python %s

import subprocess
from pathlib import Path

from tiletest import for_each


def list_files(directory):
    return {path: path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def check(case):
    number, (entry, output, message) = case
    directory = Path(str(number))
    (directory / "libtaken.h").mkdir(parents=True)
    for name in ("libk.so", "libk.h", "libtaken.so"):
        (directory / name).write_text("old")
    (directory / "in.mlir").write_text(f"""func.func @"{entry}"(%x: f32) {{
      %y = math.erf %x : f32
      %fine = arith.cmpf olt, %x, %y : f32
      cf.assert %fine, "message"
      return
    }}""")
    before = list_files(directory)
    command = ["tile-compile", "in.mlir", "--target=sm_90", "--emit=library", "-o", output]
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    assert done.returncode == 1 and not done.stdout, (case, done)
    assert message in done.stderr and done.stderr.count("error: ") == 1, (case, done.stderr)
    assert list_files(directory) == before, case


NAMES = {
    "double": "its name is a keyword",
    "new": "its name is a keyword",
    "main": "C or C++ reserves its name",
    "int64_t": "C or C++ reserves its name",
    "k_init": "the library has a function of that name",
    "TILE_OK": "the header reserves its name",
    "dlopen": "the library itself calls",
    "erff": "the library itself calls",
}
OUTPUTS = {
    "-": "cannot write a library to '-'",
    "libk.h": "cannot write a library to 'libk.h'",
    "missing/libk.so": "cannot write 'missing/libk.so'",
    "libtaken.so": "cannot write 'libtaken.h'",
}
cases = [
    (name, "libk.so", f"in.mlir:1:1: error: entry '{name}' cannot be a C function: {why}")
    for name, why in NAMES.items()
]
cases += [("f", output, message) for output, message in OUTPUTS.items()]
for_each(check, enumerate(cases))
