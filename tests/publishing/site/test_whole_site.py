"""The real course, built by the real command."""

import re
from pathlib import Path

import pytest

from course_lib.errors import CourseError
from course_lib.labs.copies import read_notebook
from course_lib.publishing.site.build import build_site
from tests.publishing.site.helpers import (
    EXPLORER,
    broken_links,
    parse,
    small_course,
    write_notebook,
)

NOTEBOOKS = Path(__file__).parents[3] / "notebooks"

pytestmark = pytest.mark.slow


def test_the_whole_site(course, tmp_path):
    result = course("site", "--out", tmp_path)
    assert result.exit_code == 0, result.stderr
    assert "Warning" not in result.stderr
    assert broken_links(tmp_path) == []
    check_lessons(tmp_path)
    check_no_solution(tmp_path)


def check_lessons(site):
    lessons = list(NOTEBOOKS.glob("[0-9]*.ipynb"))
    assert len(lessons) >= 14
    for lesson in lessons:
        path = site / "notebooks" / f"{lesson.stem}.html"
        page = parse(path)
        frames = page.select_one(".course-explorer").select("label template")
        assert len({frame.decode_contents() for frame in frames}) > 1, lesson.name
        pictures = {path.parent / image["src"] for image in page.select("article img[src]")}
        assert sum(file.stat().st_size for file in {path, *pictures}) < 4_200_000, lesson.name
        unknown = [tag.text for tag in page.select("mi, mo") if re.match(r"\\[a-z]|&", tag.text)]
        assert unknown == [], lesson.name


def check_no_solution(site):
    masters = list(NOTEBOOKS.glob("solutions/*.ipynb"))
    assert masters
    for master in masters:
        blank = NOTEBOOKS / "labs" / master.name
        secret = lines(master) - lines(blank)
        published = site / "notebooks/labs" / master.name
        text = parse(published.with_suffix(".html")).text
        given = "\n".join(lines(blank))
        assert secret
        assert [line for line in secret if line in text and line not in given] == []
        assert lines(published) == lines(blank)


def lines(path):
    return {line.strip() for cell in read_notebook(path).cells for line in cell.source.splitlines()}


@pytest.mark.parametrize("code", ["1 / 0", EXPLORER.replace("side * side", "1 / (side - 9)")])
def test_a_lesson_or_a_frame_that_fails_is_named_and_nothing_is_written(tmp_path, code):
    notebooks, docs = small_course(tmp_path)
    write_notebook(notebooks / "01-squares.ipynb", "# Squares", code)
    with pytest.raises(CourseError, match=r"01-squares\.ipynb' failed, because .* raised Zero"):
        build_site(notebooks, docs, tmp_path / "site", print)
    assert not (tmp_path / "site").exists()
