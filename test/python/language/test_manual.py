"""The code of docs/python-kernels.md runs, and the page names all that the language exports."""

import re
import runpy

import mlir_tile as tile
import pytest
from kerneltest import ROOT

PAGE = (ROOT / "docs/python-kernels.md").read_text()


@pytest.mark.filterwarnings("ignore::mlir_tile.EmulationWarning")
def test_the_code_runs(tmp_path, monkeypatch):
    blocks = re.findall(r"^```python\n(.*?)^```", PAGE, re.S | re.M)
    assert sum("assert" in block for block in blocks) >= 8
    monkeypatch.chdir(tmp_path)
    (tmp_path / "manual.py").write_text("\n".join(blocks))
    runpy.run_path(str(tmp_path / "manual.py"))


def test_every_name_is_documented():
    assert [name for name in tile.language.__all__ if not re.search(rf"\b{name}\b", PAGE)] == []
