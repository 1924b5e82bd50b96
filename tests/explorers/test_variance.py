import re
from itertools import combinations

import numpy as np
from pytest import approx
from sklearn.tree import DecisionTreeClassifier

from course_lib import datasets
from course_lib.explorers.ensembles import VarianceExplorer
from course_lib.explorers.surface import Touch


def numbers(frame):
    return [float(n) for n in re.findall(r"\*\*([\d.]+)%", frame.caption)]


def faint_lines(explorer):
    return [sum(len(line.get_xdata()) > 0 for line in side.earlier) for side in explorer.sides]


def test_the_trees_vary_as_scikit_learns_do_and_the_forests_less():
    tree, forest, trees, forests = numbers(VarianceExplorer().move(count=8))
    new, said = datasets.moons(2000, 0.3, seed=1), []
    for table in (datasets.moons(150, 0.3, seed=seed) for seed in range(2, 10)):
        model = DecisionTreeClassifier(random_state=0).fit(table[["x1", "x2"]], table["class"])
        said.append(model.predict(new[["x1", "x2"]]))
    assert tree == approx(100 * np.mean(said != new["class"].to_numpy()), abs=1)
    assert trees == approx(100 * np.mean([a != b for a, b in combinations(said, 2)]), abs=1.5)
    assert forest < tree - 2
    assert forests < 0.7 * trees


def test_each_press_leaves_a_line_and_the_oldest_go():
    explorer = VarianceExplorer()
    for kind in ("press", "press", "remove"):
        explorer.touch(Touch(kind, "resample", 0, 0))
    assert faint_lines(explorer) == [2, 2]
    explorer.work.undo()
    assert faint_lines(explorer) == [1, 1]
    assert explorer.move(count=21).caption.startswith("The last 20 training sets")
    assert faint_lines(explorer) == [19, 19]
