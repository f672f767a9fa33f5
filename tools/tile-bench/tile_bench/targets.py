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


TARGETS = {
    f"sm_{arch}": Target(sass, ("cuda", arch, 32), judge_together)
    for arch in (80, 89, 90, 100, 120)
} | {
    chip: Target(amdgcn, ("hip", chip, wave), judge_each, "-amd", has_device_part=False)
    for chip, wave in (("gfx90a", 64), ("gfx942", 64), ("gfx1100", 32))
}

# Without `--target`, the first gets every part, and the others the `code` part.
DEFAULT_CHIPS = ("sm_90", "gfx942")
