"""The checks on lessons must themselves be able to fail."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_lib.publishing.lessons import WIDGET_VIEW
from tests.notebooks import checks

SHOWN = '<img alt="Entropy -0.94029, recall 62.5%" style="width:0.77em">'


@pytest.mark.parametrize(
    ("prose", "sums", "faults"),
    [
        ("It is 0.94, or $0.940$, or 94%.", [], 0),
        ("It is 0.941.", [], 1),
        ("Recall is 0.625, or 63%, but not $61\\%$.", [], 1),
        ("It is 0.94%.", [], 1),
        ("A width is no result: 0.77.", [], 1),
        ("C4.5 has 0.25, on 14 rows, in [version 3.6.14](1.5.html).", [], 0),
        ("The prior is 64.3%, and 1.485 bits.", ["9/14", "log2(5/14)"], 0),
        ("The prior is 0.62.", ["9/14"], 1),
    ],
)
def test_numbers(prose, sums, faults):
    code = new_code_cell("fit(0.25)", outputs=[new_output("display_data", {"text/html": SHOWN})])
    notebook = new_notebook(cells=[code, new_markdown_cell(prose, metadata={"sums": sums})])
    assert len(list(checks.unsupported_numbers(notebook))) == faults


@pytest.mark.parametrize(
    ("count", "outputs"),
    [
        (2, []),
        (1, [new_output("error", ename="E", evalue="", traceback=[])]),
        (1, [new_output("stream", name="stderr", text="Warning")]),
        (1, [new_output("display_data", {WIDGET_VIEW: {}})]),
    ],
)
def test_outputs(count, outputs):
    notebook = new_notebook(cells=[new_code_cell("1", execution_count=count, outputs=outputs)])
    assert len(list(checks.bad_outputs(notebook))) == 1


def test_links(tmp_path):
    (tmp_path / "a b.ipynb").touch()
    prose = "[a](a%20b.ipynb#top) [b](gone.ipynb) [c](https://example.org) `d[0](1)`"
    (fault,) = checks.broken_links(new_notebook(cells=[new_markdown_cell(prose)]), tmp_path)
    assert "gone.ipynb" in fault


def test_slide_types_and_opting_out():
    notebook = new_notebook(cells=[new_code_cell("# NBVAL_IGNORE_OUTPUT")])
    assert len(list(checks.missing_slide_types(notebook))) == 1
    assert len(list(checks.unchecked_cells(notebook))) == 1


def prediction(*verdicts):
    folds = (f"<details><summary>A</summary>\n\n{word} Why.\n\n</details>" for word in verdicts)
    return new_markdown_cell(f"{checks.PREDICTION}\n\nWhich?\n\n{''.join(folds)}</div>")


@pytest.mark.parametrize(
    ("verdicts", "tags", "n_faults"),
    [
        (["**No.**", "**Right.**"], "aaa", 0),
        (["**No.**", "**No.**"], "", 1),
        (["**Right.**", "**Right.**"], "", 1),
        (["**Right.**", "Wrong."], "", 1),
        (["**No.**", "**Right.**"], "aaaa", 1),
        (["**No.**", "**Right.**"], "-a", 1),
    ],
)
def test_a_prediction_needs_one_right_answer_and_a_veil_within_reach(verdicts, tags, n_faults):
    after = [new_markdown_cell("", metadata={"tags": ["answer"] * (tag == "a")}) for tag in tags]
    notebook = new_notebook(cells=[prediction(*verdicts), *after])
    assert len(list(checks.faulty_predictions(notebook))) == n_faults
