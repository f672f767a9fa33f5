# RUN: rm -rf %t && mkdir %t && cd %t && ln -s %examples examples
# RUN: %python %s %project/docs/tutorial.md
# The tutorial's programs and commands run as shown, and its excerpts are true to the examples.
import re
import subprocess
import sys
from pathlib import Path


def unindent(text):
    return re.sub(r"^ +", "", text, flags=re.M)


examples = unindent("".join(path.read_text() for path in Path("examples").glob("*.mlir")))
blocks = re.findall(r"```(mlir|sh|python)\n(.*?)```", Path(sys.argv[1]).read_text(), re.S)
assert {language for language, _ in blocks} == {"mlir", "sh", "python"}

names = {}
for language, code in blocks:
    if language == "python":
        exec(code, names)
    elif language == "sh":
        subprocess.run(["bash", "-ec", code], check=True)
    elif file := re.match(r"// (\w+\.mlir):", code):
        Path(file[1]).write_text(code)
    else:
        assert unindent(code) in examples, f"no example has\n{code}"
