"""CHAID's merging of one attribute's values, a pair at a time."""

from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from course_lib import datasets
from course_lib.explorers.base import Explorer, Frame
from course_lib.explorers.controls import slider
from course_lib.figures.canvas import Canvas
from course_lib.figures.chaid import MOST_VALUES, root_trial
from course_lib.figures.palette import INK, class_styles, tint
from course_lib.trees import CHAID
from course_lib.trees.chaid import ChiTrial, Group
from course_lib.worked import Solution
from course_lib.worked.text import number, plural
from course_lib.worked.trees import chaid as worked
from course_lib.worked.trees.pieces import Room

ON_A_SLIDE = Room(values=MOST_VALUES, classes=4, splits=9)


def borrowers() -> Any:
    """120 made-up borrowers, 20 for each kind of job and home."""
    import pandas as pd

    repaid = {"Salaried": (18, 14), "Retired": (17, 11), "Casual": (7, 5)}
    rows = [
        (job, home, "Yes" if at < count else "No")
        for job, counts in repaid.items()
        for home, count in zip(("Owns", "Rents"), counts, strict=True)
        for at in range(20)
    ]
    return pd.DataFrame(rows, columns=["Job", "Home", "Repays"], index=range(1, len(rows) + 1))


class MergeExplorer(Explorer):
    """Which values of an attribute behave alike at the root? Heart disease, or your own tree."""

    def __init__(self, attribute: str = "chest pain", model: CHAID | None = None) -> None:
        if model is None:
            heart = datasets.heart_disease()
            model = CHAID(max_depth=1).fit(heart.iloc[:, :-1], heart.iloc[:, -1])
        self.model, self.trial = model, root_trial(model, attribute)
        self.lines = _order_of_lines(self.trial)

        self.canvas = Canvas(width=540, height=370)
        axes = self.canvas.axes[0]
        axes.set(xlim=(-0.01, 1.01), ylim=(len(self.lines) - 0.5, -0.5), xlabel="share of the rows")
        labels = [self.trial.condition((line,)).text[:20] for line in self.lines]
        axes.set_yticks(range(len(labels)), labels)
        self.bars = [
            self.canvas.moving(axes.add_patch(Polygon([[0, 0]], fc=tint(style.colour, 0.8), lw=0)))
            for style in class_styles(model.classes_)
        ]
        axes.legend(
            self.bars,
            [f"{model.training_.target}: {model.classes_[0]}", *map(str, model.classes_[1:])],
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=3,
            frameon=False,
            borderaxespad=0,
            columnspacing=1,
            handlelength=1,
        )
        self.outline = self.canvas.moving(axes.plot([], [], color=INK, lw=3, clip_on=False)[0])
        super().__init__(step=slider("round", 1, len(self.trial.rounds), 1))

    def frame(self, step: int) -> Frame:
        trial, stage = self.trial, self.trial.rounds[step - 1]
        counts = np.array([trial.counts[list(group)].sum(axis=0) for group in stage.groups])
        right = counts.cumsum(axis=1) / counts.sum(axis=1, keepdims=True)
        left = np.c_[np.zeros(len(right)), right[:, :-1]]
        spans = [self._span(group) for group in stage.groups]
        for bar, starts, ends in zip(self.bars, left.T, right.T, strict=True):
            # One polygon holds all of a class's boxes: it goes back to the corner between them.
            boxes = [[(0, 0), *_box(*box)] for box in zip(starts, ends, spans, strict=True)]
            bar.set_xy(np.concatenate(boxes))  # type: ignore[attr-defined]
        merging = stage.merged.groups if stage.merged else ()
        corners = [[*_box(0, 1, self._span(group)), (np.nan, np.nan)] for group in merging]
        self.outline.set_data(*np.reshape(corners, (-1, 2)).T)

        sums, caption = Solution(), worked.decision(trial, stage, self.model.alpha_merge)
        if stage.merged or len(stage.groups) > 2:
            worked.pair_table(sums, trial, stage, ON_A_SLIDE)
        if not stage.merged:
            worked.group_table(sums, trial, stage, self.model.classes_, ON_A_SLIDE)
            caption += (
                f" χ² = {number(trial.chi_square, 1)}, p = {worked.p_text(trial.p)}. "
                f"Multiplied by {trial.multiplier}, the adjusted p is "
                f"**{worked.p_text(trial.adjusted_p)}**."
            )
        alt = f"The classes' shares in {plural(len(spans), 'group')} of {trial.attribute}."
        return Frame([self.canvas.picture(alt), sums], caption)

    def _span(self, group: Group) -> tuple[float, float]:
        places = [self.lines.index(line) for line in group]
        return min(places) - 0.38, max(places) + 0.38


def _box(left: float, right: float, span: tuple[float, float]) -> list[tuple[float, float]]:
    top, bottom = span
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def _order_of_lines(trial: ChiTrial) -> list[int]:
    """The values in an order in which every group that ever forms is one block."""
    blocks = {group: list(group) for group in trial.rounds[0].groups}
    for stage in trial.rounds:
        if stage.merged:
            a, b = stage.merged.groups
            blocks[tuple(sorted(a + b))] = blocks[a] + blocks[b]
    return [line for group in trial.rounds[-1].groups for line in blocks[group]]
