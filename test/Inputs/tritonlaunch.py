"""Compiles Triton's kernels, and runs their LLVM IR in the emulator through simt-launch."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import triton
from triton.backends.compiler import GPUTarget
from triton.experimental.gluon._runtime import GluonASTSource

TYPES = {
    "uint16": "bf16",
    "float16": "fp16",
    "float32": "fp32",
    "float64": "fp64",
    "int8": "i8",
    "int32": "i32",
}


@dataclass
class Described:
    """An array that the kernel receives as a tensor descriptor. Only Gluon names a layout."""

    array: np.ndarray
    block: list
    layout: object = None


def get_target(chip):
    if chip.startswith("sm_"):
        return GPUTarget("cuda", int(chip[3:]), 32)
    return GPUTarget("hip", chip, 32 if chip == "gfx1100" else 64)


def spell_type(argument):
    if isinstance(argument, Described):
        layout = f",{argument.layout!r}" if argument.layout else ""
        return f"tensordesc<{TYPES[argument.array.dtype.name]}{argument.block}{layout}>"
    return "*" * (argument.ndim > 0) + TYPES[argument.dtype.name]


class Launch:
    """Arguments are arrays, NumPy scalars of 32 bits, or `Described`."""

    def __init__(self, launcher, chip, kernel, grid, arguments, constants, **options):
        target = get_target(chip)
        signature = dict(zip(kernel.arg_names, map(spell_type, arguments), strict=False))
        hints = {}
        for number, argument in enumerate(arguments):
            if isinstance(argument, np.ndarray):
                # The second hint allows AMD's buffer instructions.
                hints[(number,)] = [["tt.divisibility", 16], ["tt.pointer_range", 32]]
            elif isinstance(argument, np.integer) and argument % 16 == 0:
                hints[(number,)] = [["tt.divisibility", 16]]
        signature |= dict.fromkeys(constants, "constexpr")
        source = GluonASTSource if kernel.is_gluon() else triton.compiler.ASTSource
        compiled = triton.compile(source(kernel, signature, constants, hints), target, options)

        self.ir, self.arguments, self.metadata = compiled.asm["llir"], arguments, compiled.metadata
        if target.backend == "cuda":
            # Triton relies on more alignment of shared memory than it declares.
            self.ir = self.ir.replace("[0 x i8], align 16", "[0 x i8], align 1024")
        self.command = [launcher, "kernel.ll", f"--target={chip}", f"--kernel={compiled.name}"]
        self.command += [
            f"--blocks={','.join(map(str, grid))}",
            f"--block-size={self.metadata.num_warps * target.warp_size}",
            f"--shared-bytes={self.metadata.shared}",
        ]

    def _execute(self, ir):
        """Returns the finding, and the array of each file."""
        words, files = [], {}
        maps = iter(getattr(self.metadata, "tensordesc_meta", None) or ())
        for number, argument in enumerate(self.arguments):
            array = getattr(argument, "array", argument)
            if array.ndim == 0:
                words.append(array.view("u4"))
                continue
            file = f"argument{number}.bin"
            files[file] = array
            array.tofile(file)
            if array is argument:
                words.append(file)
                continue
            tensor_map = next(maps)
            swizzle = tensor_map["swizzle"] and 16 << tensor_map["swizzle"]
            numbers = [array.itemsize, swizzle, *array.shape, *tensor_map["block_size"]]
            words.append(",".join(map(str, [file, *numbers])))
            words += [*array.shape, *(stride // array.itemsize for stride in array.strides)]
        Path("kernel.ll").write_text(ir)
        # Triton adds two pointers to scratch memory, which these kernels do not use.
        command = [*self.command, *map(str, words), "0", "0"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert result.returncode == bool(result.stderr), result
        return result.stderr, files

    def run(self):
        """Updates the arrays among the arguments."""
        finding, files = self._execute(self.ir)
        assert not finding, finding
        for file, array in files.items():
            array[...] = np.fromfile(file, array.dtype).reshape(array.shape)
        return self

    def find_fault(self, ir):
        """Runs a changed form of the kernel, and returns what the emulator says."""
        assert ir != self.ir, "the change does not apply"
        return self._execute(ir)[0]
