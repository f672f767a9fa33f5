# RUN: rm -rf %t && %python %s %t
# The generator reaches the whole language, notices what goes wrong, and reduces it.
import re
import subprocess
import sys
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

from elementwise import DTYPES
from tilegen.checking import Run, check, compare, execute, is_own_assertion
from tilegen.control import FAILED_ASSERTION
from tilegen.ir import walk
from tilegen.program import generate
from tilegen.reducing import reduce, save
from tiletest import EXAMPLES, TARGETS, Program, RunError

cases = [generate(seed) for seed in range(1500)]
assert str(generate(7)) == str(cases[7]) != str(cases[8])

words = set(re.findall(r"\w+\.\w+|(?<=x)[a-z]+\d*(?=>)", "".join(map(str, cases))))
reference = (EXAMPLES.parent / "docs" / "dialect.md").read_text()
internal = re.findall(
    r"`(\S+)`", re.search(r"Passes introduce.*?Programs", reference, re.DOTALL)[0]
)
ops = re.findall(r"^### `(\S+)`", reference, re.MULTILINE)
wanted = {op for op in ops if not any(fnmatch(op, pattern) for pattern in internal)}
assert "tile.load" in wanted
wanted |= {f"scf.{name}" for name in ("if", "for", "while", "index_switch", "execute_region")}
wanted |= {f"memref.{name}" for name in ("subview", "transpose", "cast", "expand_shape", "alloc")}
missing = (wanted | set(DTYPES) | {"func.call", "cf.assert"}) - words
assert not missing, missing

# One wrong element is a mismatch.
case = next(case for case in cases if not any(entry.tolerance != 0 for entry in case.parameters))
expected = execute(case, Run())
assert compare(case, Run("sm_90"), expected) is None
output = expected[max(expected.outputs)]
output.flat[-1] = not output.flat[-1]
assert compare(case, Run("sm_90"), expected).kind == "mismatch"

# Only a clean failure of the program's own assertion excuses a run.
ASSERTS = f"""func.func @f(%holds: i1, %n: index) {{
  tile.launch (%id) in (%n) {{ cf.assert %holds, "{FAILED_ASSERTION}" }}
  return
}}"""


def get_error(source, target):
    try:
        Program(source).run(0, 1, target=target, flags=["--emulate"])
    except RunError as error:
        return error


assert all(is_own_assertion(get_error(ASSERTS, target)) for target in TARGETS)
assert not is_own_assertion(get_error(ASSERTS.replace("%holds,", "%unknown,"), "reference"))
assert not is_own_assertion(AssertionError(f"status -11:\nerror: {FAILED_ASSERTION}"))

# The fast version alone refuses misaligned arrays, which stands in for a fault.
run = Run("sm_90", options=("unroll=false", "versions=fast"))
case, failure = next((case, failure) for case in cases if (failure := check(case, [run])))
small, same = reduce(case, failure)
assert same.run == replace(run, options=("versions=fast",)), same
assert len(list(walk(small.ops))) < min(len(list(walk(case.ops))), 15), str(small)

directory = Path(sys.argv[1])
save(small, same, directory)
command = re.search(r"^// (.*)", (directory / "program.mlir").read_text(), re.MULTILINE)[1]
done = subprocess.run(command, shell=True, cwd=directory, capture_output=True, text=True)
assert done.returncode == 1 and done.stderr in same.details, done.stderr
