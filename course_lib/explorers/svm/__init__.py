"""Explorers of support vector machines: margins first, then kernels."""

from course_lib.explorers.svm.kernels import (
    BumpExplorer,
    LiftExplorer,
    PolynomialExplorer,
    RbfExplorer,
    TuningExplorer,
)
from course_lib.explorers.svm.margins import ScalingExplorer, SlackExplorer
from course_lib.explorers.svm.motors import MarginExplorer, SupportExplorer

__all__ = [
    "BumpExplorer",
    "LiftExplorer",
    "MarginExplorer",
    "PolynomialExplorer",
    "RbfExplorer",
    "ScalingExplorer",
    "SlackExplorer",
    "SupportExplorer",
    "TuningExplorer",
]
