"""Programs of any size, each of which repeats one kind of work."""

from collections.abc import Callable
from dataclasses import dataclass

_ROWS = "memref<?x?xf32>"
_ROW = "tensor<512xf32>"
_SQUARE = "tensor<32x32xf32>"


@dataclass(frozen=True)
class Shape:
    name: str
    generate: Callable[[int], str]
    size: int  # enough repeats to take about as long as the compiler's start


def _entry(host: str, name: str = "generated") -> str:
    return f"""func.func @{name}(%in: {_ROWS}, %out: {_ROWS}, %n: index) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index{host}
  return
}}
"""


def _launch(step: Callable[[int], str], steps: int, tile: str = _ROW) -> str:
    """Step `i` makes the tile `%x{i + 1}` from `%x{i}`."""
    body = "".join(map(step, range(steps)))
    return f"""
  tile.launch (%id) in (%n) threads(128) {{
    %x0 = tile.load %in[%id, %c0] : {_ROWS} -> {tile}{body}
    tile.store %x{steps}, %out[%id, %c0] : {tile}, {_ROWS}
  }}"""


def _elementwise(i: int) -> str:
    return f"""
    %x{i + 1} = arith.{("mulf", "addf", "subf")[i % 3]} %x{i}, %x{max(i - 2, 0)} : {_ROW}"""


def _access(i: int) -> str:
    return f"""
    %at{i} = arith.constant {512 * (i + 1)} : index
    %y{i} = tile.load %in[%id, %at{i}] : {_ROWS} -> {_ROW}
    %x{i + 1} = arith.addf %x{i}, %y{i} : {_ROW}
    tile.store %x{i + 1}, %out[%id, %at{i}] : {_ROW}, {_ROWS}"""


def _exchange(i: int) -> str:
    return f"""
    %turned{i} = tile.transpose %x{i} [1, 0] : {_SQUARE} -> {_SQUARE}
    %sum{i} = tile.reduce add %x{i} axis 0 : {_SQUARE} -> tensor<32xf32>
    %sums{i} = tile.broadcast %sum{i} dims [1] : tensor<32xf32> -> {_SQUARE}
    %part{i} = arith.mulf %x{i}, %sums{i} : {_SQUARE}
    %x{i + 1} = arith.addf %part{i}, %turned{i} : {_SQUARE}"""


def _index(i: int) -> str:
    last = f"%at{i - 1}" if i else "%id"
    return f"""
    %k{i} = arith.constant {2 * i + 3} : index
    %scaled{i} = arith.muli {last}, %k{i} : index
    %moved{i} = arith.addi %scaled{i}, %id : index
    %fits{i} = arith.cmpi slt, %moved{i}, %n : index
    %at{i} = arith.select %fits{i}, %moved{i}, {last} : index
    %y{i} = tile.load %in[%at{i}, %c0] : {_ROWS} -> f32
    %ys{i} = tile.broadcast %y{i} : f32 -> {_ROW}
    %x{i + 1} = arith.addf %x{i}, %ys{i} : {_ROW}"""


def _loop(i: int) -> str:
    return f"""
    %x{i + 1} = scf.for %row = %c0 to %n step %c1 iter_args(%sum = %x{i}) -> {_ROW} {{
      %y = tile.load %in[%row, %c0] : {_ROWS} -> {_ROW}
      %next = arith.addf %sum, %y : {_ROW}
      scf.yield %next : {_ROW}
    }}"""


def _small_launch() -> str:
    return _launch(_elementwise, 3)


def _entries(count: int) -> str:
    return "".join(_entry(_small_launch(), f"f{i}") for i in range(count))


SHAPES = (
    Shape("An elementwise op", lambda size: _entry(_launch(_elementwise, size)), 200),
    Shape("A load and a store", lambda size: _entry(_launch(_access, size)), 5),
    Shape("A reduction, a transpose", lambda size: _entry(_launch(_exchange, size, _SQUARE)), 3),
    Shape("A computed index", lambda size: _entry(_launch(_index, size)), 12),
    Shape("A loop", lambda size: _entry(_launch(_loop, size)), 2),
    Shape("A launch", lambda size: _entry(_small_launch() * size), 5),
    Shape("An entry", _entries, 5),
)


def generate_stages(stages: int, elements: int) -> str:
    """Each stage loads a row, mixes it into a running tile, reduces that, and stores a row."""
    tile, memref = f"tensor<{elements}xf32>", f"memref<?x{stages}x{elements}xf32>"
    body = "".join(
        f"""
    %row{i} = arith.constant {i} : index
    %x{i} = tile.load %in[%id, %row{i}, %c0] : {memref} -> {tile}
    %mixed{i} = arith.addf %x{i}, %state{i} : {tile}
    %sum{i} = tile.reduce add %mixed{i} axis 0 : {tile} -> f32
    %sums{i} = tile.broadcast %sum{i} : f32 -> {tile}
    %state{i + 1} = arith.mulf %mixed{i}, %sums{i} : {tile}
    tile.store %state{i + 1}, %out[%id, %row{i}, %c0] : {tile}, {memref}"""
        for i in range(stages)
    )
    return f"""func.func @generated(%in: {memref}, %out: {memref}) {{
  %c0 = arith.constant 0 : index
  %programs = memref.dim %in, %c0 : {memref}
  tile.launch (%id) in (%programs) threads(256) {{
    %state0 = arith.constant dense<1.0> : {tile}{body}
  }}
  return
}}
"""
