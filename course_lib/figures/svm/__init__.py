"""Drawings of support vector machines: fitted models, and the diagrams of lessons 9 and 10."""

from course_lib.figures.svm.costs import draw_constraints, draw_floor, draw_losses
from course_lib.figures.svm.fitted import draw_machines, draw_svm
from course_lib.figures.svm.kernels import (
    draw_feature_map,
    draw_kernel_trick,
    draw_rows,
    draw_shafts,
)
from course_lib.figures.svm.mistakes import draw_digits, draw_scores
from course_lib.figures.svm.motors import (
    draw_deletions,
    draw_geometry,
    draw_guesses,
    draw_outlier,
    draw_rival_lines,
    draw_rival_margins,
    draw_slack,
)
from course_lib.figures.svm.plot import MarginPlot

__all__ = [
    "MarginPlot",
    "draw_constraints",
    "draw_deletions",
    "draw_digits",
    "draw_feature_map",
    "draw_floor",
    "draw_geometry",
    "draw_guesses",
    "draw_kernel_trick",
    "draw_losses",
    "draw_machines",
    "draw_outlier",
    "draw_rival_lines",
    "draw_rival_margins",
    "draw_rows",
    "draw_scores",
    "draw_shafts",
    "draw_slack",
    "draw_svm",
]
