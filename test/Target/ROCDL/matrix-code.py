# RUN: %python %s
# Checks the main loops of the matrix examples' fast versions.
import re
import subprocess
from collections import defaultdict

from tiletest import EXAMPLES, for_each


def check(case):
    chip, example, entry, product, count = case
    command = ["tile-compile", EXAMPLES / f"{example}.mlir", f"--entry={entry}"]
    command += [f"--target={chip}", "--pipeline-options=versions=fast"]
    code = subprocess.check_output(command, text=True)
    assert "; ScratchSize: 0\n" in code, case
    # A comment names the loop of each block.
    loops = defaultdict(str)
    for block in re.split(r"(?m)^(?=\.LBB|; %bb)", code):
        if header := re.match(r"\.L(BB\w+):.*Loop Header|.*Header=(BB\w+)", block):
            loops[header[1] or header[2]] += block
    (loop,) = (loop for loop in loops.values() if product in loop)
    assert loop.count(product) == count and loop.count("s_barrier") == 2, case
    assert set(re.findall(r"global_load_\w+", loop)) <= {"global_load_dwordx4", "global_load_b128"}
    # The next trip's loads stay in flight while this one multiplies.
    assert loop.count("vmcnt(0)") == 1, case


for_each(
    check,
    [
        ("gfx942", "matmul", "matmul", "v_mfma_f32_32x32x8_f16", 32),
        ("gfx942", "attention", "attention_128", "v_mfma_f32_32x32x8_f16", 64),
        ("gfx1100", "matmul", "matmul", "v_wmma_f32_16x16x16_f16", 32),
        ("gfx1100", "attention", "attention_128", "v_wmma_f32_16x16x16_f16", 64),
    ],
)
