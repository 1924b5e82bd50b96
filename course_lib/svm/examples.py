"""The small made-up tables that lessons 9 and 10 work by hand."""

import numpy as np
import pandas as pd

from course_lib.arrays import Floats, Labels
from course_lib.svm.model import SVM

HARD = 10_000
"""A C so large that no row of these tables takes slack if it can be avoided."""

CONDITIONS = ("healthy", "worn")
"""A motor's class, for y = -1 and y = +1."""

NEW_MOTOR = (7, 3)

RIVALS = {"P": ((0.5, 3.7), (9.5, 3.3)), "Q": ((2.5, 8), (6, 1)), "R": ((1, 7.2), (9, 0.8))}
"""Three lines that separate the motors, each given by two of its points."""


def motors() -> pd.DataFrame:
    """Eight motors: vibration x1 (mm/s), and x2, how much hotter than usual they run (°C)."""
    columns = {"x1": [1, 1, 3, 4, 8, 4, 7, 9], "x2": [1, 3, 1, 2, 4, 7, 7, 6]}
    return pd.DataFrame(columns | {"class": np.repeat(CONDITIONS, 4)}, index=range(1, 9))


def shafts() -> pd.DataFrame:
    """Seven shafts, by the error x in their diameter. The thin and the thick ones fail."""
    x = np.arange(-3, 4)
    return pd.DataFrame({"x": x, "class": np.where(np.abs(x) <= 1, "pass", "fail")})


def arrays(table: pd.DataFrame) -> tuple[Floats, Labels]:
    """The attributes and classes as arrays, which a model reads faster than a DataFrame."""
    return table.iloc[:, :-1].to_numpy(dtype=float), table.iloc[:, -1].to_numpy()


def signs(conditions: Labels) -> Floats:
    """y of each motor."""
    return np.where(conditions == CONDITIONS[1], 1.0, -1.0)


def straight(X: Floats, classes: Labels, C: float = HARD) -> SVM:
    """A linear SVM, with a hard margin unless C is given."""
    return SVM(kernel="linear", C=C).fit(X, classes)
