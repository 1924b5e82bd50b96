"""Tables to learn from: six bundled with the course, and four made up on request.

Each is a new DataFrame whose last column is the target. Four more come only as CSV files, which
`path` finds. Nothing is downloaded.
"""

from course_lib.datasets.bundled import (
    auto_mpg,
    breast_cancer,
    credit,
    heart_disease,
    path,
    penguins,
    play_tennis,
    sms_spam,
)
from course_lib.datasets.made_up import blobs, moons, rings, xor

__all__ = [
    "auto_mpg",
    "blobs",
    "breast_cancer",
    "credit",
    "heart_disease",
    "moons",
    "path",
    "penguins",
    "play_tennis",
    "rings",
    "sms_spam",
    "xor",
]
