"""What nbval cannot see in a notebook. Each check yields a sentence for every fault."""

import math
import re
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from course_lib.publishing.lessons import WIDGET_VIEW

SLIDE_TYPES = {"slide", "subslide", "fragment", "notes", "skip", "-"}
PREDICTION, RIGHT, MOST_VEILED = '<div class="course-predict">', "**Right.**", 3
QUOTED = re.compile(r"(?<![\d.])(\d+\.\d+(?!\.?\d)|\d+(?=\s?\\?%))(\s?\\?%)?")
NUMBER = re.compile(r"(\d+(?:\.\d+)?(?:e-?\d+)?)(\s?\\?%)?")
NOT_PROSE = re.compile(r"\]\([^)]*\)|https?://\S+|style=\"[^\"]*\"|CC BY \d\.\d|C4\.5|C5\.0")
NOT_RESULTS = re.compile(r"base64,[\w+/=]+|<style.*?</style>|(style|width|height)=\"[^\"]*\"", re.S)


def unsupported_numbers(notebook):
    """Decimals and percentages in prose that no output, code or declared sum rounds to."""
    shown = NOT_RESULTS.sub(" ", " ".join(_code_and_outputs(notebook)))
    known = {float(digits) / (100 if percent else 1) for digits, percent in NUMBER.findall(shown)}
    for place, cell in _cells(notebook, "markdown"):
        quoted = QUOTED.findall(NOT_PROSE.sub(" ", cell.source))
        sums = {text: abs(eval(text, dict(vars(math)))) for text in cell.metadata.get("sums", [])}
        for number in quoted:
            if not any(_rounds_to(value, *number) for value in (*sums.values(), *known)):
                yield f"{place} quotes {''.join(number)}, which no output, code or sum gives."
        for text, value in sums.items():
            if not any(_rounds_to(value, *number) for number in quoted):
                yield f"{place} declares {text} = {value:g}, but does not quote it."


def _rounds_to(value, digits, percent):
    half_a_unit = 0.5 * 10 ** -len(digits.partition(".")[2])
    return abs(value * (100 if percent else 1) - float(digits)) <= half_a_unit * (1 + 1e-9)


def _code_and_outputs(notebook):
    for _, cell in _cells(notebook, "code"):
        yield cell.source
        for output in cell.outputs:
            yield output.get("text", "")
            yield from (text for kind, text in output.get("data", {}).items() if "text/" in kind)


def bad_outputs(notebook):
    """Errors, warnings, stored widgets, and cells that were not run once each, in order."""
    if "widgets" in notebook.metadata:
        yield "The notebook stores widget state; run `course refresh`."
    for count, (place, cell) in enumerate(_cells(notebook, "code"), 1):
        if cell.execution_count != count:
            yield f"{place} was not run in order; run `course refresh`."
        for output in cell.outputs:
            if output.output_type == "error" or output.get("name") == "stderr":
                yield f"{place} shows an error or a warning."
            if WIDGET_VIEW in output.get("data", {}):
                yield f"{place} stores a widget; run `course refresh`."


def unchecked_cells(notebook):
    """Cells that opt out of nbval's comparison."""
    for place, cell in _cells(notebook, "code"):
        marks = " ".join([cell.source, *cell.metadata.get("tags", [])])
        if re.search(r"nbval[-_]|raises-exception|PYTEST_VALIDATE", marks, re.IGNORECASE):
            yield f"{place} is hidden from nbval."


def missing_slide_types(notebook):
    for place, cell in _cells(notebook, "markdown", "code"):
        if cell.metadata.get("slideshow", {}).get("slide_type") not in SLIDE_TYPES:
            yield f"{place} has no slide type."


def broken_links(notebook, folder):
    for place, cell in _cells(notebook, "markdown"):
        for target in re.findall(r'(?:href|src)="([^"]*)"', MarkdownIt().render(cell.source)):
            link = urlsplit(target)
            if not link.scheme and not (folder / unquote(link.path)).exists():
                yield f"{place} links to {target}, which does not exist."


def faulty_predictions(notebook):
    """A prediction has one right answer, and what would give it away is veiled behind it."""
    for place, cell in _cells(notebook, "markdown"):
        if PREDICTION in cell.source:
            verdicts = re.findall(r"</summary>\s*(\*\*\w+\.\*\*)?", cell.source)
            if len(verdicts) < 2 or sorted(verdicts) != ["**No.**"] * (len(verdicts) - 1) + [RIGHT]:
                yield f"{place} needs one answer that opens with {RIGHT}, and the rest with **No.**"
            if not cell.source.endswith("</div>") or cell.source.count(PREDICTION) > 1:
                yield f"{place} must end with its one prediction."
    veiled = None  # how many cells, since the prediction
    for place, cell in _cells(notebook, "markdown", "code"):
        if "answer" not in cell.metadata.get("tags", []):
            veiled = 0 if PREDICTION in cell.source else None
        elif veiled in (None, MOST_VEILED):
            yield f"{place} is tagged answer, but is not one of the three cells after a prediction."
        else:
            veiled += 1


def _cells(notebook, *kinds):
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type in kinds:
            yield f"Cell {number} ({cell.source[:30]!r})", cell
