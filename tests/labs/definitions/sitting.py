"""A lab as another student would write it: the master, with other code for some of its answers."""

import io
from contextlib import redirect_stdout
from unittest.mock import patch

import pytest

from course_lib.labs import Lab
from course_lib.labs.json_values import pack
from course_lib.labs.verdict import Status
from tests.labs.helpers import code_of, mark, marking_sheet, master

STUDENTS = [
    pytest.param(range(1), id="quick"),
    pytest.param(range(1, 40), id="sweep", marks=pytest.mark.slow),
]


def sit(lab, number, functions, afterwards=""):
    """The wrong verdicts, when `functions` replace the master's and `afterwards` runs last."""
    sheet, namespace = marking_sheet(lab, f"T{number}"), {"__name__": "__main__"}
    with patch.object(Lab, "handed", pack(sheet.data)), redirect_stdout(io.StringIO()):
        for cell in code_of(master(lab)):
            exec(cell, namespace)
            exec(functions, namespace)
        exec(afterwards, namespace)
    verdicts = mark(sheet, namespace, number).values()
    return [v for v in verdicts if v.status in (Status.WRONG, Status.PARTLY)]
