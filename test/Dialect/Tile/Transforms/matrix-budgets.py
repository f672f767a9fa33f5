# RUN: %python %s
# What a launch of several products asks of a chip's registers and parameters.
import subprocess


def stage(rows, columns, loops, dots):
    """Stages `loops` loops in a row, in each of which `dots` dots add to the same sums."""
    left, right = f"tensor<{rows}x16xf16>", f"tensor<16x{columns}xf16>"
    sums = f"tensor<{rows}x{columns}xf32>"
    trip = "".join(
        f"""%h{n} = arith.constant {n} : index
        %x{n} = tile.load %a[%h{n}, %c0, %at] : memref<?x?x?xf16> -> {left}
        %y{n} = tile.load %a[%h{n}, %at, %c0] : memref<?x?x?xf16> -> {right}
        %s{n + 1} = tile.dot %x{n}, %y{n}, %s{n} : {left}, {right} -> {sums}\n"""
        for n in range(dots)
    )
    body = "".join(
        f"""%r{n + 1} = scf.for %at = %c0 to %end step %c16 iter_args(%s0 = %r{n}) -> {sums} {{
          {trip} scf.yield %s{dots} : {sums}
        }}\n"""
        for n in range(loops)
    )
    source = f"""func.func @f(%a: memref<?x?x?xf16>, %c: memref<?x?xf32>, %end: index) {{
      %c0 = arith.constant 0 : index
      %c16 = arith.constant 16 : index
      tile.launch (%id) in (%c16) {{
        %r0 = arith.constant dense<0.0> : {sums}
        {body} tile.store %r{loops}, %c[%c0, %c0] : {sums}, memref<?x?xf32>
      }}
      return
    }}"""
    passes = ["--tile-version=chip=sm_90 versions=fast", "--tile-propagate-bounds"]
    passes += ["--tile-coalesce=chip=sm_90", "--tile-allocate-shared=chip=sm_90"]
    return subprocess.check_output(["tile-opt", *passes], input=source, text=True)


# Dots that add to the same sums need no more threads than one, and leave room for a producer.
chained = stage(128, 256, loops=1, dots=2)
assert "threads(256)" in chained and "tile.producer" in chained, chained

# The descriptors of 34 loads would pass the limit on parameters, so the threads copy.
assert "tile.producer" in stage(64, 64, loops=8, dots=1)
many = stage(64, 64, loops=17, dots=1)
assert "tile.producer" not in many and "tile.copy_wait" in many, many
