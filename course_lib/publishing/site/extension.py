"""A Sphinx extension: docstrings as plain text, and formulas as MathML, which needs no network."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

from docutils.nodes import SkipNode

from course_lib.publishing.site.contents import PACKAGES
from course_lib.publishing.site.notebooks import inline
from course_lib.worked import pages

_PARAMETER = re.compile(r"(C|[a-z]\w*)(, \w+)*: ")


def setup(app: Any) -> None:
    app.add_html_math_renderer("mathml", (_in_line, None), (_displayed, None))
    app.connect("autodoc-process-docstring", _as_plain_text)
    app.connect("autodoc-skip-member", _described_elsewhere)
    app.connect("builder-inited", _style_formulas)


def _style_formulas(app: Any) -> None:
    sheet = Path(app.outdir, "_static", "formulas.css")
    sheet.parent.mkdir(parents=True, exist_ok=True)
    centred = ".math.block { text-align: center; }\n"
    sheet.write_text(pages.formula_stylesheet() + centred, encoding="utf-8")
    app.add_css_file(sheet.name)


def _in_line(writer: Any, node: Any) -> None:
    writer.body.append(inline(f"${node.astext()}$"))
    raise SkipNode


def _displayed(writer: Any, node: Any) -> None:
    writer.body.append(pages.fragment(f"$$\n{node.astext().strip()}\n$$"))
    raise SkipNode


def _as_plain_text(
    app: Any, kind: str, name: str, obj: Any, options: Any, lines: list[str]
) -> None:
    paragraphs = map(_paragraph, "\n".join(lines).split("\n\n"))
    lines[:] = [*"\n\n".join(paragraphs).split("\n"), ""]


def _paragraph(text: str) -> str:
    """Our docstrings are not reStructuredText: |w| is a length, and spaces may align a table."""
    if re.search(r"^ |\S  +\S", text, re.MULTILINE) and not _PARAMETER.match(text):
        return f"::\n\n{indent(text, '    ')}"
    text = re.sub(r"(`[^`]*`)|[|*\\]|_\b", lambda found: found[1] or f"\\{found[0]}", text)
    if not _PARAMETER.match(text):
        return text
    lines = text.split("\n")
    return "\n".join(
        f"- {line}" if _PARAMETER.match(line) else f"  {line.strip()}" for line in lines
    )


def _described_elsewhere(app: Any, kind: str, name: str, obj: Any, *_: Any) -> bool | None:
    """A class that two packages export is described once, in its own."""
    if not isinstance(obj, type):
        return None
    home = ".".join(obj.__module__.split(".")[:2])
    return True if home in PACKAGES and app.env.docname != f"api/{home}" else None
