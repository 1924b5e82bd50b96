"""Run the lessons, write every page as Markdown in a scratch folder, and hand that to Sphinx."""

import os
import posixpath
import re
import subprocess
import sys
from base64 import b64encode
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from course_lib.errors import CourseError
from course_lib.publishing.refresh import execute
from course_lib.publishing.site import contents, folder, frames, offline, practice
from course_lib.publishing.site.notebooks import TEMPLATES, to_page
from course_lib.publishing.site.pictures import Pictures

Say = Callable[[str], object]

CELL_SECONDS = 600  # A cell with an explorer draws every frame.
_LINK = re.compile(r"\[([^\[\]]*)\]\(([^()#:\s]+)\.(md|ipynb)(#[^()\s]*)?\)")


def build_site(notebooks: Path, docs: Path, out: Path, say: Say) -> None:
    """Write the site to `out`, which a failure leaves as it was. `say` hears of progress."""
    folder.earlier_files(out)  # Refuse a wrong folder before the slow part.
    lessons, exercises = contents.lessons(notebooks), contents.exercises(notebooks)
    documents = {_name("docs", path, docs): path for path in contents.documents(docs)}
    with TemporaryDirectory(prefix="course-site-") as scratch:
        source, site = Path(scratch, "source"), Path(scratch, "site")
        pages = {
            _name("notebooks", path, notebooks): text + practice.links_from(path.stem)
            for path, text in _lesson_pages(lessons, site / "notebooks", say).items()
        }
        groups = {"Lessons": list(pages), "Practice": [practice.PAGE], "Labs": []}
        say("Working the practice questions.")
        pages[practice.PAGE] = practice.write_practice(site, [path.stem for path in lessons])
        for path, notebook in exercises.items():
            name = _name("notebooks", path, notebooks)
            pages[name] = _exercise_page(notebook, site / f"{name}.ipynb")
            groups["Labs"].append(name)
        pages |= {name: path.read_text(encoding="utf-8-sig") for name, path in documents.items()}
        groups["Look up"] = list(documents)[: len(contents.LOOK_UP)]
        groups["Library"] = [*list(documents)[len(contents.LOOK_UP) :], "api/index"]
        pages |= _front_pages(groups)
        for name, text in pages.items():
            _write(source / f"{name}.md", _relinked(text, name, set(pages), say))
        say("Building the pages and the search index.")
        _sphinx(source, site, say)
        offline.write_worker(site)
        folder.publish(site, out)


def _name(section: str, path: Path, root: Path) -> str:
    """A page's place on the site. It mirrors the repository, so that relative links hold."""
    return f"{section}/{path.relative_to(root).with_suffix('').as_posix()}"


def _lesson_pages(lessons: dict[Path, Any], beside: Path, say: Say) -> dict[Path, str]:
    def page(path: Path) -> str:
        failure = f"The site was not built. '{path}' failed"
        execute(lessons[path], path, CELL_SECONDS, failure, [f"--ext={frames.__name__}"])
        for cell in lessons[path].cells:
            for output in cell.get("outputs", []):
                if fault := output.get("data", {}).get(frames.FAULT):
                    raise CourseError(f"{failure}, because {fault}")
        pictures = Pictures()
        text = to_page(lessons[path], pictures)
        pictures.save(text, beside)
        return text

    say("Running the lessons and drawing their sliders. This takes a few minutes.")
    pages = {}
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as kernels:
        for path, text in zip(lessons, kernels.map(page, lessons), strict=True):
            say(f"  {path.name}")
            pages[path] = text
    return pages


def _exercise_page(notebook: Any, download: Path) -> str:
    text = nbformat.writes(notebook) + "\n"
    _write(download, text)
    # The link holds the notebook itself. From a disk, a browser would show a file, not save it.
    content = b64encode(text.encode("utf-8")).decode("ascii")
    note = TEMPLATES.get_template("exercise.md").render(file=download.name, content=content)
    title, _, rest = to_page(notebook, Pictures()).partition("\n")
    return f"{title}\n\n{note}\n\n{rest}"


def _front_pages(groups: dict[str, list[str]]) -> dict[str, str]:
    package = TEMPLATES.get_template("package.md")
    return {
        "index": TEMPLATES.get_template("index.md").render(groups=groups),
        "api/index": TEMPLATES.get_template("api.md").render(packages=contents.PACKAGES),
        **{f"api/{name}": package.render(name=name) for name in contents.PACKAGES},
    }


def _relinked(text: str, name: str, pages: set[str], say: Say) -> str:
    def link(match: re.Match[str]) -> str:
        words, target, suffix, anchor = match.groups("")
        if posixpath.normpath(posixpath.join(posixpath.dirname(name), target)) in pages:
            return f"[{words}]({target}.md{anchor})"
        say(
            f"Warning: {name} links to {target}.{suffix}, which is not on the site; it is now text."
        )
        return words

    return _LINK.sub(link, text)


def _sphinx(source: Path, site: Path, say: Say) -> None:
    command = [sys.executable, "-X", "utf8", "-m", "sphinx", "--quiet", "--no-color"]
    places = ["-c", Path(__file__).parent / "sphinx", "-d", source.with_name("trees"), source, site]
    run = subprocess.run([*command, *map(str, places)], capture_output=True, encoding="utf-8")
    remarks = run.stderr.replace(f"{source}{os.sep}", "").strip()
    if run.returncode:
        raise CourseError(f"The site was not built. Sphinx said:\n{remarks}")
    for remark in remarks.splitlines():
        say(f"Warning: {remark}")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="\n")
