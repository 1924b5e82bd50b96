"""Running and marking a lab's notebooks in the test's own process."""

import io
import json
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pytest

from course_lib.frozen import Stream
from course_lib.labs import Lab
from course_lib.labs.answers import collect
from course_lib.labs.copies import read_notebook
from course_lib.labs.json_values import pack, simplify
from course_lib.labs.keys import unsealed
from course_lib.labs.problem import draw_problem
from course_lib.labs.sheet import find_lab, lab_names

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
IDS = ("IT042", "2027CS118", "छात्र7")
SEEDS = [
    pytest.param(range(5), id="quick"),
    pytest.param(range(1000), id="sweep", marks=pytest.mark.slow),
]

every_lab = pytest.mark.parametrize("lab", lab_names())
# A lab that asks marking for patience has searches in its master.
every_master = pytest.mark.parametrize(
    "lab",
    [
        pytest.param(lab, marks=[pytest.mark.slow] * (find_lab(lab).sheet("").patience > 1))
        for lab in lab_names()
    ],
)


def master(lab):
    return read_notebook(NOTEBOOKS / "solutions" / f"{lab}.ipynb")


def marking_sheet(lab, student):
    """What this id draws, with the key's rules in its sealed questions."""
    return unsealed(find_lab(lab).sheet(student), lab)


sheet_of = cache(marking_sheet)


@cache
def problem_of(topic, seed):
    return draw_problem(topic, Stream("test", seed))


def code_of(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def through_json(plain):
    return json.loads(json.dumps(plain))


def run(notebook, sheet=None):
    """The notebook's variables. Given a sheet, it runs as in marking, on that sheet's data."""
    namespace = {"__name__": "__main__"}
    handed = through_json(pack(sheet.data)) if sheet else None
    with patch.object(Lab, "handed", handed), redirect_stdout(io.StringIO()):
        for cell in code_of(notebook):
            exec(cell, namespace)
    return namespace


def mark(sheet, namespace, seed="fresh"):
    """Each question's verdict, with only JSON passing between the three steps."""
    verdicts = {}
    for question in sheet.questions:
        request = question.request(seed)
        reply = through_json(collect(through_json(request), namespace))
        verdicts[question.name] = question.judge(request, reply)
    return verdicts


def verdict_on(question, value):
    return question.judge(question.request(), {"value": through_json(simplify(value))})


def rewritten(value, how):
    """The value with `how` applied to each of its floats."""
    if isinstance(value, dict):
        return {key: rewritten(item, how) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [rewritten(item, how) for item in value]
    return how(float(value)) if isinstance(value, float) else value


def cut(value, places=3):
    """The digits cut off, not rounded."""
    whole, _, decimals = f"{value:.12f}".partition(".")
    return float(f"{whole}.{decimals[:places]}")


def assert_answers(problem, **answers):
    """Every part's answer equals the one that was calculated independently."""
    assert set(answers) == {part.name for part in problem.parts}
    for part in problem.parts:
        assert rewritten(part.expected, _close) == rewritten(answers[part.name], float), part.name


def _close(value):
    return pytest.approx(value, abs=1e-9)
