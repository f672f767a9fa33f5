"""Counts AMD machine code, as llvm-mc assembles it and llvm-objdump lists it."""

import re
import tempfile
from collections import Counter
from itertools import dropwhile
from pathlib import Path

from ..toolchain import find_vendor_tool, run
from . import Counts, search, split

emit = "amdgcn"
has_predicates = False

_ASSEMBLER, _DISASSEMBLER = "llvm-mc-22", "llvm-objdump-22"


def describe() -> str:
    version = run(find_vendor_tool(_ASSEMBLER), "--version")
    return "llvm-mc " + search(r"LLVM version ([\d.]+)", version)


def count(assembly: str) -> dict[str, Counts]:
    triple, chip = search(r'\.amdgcn_target "(.*)"', assembly).split("--")
    with tempfile.TemporaryDirectory() as scratch:
        text, code = Path(scratch, "kernels.s"), Path(scratch, "kernels.o")
        text.write_text(assembly)
        options = (f"-triple={triple}", f"-mcpu={chip}", "-filetype=obj")
        run(find_vendor_tool(_ASSEMBLER), *options, text, "-o", code)
        listing = run(find_vendor_tool(_DISASSEMBLER), "-d", code)
    return count_listing(listing, assembly)


def count_listing(listing: str, assembly: str) -> dict[str, Counts]:
    """The back end leaves each kernel's resources in `assembly`, after its code."""
    resources = split(r"\.amdhsa_kernel (\w+)", assembly)
    listings = split(r"<(\w+)>:", listing)
    return {kernel: _count_kernel(listings[kernel], resources[kernel]) for kernel in resources}


def _count_kernel(listing: str, resources: str) -> Counts:
    code: list[str] = re.findall(r"^\t([a-z]\w+)", listing, re.MULTILINE)
    while code[-1] in ("s_nop", "s_code_end"):
        code.pop()
    # Only firmware that cannot preload arguments runs this padded prologue.
    if re.search(r"kernarg_preload_length [1-9]", resources):
        code = list(dropwhile("s_nop".__eq__, code[code.index("s_branch") + 1 :]))
    scratch_bytes = int(search(r"; ScratchSize: (\d+)", resources))
    return Counts(
        instructions=len(code),
        registers=max(map(int, re.findall(r"; (?:Total)?NumVgprs: (\d+)", resources))),
        spill_bytes=scratch_bytes,
        local_bytes=scratch_bytes,
        loads=_count_accesses(code, "load"),
        stores=_count_accesses(code, "store"),
        guarded_accesses=0,
        branches=sum(opcode.startswith("s_cbranch") for opcode in code),
        barriers=code.count("s_barrier"),
        matrix_products=Counter(o for o in code if o.startswith(("v_mfma", "v_wmma"))),
    )


def _count_accesses(code: list[str], kind: str) -> Counter[int]:
    prefixes = tuple(f"{space}_{kind}_" for space in ("global", "buffer", "flat"))
    return Counter(_get_bits(opcode) for opcode in code if opcode.startswith(prefixes))


def _get_bits(opcode: str) -> int:
    """gfx9 names widths in words, and gfx11 in bits."""
    if found := re.search(r"_[bui](\d+)", opcode):
        return int(found[1])
    if found := re.search(r"dword(?:x(\d))?", opcode):
        return 32 * int(found[1] or 1)
    return 8 if "byte" in opcode else 16
