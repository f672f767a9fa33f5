import os
import shutil
import subprocess
import sys
from pathlib import Path

import mlir_tile as tile
import numpy as np
import pytest

SCRIPT = """import sys, numpy as np, mlir_tile
module, x = mlir_tile.compile(sys.argv[1], "sm_90", entry="scale", emulate=True), np.ones(1, np.float32)
module.scale(x, x, 2)
print(module.from_cache, x[0])"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("TILE_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def start(programs, prelude="", **environment):
    command = [sys.executable, "-c", prelude + SCRIPT, programs]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | environment
    )


def test_racing_processes_leave_one_entry_which_the_next_only_loads(programs, folder):
    for process in [start(programs) for _ in range(3)]:
        assert process.communicate()[0].endswith(" 2.0\n")
    assert len(list(folder.iterdir())) == 1
    no_compiler = "import mlir_tile._compiler as native; del native.Program\n"
    assert start(programs, no_compiler).communicate()[0] == "True 2.0\n"


def test_a_process_that_dies_while_it_writes(programs, folder):
    dies = "import resource as r, signal as s; s.signal(s.SIGXFSZ, s.SIG_DFL); r.setrlimit(r.RLIMIT_CORE, (0, 0)); r.setrlimit(r.RLIMIT_FSIZE, (999, 999))\n"
    assert start(programs, dies, PYTHONDONTWRITEBYTECODE="1").wait() < 0
    assert [file.stat().st_size for file in folder.iterdir()] == [999]
    assert not tile.compile(programs, "sm_90", entry="scale", emulate=True).from_cache


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-1], lambda b: b[:-9] + b"?" * 9])
def test_a_damaged_entry_is_replaced(programs, folder, damage):
    tile.compile(programs, "reference")
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert [tile.compile(programs, "reference").from_cache for _ in range(2)] == [False, True]


def test_what_changes_the_output_changes_the_key():
    source = "func.func @f() { return }\nfunc.func @g() { return }"
    base = {"source": source, "target": "sm_90", "emulate": True}
    changes = [{}, {"source": source + " "}, {"target": "sm_80"}, {"name": "other"}]
    changes += [{"entry": "f"}, {"options": "unroll=false"}]
    for hits in (False, True):
        assert {tile.compile(**base | change).from_cache for change in changes} == {hits}
    assert not tile.compile(**base, cache=False).from_cache


def test_params_are_not_in_the_key_nor_in_the_entry(programs):
    tile.compile(programs, "reference", params={"value": 1})
    module = tile.compile(programs, "reference")
    assert module.from_cache and module.params["value"] == 7


def test_the_toolkit_is_in_the_key(tmp_path, monkeypatch):
    ptxas, libdevice = tmp_path / "bin/ptxas", tmp_path / "nvvm/libdevice/libdevice.10.bc"
    for file in (ptxas, libdevice):
        file.parent.mkdir(parents=True)
        file.touch(0o755)
    monkeypatch.setenv("PATH", str(ptxas.parent))
    keys = []
    for contents in ("one", "another", "one"):
        libdevice.write_text(contents)
        keys.append(tile.compiler.fingerprint("sm_90", emulate=True))
    assert keys[0] == keys[2] != keys[1]


def test_our_own_build_is_in_the_key(programs, tmp_path):
    tile.compile(programs, "sm_90", entry="scale", emulate=True)
    copy = shutil.copytree(Path(tile.__file__).parent, tmp_path / "other/mlir_tile")
    (extension,) = copy.glob("_compiler.*so")
    # The note of the build's id: the sizes of its name and of the id, its type, and its name.
    contents, note = extension.read_bytes(), np.int32([4, 20, 3]).tobytes() + b"GNU\0"
    at = contents.index(note) + len(note)
    extension.write_bytes(contents[:at] + bytes(20) + contents[at + 20 :])
    assert start(programs, PYTHONPATH=str(copy.parent)).communicate()[0] == "False 2.0\n"


def test_a_cache_that_cannot_be_written_only_warns(programs, folder):
    folder.touch()
    with pytest.warns(RuntimeWarning, match="cannot write to the cache"):
        assert "scale" in tile.compile(programs, "reference")
