"""CHAID by hand: merge the values that are alike, and test the groups that are left."""

import math
from collections.abc import Sequence
from decimal import Decimal
from functools import partial

import numpy as np

from course_lib.arrays import Labels
from course_lib.encoding import Table
from course_lib.models import Training
from course_lib.trees.chaid import CHAID, ChiTrial, MergeRound, PairTest
from course_lib.trees.skeleton import Step
from course_lib.worked import Solution, explain
from course_lib.worked.classes import class_headings, class_order
from course_lib.worked.text import bold, cell, frac, md, number, plural, trimmed
from course_lib.worked.trees import pieces
from course_lib.worked.trees.pieces import ENDLESS, Room, mix, place
from course_lib.worked.trees.prediction import one_prediction
from course_lib.worked.trees.skeleton import rows_left, work_nodes

WHO_MAY_MERGE = {
    "nominal": "Any two values may merge.",
    "ordinal": "The values have an order, so only neighbours may merge.",
    "floating": "Only neighbours may merge, but the missing values may merge with any value.",
}
MOST_ROUNDS_IN_FULL = 4


@explain.register
def chaid(model: CHAID, row: Table = None, *, full: bool = False) -> Solution:
    """The fit, or one row's prediction. A big fit is shortened, unless `full`."""
    if row is not None:
        return one_prediction(model, row)
    room = ENDLESS if full else Room(nodes=8 if len(model.training_.y) <= Room.rows else 3)
    solution = Solution(f"CHAID for {md(model.training_.target)}")
    solution.say(
        "$O$ is an observed count, and $E$ is the count expected if the class did not depend on "
        "the group. The p-value is the chance of so large a $\\chi^2$ in that case."
    ).formula(
        r"E = \frac{\text{group total} \times \text{class total}}{n} \qquad "
        r"\chi^2 = \sum \frac{(O - E)^2}{E}",
        r"\text{degrees of freedom} = (\text{groups} - 1)(\text{classes} - 1)",
    ).say(
        f"Merge the pair with the highest p while that p is above {cell(model.alpha_merge)}. "
        + "Multiply each attribute's p by the number of ways to form that many groups (the "
        "Bonferroni correction). "
        * model.bonferroni
        + f"Split on the lowest p, if it is at most {cell(model.alpha_split)}. {pieces.ROUNDING}"
    )
    work_nodes(solution, model, partial(_decision_node, model=model), room)
    return pieces.finished_tree(solution, model, room)


def _decision_node(
    solution: Solution, step: Step[ChiTrial], training: Training, room: Room, model: CHAID
) -> None:
    node, here, classes = step.node, place(step.node), training.classes
    solution.step(f"{here}: the rows")
    rows_left(solution, step, training, room)
    solution.say(f"{plural(node.weight, 'row')}: {mix(node.counts, classes, room.classes)}.")

    varying = [trial for trial in step.trials if len(trial.values) > 1]
    n_worked = len(varying) if len(varying) <= room.attributes else 3
    for trial in _lowest(varying, n_worked):
        solution.step(f"{here}: merging and testing {md(trial.attribute)}")
        _merges(solution, trial, classes, model.alpha_merge, room)
        final_test(solution, trial, classes, room)

    solution.step(f"{here}: the lowest p")
    pieces.shortened(solution, n_worked, len(varying), "attributes' sums")
    chosen = step.chosen
    solution.table(
        ["Attribute", "Groups", "χ²", "p", "Multiplier", "Adjusted p"],
        (pieces.marked(_line(t), t is chosen) for t in _lowest(varying, 2 * room.attributes)),
    )
    if chosen is None:
        solution.say(f"No adjusted p is at most {cell(model.alpha_split)}.")
        return
    if step.tied:
        names = [md(trial.attribute) for trial in (chosen, *step.tied)]
        solution.say(f"{pieces.tie(names)}. A tie goes to the first column.")
    solution.say(
        f"The lowest adjusted p is {p_text(chosen.adjusted_p)}, which is at most "
        f"{cell(model.alpha_split)}, so split on {bold(chosen.attribute)}."
    )
    pieces.branches(solution, node, room)


def _merges(solution: Solution, trial: ChiTrial, classes: Labels, alpha: float, room: Room) -> None:
    first = trial.rounds[0].groups
    group_table(solution, trial, trial.rounds[0], classes, room)
    if len(first) < len(trial.values):
        solution.say(f"The {len(trial.values)} values are first gathered in {len(first)} groups.")
    if len(first) > 2:
        solution.say(WHO_MAY_MERGE[trial.scale])
    if room is ENDLESS or len(trial.rounds) <= MOST_ROUNDS_IN_FULL:
        for stage in trial.rounds:
            if len(stage.groups) > 2:
                pair_table(solution, trial, stage, room)
            solution.say(decision(trial, stage, alpha))
        return
    solution.say("*Shortened: each round shows only the pair that merges.*")
    merges = [stage.merged for stage in trial.rounds if stage.merged]
    solution.table(["Merge", "With", "χ²", "p"], (_pair(trial, m) for m in merges[: room.splits]))
    pieces.shortened(solution, room.splits, len(merges), "merges")
    solution.say(decision(trial, trial.rounds[-1], alpha))


def group_table(
    solution: Solution, trial: ChiTrial, stage: MergeRound, classes: Labels, room: Room
) -> None:
    labels = [trial.condition(group).text for group in stage.groups]
    counts = np.array([trial.counts[list(group)].sum(axis=0) for group in stage.groups])
    pieces.counts_table(solution, trial.attribute, labels, counts, classes, room)


def pair_table(solution: Solution, trial: ChiTrial, stage: MergeRound, room: Room) -> None:
    """The test of each pair that may merge, with the pair that does in bold."""
    scores = (pair.p + (pair is stage.merged) for pair in stage.pairs)
    solution.table(
        ["Group", "Against", "χ²", "p"],
        (
            pieces.marked(_pair(trial, pair), pair is stage.merged)
            for pair in pieces.leading(stage.pairs, scores, room.splits)
        ),
    )
    pieces.shortened(solution, room.splits, len(stage.pairs), "pairs")


def _pair(trial: ChiTrial, pair: PairTest) -> list[str]:
    labels = [trial.condition(group).text for group in pair.groups]
    return [*labels, number(pair.chi_square), p_text(pair.p)]


def decision(trial: ChiTrial, stage: MergeRound, alpha: float) -> str:
    """What one round of merging does, and why."""
    if (pair := stage.merged) is None:
        if len(stage.groups) <= 2:
            return f"With {plural(len(stage.groups), 'group')}, there is nothing more to merge."
        return f"No pair has p above {cell(alpha)}, so merging stops at {len(stage.groups)} groups."
    a, b = (bold(trial.condition(group).text) for group in pair.groups)
    if stage.too_small:
        return f"A group has too few rows, so merge {a} with {b}, although they differ."
    n_equal = sum(math.isclose(other.p, pair.p) for other in stage.pairs)
    tie = f" {n_equal} pairs tie, and a tie goes to the first." * (n_equal > 1)
    return f"The highest p is {p_text(pair.p)}, above {cell(alpha)}, so merge {a} with {b}.{tie}"


def final_test(solution: Solution, trial: ChiTrial, classes: Labels, room: Room) -> None:
    """The test of the groups that merging has left."""
    order, groups = class_order(classes), trial.rounds[-1].groups
    observed, expected = trial.group_counts[:, order], trial.expected[:, order]
    terms = [r"\sum \frac{(O - E)^2}{E}"]
    if len(classes) <= room.classes and len(groups) <= room.values:
        solution.table(
            ["O (and E)", *class_headings(classes)],
            (
                [
                    trial.condition(group).text,
                    *(f"{trimmed(o)} ({trimmed(e)})" for o, e in zip(seen, due, strict=True)),
                ]
                for group, seen, due in zip(groups, observed, expected, strict=True)
            ),
        )
        if observed.size <= room.splits:
            cells = zip(observed.ravel(), expected.ravel(), strict=True)
            terms = [
                f"+ {frac(f'({trimmed(o)} - {trimmed(e)})^2', trimmed(e))}" for o, e in cells if e
            ]
    solution.formula(*pieces.sum_lines(r"\chi^2", terms, trial.chi_square, per_line=3))
    freedom = plural(trial.dof, "degree")
    said = f"With {freedom} of freedom, p = {p_text(trial.p)}."
    if trial.multiplier > 1:
        said += (
            f" There are {_ways(trial)} ways to merge {len(trial.values)} values into "
            f"{len(groups)} groups. Multiplied by that, and capped at 1, the adjusted p is "
            f"{p_text(trial.adjusted_p)}."
        )
    solution.say(said)


def _line(trial: ChiTrial) -> list[object]:
    adjusted = p_text(trial.adjusted_p) if trial.usable else "too few rows"
    sums = number(trial.chi_square), p_text(trial.p), _ways(trial)
    return [trial.attribute, len(trial.group_counts), *sums, adjusted]


def _lowest(trials: Sequence[ChiTrial], most: int) -> list[ChiTrial]:
    scores = (1e3 * trial.best - math.log(max(trial.adjusted_p, 1e-300)) for trial in trials)
    return pieces.leading(trials, scores, most)


def _ways(trial: ChiTrial) -> str:
    return str(trial.multiplier) if trial.multiplier < 10**6 else _power(Decimal(trial.multiplier))


def p_text(p: float) -> str:
    """Three decimals, or a power of ten for a p that they would hide."""
    if p < 1e-300:
        return "almost 0"
    return number(p) if p >= 0.001 else _power(Decimal(p))


def _power(value: Decimal) -> str:
    digits, exponent = f"{value:.1e}".split("e")
    return f"{digits} × 10{exponent.translate(str.maketrans('-0123456789', '⁻⁰¹²³⁴⁵⁶⁷⁸⁹', '+'))}"
