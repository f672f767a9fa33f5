# RUN: rm -rf %t && mkdir %t && cd %t
# RUN: %python %s %project/test/Compatibility/Inputs/v1/tuning.json
import subprocess
import sys
from pathlib import Path

Path("p.mlir").write_text("""func.func @f() {
  %limit = tile.param "limit" default 1 : i8
  %scale = tile.param "scale" default 1.0 : f16
  %unused = tile.param "unused" default false
  tile.print "{} {}", %limit, %scale : i8, f16
  return
}""")
RUN = ["tile-run", "p.mlir", "--target=reference", "--tuning=t.json"]
COMPILE = ["tile-compile", "p.mlir", "--target=sm_90", "--tuning=t.json"]


def run(contents, command=RUN):
    Path("t.json").write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return subprocess.run(command, capture_output=True, text=True)


def refuse(contents, message, command=RUN):
    done = run(contents, command)
    assert (done.returncode, done.stdout, done.stderr.count("error: ")) == (1, "", 1), done
    assert message in done.stderr and "t.json" in done.stderr, done.stderr


frozen = Path(sys.argv[1]).read_text()
for contents in (frozen, "\ufeff" + frozen.replace("\n", "\r\n")):
    assert run(contents).stdout == "-5 0.25\n"
assert run('{"version": 1}').stdout == "1 1\n"

for contents, message in [
    ("", "it is not JSON"),
    ('{"version": 1,\n"params": {"limit": 3,}}', "it is not JSON: [2:"),
    (frozen.encode("utf-16"), "it is UTF-16"),
    ("[" * 10**6, "nest too deep"),
    ('{"limit": 3}', 'expected an object with "version": 1'),
    ("[1]", 'expected an object with "version": 1'),
    ('{"version": 99, "other": 1}', "it has version 99, and this release reads only up to 1"),
    ('{"version": 1, "parms": {}}', "unknown key 'parms'"),
    ('{"version": 1, "params": [3]}', 'expected "params" to be an object'),
]:
    refuse(contents, message)

for params, message in [
    ('"limits": 3', "unknown param 'limits'; the program has limit, scale, unused"),
    ('"limit": 1.5', "param 'limit' of type i8: expected an integer, got '1.5'"),
    ('"limit": "3"', """expected an integer, got '"3"'"""),
    ('"limit": 256', "256 is outside the range -128 to 255"),
    ('"scale": true', "param 'scale' of type f16: expected a number"),
    ('"scale": 1e6', "outside the range of f16"),
    ('"scale": 1e999', "the number is too large"),
    ('"unused": 2', "expected true, false, 1 or 0"),
]:
    refuse(f'{{"version": 1, "params": {{{params}}}}}', message)

refuse(frozen, "No such file", [*RUN[:-1], "--tuning=absent.json"])
refuse("{}", "version", COMPILE)
for command in ([*RUN, "--stats=t.json"], [*COMPILE, "-o", "t.json"]):
    refuse(frozen, "would replace the input", command)
    assert Path("t.json").read_text() == frozen
