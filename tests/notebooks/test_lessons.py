from pathlib import Path

import nbformat
import pytest

from tests.notebooks import checks

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"


@pytest.fixture(params=sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def lesson(request):
    notebook = nbformat.read(request.param, as_version=4)
    nbformat.validate(notebook)
    return notebook


def test_numbers_in_the_prose_are_computed(lesson):
    assert list(checks.unsupported_numbers(lesson)) == []


def test_outputs_are_those_of_one_clean_run(lesson):
    assert list(checks.bad_outputs(lesson)) == []


def test_nbval_compares_every_cell(lesson):
    assert list(checks.unchecked_cells(lesson)) == []


def test_every_cell_has_a_slide_type(lesson):
    assert list(checks.missing_slide_types(lesson)) == []


def test_each_prediction_has_one_right_answer(lesson):
    assert list(checks.faulty_predictions(lesson)) == []


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("[0-9]*.ipynb")), ids=lambda path: path.stem)
def test_the_reader_is_asked_to_predict(path):
    assert any('class="course-predict"' in cell.source for cell in nbformat.read(path, 4).cells)


def test_links_resolve(lesson):
    assert list(checks.broken_links(lesson, NOTEBOOKS)) == []
