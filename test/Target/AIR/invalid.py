# RUN: %python %s
# What Apple's GPUs lack is one error, at the line that needs it.
import subprocess

from tiletest import for_each


def write(parameters, *lines):
    """The body starts at line 4."""
    body = "\n".join(lines)
    return f"""func.func @f({parameters}) {{
      %c1 = arith.constant 1 : index
      tile.launch (%i) in (%c1) {{
        {body}
      }}
      return
    }}"""


def write_stores(count):
    return write(
        ", ".join(f"%m{n}: memref<1xindex>" for n in range(count)),
        *(f"tile.store %i, %m{n}[%i] : index, memref<1xindex>" for n in range(count)),
    )


LOAD = "%x = tile.load %m[%i] : memref<?xf32> -> tensor<64xf32>"
STORE = "tile.store %y, %m[%i] : tensor<64xf32>, memref<?xf32>"
CASES = [
    (
        write(
            "%m: memref<?xf32>",
            LOAD,
            "%wide = arith.extf %x : tensor<64xf32> to tensor<64xf64>",
            "%root = math.sqrt %wide : tensor<64xf64>",
            "%y = arith.truncf %root : tensor<64xf64> to tensor<64xf32>",
            STORE,
        ),
        ":5:9: error: Apple's GPUs have no f64",
    ),
    (
        write("%m: memref<?xf64>, %x: f64", "tile.store %x, %m[%i] : f64, memref<?xf64>"),
        ":4:9: error: Apple's GPUs have no f64",
    ),
    (
        write("%m: memref<i64>, %x: i64", "tile.atomic add %x, %m[] : i64, memref<i64>[]"),
        ":4:9: error: Apple's GPUs have no atomics on 'i64'; the widest have 32 bits",
    ),
    (write_stores(32), ":3:7: error: this launch uses 32 buffers, but Metal has 31 slots"),
    (write_stores(31), None),
]


def check(case):
    source, message = case
    command = ["tile-compile", "-", "--target=apple"]
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    assert done.returncode == bool(message), done.stderr
    assert not message or (message in done.stderr and done.stderr.count("error:") == 1), done.stderr


for_each(check, CASES)
