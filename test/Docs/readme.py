# RUN: %python %s %project/README.md %t
# The README's program and its commands work as shown.
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

readme, directory = Path(sys.argv[1]).read_text(), Path(sys.argv[2])
directory.mkdir(exist_ok=True)
(directory / "scale.mlir").write_text(re.search(r"```mlir\n(.*?)```", readme, re.S)[1])

commands = re.search(r"```sh\n(python -c.*?)```", readme, re.S)[1]
os.environ["PATH"] = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
subprocess.run(["bash", "-ec", commands], cwd=directory, check=True, stdout=subprocess.DEVNULL)
x = np.load(directory / "x.npy")
np.testing.assert_array_equal(np.load(directory / "out" / "arg0.npy"), x * 2.5)
assert ".entry scale(" in (directory / "scale.ptx").read_text()
assert "scale(" in (directory / "libscale.h").read_text()
