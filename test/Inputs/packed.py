"""Runs many small cases as the launches of one program, since each run costs a process.

    cases = Cases()
    cases.add("%r = tile.scan add %x axis 0 : !x", {"r": x.cumsum()}, x=x, threads=64)
    cases.check()

A case is the body of a launch. Each keyword is a value that it may use, and `!name` that value's
type: an array is a tile, a NumPy scalar a scalar, an `int` an `index` known only at run time, and
`Memory(array)` a memref of dynamic shape. `%id` is the program, and `%c0` and `%c1` are indices.

`expected` names the values that the body defines, and the memrefs that it changes. In place of an
array it may hold `Unordered(array)`. As everywhere, uint16 is bf16.
"""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from targets import targets_with
from tiletest import Program

_ELEMENTS = {"b1": "i1", "u2": "bf16"}


@dataclass
class Memory:
    array: np.ndarray


@dataclass
class Unordered:
    """The elements of `array`, in any order."""

    array: np.ndarray


def element_type(array):
    code = array.dtype.str[1:]
    return _ELEMENTS.get(code, f"{code[0]}{8 * array.itemsize}")


def value_type(array):
    return _shaped("tensor", array.shape, array) if array.ndim else element_type(array)


def _shaped(kind, shape, array):
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element_type(array)}>"


class _Case:
    def __init__(self, body, expected, values, threads, programs):
        # Parameters map names to a type and an argument; checks map them to what is expected.
        self.parameters, self.checks, types = {}, {}, {}
        lines = [body]
        for name, value in values.items():
            if isinstance(value, int):
                self.parameters[name] = "index", value
            elif isinstance(value, Memory):
                types[name] = _shaped("memref", "?" * value.array.ndim, value.array)
                self.parameters[name] = types[name], value.array.copy()
                self.checks[name] = expected.get(name, value.array)
            else:
                types[name] = value_type(value)
                place, memref = self._add_buffer(name, np.array(value, order="C"))
                lines.insert(0, f"%{name} = tile.load {place} : {memref} -> !{name}")
        for name in (name for name in expected if name not in values):
            want = expected[name]
            array = np.asarray(want.array if isinstance(want, Unordered) else want)
            types[name] = value_type(array)
            # It starts with no element right, so that each must be written.
            place, memref = self._add_buffer(name, np.array(array == 0, array.dtype, order="C"))
            lines.append(f"tile.store %{name}, {place} : !{name}, {memref}")
            self.checks[f"{name}.data"] = want

        launch = f"tile.launch (%id) in (%programs) {f'threads({threads})' if threads else ''}"
        code = re.sub(r"!(\w+)", lambda found: types[found[1]], "\n".join(lines))
        signature = ", ".join(f"%{name}: {type_}" for name, (type_, _) in self.parameters.items())
        self.text = f"""({signature}) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %programs = arith.constant {programs} : index
          {launch} {{\n{code}\n}}
          return\n}}"""

    def _add_buffer(self, name, array):
        memref = _shaped("memref", array.shape, array)
        self.parameters[f"{name}.data"] = memref, array
        return f"%{name}.data[{', '.join(['%c0'] * array.ndim)}]", memref


class Cases:
    def __init__(self):
        self._cases = []

    def add(self, body, expected, /, *, threads=None, programs=1, atomic_bits=0, **values):
        self._cases.append((_Case(body, expected, values, threads, programs), atomic_bits))

    def check(self, **needs):
        """Each case runs on the targets that have its types and `needs`: see `targets_with`."""
        groups = defaultdict(list)
        for case, atomic_bits in self._cases:
            types = Program(case.text).types
            groups[tuple(targets_with(types=types, atomic_bits=atomic_bits, **needs))].append(case)
        for targets, cases in groups.items():
            _check_together(cases, targets)


def _check_together(cases, targets):
    functions, calls, signature, arguments, checks = [], [], [], [], []
    for number, case in enumerate(cases):
        operands = []
        for name, (type_, argument) in case.parameters.items():
            if name in case.checks:
                checks.append((len(arguments), case.checks[name], f"%{name} of {case.text}"))
            operands.append(f"%a{len(arguments)}")
            signature.append(f"{operands[-1]}: {type_}")
            arguments.append(argument)
        types = ", ".join(type_ for type_, _ in case.parameters.values())
        functions.append(f"func.func private @case{number}{case.text}")
        calls.append(f"func.call @case{number}({', '.join(operands)}) : ({types}) -> ()")
    entry = [f"func.func @cases({', '.join(signature)}) {{", *calls, "return }"]
    for result in Program("\n".join(functions + entry)).run_everywhere(*arguments, targets=targets):
        for number, want, what in checks:
            if isinstance(want, Unordered):
                result.outputs[number] = np.sort(result[number], None)
                result.expect(number, np.sort(want.array, None), what=what)
            else:
                result.expect(number, want, what=what)
