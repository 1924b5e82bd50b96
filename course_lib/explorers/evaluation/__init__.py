"""Sliders for confusion matrices, curves, untidy tables and rare classes."""

from course_lib.explorers.evaluation.matrices import (
    BetaExplorer,
    LayoutExplorer,
    OutcomesExplorer,
    PrevalenceExplorer,
    RegionsExplorer,
)
from course_lib.explorers.evaluation.ranking import (
    ImbalanceExplorer,
    SeparationExplorer,
    StaircaseExplorer,
)
from course_lib.explorers.evaluation.rare_class import GroupExplorer, PlattExplorer, WeightExplorer
from course_lib.explorers.evaluation.thresholds import CostExplorer, ThresholdExplorer
from course_lib.explorers.evaluation.trade_off import TradeOffExplorer
from course_lib.explorers.evaluation.untidy import FillExplorer, TargetLeakExplorer

__all__ = [
    "BetaExplorer",
    "CostExplorer",
    "FillExplorer",
    "GroupExplorer",
    "ImbalanceExplorer",
    "LayoutExplorer",
    "OutcomesExplorer",
    "PlattExplorer",
    "PrevalenceExplorer",
    "RegionsExplorer",
    "SeparationExplorer",
    "StaircaseExplorer",
    "TargetLeakExplorer",
    "ThresholdExplorer",
    "TradeOffExplorer",
    "WeightExplorer",
]
