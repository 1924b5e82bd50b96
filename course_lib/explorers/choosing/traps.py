"""Two ways to fool yourself: a lucky split, and a leak."""

import numpy as np

from course_lib import datasets
from course_lib.arrays import TIE, Floats, Ints
from course_lib.bayes import NaiveBayes
from course_lib.encoding import Column, Table
from course_lib.evaluation import stratified_folds, train_test_split
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import ladder, slider
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import ACCENT, GREY, INK
from course_lib.frozen import Stream
from course_lib.linear import LogisticRegression
from course_lib.worked.text import percent, plural

N_SPLITS = 30


class LuckExplorer(Explorer):
    """Does the better of two models depend on which rows were held out?

    X and y are training rows. Without them, it takes those of the heart disease table.
    """

    def __init__(self, X: Table = None, y: Column = None) -> None:
        if X is None:
            heart = datasets.heart_disease()
            X, _, y, _ = train_test_split(heart.iloc[:, :-1], heart.iloc[:, -1])
        models = {"logistic regression": LogisticRegression(), "naive Bayes": NaiveBayes()}
        splits = (train_test_split(X, y, random_state=seed) for seed in range(1, N_SPLITS + 1))
        self.scores = np.array(  # (split, model)
            [
                [model.fit(X_fit, y_fit).score(X_held, y_held) for model in models.values()]
                for X_fit, X_held, y_fit, y_held in splits
            ]
        )
        self.canvas = Canvas(width=600, height=350)
        axes, moving = self.canvas.axes[0], self.canvas.moving
        axes.set(xlim=(0, N_SPLITS + 1), ylim=(self.scores.min() - 0.02, self.scores.max() + 0.02))
        axes.set(xlabel="random split", ylabel="validation accuracy")
        self.links = moving(axes.plot([], [], color=GREY, lw=1)[0])
        self.dots = [
            moving(axes.plot([], [], "D", color=ACCENT, ms=6)[0]),
            moving(axes.plot([], [], "o", color=INK, mfc="none", ms=10)[0]),
        ]
        self.canvas.figure.legend(
            self.dots, models, loc="outside upper center", ncols=2, frameon=False
        )
        super().__init__(split=slider("split", 1, N_SPLITS, N_SPLITS))

    def frame(self, split: int) -> Frame:
        scores, places = self.scores[:split], np.arange(1, split + 1)
        for dots, column in zip(self.dots, scores.T, strict=True):
            dots.set_data(places, column)
        self.links.set_data(places.repeat(3), np.c_[scores, np.full(split, np.nan)].ravel())
        lead = scores[:, 0] - scores[:, 1]
        caption = (
            f"Split {split}: logistic regression {percent(scores[-1, 0])}, naive Bayes "
            f"{percent(scores[-1, 1])}. After {plural(split, 'split')}, logistic regression has "
            f"won **{(lead > TIE).sum()}** and naive Bayes **{(lead < -TIE).sum()}**, with "
            f"{plural(int((abs(lead) <= TIE).sum()), 'tie')}. The scores run from "
            f"{percent(scores.min())} to {percent(scores.max())}."
        )
        return Frame([self.canvas.picture("Two models' accuracy on each split so far.")], caption)


N_ROWS, N_KEPT = 100, 10
WIDTHS = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000]


def most_telling(X: Floats, y: Ints) -> Ints:
    """The columns in which the means of the two classes lie furthest apart."""
    gap = np.abs(X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0))
    return np.argsort(-gap, kind="stable")[:N_KEPT]


def accuracy_after_choosing(X: Floats, y: Ints, leak: bool) -> float:
    """Cross-validate naive Bayes on columns chosen from every row, or from the training rows."""
    folds, scores = stratified_folds(y), []
    for fold in range(5):
        train, held_out = folds != fold, folds == fold
        kept = X[:, most_telling(X, y) if leak else most_telling(X[train], y[train])]
        scores.append(NaiveBayes().fit(kept[train], y[train]).score(kept[held_out], y[held_out]))
    return float(np.mean(scores))


class LeakExplorer(Explorer):
    """Can choosing columns make pure noise look predictable?"""

    def __init__(self) -> None:
        noise = Stream("leak").uniform(N_ROWS * WIDTHS[-1]).reshape(N_ROWS, -1)
        y = np.arange(N_ROWS) % 2
        self.scores = np.array(  # (width, leak or not)
            [
                [accuracy_after_choosing(noise[:, :n], y, leak) for leak in (True, False)]
                for n in WIDTHS
            ]
        )
        self.canvas = Canvas(width=600, height=350)
        axes, moving = self.canvas.axes[0], self.canvas.moving
        axes.set(xscale="log", xlim=(8, 6000), ylim=(0.3, 1))
        axes.set(xlabel="columns of noise to choose from", ylabel="cross-validated accuracy")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.axhline(0.5, color=GREY, ls=":", label="the truth: a coin")
        self.lines = [
            moving(axes.plot([], [], "D-", color=ACCENT, label="chosen on all the rows")[0]),
            moving(axes.plot([], [], "o-", color=INK, label="chosen inside each round")[0]),
        ]
        axes.legend(loc="upper left", frameon=False, fontsize=9)
        super().__init__(width=ladder("columns", WIDTHS, WIDTHS[-1]))

    def frame(self, width: int) -> Frame:
        seen = WIDTHS.index(width) + 1
        for line, scores in zip(self.lines, self.scores.T, strict=True):
            line.set_data(WIDTHS[:seen], scores[:seen])
        leaky, honest = map(percent, self.scores[seen - 1])
        caption = (
            f"The best {N_KEPT} of {width:,} columns score **{leaky}** if they are chosen on all "
            f"the rows, and **{honest}** if each round chooses on its own training rows."
        )
        return Frame([self.canvas.picture("Accuracy against the number of columns.")], caption)
