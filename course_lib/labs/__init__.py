"""Labs: `Lab` for the student, and the pieces from which a lecturer defines one."""

from course_lib.labs.compare import Tolerance
from course_lib.labs.questions import Experiment, Function, Mistake, Value, Written
from course_lib.labs.sealed import Sealed
from course_lib.labs.sheet import Sheet
from course_lib.labs.student import Lab

__all__ = [
    "Experiment",
    "Function",
    "Lab",
    "Mistake",
    "Sealed",
    "Sheet",
    "Tolerance",
    "Value",
    "Written",
]
