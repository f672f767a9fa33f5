# RUN: %python %s %build
"""Replays each reader's seeds and kept findings, or with --seconds fuzzes from them."""

import argparse
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).parents[1]
PROJECT = TESTS.parent
FINDINGS = TESTS / "Fuzz" / "Inputs"


def read_cases(*patterns):
    """The parts of test files, without the comments that would take most mutations."""
    for path in sorted(path for pattern in patterns for path in PROJECT.glob(pattern)):
        for case in path.read_text().split("// -----"):
            yield re.sub(r"^\s*//.*\n", "", case, flags=re.MULTILINE)


def compile_example(build, name, *options):
    command = [build / "bin" / "tile-compile", PROJECT / "examples" / f"{name}.mlir", *options]
    return subprocess.check_output(command, text=True)


def seed_inline_ptx(build):
    texts = [path.read_text() for path in sorted(TESTS.glob("unit/Emulator/SIMT/NVVM*.cpp"))]
    # These are format strings.
    code = "".join(texts).replace("{{", "{")
    code += compile_example(build, "matmul", "--target=sm_90", "--emit=llvm")
    for text, constraints in re.findall(r'asm (?:sideeffect )?"([^"]*)",\s*"([^"]*)"', code):
        yield constraints + "\n" + text.replace("\\0A", "\n").replace("\\09", "\t")
    for text in re.findall(r'"([a-z0-9]+\.[^"]* \$\d[^"]*;)"', code):
        yield "=r,r,r,r\n" + text


def seed_ipu_assembly(build):
    yield compile_example(build, "load_fma_store", "--target=ipu2")
    for path in sorted(TESTS.glob("unit/Emulator/IPU/*.cpp")):
        yield from re.findall(r'R"\((.*?)\)"', path.read_text(), flags=re.DOTALL)


def seed_ipu_instructions(build):
    for case in read_cases("test/Dialect/IPU/*.mlir"):
        yield from re.findall(r'ipu\.\w+ "([^"]*)"', case)


def seed_npy(build):
    for major, length, descr in [(1, "<H", "<f4"), (2, "<I", ">i4"), (3, "<I", "|V4")]:
        header = f"{{'descr': '{descr}', 'fortran_order': False, 'shape': (2, 3), }}\n".encode()
        yield (
            b"\x93NUMPY" + bytes([major, 0]) + struct.pack(length, len(header)) + header + bytes(24)
        )


SEEDS = {
    # Each list of a bundle is empty, or the first that can have one holds an entry.
    "bundle": lambda _: [bytes(72), struct.pack("<4Q", 0, 1, 0, 1) + bytes(100)],
    "inline-ptx": seed_inline_ptx,
    "ipu-assembly": seed_ipu_assembly,
    "ipu-instruction": seed_ipu_instructions,
    "literal": lambda _: ["true", "-128", "0xFFFF", "+1.5e-3", "0x1.8p3", "-infinity", "nan"],
    "npy": seed_npy,
    "print-log": lambda _: [b"{{ {2x2xf32} {i64} {i1}\0" + bytes(32)],
    "tile-ir": lambda _: read_cases("examples/*.mlir", "test/Dialect/Tile/IR/*.mlir"),
    "triton-ir": lambda _: read_cases(
        "test/Conversion/TritonToTile/*.mlir", "test/Dialect/Triton/*.mlir", "test/Triton/**/*.ttir"
    ),
    "tuning": lambda _: [
        *read_cases("test/tools/tile-run/Inputs/*.json"),
        '{"version": 1, "params": {"flag": false, "byte": -5, "size": 9, "half": 1e3, "scale": 2}}',
    ],
}


def write_seeds(reader, build, folder):
    seeds = {seed.encode() if isinstance(seed, str) else seed for seed in SEEDS[reader](build)}
    assert seeds, f"{reader} has no seeds"
    seeds.update(path.read_bytes() for path in FINDINGS.glob(f"{reader}/*"))
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for number, seed in enumerate(sorted(seeds)):
        (folder / str(number)).write_bytes(seed)


def run(reader, build, seconds):
    """Returns whether the reader survived. What it finds and learns stays in the build folder."""
    folder = build / "test" / "Fuzz" / reader
    seeds, corpus = folder / "seeds", folder / "corpus"
    write_seeds(reader, build, seeds)
    corpus.mkdir(exist_ok=True)
    limits = [
        "-timeout=20",
        "-malloc_limit_mb=512",
        "-max_len=8192",
        "-mutate_depth=2",
        "-print_funcs=0",
        "-print_final_stats=1",
    ]
    fuzzing = [f"-max_total_time={seconds}", f"-artifact_prefix={folder}/", *limits, corpus, seeds]
    command = [build / "test" / "bin" / "fuzz-reader", f"--reader={reader}"]
    command += fuzzing if seconds else sorted(seeds.iterdir())
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    if done.returncode:
        report = [line for line in done.stderr.splitlines() if not line.startswith("#")]
        print(f"{reader}: failed", *report[-80:], sep="\n")
    elif seconds:
        print(f"{reader}: {re.search(r'executed_units: *([0-9]+)', done.stderr)[1]} inputs")
    return done.returncode == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--seconds", type=int, help="for each reader; needs TILE_SANITIZE")
    parser.add_argument("--readers", nargs="*", choices=SEEDS)
    options = parser.parse_args()
    survived = [run(name, options.build, options.seconds) for name in options.readers or SEEDS]
    sys.exit(not all(survived))
