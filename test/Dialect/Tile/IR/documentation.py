# RUN: %python %s %project/include/tile/Dialect/Tile/IR
# The reference stays true: its examples parse, and each numbered constraint has a test.

import re
import subprocess
import sys
from pathlib import Path

tests = "".join(path.read_text() for path in Path(__file__).parent.glob("*-invalid.mlir"))
definitions = [
    (name, text)
    for path in sorted(Path(sys.argv[1]).glob("*.td"))
    for name, text in re.findall(
        r"^def Tile_(\w+)(?:Op|Attr) (.*?)^}", path.read_text(), re.DOTALL | re.MULTILINE
    )
]
assert definitions

for name, text in definitions:
    mnemonic = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    examples = re.findall(r"```mlir\n(.*?)```", text, re.DOTALL)
    assert any(f"tile.{mnemonic}" in example for example in examples), f"{name} has no example"
    for example in examples:
        result = subprocess.run(["tile-opt"], input=example, text=True, capture_output=True)
        assert result.returncode == 0, f"the example of {name}:\n{result.stderr}"
    for number in re.findall(r"\(C(\d+)\)", text):
        case = f"@{mnemonic}_c{number}"
        assert re.search(rf"{case}[_(]", tests), f"no test is named {case}"
