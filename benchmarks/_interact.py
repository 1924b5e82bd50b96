"""One explorer of each kind, written the usual way: `interact`, pyplot and scikit-learn.

Each function prepares whatever the main slider does not change, and gives the callback. That
draws the explorer's picture, from the same rows at the same size, and prints its numbers.
"""

from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import LinearSegmentedColormap, ListedColormap
from scipy.special import expit
from scipy.stats import norm
from sklearn import ensemble, linear_model, metrics, naive_bayes, svm, tree

from course_lib import datasets
from course_lib.evaluation import train_test_split
from course_lib.explorers import bayes, linear
from course_lib.explorers.base import Explorer
from course_lib.explorers.ensembles.bagging import N_TREES, VoteExplorer
from course_lib.explorers.evaluation.examples import two_hundred_patients
from course_lib.explorers.evaluation.thresholds import ThresholdExplorer
from course_lib.explorers.svm.kernels import RbfExplorer
from course_lib.explorers.trees.size import RegressionTreeExplorer, ResampleExplorer
from course_lib.figures.canvas import PIXELS_PER_INCH
from course_lib.figures.palette import ACCENT, BLUE, GREEN, INK, ORANGE, tint
from course_lib.figures.students import HOURS, PASSED

Callback = Callable[[Any], None]
COLOURS = [BLUE, ORANGE, GREEN]
TINTS = [tint(colour) for colour in COLOURS]
SHADES = LinearSegmentedColormap.from_list("shades", [TINTS[0], "white", TINTS[1]])


def _axes(width: int, height: int, columns: int = 1, **options: Any) -> Any:
    size = (width / PIXELS_PER_INCH, height / PIXELS_PER_INCH)
    return plt.subplots(1, columns, figsize=size, dpi=PIXELS_PER_INCH, **options)[1]


def _arrays(table: Any) -> tuple[Any, Any]:
    return table.iloc[:, :2].to_numpy(), table.iloc[:, -1].factorize(sort=True)[0]


class _Plane:
    def __init__(self, X: Any, names: Any = ("x₁", "x₂"), resolution: int = 200) -> None:
        low, high = (
            X.min(axis=0) - 0.08 * np.ptp(X, axis=0),
            X.max(axis=0) + 0.08 * np.ptp(X, axis=0),
        )
        self.mesh = np.meshgrid(*np.linspace(low, high, resolution).T)
        self.grid = np.column_stack([axis.ravel() for axis in self.mesh])
        self.extent, self.names = (low[0], high[0], low[1], high[1]), names

    def show(self, axes: Any, values: Any, X: Any, y: Any, sizes: Any = 25, **colours: Any) -> None:
        image = values.reshape(self.mesh[0].shape)
        axes.imshow(image, extent=self.extent, origin="lower", aspect="auto", **colours)
        for code in np.unique(y):
            size = np.broadcast_to(sizes, len(y))[y == code]
            axes.scatter(
                *X[y == code].T, size, COLOURS[code], marker="o^s"[code], label="ABC"[code]
            )
        axes.set(xlabel=self.names[0], ylabel=self.names[1])


def sigmoid() -> Callback:
    hours = np.linspace(0, 6, 121)

    def show(w: float) -> None:
        axes = _axes(560, 340)
        axes.scatter(HOURS, PASSED, c=[COLOURS[y] for y in PASSED])
        axes.plot(hours, expit(w * hours - 3), color=INK, lw=2.5)
        axes.plot(3 / w if w else np.nan, 0.5, "D", color=ACCENT)
        axes.axhline(0.5, ls=":")
        axes.set(xlim=(0, 6), xlabel="hours of study", ylabel="probability of a pass")
        print(f"For 4 hours, z = {4 * w - 3:.1f} and p = {expit(4 * w - 3):.3f}.")

    return show


def logistic_regions() -> Callback:
    rows = datasets.penguins().dropna(subset="bill length (mm)").query("species != 'Gentoo'")
    X, X_test, y, y_test = train_test_split(*_arrays(rows))
    plane = _Plane(X, rows.columns, resolution=140)

    def show(C: float) -> None:
        model, axes = linear_model.LogisticRegression(C=C).fit(X, y), _axes(560, 370)
        p = model.predict_proba(plane.grid)[:, 1]
        plane.show(axes, p, X, y, cmap=SHADES, vmin=0, vmax=1)
        axes.contour(*plane.mesh, p.reshape(140, 140), [0.1, 0.5, 0.9], colors=INK)
        axes.legend(loc="lower left")
        print(f"Accuracy {model.score(X, y):.0%}, {model.score(X_test, y_test):.0%}; {model.coef_}")

    return show


def bell_curves() -> Callback:
    name = bayes.BellCurveExplorer.NAME
    rows = datasets.penguins().dropna(subset=name)
    model = naive_bayes.GaussianNB().fit(rows[[name]].to_numpy(), rows["species"])
    bells, grid = norm(model.theta_[:, 0], model.var_[:, 0] ** 0.5), np.linspace(165, 240, 300)
    curves = bells.pdf(grid[:, None]), model.predict_proba(grid[:, None])

    def show(length: int) -> None:
        here, both = (bells.pdf(length), model.predict_proba([[length]])[0]), _axes(1000, 320, 2)
        for axes, lines, dots, title in zip(both, curves, here, ("density", "P"), strict=True):
            axes.plot(grid, lines, label=model.classes_)
            axes.scatter([length] * 3, dots, c=COLOURS)
            axes.axvline(length)
            axes.set(xlabel=name, ylabel=title)
        both[0].legend(loc="upper right")
        print(f"Prior × density: {model.class_prior_ * here[0]}; posteriors {here[1]}.")

    return show


def rbf_boundary() -> Callback:
    points, classes = _arrays(datasets.moons(400, 0.3))
    X, y, plane = points[:100], classes[:100], _Plane(points, resolution=72)

    def show(gamma: float) -> None:
        model, axes = svm.SVC(gamma=gamma).fit(X, y), _axes(560, 380)
        z = model.decision_function(plane.grid)
        plane.show(axes, z, X, y, cmap=SHADES, vmin=-1, vmax=1, interpolation="bilinear")
        axes.contour(*plane.mesh, z.reshape(72, 72), [0], colors=INK)
        axes.scatter(*model.support_vectors_.T, 90, fc="none", ec=INK, lw=0.5)
        axes.legend(loc="lower left")
        print(f"Accuracy {model.score(X, y):.0%}, {model.score(points[100:], classes[100:]):.0%}")

    return show


def regression_tree() -> Callback:
    cars, depths = datasets.auto_mpg(), range(13)
    X, X_test, y, y_test = train_test_split(
        cars[["weight (lb)"]].to_numpy(), cars["mpg"], stratify=False
    )
    # scikit-learn has no depth 0, but a tree that may not split is the same thing.
    models = [tree.DecisionTreeRegressor(min_samples_split=len(y) + 1).fit(X, y)]
    models += [tree.DecisionTreeRegressor(max_depth=depth).fit(X, y) for depth in depths[1:]]
    parts, weights = [(X, y), (X_test, y_test)], np.linspace(1500, 5250, 1500)
    errors = [[metrics.mean_squared_error(y, m.predict(X)) for X, y in parts] for m in models]

    def show(depth: int) -> None:
        left, right = _axes(960, 350, 2, width_ratios=[3, 2])
        left.plot(X, y, "o", ms=3.5, alpha=0.6)
        left.plot(weights, models[depth].predict(weights[:, None]), color=ACCENT)
        left.set(xlabel="weight (lb)", ylabel="miles per gallon")
        right.plot(depths, errors, label=["training", "test"])
        right.plot([depth] * 2, errors[depth], "o", color=ACCENT)
        right.set(xlabel="greatest depth", ylabel="mean squared error")
        right.legend(loc="upper right")
        print(f"{models[depth].get_n_leaves()} leaves; mean squared errors {errors[depth]}.")

    return show


def two_trees() -> Callback:
    names = ["bill length (mm)", "flipper length (mm)"]
    X, y = _arrays(datasets.penguins()[[*names, "species"]].dropna().sample(frac=1, random_state=0))
    plane = _Plane(X, names)
    first = tree.DecisionTreeClassifier(max_depth=2).fit(X[:60], y[:60]).predict(plane.grid)

    def show(draw: int) -> None:
        random, rows = np.random.default_rng(draw), np.arange(60)
        gone = random.choice(60, 5, replace=False)
        rows[gone] = 60 + random.choice(len(y) - 60, 5, replace=False)
        model = tree.DecisionTreeClassifier(max_depth=2).fit(X[rows], y[rows])
        predicted, both = model.predict(plane.grid), _axes(960, 410, 2)
        for axes, classes, shown in zip(both, (first, predicted), (range(60), rows), strict=True):
            plane.show(axes, classes, X[shown], y[shown], cmap=ListedColormap(TINTS), vmax=2)
            axes.legend(loc="upper left")
        both[0].scatter(*X[gone].T, marker="x", c=INK)
        both[1].scatter(*X[rows[gone]].T, 140, fc="none", ec=INK)
        print(f"{np.mean(predicted != first):.0%} of the picture has another class.")

    return show


def bagging_vote() -> Callback:
    X, y = _arrays(datasets.moons(500, 0.3, seed=13))
    plane = _Plane(X, resolution=150)
    alone = tree.DecisionTreeClassifier().fit(X, y).predict(plane.grid)
    X_test, y_test = _arrays(datasets.moons(2000, 0.3, seed=1))
    model = ensemble.BaggingClassifier(n_estimators=N_TREES, random_state=0).fit(X, y)
    ballots = np.array([member.predict(plane.grid) for member in model.estimators_])
    said = np.array([member.predict(X_test) for member in model.estimators_])

    def show(trees: int) -> None:
        panels = {"one tree": alone, "bagging": 1 * (ballots[:trees].mean(axis=0) > 0.5)}
        for axes, (title, classes) in zip(_axes(920, 380, 2), panels.items(), strict=True):
            plane.show(axes, classes, X, y, 12, cmap=SHADES)
            axes.contour(*plane.mesh, classes.reshape(150, 150), [0.5], colors=INK)
            axes.legend(loc="lower left")
            axes.set_title(title)
        print(f"Test error {np.mean((said[:trees].mean(axis=0) > 0.5) != y_test):.1%}.")

    return show


def roc_threshold() -> Callback:
    curve = two_hundred_patients()
    scores, sick = curve.thresholds[1:], curve.positives > 0  # no two scores are equal
    (fpr, tpr, _), edges = metrics.roc_curve(sick, scores), np.linspace(0, 1, 21)
    up, down = (np.histogram(scores[rows], edges)[0] for rows in (sick, ~sick))

    def show(threshold: float) -> None:
        hills, roc, matrix = _axes(1080, 330, 3, width_ratios=[4, 3, 3])
        (tn, fp), (fn, tp) = counts = metrics.confusion_matrix(sick, scores >= threshold)
        hills.stairs(up, edges, fill=True)
        hills.stairs(-down, edges, fill=True)
        hills.axvspan(0, threshold, fc="white", alpha=0.65)
        hills.axvline(threshold, color=ACCENT)
        hills.set(xlabel="Score", ylabel="Rows")
        roc.plot(fpr, tpr, color=GREEN)
        roc.plot(fp / (fp + tn), tp / (tp + fn), "o", color=ACCENT)
        roc.set(xlabel="False positive rate", ylabel="True positive rate")
        metrics.ConfusionMatrixDisplay(counts).plot(ax=matrix, colorbar=False)
        print(f"At {threshold}, TPR = {tp / (tp + fn):.3f} and FPR = {fp / (fp + tn):.3f}.")

    return show


PEERS: dict[type[Explorer], Callable[[], Callback]] = {
    linear.SigmoidExplorer: sigmoid,
    linear.PenguinBoundaryExplorer: logistic_regions,
    RegressionTreeExplorer: regression_tree,
    ResampleExplorer: two_trees,
    VoteExplorer: bagging_vote,
    bayes.BellCurveExplorer: bell_curves,
    RbfExplorer: rbf_boundary,
    ThresholdExplorer: roc_threshold,
}
