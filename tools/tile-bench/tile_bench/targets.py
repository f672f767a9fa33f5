"""The chips that the benchmark knows."""

from dataclasses import dataclass

from .isa import Isa, sass


@dataclass(frozen=True)
class Target:
    isa: Isa
    triton: tuple[str, int | str, int]  # Triton's backend, architecture and warp size


TARGETS = {f"sm_{arch}": Target(sass, ("cuda", arch, 32)) for arch in (80, 89, 90, 100, 120)}
