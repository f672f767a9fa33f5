# REQUIRES: ptxas, nvdisasm
# RUN: %python %s %t.cubin
# Checks the sm_90 machine code of the examples' fast versions.
import re
import subprocess
import sys
from collections import Counter

from tiletest import EXAMPLES


class Kernel:
    def __init__(self, example, entry):
        cubin = sys.argv[1]
        command = ["tile-compile", EXAMPLES / f"{example}.mlir", "--target=sm_90", "--emit=cubin"]
        command += [f"--entry={entry}", "--pipeline-options=versions=fast", "--report", "-o", cubin]
        # That ptxas serialised wgmma, or ignored setmaxnreg, would be a warning.
        done = subprocess.run(command, check=True, capture_output=True)
        assert not done.stderr
        self.threads, self.registers = map(int, done.stdout.splitlines()[1].split()[1:3])
        listing = subprocess.check_output(["nvdisasm", "-c", cubin], text=True)
        print(listing)
        self.trades = [int(n, 16) for n in re.findall(r"USETMAXREG.* (0x\w+) ;", listing)]
        code = re.findall(r"/\*[0-9a-f]{4}\*/\s+(@!?U?P\d+ )?([A-Z][\w.]*)", listing)
        # A branch to itself and padding follow the last exit.
        last = max(n for n, (_, opcode) in enumerate(code) if opcode == "EXIT")
        self.code = code[: last + 1]
        assert self.count("LDL") == self.count("STL") == 0, "spills"

    def count(self, prefix):
        return sum(opcode.startswith(prefix) for _, opcode in self.code)

    def count_guarded(self, prefix):
        return sum(bool(guard) and opcode.startswith(prefix) for guard, opcode in self.code)

    def widths(self, prefix):
        """How many such accesses there are of each number of bits."""
        found = (
            re.search(r"\.[US]?(8|16|64|128)\b", op) for _, op in self.code if op.startswith(prefix)
        )
        return Counter(int(width[1]) if width else 32 for width in found)

    def count_branches(self):
        return self.count("BRA") + self.count("CALL") + self.count_guarded("EXIT")


gelu = Kernel("gelu", "gelu_rows")
assert gelu.widths("LDG") == gelu.widths("STG") == {128: 1}
assert gelu.count_branches() == gelu.count_guarded("LDG") == gelu.count_guarded("STG") == 0
assert len(gelu.code) <= 180

for element, bits in [("f16", 16), ("f32", 32)]:
    # Each of 256 threads has four values of the row, and four weights.
    even = Kernel("rmsnorm", f"rmsnorm_{element}_1024")
    assert even.widths("LDG") == {4 * bits: 2} and even.widths("STG") == {4 * bits: 1}
    assert even.count_branches() == even.count_guarded("LDG") == even.count_guarded("STG") == 0

    odd = Kernel("rmsnorm", f"rmsnorm_{element}_1009")
    assert odd.count_guarded("LDG") <= 2
    assert odd.count_guarded("STG") + odd.count_branches() <= 1

    for kernel in (even, odd):
        assert kernel.count("BAR") == 1
        assert kernel.count("MUFU") == kernel.count("MUFU.RSQ") == 1
        # Only loads of buffers that the kernel does not write take the read-only path.
        assert any(op.startswith("LDG") and "CONSTANT" in op for _, op in kernel.code)

for example, entry, products in (
    ("matmul", "matmul", 4),
    ("attention", "attention", 8),
    ("attention", "attention_96", 10),
    ("attention", "attention_128", 12),
):
    kernel = Kernel(example, entry)
    assert kernel.count("HGMMA") == products and kernel.count("USETMAXREG") == 2
    # Consumers would wait for ever for more registers than ptxas has given the program.
    producer, consumer = sorted(kernel.trades)
    assert 128 * producer + (kernel.threads - 128) * consumer <= kernel.threads * kernel.registers
    # The tensor unit loads all factors, and the result leaves in whole pieces.
    assert kernel.count("UTMALDG") > 0 and kernel.count("LDG") == 0
    assert set(kernel.widths("STG")) == {128}
