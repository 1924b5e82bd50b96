"""Whose notebook this is, and for which lab, read without running it."""

import ast
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

PLACEHOLDER = "YOUR-ID"
LONGEST_CELL = 100_000


@dataclass(frozen=True)
class Identity:
    """Each is "" if the notebook does not say. The placeholder counts as no id."""

    lab: str = ""
    student: str = ""


def normal_id(student: object) -> str:
    """The id in capitals, without spaces or invisible signs; "" for none or the placeholder."""
    text = unicodedata.normalize("NFKC", "" if student is None else str(student)).upper()
    text = "".join(c for c in text if not c.isspace() and unicodedata.category(c) != "Cf")
    return "" if text.replace("_", "").replace("-", "") in ("", "YOURID") else text


def identify(code_cells: Iterable[str]) -> Identity:
    """From the last `Lab(name, student=...)`. Its arguments may be variables set to constants."""
    found = Identity()
    constants: dict[str, object] = {}

    def value(node: ast.expr | None) -> object:
        if isinstance(node, ast.Name):
            return constants.get(node.id)
        return node.value if isinstance(node, ast.Constant) else None

    cells = list(code_cells)
    while cells and "Lab" not in unicodedata.normalize("NFKC", cells[-1]):
        cells.pop()  # parsing is slow, and what follows the last call cannot matter
    for statement in (statement for cell in cells for statement in _statements(cell)):
        for node in ast.walk(statement):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)]):
                    constants[name] = value(node.value)
                case ast.Call(func=ast.Name(id="Lab") | ast.Attribute(attr="Lab")):
                    given = dict(zip(("name", "student"), node.args, strict=False))
                    given |= {word.arg or "": word.value for word in node.keywords}
                    lab = str(value(given.get("name")) or "").strip().lower().replace("_", "-")
                    found = Identity(lab, normal_id(value(given.get("student"))))
    return found


def _statements(cell: str) -> Iterator[ast.stmt]:
    """The cell's statements; if it has a syntax error, those of each line that stands alone."""
    lines = [line for line in cell[:LONGEST_CELL].splitlines() if not line.startswith(("%", "!"))]
    whole = _parsed("\n".join(lines))
    yield from whole or (statement for line in lines for statement in _parsed(line.strip()))


def _parsed(source: str) -> list[ast.stmt]:
    unreadable = suppress(SyntaxError, ValueError, RecursionError, MemoryError)
    with unreadable, warnings.catch_warnings(action="ignore"):
        return ast.parse(source).body
    return []
