"""Explorers for the lessons on trees."""

from course_lib.explorers.trees.attributes import ID3Explorer
from course_lib.explorers.trees.chaid import MergeExplorer, borrowers
from course_lib.explorers.trees.cuts import ThresholdExplorer
from course_lib.explorers.trees.hunt import HuntExplorer
from course_lib.explorers.trees.id3 import EntropyExplorer, GainExplorer
from course_lib.explorers.trees.lists import SLIQExplorer, SPRINTExplorer, loans
from course_lib.explorers.trees.pairs import beside, tree_and_space
from course_lib.explorers.trees.path import PathExplorer
from course_lib.explorers.trees.size import (
    DepthExplorer,
    PruningExplorer,
    RegressionTreeExplorer,
    ResampleExplorer,
)
from course_lib.explorers.trees.splits import ManyValuesExplorer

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
    "beside",
    "borrowers",
    "loans",
    "tree_and_space",
]
