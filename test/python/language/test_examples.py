"""Each example in Python is right, as short as in Triton, and as good as in MLIR."""

import ast
import collections
import re
import subprocess

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import ROOT, assert_close, example, random
from mlir_tile import bf16, f16, f32, i32

EXAMPLES = ROOT / "examples"
MATRIX = f32[:, :]
HALF = np.float16


def halves(*shapes):
    return [random(shape, HALF, seed) for seed, shape in enumerate(shapes)]


def singles(*shapes):
    return [random(shape, seed=seed) for seed, shape in enumerate(shapes)]


def rmsnorm_case(dtype, width):
    arrays = [random(shape, dtype.numpy_name) for shape in ((3, width), width, (3, width))]
    types = [dtype[:, width], dtype[width], dtype[:, width], f32]
    return Case("rmsnorm", types, [*arrays, 1e-5], entry=f"rmsnorm_{dtype}_{width}")


def attention_case(features, entry):
    arguments = [*halves(*[(1, 70, features)] * 4), 0.125]
    return Case("attention", [f16[:, :, features]] * 4 + [f32], arguments, entry=entry)


class Case:
    """`launch` is the MLIR kernel to compare with, if the entry chooses among several."""

    def __init__(self, name, types, arguments, kernel=None, entry=None, launch=None):
        self.name, self.types, self.arguments = name, types, arguments
        self.kernel_name, self.entry, self.launch = kernel or name, entry or name, launch

    @property
    def kernel(self):
        return getattr(example(self.name), self.kernel_name)

    @property
    def mlir(self):
        return EXAMPLES / f"{self.name}.mlir"


BITS = (random((2, 1024)).view(np.uint32) >> 16).astype(np.uint16)
CASES = [
    Case("gelu", [bf16[:]], [BITS.ravel()[:1500]]),
    Case("gelu", [bf16[:, 1024]], [BITS], "gelu_rows", "gelu_rows"),
    *(rmsnorm_case(dtype, width) for dtype in (f16, f32) for width in (1009, 1024)),
    Case(
        "layernorm",
        [f16[:, 4096], f16[4096], f16[4096], f16[:, 4096], f32],
        [*halves((2, 4096), 4096, 4096, (2, 4096)), 1e-5],
    ),
    *(
        case
        for name in ("softmax", "cumsum")
        for case in (
            Case(name, [f32[:, 1000]] * 2, singles((2, 1000), (2, 1000)), launch=name),
            Case(
                name,
                [MATRIX] * 2,
                singles((2, 2500), (2, 2500)),
                f"{name}_chunked",
                launch=f"{name}__1",
            ),
        )
    ),
    Case("transpose", [MATRIX] * 2, singles((70, 33), (33, 70))),
    Case(
        "histogram", [i32[:]] * 2, [np.arange(1500, dtype=np.int32) % 13 - 2, np.ones(9, np.int32)]
    ),
    Case(
        "embedding",
        [MATRIX, i32[:], MATRIX],
        [random((5, 130)), np.int32([4, -1, 0, 5, 4]), random((5, 130))],
    ),
    Case("load_fma_store", [f32[:, 16384]] * 4, singles(*[(1, 16384)] * 4)),
    Case(
        "layernorm_apply",
        [f16[:, :], f16[:], f16[:], f32[:, :, 2], f16[:, :]],
        [*halves((2, 1100), 1100, 1100), random((2, 3, 2)) ** 2, *halves((2, 1100))],
    ),
    Case(
        "rope",
        [f16[:, 3, :, 128], f32[:, 64], f32[:, 64]],
        [*halves((2, 3, 9, 128)), *singles((3, 64), (2, 64))],
    ),
    Case(
        "rmsnorm_backward",
        [f32[:, 1024], f32[1024], f32[:, 1024], f32[:, 1024], f32[1024], f32],
        [*singles((3, 1024), 1024, (3, 1024), (3, 1024), 1024), 1e-5],
    ),
    Case("lud", [MATRIX], [random((37, 37)) + 37 * np.eye(37, dtype=np.float32)]),
    Case("matmul", [f16[:, :]] * 3, halves((9, 70), (70, 11), (9, 11))),
    attention_case(64, "attention"),
    attention_case(96, "attention_96"),
    attention_case(128, "attention_128"),
]
every_case = pytest.mark.parametrize("case", CASES, ids=lambda c: f"{c.entry}-{c.kernel_name}")


def test_every_entry_has_a_twin():
    entries = {
        name
        for path in EXAMPLES.glob("*.mlir")
        for name in re.findall(r"func\.func @(\w+)", path.read_text())
    }
    assert entries == {case.entry for case in CASES}


@every_case
def test_same_results(case):
    module = case.kernel.using(target="reference").compile(*case.types)
    got, want = ([np.copy(a) if np.ndim(a) else a for a in case.arguments] for _ in range(2))
    module[case.kernel_name](*got)
    tile.compile(case.mlir, "reference")[case.entry](*want)
    assert any(np.any(new != old) for new, old in zip(got, case.arguments, strict=True))
    for a, b in zip(got, want, strict=True):
        assert_close(np.asarray(a), b)


def count_instructions(text, entry):
    """For each kernel: all PTX instructions, and those that touch memory or wait."""
    command = ["tile-compile", "-", "--target=sm_90", f"--entry={entry}"]
    ptx = subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout
    counts = {}
    for name, body in re.findall(r"\.entry (\w+)(.*?)^}", ptx, re.S | re.M):
        opcodes = re.findall(r"^\s+(?:@\S+\s+)?([a-z][\w.]*)\s[^\n]*;$", body, re.M)
        costly = [op for op in opcodes if re.search(r"\.(global|shared|local)|^(bar|shfl)", op)]
        counts[name] = collections.Counter(all=len(opcodes), costly=len(costly))
    return counts


@every_case
def test_code_is_as_good(case):
    ours = count_instructions(case.kernel.ir(*case.types), case.kernel_name)
    theirs = count_instructions(case.mlir.read_text(), case.entry)
    assert ours and (case.launch or len(ours) == len(theirs))
    for name, counts in ours.items():
        twin = theirs[name.replace(case.kernel_name, case.launch or case.entry)]
        if case.launch == case.kernel_name and name.endswith("__general"):
            continue  # One is for a fixed width and the other is not, so they differ in kind.
        assert counts["costly"] <= twin["costly"], name
        # The order of independent ops moves a few instructions either way.
        assert counts["all"] <= twin["all"] * 1.02, name


def count_lines(path, names):
    """The lines of the functions, with their decorators, without blanks, comments or docstrings."""
    text = path.read_text()
    lines, total = text.splitlines(), 0
    functions = {
        node.name: node for node in ast.parse(text).body if isinstance(node, ast.FunctionDef)
    }
    for node in map(functions.__getitem__, names.split()):
        numbers = set(range(node.lineno - len(node.decorator_list), node.end_lineno + 1))
        if ast.get_docstring(node):
            numbers -= set(range(node.body[0].lineno, node.body[0].end_lineno + 1))
        total += sum(lines[number - 1].strip()[:1] not in ("", "#") for number in numbers)
    return total


@pytest.mark.parametrize(
    ("name", "functions", "triton_lines"),
    [
        ("gelu", "gelu_tile gelu", 8),
        ("gelu", "gelu_tile gelu_rows", 8),
        ("rmsnorm", "rmsnorm", 8),
        ("layernorm", "layernorm", 9),
        ("softmax", "softmax", 7),
        ("transpose", "transpose", 6),
        ("cumsum", "cumsum", 6),
        ("histogram", "histogram", 4),
        ("lud", "update", 9),
        ("matmul", "matmul", 11),
        ("attention", "attention", 39),
    ],
)
def test_no_longer_than_triton(name, functions, triton_lines):
    """Triton's kernels were counted in the same way, without annotations or launching code."""
    assert count_lines(EXAMPLES / "python" / f"{name}.py", functions) <= triton_lines
