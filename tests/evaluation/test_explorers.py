"""What the lessons say that each slider will show."""

import re

from course_lib.evaluation import roc_curve
from course_lib.explorers import evaluation as explorers
from course_lib.explorers.controls import positions


def bold(explorer, **values):
    return re.findall(r"\*\*(.+?)\*\*", explorer.move(**values).caption)


def test_true_negatives_leave_precision_recall_and_f1_alone():
    explorer = explorers.OutcomesExplorer()
    before, after = bold(explorer), bold(explorer, tn=100)
    assert [a == b for a, b in zip(before, after, strict=True)] == [0, 1, 1, 0, 0, 1]
    assert "no row was predicted as Yes" in explorer.move(tp=0, fp=0).caption
    assert bold(explorer, fn=0, tn=0) == ["undefined"] * 6


def test_flipping_the_layout_moves_precision_from_a_column_to_a_row():
    explorer = explorers.LayoutExplorer()
    assert bold(explorer, rows="actual") == ["predicted", "0.750", "column"]
    assert bold(explorer, rows="predicted") == ["predicted", "0.750", "row"]
    assert bold(explorer, measure="recall") == ["actual", "0.889", "column"]


def test_always_no_wins_when_the_disease_is_rare():
    explorer = explorers.PrevalenceExplorer()
    assert bold(explorer, prevalence=1) == ["0.900", "0.900", "0.083", "0.990"]
    assert bold(explorer, specificity=99)[2] == "0.476"


def test_the_threshold_trades_precision_against_recall():
    explorer = explorers.TradeOffExplorer()
    by_hand = {
        0.25: (5 / 9, 1),
        0.5: (4 / 6, 0.8),
        0.6: (0.8, 0.8),
        0.65: (0.75, 0.6),
        0.75: (1, 0.6),
    }
    for threshold, both in by_hand.items():
        assert bold(explorer, threshold=threshold) == [f"{share:.3f}" for share in both]


def test_beta_changes_the_winner():
    explorer = explorers.BetaExplorer()
    assert bold(explorer, beta=2) == ["0.857", "0.709", "eager"]
    assert bold(explorer, beta=0.5) == ["0.774", "0.874", "cautious"]


def test_the_regions_of_class_b():
    assert bold(explorers.RegionsExplorer(), at=1) == ["0.889", "0.851", "0.915"]


def test_the_threshold_runs_from_corner_to_corner_on_any_scale():
    explorer = explorers.ThresholdExplorer()
    assert bold(explorer, threshold=0) == ["1.000"] * 2
    assert bold(explorer, threshold=1) == ["0.000"] * 2
    ages = explorers.ThresholdExplorer(roc_curve([0, 1, 0, 1], [30, 45, 50, 70]))
    assert bold(ages, threshold=50) == ["0.500"] * 2


def test_the_staircase_crosses_the_tie_diagonally():
    explorer = explorers.StaircaseExplorer()
    moves = [bold(explorer, step=step)[0] for step in range(1, 10)]
    assert moves == ["up", "up", "right", "up", "diagonally", *["right"] * 4]
    assert bold(explorer)[-1] == "21.5"


def test_separation_takes_the_area_from_zero_to_one():
    explorer = explorers.SeparationExplorer()
    assert [bold(explorer, separation=gap)[0] for gap in (-6, 0, 6)] == ["0.000", "0.500", "1.000"]


def test_imbalance_lowers_precision_but_not_auc():
    explorer = explorers.ImbalanceExplorer()
    balanced, rare = bold(explorer), bold(explorer, copies=100)
    assert balanced[0] == rare[0]
    assert float(rare[1]) < float(balanced[1]) / 2
    assert (balanced[2], rare[2]) == ("0.870", "0.063")


def test_a_dearer_miss_lowers_the_threshold():
    explorer = explorers.CostExplorer()
    prices = positions(explorer.controls["fn_cost"])
    thresholds = [float(bold(explorer, fn_cost=price)[0]) for price in prices]
    assert thresholds == sorted(thresholds, reverse=True)
    assert len(set(thresholds)) > 3
