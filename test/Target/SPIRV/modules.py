# RUN: %python %s
# Modules are valid, ask for no capability that they can do without, and bad input is refused.
import re
import subprocess

from tiletest import EXAMPLES, for_each

ALWAYS = (
    "Shader Int64 PhysicalStorageBufferAddresses VulkanMemoryModel VulkanMemoryModelDeviceScope"
)
FLOATS = "RoundingModeRTE SignedZeroInfNanPreserve"


def compile_to_spirv(source, *flags):
    command = ["tile-compile", "-", "--target=vulkan", "--emit=spirv", *flags]
    return subprocess.run(command, input=source.encode(), capture_output=True)


def validate(source, *flags):
    """Returns the module's text."""
    done = compile_to_spirv(source, *flags)
    assert done.returncode == 0, done.stderr.decode()
    subprocess.run(["spirv-val", "--target-env", "vulkan1.3", "-"], input=done.stdout, check=True)
    return subprocess.check_output(["spirv-dis", "-"], input=done.stdout).decode()


def write(element, *lines):
    """The lines start at 5, and make `%y` from the tile `%x`."""
    body = "\n".join(lines).replace("!t", f"tensor<1024x{element}>")
    return f"""func.func @f(%m: memref<1024x{element}>) {{
      %c1 = arith.constant 1 : index
      tile.launch (%i) in (%c1) threads(128) {{
        %x = tile.load %m[%i] : memref<1024x{element}> -> tensor<1024x{element}>
        {body}
        tile.store %y, %m[%i] : tensor<1024x{element}>, memref<1024x{element}>
      }}
      return
    }}"""


def reduce(element):
    total = f"%s = tile.reduce add %x axis 0 : !t -> {element}"
    return write(element, total, f"%y = tile.broadcast %s : {element} -> !t")


def check_capabilities(source, expected):
    found = re.findall(r"OpCapability (\w+)", validate(source))
    assert sorted(found) == sorted(f"{ALWAYS} {expected}".split()), (found, source)


# The execution tests validate the sizes that lavapipe has.
examples = sorted(EXAMPLES.glob("*.mlir"))
for_each(
    lambda n: validate(examples[n].read_text(), f"--subgroup-size={(32, 64, 128)[n % 3]}"),
    range(len(examples)),
)

SQUARE = "%y = arith.mulf %x, %x : !t"
for_each(
    lambda case: check_capabilities(*case),
    [
        ("func.func @f() { return }", ""),
        (write("i32", "%y = math.absi %x : !t"), ""),
        (write("i8", "%y = math.absi %x : !t"), "Int8 StorageBuffer8BitAccess"),
        (write("f32", "%y = math.sin %x : !t"), FLOATS),
        (write("bf16", SQUARE), f"Int16 StorageBuffer16BitAccess {FLOATS}"),
        (write("f16", SQUARE), f"Float16 Int16 StorageBuffer16BitAccess {FLOATS}"),
        (write("f64", SQUARE), f"Float64 {FLOATS}"),
        (reduce("i32"), "GroupNonUniform GroupNonUniformArithmetic"),
        (reduce("f32"), f"GroupNonUniform GroupNonUniformShuffle {FLOATS}"),
    ],
)

TABLE = f"""%table = arith.constant dense<"0x01{"00" * 65535}"> : tensor<65536xi8>
  %s = tile.reduce add %table axis 0 : tensor<65536xi8> -> i8
  %y = tile.broadcast %s : i8 -> !t"""
for source, flags, message in [
    (write("i8", TABLE), [], "error: a constant tile has 65536 elements; the limit is 65532"),
    (
        reduce("i32"),
        ["--subgroup-size=12"],
        "error: vulkan has no subgroups of size 12; expected one of 4, 8, 16, 32, 64, 128",
    ),
]:
    done = compile_to_spirv(source, *flags)
    errors = done.stderr.decode()
    assert done.returncode == 1 and message in errors and errors.count("error:") == 1, errors[:500]
