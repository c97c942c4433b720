"""Refuses the constructs that GDScript's protobuf generator cannot read.

Usage: check_schema.py FILE.proto...
"""

import re
import sys
from pathlib import Path

COMMENT_OR_STRING = r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'"""
# A keyword counts only where it starts a statement, since a field may be named `optional`.
STATEMENT = r"(?:^|(?<=[;{}]))\s*"
FORBIDDEN = {
    "`optional`": STATEMENT + r"(optional)\s+[\w.]+\s+\w",
    "`reserved`": STATEMENT + r"(reserved)\b(?!\s*=)",
    "a service": STATEMENT + r"(service)\s+\w+\s*\{",
    "an import": STATEMENT + r"(import)\b(?!\s*=)",
    "a field option": r"(\[)",
    "an empty message": STATEMENT + r"(message)\s+\w+\s*\{[\s;]*\}",
}


def problems(path: Path) -> list[str]:
    def blanked(match: re.Match[str]) -> str:
        return " " + "\n" * match[0].count("\n")

    code = re.sub(COMMENT_OR_STRING, blanked, path.read_text(encoding="utf-8"), flags=re.DOTALL)
    found = sorted(
        (code.count("\n", 0, match.start(1)) + 1, what)
        for what, pattern in FORBIDDEN.items()
        for match in re.finditer(pattern, code)
    )
    return [f"{path}:{line}: GDScript's generator cannot read {what}" for line, what in found]


def main(paths: list[str]) -> int:
    found = [problem for path in paths for problem in problems(Path(path))]
    found += [f"{path}: the schema must stay one file" for path in paths[1:]]
    for problem in found:
        print(problem)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
