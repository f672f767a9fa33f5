# RUN: %python %s | FileCheck %s --match-full-lines

# What the pinned Triton and assemblers make of the peer's kernels, which every ratio rests on.
# The plain rows agree with a count by a separate script through Triton's public `compile`.

from tile_bench.cases import CASES
from tile_bench.code_counts import count_triton
from tile_bench.isa import format_widths

for chip in ("sm_90", "gfx942"):
    print(chip)
    for case in (case for case in CASES if not case.multiply_adds):
        for name, c in count_triton(chip, case).items():
            widths = format_widths(c.loads), format_widths(c.stores)
            control = c.guarded_accesses, c.branches, c.barriers
            print(case.entry, name, c.instructions, c.registers, c.spill_bytes, *widths, *control)

# CHECK: sm_90
# CHECK: gelu_rows Triton 287 31 0 1x128 1x128 0 0 0
# CHECK: gelu Triton 327 27 0 8x16 8x16 15 1 0
# CHECK: gelu Triton, `n // 8 * 8` 338 32 0 1x128+1x16 1x128+1x16 3 2 0
# CHECK: rmsnorm_f16_1009 Triton 148 22 0 8x16 4x16 8 1 4
# CHECK: rmsnorm_f16_1024 Triton 76 20 0 2x64 1x64 0 0 2
# CHECK: rmsnorm_f32_1009 Triton 123 23 0 8x32 4x32 8 1 4
# CHECK: rmsnorm_f32_1024 Triton 66 22 0 2x128 1x128 0 0 2
# CHECK: layernorm Triton 228 48 0 6x128 2x128 0 0 5
# CHECK: softmax Triton 175 23 0 2x128 2x128 3 1 5
# CHECK: cumsum Triton 102 24 0 2x128 2x128 3 2 1
# CHECK: histogram Triton 132 30 0 2x128 0 2 8 1

# CHECK: gfx942
# CHECK: gelu_rows Triton 472 28 0 1x128 1x128 0 8 0
# CHECK: gelu Triton 524 35 0 8x16 8x16 0 8 0
# CHECK: gelu Triton, `n // 8 * 8` 551 29 0 1x128+1x16 1x128+1x16 0 10 0
# CHECK: rmsnorm_f16_1009 Triton 181 16 0 8x16 4x16 0 0 4
# CHECK: rmsnorm_f16_1024 Triton 98 13 0 2x64 1x64 0 0 2
# CHECK: rmsnorm_f32_1009 Triton 174 17 0 8x32 4x32 0 0 4
# CHECK: rmsnorm_f32_1024 Triton 82 13 0 2x128 1x128 0 0 2
# CHECK: layernorm Triton 272 54 0 6x128 2x128 0 0 5
# CHECK: softmax Triton 304 18 0 2x128 2x128 0 0 5
# CHECK: cumsum Triton 138 21 0 2x128 2x128 0 0 1
# CHECK: histogram Triton 104 24 0 2x128 0 0 0 1
