# RUN: %python %s
# Programs too large to write out are refused, and those just inside a limit are not.

import subprocess


def check(source, error=None):
    result = subprocess.run(
        ["tile-opt", "--tile-insert-checks"], input=source, text=True, capture_output=True
    )
    assert result.returncode == (1 if error else 0), result.stderr[:1000]
    assert error in result.stderr if error else not result.stderr, result.stderr[:1000]


def calls(depth, fan_out):
    source = "func.func private @f0() { return }\n"
    for level in range(1, depth + 1):
        body = f"call @f{level - 1}() : () -> ()\n" * fan_out
        source += f"func.func private @f{level}() {{\n{body}return }}\n"
    return source + f"func.func @main() {{\ncall @f{depth}() : () -> ()\nreturn }}"


def branches(depth):
    return "func.func @main(%c: i1) {\n" + "scf.if %c {\n" * depth + "}\n" * depth + "return }"


check(calls(depth=250, fan_out=1))
check(calls(depth=260, fan_out=1), "calls are nested more than 256 deep")
check(calls(depth=60, fan_out=2), "has more than 200000 ops once its calls are inlined")
check(branches(100))
check(branches(101), "is nested more than 100 deep")
