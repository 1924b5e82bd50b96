"""A small course to build, and a reader of a built site's links."""

from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

EXPLORER = """
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import slider, toggle
from course_lib.picture import Picture

class Square(Explorer):
    def __init__(self):
        super().__init__(side=slider("side <cm>", 1, 9, 3), filled=toggle("filled"))

    def frame(self, side, filled):
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}0" height="9"/>'
        return Frame([Picture(svg.encode(), "svg+xml", f"Side {side}")], f"Area {side * side}")

Square()
"""
PROSE = r"""# Squares

A quadrilateral has the area $s^2$. See [the lab](labs/01-squares.ipynb), not [this](99-gone.ipynb).

$$d = \sqrt{2}\,s$$

<details><summary>What is $2^2$?</summary>

Four.

</details>"""
PREDICTION = """<div class="course-predict">
<details><summary>It doubles</summary>No.</details>
<details><summary>It grows fourfold</summary>Right.</details>
</div>"""
LONG = "\n\nA real lab is as long as this." * 500
MASTER = "### BEGIN SOLUTION\narea = 12345\n### END SOLUTION\nlab.check('area')"


def write_notebook(path, prose, *code):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(prose), *map(new_code_cell, code)]), path)


def small_course(root):
    """The notebooks' folder and the docs'. The lecturer has typed an answer into the lab."""
    notebooks, docs = root / "notebooks", root / "docs"
    write_notebook(notebooks / "01-squares.ipynb", PROSE, EXPLORER, "print('<b>plain</b>')")
    doubling = [
        new_markdown_cell("# Doubling a side"),
        new_markdown_cell(PREDICTION),
        new_markdown_cell("## Four squares fit", metadata={"tags": ["answer"]}),
        new_code_cell("print(2**2)", metadata={"tags": ["answer"]}),
        new_markdown_cell("Now drag the corner.", metadata={"tags": ["live"]}),
    ]
    nbformat.write(new_notebook(cells=doubling), notebooks / "02-doubling.ipynb")
    write_notebook(notebooks / "solutions/01-squares.ipynb", "# Lab on squares" + LONG, MASTER)
    write_notebook(notebooks / "labs/01-squares.ipynb", "# Lab on squares", "area = 12345")
    docs.mkdir()
    for name in ("glossary", "formulas", "syllabus"):
        text = f"# The {name}\n\n[Lesson](../notebooks/01-squares.ipynb)\n"
        (docs / f"{name}.md").write_text(text, encoding="utf-8")
    return notebooks, docs


def parse(page):
    return BeautifulSoup(page.read_text(encoding="utf-8"), "html.parser")


def broken_links(site):
    """Links to a missing file or anchor, and anything that a page would load from elsewhere."""
    anchors = cache(lambda page: {tag["id"] for tag in parse(page).select("[id]")})
    broken = []
    for page in site.rglob("*.html"):
        for tag in parse(page).select("[href], [src]"):
            address = tag.get("href", tag.get("src"))
            url = urlsplit(address)
            if url.scheme or url.netloc:
                works = tag.name == "a"
            else:
                target = (page.parent / unquote(url.path)).resolve() if url.path else page.resolve()
                works = target.is_file() and target.is_relative_to(site.resolve())
                works = works and (not url.fragment or unquote(url.fragment) in anchors(target))
            if not works:
                broken.append(f"{page.name}: {address}")
    return broken
