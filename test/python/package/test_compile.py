"""Sources, errors, what a module tells of its code, tuning files and libraries."""

import json
import subprocess
import sys

import mlir_tile as tile
import numpy as np
import pytest


def run_python(script, *arguments):
    command = [sys.executable, "-c", script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("target", ["gfx942", "apple"])
def test_an_example_on_the_other_emulators(examples, target):
    module = tile.compile(examples / "rmsnorm.mlir", target, entry="rmsnorm_f32_1009", emulate=True)
    x = np.random.default_rng(0).standard_normal((3, 1009), np.float32)
    w, y = x[0] + 2, np.empty_like(x)
    module.rmsnorm_f32_1009(x, w, y, 1e-6)
    np.testing.assert_allclose(y, x * w / np.sqrt((x * x).mean(1, keepdims=True)), rtol=1e-5)
    assert list(module) == ["rmsnorm_f32_1009"]
    assert module.statistics["launches"] == 1


def test_every_form_of_source(programs):
    text = programs.read_text()
    bytecode = subprocess.check_output(["tile-opt", programs, "--emit-bytecode"])
    for source in (text, "\ufeff" + text.replace("\n", "\r\n"), bytecode, str(programs)):
        x = np.ones(2, np.float32)
        tile.compile(source, "reference").scale(x, x, 3)
        assert list(x) == [3, 3]
    with pytest.raises(FileNotFoundError):
        tile.compile("absent.mlir", "reference")
    with pytest.raises(tile.CompileError, match="UTF-16"):
        tile.compile(text.encode("utf-16"), "reference")


def test_errors_are_located():
    with pytest.raises(tile.CompileError) as caught:
        tile.compile("func.func @f() {\n  tile.nothing\n}", "sm_90", name="f.mlir")
    assert caught.value.diagnostics[0][2:] == ("f.mlir", 2, 3)
    assert str(caught.value).splitlines()[1:3] == ["  tile.nothing", "  ^"]


def test_an_error_quotes_the_file_of_its_location():
    source = f'func.func @f() {{\n  %c = arith.constant 0 : i32\n  return %c : i32 loc("{__file__}":3:1)\n}}'
    with pytest.raises(tile.CompileError, match=r"test_compile.py:3:1: error: .*\nimport json"):
        tile.compile(source, "sm_90")


@pytest.mark.parametrize("target", ["reference", "sm_90"])
def test_refusals(programs, target):
    for source, options, message in [
        (programs, {"entry": "same"}, "unknown entry 'same'"),
        ("", {}, "no entry"),
        ("func.func @f(%x: tensor<4xi7>) { return }", {}, "i7"),
        ("func.func @f(%x: memref<*xf32>) { return }", {}, r"memref<\*xf32>"),
    ]:
        with pytest.raises(tile.CompileError, match=message):
            tile.compile(source, target, **options)


def test_wrong_targets_and_options(programs):
    with pytest.raises(ValueError, match="unknown target 'sm_9'; expected one of reference, sm_80"):
        tile.compile(programs, "sm_9")
    with pytest.raises(tile.CompileError, match="invalid pipeline options"):
        tile.compile(programs, "sm_90", options="speed=11")


def test_an_entry_named_like_an_attribute():
    module = tile.compile(
        "func.func @report() { return }\nfunc.func @target() { return }", "reference"
    )
    assert (module.report, module.target) == ("", "reference")
    assert module["report"].name == "report"


def test_the_default_target_says_that_it_is_emulated(programs):
    script = """import os, sys, mlir_tile
os.environ["CUDA_VISIBLE_DEVICES"] = os.environ["HIP_VISIBLE_DEVICES"] = "-1"
for _ in range(2): print(mlir_tile.compile(sys.argv[1], entry="relay"))"""
    done = run_python(script, programs)
    assert "<Module for sm_90 on the sm_90 emulator, emulated: relay>" in done.stdout
    assert done.stderr.count("EmulationWarning: sm_90 runs on the CPU") == 1


def test_stages_remarks_and_report_are_the_tools(programs):
    module = tile.compile(programs, "sm_90", entry="scale", emulate=True)
    command = ["tile-compile", programs, "--target=sm_90", "--entry=scale", "--remarks", "--report"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert module.stages["ptx"] == done.stdout
    assert done.stderr.endswith(module.report) and "scale__general" in module.report
    assert module.remarks and all(str(remark) in done.stderr for remark in module.remarks)
    assert module.stages["source"] == module.source == programs.read_text()
    assert "tile.launch" in module.stages["tile-coalesce"]
    assert "gpu.launch_func" in module.stages["tile-propagate-bounds#2"]
    assert module.emit("cubin").startswith(b"\x7fELF")


def test_tuning_files(programs, tmp_path):
    file = tmp_path / "tuning.json"
    tile.tuning.write(file, {"value": 3, "bias": 0.5}, comment={"on": "here"})
    module = tile.compile(programs, "reference", tuning=file, params={"bias": 2})
    assert module.params == {"bias": 2, "value": 3}
    subprocess.run(["tile-compile", programs, "--target=sm_90", "--entry=relay", f"--tuning={file}"], check=True, stdout=subprocess.DEVNULL)  # fmt: skip

    file.write_bytes(b'\xef\xbb\xbf{"version": 1,\r\n"params": {"value": 4.0}}')
    module.load_tuning(file)
    for contents, message in [
        ({"version": 2}, "reads only up to 1"),
        ([], "expected an object"),
        ({"version": 1, "param": {}}, "unknown key 'param'"),
        ({"version": 1, "params": {"value": 9, "limit": 1}}, "unknown param 'limit'"),
        ({"version": 1, "params": {"value": 0.5}}, "'value' of type i32 cannot hold 0.5"),
        ({"version": 1, "params": {"value": 2**32}}, "cannot hold 4294967296"),
        ({"version": 1, "params": {"bias": "1"}}, "not a number"),
    ]:
        file.write_text(json.dumps(contents))
        with pytest.raises(ValueError, match=f"cannot use the tuning file .*{message}"):
            module.load_tuning(file)
        assert module.params == {"bias": 2, "value": 4}


def test_a_library_runs_without_mlir(programs, tmp_path):
    module = tile.compile(programs, "vulkan", entry="scale", emulate=True, params={"bias": 1})
    module.save_library(tmp_path / "libscale.so")
    assert "scale_attach(" in (tmp_path / "libscale.h").read_text()
    script = """import sys, numpy as np, mlir_tile
library, x = mlir_tile.load(sys.argv[1]), np.ones(3, np.float32)
library.scale(x, x, 2)
library.params["bias"] = 10
library.scale(x[:1], x[2:], 1)
print(*x)
maps = open("/proc/self/maps").read()
assert "libMLIR" not in maps and "libLLVM.so.22" not in maps and "/_compiler" not in maps"""
    assert run_python(script, tmp_path / "libscale.so").stdout == "3.0 3.0 13.0\n"


def test_loading_what_is_no_library(programs):
    with pytest.raises(FileNotFoundError):
        tile.load("absent.so")
    with pytest.raises(ValueError, match=r"cannot load .*ELF"):
        tile.load(programs)
    with pytest.raises(ValueError, match="does not describe its entries"):
        tile.load(np.random.mtrand.__file__)


LINALG = """
func.func @add(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %sum = linalg.add ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %sum : tensor<?x?xf32>
}"""


@pytest.mark.parametrize("target", ["reference", "sm_90"])
def test_linalg_results_are_trailing_arguments(target):
    a = np.arange(35, dtype=np.float32).reshape(5, 7)
    a.flags.writeable = False
    total = np.empty_like(a)
    tile.compile(LINALG, target, emulate=True).add(a, a, total)
    np.testing.assert_array_equal(total, 2 * a)


@pytest.mark.filterwarnings("ignore::mlir_tile.EmulationWarning")
def test_the_manuals_example(examples, monkeypatch):
    monkeypatch.chdir(examples.parent)
    page = (examples.parent / "docs/python.md").read_text()
    exec(page.partition("```python\n")[2].partition("```")[0], {})
