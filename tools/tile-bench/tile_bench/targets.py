"""The chips that the benchmark knows."""

from dataclasses import dataclass

from .goals import Goals, judge_each, judge_together
from .isa import Isa, amdgcn, sass


@dataclass(frozen=True)
class Target:
    isa: Isa
    triton: tuple[str, int | str, int]  # Triton's backend, architecture and warp size
    goals: Goals
    section_suffix: str = ""  # after the name of a part, in a page's markers
    has_device_part: bool = True
    # Opcodes that the fast version of a matrix product must have.
    matrix_goal: tuple[str, ...] = ()


_NVIDIA_OPCODES = {80: ("HMMA", "LDGSTS"), 89: ("HMMA", "LDGSTS"), 90: ("HGMMA", "UTMALDG")}

TARGETS = {
    f"sm_{arch}": Target(
        sass, ("cuda", arch, 32), judge_together, matrix_goal=_NVIDIA_OPCODES.get(arch, ("HMMA",))
    )
    for arch in (80, 89, 90, 100, 120)
} | {
    chip: Target(
        amdgcn,
        ("hip", chip, wave),
        judge_each,
        "-amd",
        has_device_part=False,
        matrix_goal=(opcode,),
    )
    for chip, wave, opcode in (
        ("gfx90a", 64, "v_mfma"),
        ("gfx942", 64, "v_mfma"),
        ("gfx1100", 32, "v_wmma"),
    )
}

# Without `--target`, the first gets every part, and the others the `code` and `matrix` parts.
DEFAULT_CHIPS = ("sm_90", "gfx942")
