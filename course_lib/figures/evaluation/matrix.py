"""A confusion matrix as SVG. It is all text and boxes, so the browser does the drawing."""

import re
from dataclasses import dataclass
from html import escape
from typing import Any

from course_lib.errors import CourseError, check_choice
from course_lib.evaluation import ConfusionMatrix
from course_lib.figures import draw
from course_lib.figures.palette import ACCENT, BLUE, GREY, INK, ORANGE, tint
from course_lib.picture import Picture
from course_lib.worked.text import shortened

MOST_DRAWN = 15
LONGEST_NAME = 24
LETTER = 11  # pixels that a letter or digit of a heading may need

# The colour gives the actual class; it is strong where the prediction is positive.
FILLS = {
    "TP": tint(ORANGE, 0.75),
    "FN": tint(ORANGE, 0.25),
    "FP": tint(BLUE, 0.5),
    "TN": tint(BLUE, 0.13),
}
_REGIONS = {(True, True): "TP", (True, False): "FN", (False, True): "FP", (False, False): "TN"}
_RINGS = {"precision": "predicted", "recall": "actual"}


@dataclass(frozen=True)
class _Grid:
    """Where the cells are, in pixels. One more row and column hold the totals."""

    size: int
    left: int
    top: int
    width: int
    height: int
    upright: bool  # whether the column headings fit without being turned

    @classmethod
    def fitting(cls, names: list[str], total: int) -> "_Grid":
        size, heading = len(names), LETTER * max(5, *map(len, names)) + 10
        upright = heading * size <= 700
        digits = max(56, (18 if size <= 3 else 13) * len(f"{total:,}"))
        width = max(digits, min(96, 330 // size), heading if upright else 0)
        height = max(44, min(88, 240 // size))
        return cls(size, 40 + heading, 62 if upright else 40 + heading, width, height, upright)

    def centre(self, row: float, column: float) -> tuple[float, float]:
        return self.left + (column + 0.5) * self.width, self.top + (row + 0.5) * self.height

    def box(self, row: int, column: int, style: str, rows: int = 1, columns: int = 1) -> str:
        x, y = self.left + column * self.width, self.top + row * self.height
        size = f'width="{columns * self.width}" height="{rows * self.height}"'
        return f'<rect x="{x}" y="{y}" {size} {style}/>'


@draw.register
def draw_matrix(
    matrix: ConfusionMatrix,
    label: Any = None,
    rows: str = "actual",
    ring: str | None = None,
    key: bool = False,
) -> Picture:
    """The counts and their totals, with "actual" or "predicted" classes as `rows`.

    Given a class, or if the matrix has a positive one, its TP, FP, FN and TN are lit. `ring`
    outlines the cells that its "precision" or its "recall" divides by. `key` says what the colours
    of a lit class mean.
    """
    label = matrix.positive if label is None else label
    counts, columns = matrix.laid_out(rows)
    shown = matrix.largest(MOST_DRAWN, label)
    names = [_name(matrix.labels[at]) for at in shown]
    lit = None if label is None else shown.index(matrix.index(label))
    grid = _Grid.fitting(names, matrix.total)
    cells = counts[shown][:, shown].tolist()

    parts = _headings(grid, names, rows, columns) + _cells(grid, cells, lit, rows)
    parts += _totals(grid, counts.sum(axis=1)[shown], counts.sum(axis=0)[shown], matrix.total)
    if ring is not None:
        parts.append(_ring(grid, lit, ring, rows))
    width = grid.left + (grid.size + 1) * grid.width + 4
    height = grid.top + grid.size * grid.height + 38

    lines = (f"{n}: {', '.join(map(str, row))}" for n, row in zip(names, cells, strict=True))
    alt = f"Confusion matrix. Rows are {rows}, columns are {columns}. {'; '.join(lines)}."
    if label is not None:
        four = matrix.outcomes(label)
        alt += f" For {label}: TP {four.tp}, FP {four.fp}, FN {four.fn}, TN {four.tn}."
    if key and lit is not None:
        parts += _key(width / 2, height, names[lit], names[1 - lit] if len(names) == 2 else "other")
        height += 56
    if len(shown) < len(matrix.labels):
        note = f"Shows {len(shown)} of the {len(matrix.labels)} classes. Totals count them all."
        parts.append(_text(width / 2, height + 8, note, 17))
        alt, height = f"{alt} {note}", height + 28
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" '
        f'fill="{INK}" text-anchor="middle"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(parts)}</svg>"
    )
    return Picture(svg.encode("utf-8"), "svg+xml", alt)


def _headings(grid: _Grid, names: list[str], rows: str, columns: str) -> list[str]:
    x, y = grid.centre((grid.size - 1) / 2, (grid.size - 1) / 2)
    parts = [
        _text(x, 16, columns.capitalize(), 19, 'font-weight="bold"'),
        _text(16, y, rows.capitalize(), 19, f'font-weight="bold" transform="rotate(-90 16 {y})"'),
    ]
    for at, name in enumerate(names):
        x, y = grid.centre(at, at)
        parts.append(_text(grid.left - 10, y, name, 18, 'text-anchor="end"'))
        turned = f'text-anchor="start" transform="rotate(-90 {x} {grid.top - 16})"'
        parts.append(_text(x, grid.top - 16, name, 18, "" if grid.upright else turned))
    return parts


def _cells(grid: _Grid, cells: list[list[int]], lit: int | None, rows: str) -> list[str]:
    parts, highest = [], max(1, *map(max, cells))
    for i, row in enumerate(cells):
        for j, count in enumerate(row):
            x, y = grid.centre(i, j)
            actual, predicted = (i, j) if rows == "actual" else (j, i)
            region = None if lit is None else _REGIONS[actual == lit, predicted == lit]
            fill = FILLS[region] if region else tint(BLUE, 0.04 + 0.5 * (count / highest) ** 0.5)
            parts.append(grid.box(i, j, f'fill="{fill}" stroke="white" stroke-width="3"'))
            size = 26 if grid.height > 60 else 20
            if region:
                parts.append(_text(x, y - 0.55 * size, region, round(0.68 * size)))
                y += 0.42 * size
            parts.append(_text(x, y, f"{count:,}", size, 'font-weight="bold"' if i == j else ""))
    return parts


def _totals(grid: _Grid, of_rows: Any, of_columns: Any, total: int) -> list[str]:
    grey = f'fill="{GREY}"'
    right, bottom = grid.centre(0, grid.size)[0], grid.top + grid.size * grid.height + 20
    parts = [
        _text(right, grid.top - 16, "Total", 18, grey),
        _text(grid.left - 10, bottom, "Total", 18, f'{grey} text-anchor="end"'),
        _text(right, bottom, f"{total:,}", 19, grey),
    ]
    for at in range(grid.size):
        x, y = grid.centre(at, at)
        parts.append(_text(right, y, f"{of_rows[at]:,}", 19, grey))
        parts.append(_text(x, bottom, f"{of_columns[at]:,}", 19, grey))
    return parts


def _key(middle: float, top: int, name: str, rest: str) -> list[str]:
    parts = [_text(middle, top + 40, f"Darker: predicted {name}", 15)]
    for left, region, words in ((middle - 150, "TP", name), (middle + 5, "FP", rest)):
        parts.append(
            f'<rect x="{left}" y="{top + 6}" width="16" height="16" fill="{FILLS[region]}"/>'
        )
        parts.append(_text(left + 22, top + 14, f"Actual {words[:7]}", 15, 'text-anchor="start"'))
    return parts


def _ring(grid: _Grid, lit: int | None, measure: str, rows: str) -> str:
    check_choice("ring", measure, list(_RINGS))
    if lit is None:
        raise CourseError(f"Name the class whose {measure} is to be ringed.")
    style = f'fill="none" stroke="{ACCENT}" stroke-width="5" rx="6"'
    if _RINGS[measure] == rows:
        return grid.box(lit, 0, style, columns=grid.size)
    return grid.box(0, lit, style, rows=grid.size)


def _text(x: float, y: float, words: str, size: int, style: str = "") -> str:
    place = f'x="{x:.0f}" y="{y + 0.35 * size:.0f}"'
    return f'<text {place} font-size="{size}" {style}>{escape(words)}</text>'


def _name(label: Any) -> str:
    name = re.sub(r"[\x00-\x1f]+", " ", str(label))  # XML has no control characters
    return shortened(name, LONGEST_NAME)
