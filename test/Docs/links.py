# RUN: %python %s %project
# Every link and repository path in the manual exists, and the README lists every page.
import re
import sys
from pathlib import Path

ROOT = Path(sys.argv[1])
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
PATH = r"(?<![\w/.<>-])(?:cmake|docs|examples|include|lib|scripts|test|tools)/[\w./-]*\w"


def read_prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def get_anchors(page):
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.M)
    return {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


broken = [
    f"README.md: no link to {p.name}" for p in PAGES if f"/{p.name}" not in README.read_text()
]
for page in README, *PAGES:
    prose = re.sub(r"`[^`]*`", "", read_prose(page))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in get_anchors(target)):
            broken.append(f"{page.name}: link to {file}#{anchor}")
    for path in re.findall(PATH, page.read_text()):
        if not (ROOT / path).exists():
            broken.append(f"{page.name}: path {path}")
assert not broken, "\n".join(broken)
