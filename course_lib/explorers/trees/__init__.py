"""Explorers for the lessons on trees."""

from course_lib.explorers.trees.chaid import MergeExplorer, borrowers
from course_lib.explorers.trees.hunt import HuntExplorer
from course_lib.explorers.trees.id3 import EntropyExplorer, GainExplorer, ID3Explorer
from course_lib.explorers.trees.lists import SLIQExplorer, SPRINTExplorer, loans
from course_lib.explorers.trees.path import PathExplorer
from course_lib.explorers.trees.size import (
    DepthExplorer,
    PruningExplorer,
    RegressionTreeExplorer,
    ResampleExplorer,
)
from course_lib.explorers.trees.splits import ManyValuesExplorer, ThresholdExplorer

__all__ = [
    "DepthExplorer",
    "EntropyExplorer",
    "GainExplorer",
    "HuntExplorer",
    "ID3Explorer",
    "ManyValuesExplorer",
    "MergeExplorer",
    "PathExplorer",
    "PruningExplorer",
    "RegressionTreeExplorer",
    "ResampleExplorer",
    "SLIQExplorer",
    "SPRINTExplorer",
    "ThresholdExplorer",
    "borrowers",
    "loans",
]
