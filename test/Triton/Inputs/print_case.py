"""usage: print_case.py SCRATCH NAME. Prints the Triton IR of a case of kernels.py."""

import sys

from imported import specialize
from kernels import CASES

kernel, example, options = CASES[sys.argv[2]]
print(specialize(kernel, *example, **options)[0])
