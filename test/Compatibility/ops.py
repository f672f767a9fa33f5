# RUN: %python %s %S/Inputs %build
# The frozen forms of each file are one program, and together they hold all that the dialects have.
import re
import subprocess
import sys
from pathlib import Path

inputs, build = map(Path, sys.argv[1:])


def opt(contents, *flags):
    return subprocess.run(["tile-opt", *flags], input=contents, capture_output=True)


def read(contents, what):
    done = opt(contents, "--mlir-print-op-generic")
    assert (done.returncode, done.stderr) == (0, b""), (what, done.stderr)
    return done.stdout.decode()


custom = generic = ""
for source in sorted(inputs.glob("*/*.mlir")):
    if source.suffixes != [".mlir"]:
        continue
    forms = {source.with_suffix(".generic.mlir"), source.with_suffix(".mlirbc")}
    program = read(source.read_bytes(), source)
    for form in forms.union(source.parent.glob(f"{source.stem}.*.mlirbc")):
        assert read(form.read_bytes(), form) == program, f"{form} differs from {source}"
    custom += re.sub(r"//.*", "", source.read_text())
    generic += program


def find_declared(pattern, files):
    """What TableGen has generated for our dialects."""
    folders = build / "include", build / "lib" / "Dialect"
    text = "".join(file.read_text() for folder in folders for file in folder.rglob(files))
    found = re.findall(pattern, text, re.DOTALL)
    assert found, pattern
    return found


missing = []
OP = r'getAttributeNames\(\) \{(.*?)\n  \}.*?getOperationName\(\) \{[^"]*"([\w.]+)"'
for attributes, op in find_declared(OP, "*Ops.h.inc"):
    uses = "".join(re.findall(rf'"{re.escape(op)}"\(.*', generic))
    missing += [] if uses else [op]
    names = re.findall(r'"(\w+)"', attributes)
    missing += [f"{name} of {op}" for name in names if not re.search(rf"\b{name}\b", uses)]
for name in find_declared(r'StringLiteral name = "([\w.]+)"', "*.h.inc"):
    missing += [] if re.search(rf"[#!]{name}\b", generic) else [name]
# Triton writes its kinds of padding as numbers.
for case in find_declared(r'case (?!Padding)\w+::\w+: return "(\w+)"', "*Enums.cpp.inc"):
    missing += [] if re.search(rf"\b{case}\b", custom) else [f"the keyword {case}"]
assert not missing, f"no frozen file has {', '.join(missing)}; see docs/compatibility.md"


def version_section(number):
    """Section 7, of one byte. A small number n is stored as 2n + 1."""
    return bytes([7, 3, 2 * number + 1])


VERSION = 1
for file, dialect in ("tile", "tile"), ("ipu", "ipu"), ("triton", "tt"):
    bytecode = opt((inputs / "v1" / f"{file}.mlir").read_bytes(), "--emit-bytecode").stdout
    assert version_section(VERSION) in bytecode, dialect
    done = opt(bytecode.replace(version_section(VERSION), version_section(VERSION + 1), 1))
    message = (
        f"error: this file has version {VERSION + 1} of the '{dialect}' dialect, "
        f"and this release reads only up to {VERSION}"
    )
    assert done.returncode == 1 and message in done.stderr.decode(), done.stderr
    assert done.stderr.count(b"error: ") == 1, done.stderr
