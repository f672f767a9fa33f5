# ruff: noqa: F821 (lit defines `config` and `lit_config`)
import os
import shutil
import subprocess
from pathlib import Path

import lit.formats

source, binary = Path(config.tile_source_dir), Path(config.tile_binary_dir)

config.name = "tile"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".ll", ".test", ".py"]
# `make test-packages` names that folder itself.
config.excludes = ["Inputs", "Packages", "lit.cfg.py"]
config.test_source_root = str(source / "test")
config.test_exec_root = str(binary / "test")

# NVIDIA's wheels in the test environment hold ptxas and nvdisasm.
wheel_tools = Path(config.python).parent.parent.glob("lib/*/site-packages/nvidia/*/bin")
path = [binary / "bin", config.llvm_tools_dir, *wheel_tools, os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(map(str, path))
config.environment["PYTHONPATH"] = os.pathsep.join(
    [str(source / "test" / "Inputs"), str(binary / "python")]
)
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
# Starting its threads takes longer than the rest of importing NumPy.
config.environment["OPENBLAS_NUM_THREADS"] = "1"
# See Inputs/targets.py.
config.environment["TILE_TEST_TARGETS"] = lit_config.params.get("targets", "")
config.environment["TILE_TEST_FULL"] = lit_config.params.get("full", "")
for part in ("sanitizers", "vulkan"):
    lit_config.load_config(config, str(source / "test" / "Inputs" / f"{part}.cfg.py"))

config.substitutions += [
    ("%pytest", "%python -m pytest -q --basetemp=%t"),
    ("%python", config.python),
    ("%examples", str(source / "examples")),
    ("%project", str(source)),
    ("%build", str(binary)),
    ("%mock_cuda", str(binary / "test" / "mock-cuda")),
    ("%mock_hip", str(binary / "test" / "mock-hip")),
    ("%mock_metal", str(binary / "test" / "mock-metal")),
]

for tool in ("ptxas", "nvdisasm"):
    if shutil.which(tool, path=config.environment["PATH"]):
        config.available_features.add(tool)

# The last LLVM that refuses opaque pointers, as Apple's does.
if shutil.which("llvm-as-14"):
    config.available_features.add("llvm-14")

# NVIDIA's runtime wheel holds CUDA's headers, and Triton's holds HIP's.
headers = {"cuda": "nvidia/*/include/cuda.h", "hip": "triton/backends/amd/include/hip"}
for driver, pattern in headers.items():
    for found in Path(config.python).parent.parent.glob(f"lib/*/site-packages/{pattern}"):
        config.available_features.add(f"{driver}-header")
        config.substitutions.append((f"%{driver}_include", str(found.parent)))

ROCM_ROOTS = ("/opt/rocm", "/usr/lib/x86_64-linux-gnu", "/usr/lib")
if any(Path(root, "amdgcn/bitcode/ocml.bc").exists() for root in ROCM_ROOTS):
    config.available_features.add("ocml")

if (
    shutil.which("nvidia-smi")
    and b"GPU" in subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout
):
    config.available_features.add("nvidia-gpu")

reference = os.environ.get("TILE_REFERENCE_DIR")
if reference and Path(reference).is_dir():
    config.available_features.add("reference")
    config.substitutions.append(("%reference", str(Path(reference).resolve())))
