# RUN: %python %s %examples

import re
import sys
from pathlib import Path

import numpy as np
from tile_bench.arrays import decode, encode, find_mismatch
from tile_bench.cases import CASES

# Every example is a case, so a GPU checks them all.
examples = {
    (path.stem, entry)
    for path in Path(sys.argv[1]).glob("*.mlir")
    for entry in re.findall(r"^func.func @(\w+)", path.read_text(), re.MULTILINE)
}
assert examples == {(case.example, case.entry) for case in CASES}, examples

cases = {case.entry: case for case in CASES}
assert cases["gelu"].traffic({"n": 10}) == 2 * 20
assert cases["rmsnorm_f32_1009"].traffic({"rows": 3}) == (3 + 1 + 3) * 1009 * 4

assert encode(np.array([1.0, -2.0]), "bf16").tolist() == [0x3F80, 0xC000]
assert decode(np.array([0x3F80, 0xC000], np.uint16).view("V2"), "bf16").tolist() == [1, -2]
for dtype, step in (("bf16", 2**-7), ("f16", 2**-10), ("f32", 2**-18)):
    one, near, far, nan = (
        encode(np.array([v]), dtype) for v in (1, 1 + step, 1 + 4 * step, np.nan)
    )
    assert not find_mismatch(near, one, dtype)
    assert find_mismatch(far, one, dtype)
    assert find_mismatch(nan, one, dtype) and find_mismatch(nan, nan, dtype)
