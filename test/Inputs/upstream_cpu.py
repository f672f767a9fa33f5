"""Runs a linalg function through upstream's own lowering to the CPU, under mlir-runner."""

import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np

_TYPES = {"float16": "f16", "float32": "f32", "int8": "i8", "int32": "i32"}

# Only the transform dialect offers upstream's decomposition of softmax.
_DECOMPOSE = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %ops = transform.structured.match ops{["linalg.softmax"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.decompose_interface %ops
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
"""

_PASSES = [
    "--transform-interpreter",
    "--one-shot-bufferize=bufferize-function-boundaries",
    "--convert-linalg-to-loops",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def _write_main(entry, parameters, result, arrays):
    """Calls `entry` on constants, and prints the bits of each element of its f32 result."""
    lines = []
    for number, (array, parameter) in enumerate(zip(arrays, parameters, strict=True)):
        static = f"tensor<{'x'.join(map(str, array.shape))}x{_TYPES[array.dtype.name]}>"
        lines += [
            f'%c{number} = arith.constant dense<"0x{array.tobytes().hex()}"> : {static}',
            f"%a{number} = tensor.cast %c{number} : {static} to {parameter}",
        ]
    loops = ", ".join(f"d{dim}" for dim in range(result.count("?")))
    return f"""
    func.func private @printI64(i64)
    func.func private @printNewline()
    func.func @main() {{
      {" ".join(lines)}
      %r = func.call @{entry}({", ".join(f"%a{n}" for n in range(len(arrays)))})
          : ({", ".join(parameters)}) -> {result}
      %m = bufferization.to_buffer %r read_only : {result} to {result.replace("tensor", "memref")}
      linalg.generic {{indexing_maps = [affine_map<({loops}) -> ({loops})>],
                      iterator_types = [{", ".join(['"parallel"'] * result.count("?"))}]}}
          outs(%m : {result.replace("tensor", "memref")}) {{
      ^bb0(%x: f32):
        %bits = arith.bitcast %x : f32 to i32
        %wide = arith.extui %bits : i32 to i64
        func.call @printI64(%wide) : (i64) -> ()
        func.call @printNewline() : () -> ()
        linalg.yield %x : f32
      }}
      return
    }}"""


def run_on_cpu(path, *arrays):
    """The elements of the result of the only function at `path`: an f32 tensor of dynamic shape."""
    source = path.read_text()
    aliases = dict(re.findall(r"^(!\w+) = (.*)$", source, re.M))
    entry, inside, result = re.search(r"func.func @(\w+)\((.*)\) -> (\S+) \{", source).groups()
    parameters = [aliases.get(part, part) for part in re.findall(r": ([^,]+)", inside)]
    main = _write_main(entry, parameters, aliases.get(result, result), arrays)
    with tempfile.TemporaryDirectory() as name:
        script = Path(name, "decompose.mlir")
        script.write_text(_DECOMPOSE)
        preload = f"--transform-preload-library=transform-library-paths={script}"
        lowered = subprocess.check_output(
            ["mlir-opt", preload, *_PASSES], input=source + main, text=True
        )
    libraries = subprocess.check_output(["llvm-config", "--libdir"], text=True).strip()
    command = ["mlir-runner", "--entry-point-result=void"]
    command += [f"--shared-libs={libraries}/libmlir_c_runner_utils.so"]
    printed = subprocess.check_output(command, input=lowered, text=True)
    return np.array(printed.split(), np.uint32).view(np.float32)
