"""Sliders for bagging, forests, AdaBoost and gradient boosting.

Each explorer fits its models once. A slider over the number of trees only keeps the first few.
"""

from course_lib.explorers.ensembles.adaboost import (
    LabelNoiseExplorer,
    ReweightExplorer,
)
from course_lib.explorers.ensembles.bagging import (
    BootstrapExplorer,
    OutOfBagExplorer,
    VoteExplorer,
)
from course_lib.explorers.ensembles.forests import ForestExplorer, ImportanceExplorer
from course_lib.explorers.ensembles.gradient import (
    ContestExplorer,
    LearningRateExplorer,
    ScoreExplorer,
)
from course_lib.explorers.ensembles.variance import VarianceExplorer
from course_lib.explorers.ensembles.weak_learner import AdaBoostExplorer, ResidualExplorer

__all__ = [
    "AdaBoostExplorer",
    "BootstrapExplorer",
    "ContestExplorer",
    "ForestExplorer",
    "ImportanceExplorer",
    "LabelNoiseExplorer",
    "LearningRateExplorer",
    "OutOfBagExplorer",
    "ResidualExplorer",
    "ReweightExplorer",
    "ScoreExplorer",
    "VarianceExplorer",
    "VoteExplorer",
]
