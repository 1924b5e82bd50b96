"""ID3 as it is written in an exam: entropy, a table for each attribute, the gain, and again."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from course_lib.arrays import TIE, Labels
from course_lib.encoding import Table
from course_lib.models import Training
from course_lib.trees.id3 import ID3, GainTrial
from course_lib.trees.skeleton import Step
from course_lib.worked import Solution, explain
from course_lib.worked.classes import class_order
from course_lib.worked.text import bold, md, number, plural, tex
from course_lib.worked.trees import pieces
from course_lib.worked.trees.pieces import ENDLESS, Room, mix, place
from course_lib.worked.trees.prediction import one_prediction
from course_lib.worked.trees.skeleton import rows_left, work_nodes

PURE = "The entropy is 0"


@explain.register
def id3(model: ID3, row: Table = None, *, full: bool = False) -> Solution:
    """The fit, or one row's prediction. A big fit is shortened, unless `full`."""
    if row is not None:
        return one_prediction(model, row)
    training, room = model.training_, ENDLESS if full else Room()
    solution = Solution(f"ID3 for {md(training.target)}")
    solution.say(
        "$S$ is the set of rows at a node, $p_c$ is the share of them in class $c$, and $S_v$ "
        "is the part of $S$ in which attribute $A$ has the value $v$."
    ).formula(
        r"H(S) = -\sum_c p_c \log_2 p_c",
        r"I(A) = \sum_v \frac{\vert S_v \vert}{\vert S \vert} H(S_v) \qquad "
        r"\text{Gain}(A) = H(S) - I(A)",
    ).say(pieces.ROUNDING)
    if np.isnan(training.X).any():
        solution.say("A missing value counts as one more value, written ?.")

    work_nodes(solution, model, _decision_node, room, pure=PURE)
    return pieces.finished_tree(solution, model, room)


def _decision_node(
    solution: Solution, step: Step[GainTrial], training: Training, room: Room
) -> None:
    here, classes = place(step.node), training.classes
    solution.step(f"{here}: entropy")
    rows_left(solution, step, training, room)
    set_entropy(solution, step, classes, room)

    n_worked = len(step.trials) if len(step.trials) <= room.attributes else 3
    for trial in _highest(step.trials, n_worked):
        solution.step(f"{here}: gain of {md(trial.attribute)}")
        value_table(solution, trial, classes, room)
        _mixed_entropies(solution, trial, classes, room)
        gain(solution, trial, step.node.impurity, room)

    solution.step(f"{here}: the highest gain")
    if n_worked < len(step.trials):
        solution.say(f"*Shortened: {n_worked} of the {len(step.trials)} gains are worked above.*")
    choice(solution, step, room)
    pieces.branches(solution, step.node, room)


def set_entropy(solution: Solution, step: Step[Any], classes: Labels, room: Room) -> None:
    node = step.node
    solution.say(f"{plural(node.weight, 'row')}: {mix(node.counts, classes, room.classes)}.")
    counts = node.counts[class_order(classes)]
    solution.formula(*pieces.entropy_lines("H(S)", counts, node.impurity, room.classes))


def value_table(solution: Solution, trial: GainTrial, classes: Labels, room: Room) -> None:
    """Value, the count of each class, and entropy."""
    lines = trial.attribute, trial.values, trial.counts
    pieces.counts_table(solution, *lines, classes, room, Entropy=trial.entropies)


def _mixed_entropies(solution: Solution, trial: GainTrial, classes: Labels, room: Room) -> None:
    lines = list(zip(trial.values, trial.counts, trial.entropies, strict=True))
    for value, counts, entropy in lines[: room.values]:
        if entropy > TIE:
            name = f"H({tex('?' if value is None else value)})"
            ordered = counts[class_order(classes)]
            solution.formula(*pieces.entropy_lines(name, ordered, entropy, room.classes))


def gain(
    solution: Solution,
    trial: GainTrial,
    entropy: float,
    room: Room,
    narrow: bool = False,
    digits: int = 3,
) -> None:
    """The average information and then the gain. `narrow` suits a column of a slide.

    `digits` is for the last line, the subtraction.
    """
    name, sizes = "A" if narrow else tex(trial.attribute), trial.counts.sum(axis=1)
    average = trial.average_information
    before, after, gained = (number(value, digits) for value in (entropy, average, trial.gain))
    solution.formula(
        *pieces.weighted_lines(
            f"I({name})", sizes, trial.entropies, average, room.values, 2 if narrow else 4
        ),
        rf"\text{{Gain}}({name}) = {before} - {after} = {gained}",
    )


def choice(solution: Solution, step: Step[GainTrial], room: Room) -> None:
    """The gains side by side, the winner, and any tie."""
    chosen = step.chosen
    assert chosen is not None
    solution.table(
        ["Attribute", "I(A)", "Gain"],
        (
            [
                bold(text) if trial is chosen else text
                for text in (trial.attribute, number(trial.average_information), number(trial.gain))
            ]
            for trial in _highest(step.trials, 2 * room.attributes)
        ),
    )
    winner = bold(chosen.attribute)
    if step.tied:
        names = [md(trial.attribute) for trial in (chosen, *step.tied)]
        solution.say(f"{pieces.tie(names)}. A tie goes to the first column: split on {winner}.")
    else:
        solution.say(f"The highest gain is {number(chosen.gain)}, so split on {winner}.")
    if chosen.gain <= TIE:
        solution.say("No attribute helps by itself, but two together may, so ID3 goes on.")


def _highest(trials: Sequence[GainTrial], most: int) -> list[GainTrial]:
    """The trials with the highest gains, still in column order."""
    return pieces.leading(trials, (trial.gain + trial.best for trial in trials), most)
