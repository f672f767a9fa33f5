# RUN: %python %s

from collections import Counter
from dataclasses import replace

from tile_bench.cases import CASES
from tile_bench.goals import Comparison, judge_each
from tile_bench.isa import Counts, amdgcn
from tile_bench.report import Report

ASSEMBLY = """
	.amdhsa_kernel f
		.amdhsa_user_sgpr_kernarg_preload_length 4
; NumVgprs: 12
; TotalNumVgprs: 20
; ScratchSize: 0
	.amdhsa_kernel f__general
		.amdhsa_user_sgpr_kernarg_preload_length 0
; NumVgprs: 40
; ScratchSize: 24
"""
LISTING = """
0000000000000000 <f>:
	s_load_dwordx2 s[2:3], s[0:1], 0x0
	s_branch 60
	s_nop 0
	global_load_dwordx4 v[0:3], v4, s[2:3]
	s_nop 1
	buffer_store_short_d16_hi v0, v4, s[0:3], 0 offen
	s_endpgm
	s_nop 0
0000000000000200 <f__general>:
	global_load_d16_u8 v0, v4, s[2:3]
	ds_load_b64 v[0:1], v2
	s_barrier
	s_cbranch_execz 2
	s_branch 1
	global_store_b64 v4, v[0:1], s[2:3]
	s_endpgm
	s_code_end
"""

counts = amdgcn.count_listing(LISTING, ASSEMBLY)
assert counts == {
    "f": Counts(4, 20, 0, 0, Counter([128]), Counter([16]), 0, 0, 0),
    "f__general": Counts(7, 40, 24, 24, Counter([8]), Counter([64]), 0, 1, 1),
}


def count_misses(case, **ours):
    report, triton = Report(), replace(counts["f"], instructions=100)
    judge_each(report, [Comparison(case, replace(triton, **ours), triton, spill_bytes=0)])
    return str(report).count("missed")


gelu, rmsnorm = (next(c for c in CASES if c.example == name) for name in ("gelu", "rmsnorm"))
assert count_misses(gelu, instructions=60) == 0
assert count_misses(gelu, instructions=61, branches=1) == 2
assert count_misses(rmsnorm, instructions=90, barriers=1, branches=1) == 0
assert count_misses(rmsnorm, instructions=91, barriers=2) == 2
