# REQUIRES: ptxas
# RUN: %python %s
# Checks what occupancy goals make of the back ends' own figures.
import os
import re
import subprocess

import numpy as np
from tiletest import EXAMPLES, Program

EXAMPLE = EXAMPLES / "load_fma_store.mlir"
SOURCE = EXAMPLE.read_text()


def report(target, goal, source=SOURCE):
    command = ["tile-compile", "-", f"--target={target}", "--report", "-o", os.devnull]
    command += [f"--pipeline-options=versions=fast occupancy={goal}"]
    header, row = subprocess.check_output(command, input=source, text=True).splitlines()
    figures = dict(zip(re.split("  +", header)[1:], map(int, row.split()[1:]), strict=True))
    print(target, goal, figures)
    assert figures["spill bytes"] == figures["stack bytes"] == 0
    return figures


tight, relaxed = report("gfx906", "max"), report("gfx906", "relaxed")
assert tight["occupancy"] >= 8 and relaxed["occupancy"] == 4
assert relaxed["VGPRs"] > tight["VGPRs"]
assert relaxed["loads in flight"] > tight["loads in flight"]
assert report("gfx906", "auto") == relaxed
for target, waves in [("gfx906", 2), ("gfx942", 6), ("gfx1100", 12)]:
    assert report(target, waves)["occupancy"] == waves

assert report("sm_90", 16)["registers"] <= 32
assert report("sm_90", "max")["registers"] < report("sm_90", "relaxed")["registers"] <= 128

# A launch's own goal comes first.
own = SOURCE.replace("threads(256)", "threads(256) occupancy(relaxed)")
assert report("gfx906", "max", own) == relaxed

# No goal changes a result.
a, b, c = np.random.default_rng(0).integers(-99, 99, (3, 2, 16384)).astype(np.float32)
for goal in ("max", "relaxed"):
    options = f"occupancy={goal}"
    for result in Program(EXAMPLE).run_everywhere(a, b, c, np.zeros_like(a), options=options):
        result.expect(3, a * b + c)
