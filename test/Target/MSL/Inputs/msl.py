"""Runs the output of --emit=msl: its launch code as C, and its kernels as C++ over metal_stdlib."""

import ctypes
import re
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from tiletest import At, Result

BUILTINS = {
    "thread_index_in_threadgroup": "metal::self",
    "thread_index_in_simdgroup": "metal::self % 32",
    "simdgroup_index_in_threadgroup": "metal::self / 32",
    "threadgroup_position_in_grid": "position",
}
SCALARS = {"float": ctypes.c_float, "double": ctypes.c_double}


def _register_kernels(source):
    pattern = r'\[\[host_name\("(\w+)"\)\]\]\nkernel void (\w+)\((.*)\)\n'
    for name, function, parameters in re.findall(pattern, source):
        arguments = [
            BUILTINS.get(attribute)
            or f"slots[{attribute[7:-1]}]{'.address' if type_ == 'void*' else ''}"
            for type_, attribute in re.findall(r"(\S+) \w+ \[\[(.*?)\]\]", parameters)
        ]
        yield f"""static auto is_{name} = metal::kernels["{name}"] =
          [](metal::Slot *slots, metal::uint3 position) {{
            tile_{name}::{function}({", ".join(arguments)}); }};"""


class Library:
    def __init__(self, program, entry=None, options=""):
        """`program` is MLIR text."""
        command = ["tile-compile", "-", "--target=apple", "--emit=msl"]
        command += [f"--pipeline-options={options}", *([f"--entry={entry}"] if entry else [])]
        self.source = subprocess.check_output(command, input=program, text=True)
        self.header = "\n".join(re.findall(r"^//! (.*)", self.source, re.M))
        with tempfile.TemporaryDirectory() as name:
            Path(name, "host.c").write_text(self.header.replace("static inline ", ""))
            kernels = "\n".join([self.source, *_register_kernels(self.source)])
            Path(name, "kernels.cpp").write_text(kernels)
            flags = "-fPIC -w -ffp-contract=off -fno-strict-aliasing"
            subprocess.run(
                f"clang {flags} -fwrapv -c host.c && "
                f"clang++ {flags} -std=c++20 -fuse-ld=lld -shared "
                # Metal has no double, so its literals are floats.
                "-Xclang -cl-single-precision-constant "
                f"-I{Path(__file__).parent} kernels.cpp host.o -o kernels.so",
                shell=True,
                check=True,
                cwd=name,
            )
            self.library = ctypes.CDLL(f"{name}/kernels.so")
        self.library.host_open.restype = ctypes.c_void_p

    def run(self, entry, *arguments):
        """Takes arguments as `Program.run` does; scalars are f32, f64 or integers."""
        buffers, outputs = {}, {}
        for number, argument in enumerate(arguments):
            place = argument if isinstance(argument, At) else At(argument, 0)
            if isinstance(array := place.array, np.ndarray):
                if id(array) not in buffers:
                    memory = np.concatenate([np.zeros(place.offset, array.dtype), array.ravel()])
                    buffers[id(array)] = memory[place.offset :].reshape(array.shape)
                outputs[number] = buffers[id(array)]

        words = []
        signature = re.search(rf"launch_{entry}\((.*?)\)", self.header, re.S)[1]
        for type_, number, part, axis in re.findall(r"(\w+) arg(\d+)_?([a-z]*)(\d*)", signature):
            if (array := outputs.get(int(number))) is None:
                value = arguments[int(number)]
            elif part == "stride":
                value = array.strides[int(axis)] // array.itemsize
            else:
                value = array.shape[int(axis)] if part else array.ctypes.data
            words.append(SCALARS.get(type_, ctypes.c_int64)(value))
        launch = self.library[f"launch_{entry}"]
        launch.restype = ctypes.c_char_p
        message = launch(ctypes.c_void_p(self.library.host_open()), *words)
        assert message is None, message
        return Result("MSL", entry, outputs, None)
