"""The autotuner, on the emulator and the reference interpreter."""

import subprocess

import mlir_tile as tile
import numpy as np
import pytest
from kerneltest import on_emulator, reference
from mlir_tile import autotuning

STEP = 1


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TILE_CACHE_DIR", str(tmp_path / "cache"))


@reference
def increment(x, *, BLOCK=64):
    assert BLOCK != 13, "unlucky"
    for part in tile.grid(len(x), block=BLOCK):
        for _ in range(tile.param("passes", 1)):
            x[part] = x[part]
        x[part] += STEP * (BLOCK != 128)  # Wrong for one size.


def test_checks_restores_reports_and_picks_the_cheapest(capsys):
    space = {"BLOCK": [128, 13, 0, 256], "threads": [32, 4096], "passes": [3, 0]}
    tuned = tile.autotune(space)(on_emulator(increment))
    x = np.arange(300, dtype=np.float32)
    result = tuned.tune(x)
    assert (x == np.arange(300)).all()
    assert result.best.candidate == {"BLOCK": 256, "threads": 32, "passes": 0}
    assert result.best.unit == "emulated memory events" and not result.from_cache
    reasons = {tuple(trial.candidate.values()): trial.rejection for trial in result.trials}
    assert reasons[128, 32, 0] == "300 of the 300 elements of `x` are wrong"
    assert "unlucky" in reasons[13, 32, 0] and "positive" in reasons[0, 32, 0]
    assert "4096" in reasons[256, 4096, 0] and reasons[256, 32, 3] == ""
    progress = capsys.readouterr().err
    assert "tuning increment: [16/16] " in progress and "chose BLOCK=256" in progress

    tuned(x)
    assert (x == np.arange(300) + 1).all() and capsys.readouterr().err == ""
    assert "tensor<256xf32>" in tuned.ir(x) and "threads(32)" in tuned.ir(x)


def test_remembers_the_winner_until_something_changes(monkeypatch, capsys):
    def make(**options):
        return tile.autotune([{"BLOCK": 8}, {"BLOCK": 16}], progress=False, **options)(increment)

    x = np.zeros(20, np.int32)
    make()(x)
    assert (x == 1).all() and capsys.readouterr().err == ""
    again = make()
    assert again.tune(x).from_cache and again.tune(x).best.unit == "µs"
    assert not again.tune(x, force=True).from_cache
    assert not again.tune(x[:19]).from_cache
    assert not make(key=lambda x: len(x) // 10).tune(x[:19]).from_cache
    assert make(key=lambda x: len(x) // 10).tune(x[:18]).from_cache
    monkeypatch.setitem(globals(), "STEP", 2)
    assert not again.tune(x).from_cache
    again(x)
    assert (x == 3).all()


def test_a_given_constant_is_not_tuned():
    tuned = tile.autotune({"BLOCK": [8, 16], "passes": [1, 2]}, progress=False)(increment)
    trials = tuned.tune(np.zeros(4, np.int32), BLOCK=4).trials
    assert [trial.candidate for trial in trials] == [{"passes": 1}, {"passes": 2}]


def test_a_reference_function_decides():
    def add_two(x):
        x += 2

    x = np.zeros(4, np.float32)
    with pytest.raises(
        tile.TileError, match=r"no candidate of increment works:\n  BLOCK=8: rejected"
    ):
        tile.autotune({"BLOCK": [8]}, reference=add_two, progress=False)(increment)(x)
    assert (x == 0).all()
    tile.autotune({"BLOCK": [8]}, reference=add_two, atol=1, progress=False)(increment)(x)
    assert (x == 1).all()


def test_an_interruption_restores_the_arguments(monkeypatch):
    def interrupt(bench, entry):
        raise KeyboardInterrupt

    monkeypatch.setattr(autotuning._Bench, "time", interrupt)
    x = np.zeros(8, np.int32)
    with pytest.raises(KeyboardInterrupt):
        tile.autotune({"BLOCK": [8]})(increment)(x[::2])
    assert (x == 0).all()


def test_a_bad_space():
    with pytest.raises(ValueError, match="unknown param 'BLOKC'; increment has passes"):
        tile.autotune({"BLOKC": [8]})(increment)(np.zeros(4))
    with pytest.raises(ValueError, match="no candidates"):
        tile.autotune({"BLOCK": []})
    with pytest.raises(TypeError, match="goes above @kernel"):
        tile.autotune({"BLOCK": [8]})(lambda x: None)


def test_the_tools_read_the_tuning_file(tmp_path):
    @reference
    def kernel(x):
        for _ in tile.grid(1):
            x[0] = tile.param("answer", 1)

    tuned = tile.autotune({"answer": [41, 42]}, reference=lambda x: x.fill(42))(kernel)
    x = np.zeros(1, np.int32)
    tuned.tune(x).write(tmp_path / "tuning.json")
    (tmp_path / "kernel.mlir").write_text(tuned.ir(x))
    np.save(tmp_path / "x.npy", x)
    command = "tile-run kernel.mlir --target=reference --tuning=tuning.json --output-dir=. -- x.npy"
    subprocess.run(command.split(), cwd=tmp_path, check=True)
    assert np.load(tmp_path / "arg0.npy") == 42
