"""What the generator knows of a float, so that it can keep results exact.

Fusing and reassociating change no result that never rounds, so outputs can be compared exactly.
Only the sign of a zero may differ, and no program lets that show.
"""

from dataclasses import dataclass

PRECISION = {"f16": 11, "bf16": 8, "f32": 24, "f64": 53}


@dataclass(frozen=True)
class Grain:
    """A multiple of 2^-`fraction`, no further than `bound` from zero; or else not finite."""

    bound: float
    fraction: int = 0
    is_finite: bool = True

    def __or__(self, other):
        """Either one."""
        return Grain(
            max(self.bound, other.bound),
            max(self.fraction, other.fraction),
            self.is_finite and other.is_finite,
        )

    def __add__(self, other):
        either = self | other
        return Grain(self.bound + other.bound, either.fraction, either.is_finite)

    def __mul__(self, other):
        finite = self.is_finite and other.is_finite
        return Grain(self.bound * other.bound, self.fraction + other.fraction, finite)

    def __le__(self, other):
        return self | other == other

    def is_exact_in(self, element):
        return (
            self.is_normal_in(element) and self.bound * 2**self.fraction <= 2 ** PRECISION[element]
        )

    def is_normal_in(self, element):
        """Targets differ over subnormals, and over what overflows f16."""
        return self.fraction <= 12 and self.bound <= (2**15 if element == "f16" else 2**100)

    def round_to(self, element):
        if self.is_exact_in(element):
            return self
        return Grain(self.bound * 1.01, self.fraction, self.is_finite)


# Inputs. The product of two, plus a third, is exact in every type.
TAME = Grain(4, 1)
