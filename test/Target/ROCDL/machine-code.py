# RUN: %python %s
# Checks the gfx942 machine code of the examples' fast versions.
import re
import subprocess

from tiletest import EXAMPLES


def compile_fast(example, entry):
    command = ["tile-compile", EXAMPLES / f"{example}.mlir", "--target=gfx942", f"--entry={entry}"]
    text = subprocess.check_output([*command, "--pipeline-options=versions=fast"], text=True)
    print(text)
    return re.findall(r"^\t([a-z]\w+)", text, re.MULTILINE)


def select(code, *prefixes):
    return [opcode for opcode in code if opcode.startswith(prefixes)]


gelu = compile_fast("gelu", "gelu_rows")
assert select(gelu, "global_") == ["global_load_dwordx4", "global_store_dwordx4"]
assert not select(gelu, "s_branch", "s_cbranch", "scratch_")
assert len(gelu) <= 210

for name, most in {"f16_1009": 105, "f16_1024": 85, "f32_1009": 100, "f32_1024": 70}.items():
    code = compile_fast("rmsnorm", f"rmsnorm_{name}")
    assert len(code) <= most
    assert code.count("s_barrier") == 1
    assert code.count("v_add_f32_dpp") == 6
    assert not select(code, "ds_swizzle", "ds_bpermute", "scratch_")
