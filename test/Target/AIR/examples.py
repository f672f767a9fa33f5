# REQUIRES: llvm-14
# RUN: env PYTHONPATH=%project/test/Inputs:%project/tools/tile-bench %python %s
# Every example is text that LLVM 14 reads, and describes its kernels as Apple's compiler does.
import re
import subprocess

from tile_bench import air_counts
from tiletest import EXAMPLES, for_each

TYPE_NAMES = {"i8": "char", "i16": "short", "i32": "int", "i64": "long"}
BUFFER = (
    r'i32 {0}, !"air.buffer", (!"air.buffer_size", i32 \d+, )?!"air.location_index", i32 {0}, '
    r'i32 1, !"air.read(_write)?", !"air.address_space", i32 {1}, !"air.arg_type_size", i32 (\d+), '
    r'!"air.arg_type_align_size", i32 \3, !"air.arg_type_name", !"{2}", !"air.arg_name", !"\w+"'
)
BUILTIN = r'i32 {0}, !"air.{1}", !"air.arg_type_name", !"{2}", !"air.arg_name", !"\w+"'
BUILTINS = {
    "<3 x i32>": ("threadgroup_position_in_grid", "uint3"),
    "i32": ("thread_index_in_threadgroup", "uint"),
}


def check_metadata(text):
    nodes = dict(re.findall(r"^(!\S+) = !\{(.*)\}$", text, re.MULTILINE))

    def children(name):
        return [nodes[child] for child in nodes[name].split(", ")]

    assert children("!air.version") == ["i32 2, i32 8, i32 0"]
    assert children("!air.language_version") == ['!"Metal", i32 4, i32 0, i32 0']
    assert '!"air.compile.fast_math_disable"' in children("!air.compile_options")
    assert 'i32 7, !"air.max_device_buffers", i32 31' in children("!llvm.module.flags")
    kernels = [
        re.fullmatch(r"void \((.*)\)\* @(\w+), (!\d+), (!\d+)", node).groups()
        for node in children("!air.kernel")
    ]
    assert [name for _, name, _, _ in kernels] == re.findall(r"^define void @(\w+)", text, re.M)
    for types, name, empty, parameters in kernels:
        assert nodes[empty] == ""
        for n, (type, node) in enumerate(zip(types.split(", "), children(parameters), strict=True)):
            if pointer := re.fullmatch(r"(\w+) addrspace\((\d)\)\*", type):
                form = BUFFER.format(n, pointer[2], TYPE_NAMES.get(pointer[1], pointer[1]))
                assert ("air.buffer_size" in node) == (pointer[2] == "2"), (name, node)
            else:
                form = BUILTIN.format(n, *BUILTINS[type])
            assert re.fullmatch(form, node), (name, node)


def check(example):
    command = ["tile-compile", example, "--target=apple", "--emit=air"]
    air = subprocess.check_output(command, text=True)
    subprocess.run(["llvm-as-14", "--disable-output"], input=air, text=True, check=True)
    code = re.sub(r"(?m)^;.*", "", air)
    assert 'target triple = "air64_v28-apple-macosx26.0.0"' in code
    assert "#error" not in air and not re.search(r"\b(ptr|poison|freeze)\b|@llvm\.", code), example
    check_metadata(code)
    return example.stem, code


outputs = dict(for_each(check, sorted(EXAMPLES.glob("*.mlir"))))
counts = air_counts.count(outputs["rmsnorm"])
for element in ("f16", "f32"):
    assert counts[f"rmsnorm_{element}_1024"] == air_counts.Counts(branches=1, vector=3, scalar=0)
    ragged = counts[f"rmsnorm_{element}_1009"]
    assert 0 < ragged.branches <= 4 and 0 < ragged.vector + ragged.scalar <= 12, ragged

# Sums pass from one product to the next as a matrix.
PRODUCT = r"call <64 x float> @air.simdgroup_matrix_8x8_multiply_accumulate.v64f32.v64f16"
assert re.search(rf"(%\d+) = {PRODUCT}(?s:.*?){PRODUCT}.*<64 x float> \1\)", outputs["matmul"])
