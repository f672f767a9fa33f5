# RUN: rm -rf %t && mkdir %t && cd %t && %python %s %project/test/Compatibility/Inputs/v1
# Every way in reads a file as people save it, or names what is wrong with it.
import io
import subprocess
import sys
import tempfile
from pathlib import Path

import mlir_tile
import numpy as np

TEXT = """// Größe
func.func @f(%x: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %add = tile.param "add" default 1 : i32
  tile.launch (%i) in (%c1) {
    %old = tile.atomic add %add, %x[%c0] : i32, memref<2xi32>[index]
  }
  return
}
"""
FOLDER = Path('it\'s "größe" $HOME; 100%d @1')
FOLDER.mkdir()
SOURCE, ARRAY, OUTPUT = (FOLDER / name for name in ("é f.mlir", "é x.npy", "é" * 125))
np.save(ARRAY, np.int32([5, 6]))
TOOLS = {
    "tile-opt": ["-o", OUTPUT],
    "tile-compile": ["--target=sm_90", "-o", OUTPUT],
    "tile-run": ["--target=reference", f"--output-dir={FOLDER}", "--", ARRAY],
}


def run(*command, input=b""):
    return subprocess.run(command, input=input, capture_output=True)


def convert(tool, contents, path=SOURCE):
    SOURCE.write_bytes(contents)
    done = run(tool, path, *TOOLS[tool], input=contents)
    assert (done.returncode, done.stderr) == (0, b""), (contents, done)
    return (FOLDER / "arg0.npy" if tool == "tile-run" else OUTPUT).read_bytes()


clean = {tool: convert(tool, TEXT.encode()) for tool in TOOLS}
assert np.load(io.BytesIO(clean["tile-run"])).tolist() == [6, 6]
bytecode = run("tile-opt", "--emit-bytecode", input=TEXT.encode()).stdout
windows = TEXT.replace("\n", "\r\n").encode("utf-8-sig")
ancient = (TEXT + "// the end").replace("\n", "\r").encode("latin-1")
for contents, path in (windows, SOURCE), (windows, "-"), (ancient, SOURCE), (bytecode, "-"):
    for tool in TOOLS:
        assert convert(tool, contents, path) == clean[tool], (tool, contents, path)
    x = np.int32([5, 6])
    mlir_tile.compile(SOURCE, "reference", cache=False).f(x)
    assert x.tolist() == [6, 6], contents

triton = Path(sys.argv[1], "triton.mlir").read_text()
saved = triton.replace("\n", "\r\n").encode("utf-8-sig")
assert convert("tile-opt", saved) == convert("tile-opt", triton.encode())

# Arrays and tuning files may come through a pipe too.
SOURCE.write_text(TEXT)
RUN = ["tile-run", SOURCE, "--target=reference", "--output-dir=out"]
assert run(*RUN, "--", "-", input=ARRAY.read_bytes()).returncode == 0
assert np.load("out/arg0.npy").tolist() == [6, 6]
tuning = b'\xef\xbb\xbf{"version": 1,\r\n"params": {"add": 4}}'
assert run(*RUN, "--tuning=-", "--", ARRAY, input=tuning).returncode == 0
assert np.load("out/arg0.npy").tolist() == [9, 6]
done = run(*RUN, "--tuning=-", "--", "-", input=tuning)
assert done.returncode == 1 and b"standard input can be only one" in done.stderr, done

# Other programs assemble and link these.
for target, kind in ("gfx942", "hsaco"), ("gfx942", "library"):
    outputs = FOLDER / "lib k.so", Path("lib k.so")
    for output in outputs:
        done = run("tile-compile", SOURCE, f"--target={target}", f"--emit={kind}", "-o", output)
        assert done.returncode == 0, done
    assert outputs[0].read_bytes() == outputs[1].read_bytes(), kind
assert list(mlir_tile.load(outputs[0])) == ["f"]


def refuse(tool, path, message):
    done = run(tool, path, *TOOLS[tool])
    assert done.returncode == 1 and message.encode() in done.stderr, (message, done)
    assert done.stderr.count(b"error: ") == 1 and OUTPUT.read_text() == "kept", done


OUTPUT.write_text("kept")
for contents, message in [
    (TEXT.encode("utf-16"), "it is UTF-16; save it as UTF-8"),
    (ARRAY.read_bytes(), "it is neither MLIR text nor MLIR bytecode"),
    (bytecode[:-1], "its bytecode is cut short"),
    (TEXT.replace("  %c1", "\xa0 %c1").encode(), ":4:1: error: unexpected character U+00A0"),
    (TEXT[:70].encode(), ":3:"),
    (b"#a = " + b"[" * 100000, "brackets nest more than 256 deep"),
]:
    SOURCE.write_bytes(contents)
    for tool in TOOLS:
        refuse(tool, SOURCE, message)
    try:
        mlir_tile.compile(SOURCE, "reference", cache=False)
    except mlir_tile.CompileError as error:
        assert message in str(error), error
    else:
        raise AssertionError(f"Python accepts what has the fault {message!r}")
try:
    mlir_tile.compile('#a = ["größe", “b”]', "reference", cache=False)
except mlir_tile.CompileError as error:
    line, caret = str(error).splitlines()[-2:]
    assert line[len(caret) - 1] == "“", error
else:
    raise AssertionError("Python accepts a syntax error")
for tool in TOOLS:
    refuse(tool, FOLDER, f"cannot read '{FOLDER}': Is a directory")
refuse("tile-opt", "missing.mlir", "cannot read 'missing.mlir': No such file")

# The failure of a pass spares the output, even if that is the input.
SOURCE.write_text(TEXT)
assert run("tile-opt", SOURCE, "--tile-to-nvvm=chip=sm_1", "-o", SOURCE).returncode == 1
assert SOURCE.read_text() == TEXT
assert run("tile-opt", SOURCE, "-o", SOURCE).returncode == 0
assert SOURCE.read_bytes() == clean["tile-opt"]
for output in FOLDER, "/dev/full":
    done = run("tile-opt", SOURCE, "-o", output)
    assert done.returncode == 1 and f"error: cannot write '{output}'" in done.stderr.decode(), done

# So does a failure to write standard output.
SOURCE.write_text(TEXT.replace("%old =", 'tile.print "{}", %add : i32\n%old ='))
OUTPUT.write_text("old")
commands = [["tile-compile", "--target=sm_90", "--report", "-o", OUTPUT]]
for target in "reference", "sm_90", "ipu2":
    commands.append(["tile-run", f"--target={target}", "--output-dir=lost", "--", ARRAY])
for tool, *options in commands:
    with open("/dev/full", "w") as full:
        done = subprocess.run([tool, SOURCE, *options], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1 and b"error: cannot write" in done.stderr, done
assert OUTPUT.read_text() == "old" and not Path("lost").exists()
SOURCE.write_bytes(clean["tile-opt"])
assert not list(FOLDER.glob(".*"))

# Whoever holds a descriptor sees what is written to it, whether or not its file has a name.
Path("descriptor").symlink_to("/dev/fd/1")
for opener in tempfile.TemporaryFile, tempfile.NamedTemporaryFile:
    with opener() as file:
        subprocess.run(["tile-opt", SOURCE, "-o", "descriptor"], stdout=file, check=True)
        assert file.read() == clean["tile-opt"], opener
assert b"tile" in run("tile-opt", "--show-dialects").stdout
