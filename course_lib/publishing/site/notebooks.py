"""A notebook as a page of MyST Markdown."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, select_autoescape

from course_lib.publishing.site.frames import FRAMES, spaced
from course_lib.publishing.site.pictures import Pictures
from course_lib.worked import pages
from course_lib.worked.solution import fenced

Part = str | dict[str, Any]
"""MyST Markdown, or an explorer's recording."""

PAGE_BYTES = 4_000_000
FEWEST_FRAMES = 12
_SOURCE = re.compile(r"```python\n(?:(?!```).)*```\n?", re.DOTALL)
_HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
_SUMMARY = re.compile(r"(?<=<summary>).*?(?=</summary>)")
TEMPLATES = Environment(
    loader=PackageLoader("course_lib.publishing.site"),
    autoescape=select_autoescape(),
    trim_blocks=True,
)


def to_page(notebook: Any, pictures: Pictures, most_bytes: int = PAGE_BYTES) -> str:
    """The page. While it weighs too much, its heaviest slider loses every other frame."""
    parts = list(_parts(notebook))
    sliders = [
        (at, track)
        for at, part in enumerate(parts)
        if isinstance(part, dict)
        for track in part["tracks"]
        if track["slides"]
    ]
    written = [pictures.take(_written(part)) for part in parts]
    while pictures.weight("".join(written)) > most_bytes:
        long = [(at, track) for at, track in sliders if len(track["frames"]) > FEWEST_FRAMES]
        if not long:
            break
        at, track = max(long, key=lambda pair: len(str(pair[1])))
        frames = track["frames"]
        track["frames"] = [frames[kept] for kept in spaced(len(frames), _start(track), 2)]
        written[at] = pictures.take(_written(parts[at]))
    return "\n\n".join(written) + "\n"


def _parts(notebook: Any) -> Iterator[Part]:
    cells = (cell for cell in notebook.cells if "live" not in cell.metadata.get("tags", []))
    for veiled, run in groupby(cells, _is_veiled):
        yield from [_raw('<div class="course-answer">')] * veiled
        for cell in run:
            yield from _cell(cell, veiled)
        yield from [_raw("</div>")] * veiled


def _is_veiled(cell: Any) -> bool:
    return "answer" in cell.metadata.get("tags", [])


def _cell(cell: Any, veiled: bool) -> Iterator[Part]:
    if cell.cell_type == "markdown":
        # A true heading starts a section of the page, which cannot lie inside the veil.
        text = _HEADING.sub(r"```{rubric} \1\n```", cell.source) if veiled else cell.source
        yield _SUMMARY.sub(_summary, text)
    elif cell.cell_type == "code" and cell.source.strip():
        yield fenced(cell.source, "python")
        for output in cell.outputs:
            if recording := output.get("data", {}).get(FRAMES):
                yield recording
            elif source := _SOURCE.fullmatch(output.get("data", {}).get("text/markdown", "")):
                yield source[0]  # Sphinx highlights it, and search finds it.
            elif html := _output(output):
                yield _raw(f'<div class="course-output">{html}</div>')


def _written(part: Part) -> str:
    if isinstance(part, str):
        return part
    return _raw(TEMPLATES.get_template("slider.html").render(part, start=_start))


def inline(markdown: str) -> str:
    """HTML for one line, without a paragraph around it."""
    return pages.fragment(markdown).strip().removeprefix("<p>").removesuffix("</p>")


def _summary(match: re.Match[str]) -> str:
    # Markdown leaves the inside of a tag alone, but JupyterLab still typesets formulas there.
    return re.sub(r"\$[^$]+\$", lambda formula: inline(formula[0]), match[0])


def _output(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return data["text/html"]
    if "text/markdown" in data:
        return pages.fragment(data["text/markdown"])
    if "image/png" in data:
        return (
            f'<img alt="A figure" src="data:image/png;base64,{"".join(data["image/png"].split())}">'
        )
    text = data.get("text/plain") or output.get("text", "")
    return f"<pre>{escape(text.rstrip())}</pre>" if text else ""


def _start(track: dict[str, Any]) -> int:
    return [frame["opens"] for frame in track["frames"]].index(True)


def _raw(html: str) -> str:
    return fenced(html, "{raw} html")
