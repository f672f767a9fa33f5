"""Counts NVIDIA machine code, as ptxas assembles it and nvdisasm lists it."""

import re
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ..toolchain import find_vendor_tool, run
from . import Counts, search, split

emit = "ptx"
has_predicates = True

_INSTRUCTION = re.compile(r"/\*[0-9a-f]{4,}\*/\s+(@!?U?P\w+\s+)?([\w.]+)([^;]*);")


@dataclass(frozen=True)
class _Instruction:
    opcode: str
    bits: int
    conditional: bool


def describe() -> str:
    return "ptxas " + search(r", V([\d.]+)", run(find_vendor_tool("ptxas"), "--version"))


def count(assembly: str) -> dict[str, Counts]:
    chip = search(r"\.target (\w+)", assembly)
    with tempfile.TemporaryDirectory() as scratch:
        ptx, cubin = Path(scratch, "kernels.ptx"), Path(scratch, "kernels.cubin")
        ptx.write_text(assembly)
        log = run(find_vendor_tool("ptxas"), "-v", f"-arch={chip}", ptx, "-o", cubin)
        listing = run(find_vendor_tool("nvdisasm"), "-c", cubin)
    return count_listing(listing, log)


def count_listing(listing: str, log: str) -> dict[str, Counts]:
    """`log` is what `ptxas -v` printed."""
    logs = split(r"Compiling entry function '(\w+)'", log)
    listings = split(r"\.section\s+\.text\.(\w+)", listing)
    serialised = re.findall(r"instructions are serialized .* '(\w+)'", log)
    return {name: _count_kernel(listings[name], logs[name], name in serialised) for name in logs}


def _count_kernel(listing: str, log: str, serialised: bool) -> Counts:
    code = [_parse(*fields) for fields in _INSTRUCTION.findall(listing)]
    # Every kernel ends in an unreachable branch to itself, and padding.
    while code[-1].opcode == "NOP":
        code.pop()
    code.pop()
    conditional = [i.opcode for i in code if i.conditional]
    return Counts(
        instructions=len(code),
        registers=int(search(r"Used (\d+) registers", log)),
        spill_bytes=int(search(r"(\d+) bytes spill stores", log)),
        local_bytes=int(search(r"(\d+) bytes stack frame", log)),
        loads=Counter(i.bits for i in code if i.opcode == "LDG"),
        stores=Counter(i.bits for i in code if i.opcode == "STG"),
        guarded_accesses=sum(opcode in ("LDG", "STG") for opcode in conditional),
        branches=sum(opcode in ("BRA", "EXIT") for opcode in conditional),
        barriers=sum(i.opcode == "BAR" for i in code),
        matrix_products=Counter(i.opcode for i in code if i.opcode.endswith("MMA")),
        copies_to_shared=Counter(i.opcode for i in code if i.opcode in ("UTMALDG", "LDGSTS")),
        serialised=serialised,
    )


def _parse(guard: str, mnemonic: str, operands: str) -> _Instruction:
    width = re.search(r"\.[US]?(8|16|64|128|256)\b", mnemonic)
    return _Instruction(
        opcode=mnemonic.partition(".")[0],
        bits=int(width[1]) if width else 32,
        conditional=bool(guard or re.search(r"\bU?P\d\b", operands)),
    )
