"""The sliders and pictures of the lessons on real data and on rare classes."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import ColumnTransformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from course_lib.evaluation import reliability
from course_lib.explorers.controls import positions
from course_lib.explorers.evaluation import (
    FillExplorer,
    GroupExplorer,
    PlattExplorer,
    TargetLeakExplorer,
    WeightExplorer,
)
from course_lib.explorers.evaluation.untidy import target_encoding
from course_lib.figures.evaluation import rare_class, real_data


def bold(frame):
    return [float(number) for number in re.findall(r"\*\*([\d.]+)%?\*\*", frame.caption)]


def test_filling_moves_the_mean_and_the_spread():
    explorer = FillExplorer(pd.Series([100, np.nan, 140]))
    assert bold(explorer.move(value=120)) == [120, 20]
    assert bold(explorer.move(value=0))[0] == 80


def test_an_unseen_category_gets_the_overall_mean():
    encoded = target_encoding(np.array([0, 0, 1]), np.array([1, 0, 1]), np.array([0, 1, 2]))
    assert encoded == pytest.approx([1 / 2, 1, 2 / 3])


def test_only_the_leak_predicts_coin_tosses_and_large_categories_shrink_it():
    explorer = TargetLeakExplorer()
    leaky, honest = bold(explorer.move(size=2))
    assert leaky > 0.8
    assert honest == pytest.approx(0.5, abs=0.08)
    assert bold(explorer.move(size=120))[0] < 0.6


def test_a_weight_cuts_near_the_threshold_that_it_stands_for():
    explorer = WeightExplorer()
    for weight in positions(explorer.controls["weight"]):
        weighted, plain = bold(explorer.move(weight=weight))
        assert weighted == pytest.approx(plain, abs=0.25)


def test_platt_scaling_by_hand():
    explorer = PlattExplorer([0, 1], [-np.log(2), np.log(2)])
    assert bold(explorer.move(a=2, b=0)) == pytest.approx([(1 / 5) ** 2])


def test_a_groups_threshold_moves_its_rates_alone():
    explorer = GroupExplorer([1, 1, 0, 0] * 2, [0.3, 0.07, 0.07, 0.01] * 2, np.arange(8) < 4)
    assert bold(explorer.current) == [100, 67, 50]
    frame = explorer.move(threshold=0.1)
    assert bold(frame) == [50, 100, 0]
    assert re.findall(r"(\d+)% and", frame.caption) == ["100", "67", "50"]


def test_the_pipeline_diagram_follows_one_row():
    table = pd.DataFrame({"speed": [80, 110, np.nan, 120, 200], "sky": list("abcab")})
    numbers = Pipeline([("fill", SimpleImputer(strategy="median")), ("scale", StandardScaler())])
    words = OneHotEncoder(sparse_output=False)
    prepare = ColumnTransformer([("numbers", numbers, ["speed"]), ("words", words, ["sky"])])
    model = Pipeline([("prepare", prepare), ("model", DummyClassifier())])
    picture = real_data.draw_pipeline(model.fit(table, [0, 0, 0, 0, 1]), table.iloc[[2]])
    assert picture.alt.endswith("gets 1 + 3 = 4 columns, and says p = 0.20.")
    assert {b"NaN", b"115", b"001"} <= set(re.findall(rb">(\w+)</text>", picture.data))


def test_pictures_of_columns_and_new_rows_state_their_numbers():
    table = pd.DataFrame({"height": [0, 0, 200, 200], "speed": [1, 5, 1, 5]})
    assert (
        "σ = 100 and 2" in real_data.draw_scaling(table, StandardScaler().fit_transform(table)).alt
    )
    by_class = real_data.draw_by_class({"Speed": table["speed"]}, pd.Series([0, 1, 0, 1]))
    assert "medians 1 and 5" in by_class.alt
    assert "new row (4, 2)" in rare_class.draw_smote(0.5).alt
    curves = rare_class.draw_calibrators(np.array([1.0, 2.0]), [0, 1], {"it": lambda s: s / 4})
    assert curves.alt == "it: 0.25, 0.50."


def test_pictures_state_their_numbers():
    table = pd.DataFrame({"whole": [1, 2, 3, 4], "holed": [1, None, 3, 4]})
    assert real_data.draw_missing(table).alt.endswith(": holed 25%.")
    gains = {"it": np.array([0.3, -0.1, 0.1])}
    assert real_data.draw_gains(gains, "Gain").alt == "it gains 0.100, and wins 2 of 3 folds."
    y, p = [0, 1, 0, 1], np.array([0.2, 0.2, 0.6, 0.8])
    assert "1 of 2 at 0.20, 1 of 2 at 0.70" in rare_class.draw_bins(reliability(y, p, 2)).alt
    assert "Brier 0.270" in rare_class.draw_reliabilities(y, {"it": p}).alt
    points = rare_class.draw_operating_points(y, {"it": (p, 0.7)})
    assert "recall 0.50, precision 1.00" in points.alt
