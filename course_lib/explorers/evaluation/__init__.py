"""Sliders for confusion matrices and for curves."""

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
from course_lib.explorers.evaluation.thresholds import CostExplorer, ThresholdExplorer
from course_lib.explorers.evaluation.trade_off import TradeOffExplorer

__all__ = [
    "BetaExplorer",
    "CostExplorer",
    "ImbalanceExplorer",
    "LayoutExplorer",
    "OutcomesExplorer",
    "PrevalenceExplorer",
    "RegionsExplorer",
    "SeparationExplorer",
    "StaircaseExplorer",
    "ThresholdExplorer",
    "TradeOffExplorer",
]
