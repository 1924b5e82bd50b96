"""CHAID in pictures: from χ² to a p-value, and from an attribute's values to its groups."""

import numpy as np
from scipy.special import chdtri

from course_lib.arrays import Floats, Labels
from course_lib.errors import CourseError, unknown_name
from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram, wrapped
from course_lib.figures.palette import ACCENT, GREEN, GREY, INK, class_styles, tint
from course_lib.picture import Picture
from course_lib.trees import CHAID
from course_lib.trees.chaid import ChiTrial, Group
from course_lib.trees.chi_square import p_value
from course_lib.worked.classes import class_order
from course_lib.worked.text import number, plural, trimmed
from course_lib.worked.trees.chaid import p_text

MOST_VALUES = 12


def root_trial(model: CHAID, attribute: str) -> ChiTrial:
    """The merges and the test of one attribute at the root, if they fit in a picture."""
    if not isinstance(model, CHAID):
        raise CourseError(f"Give a fitted CHAID, as in CHAID().fit(X, y), not {model!r:.40}.")
    trials = {trial.attribute: trial for trial in next(model.steps()).trials}
    if not trials:
        raise CourseError("This tree tried no attribute; fit it with a max_depth of 1 or more.")
    if attribute not in trials:
        raise unknown_name("attribute", attribute, trials)
    if (n_values := len(trials[attribute].values)) > MOST_VALUES:
        raise CourseError(
            f"{attribute!r} has {n_values} values, and the picture holds {MOST_VALUES}; "
            "explain(model) lists its merges."
        )
    return trials[attribute]


def draw_test(model: CHAID, attribute: str) -> Picture:
    """An attribute's observed counts beside the expected ones, and its χ² turned into p."""
    trial = root_trial(model, attribute)
    if not trial.dof:
        raise CourseError(f"{attribute!r} has one value, so there is no test; choose another.")
    canvas = Canvas(2, width=1040, height=370)
    bars, curve = canvas.axes

    groups, order = trial.rounds[-1].groups, class_order(model.classes_)
    places, width = np.arange(len(groups)), 0.8 / len(order)
    for at, c in enumerate(order):
        x, colour = places - 0.4 + (at + 0.5) * width, class_styles(model.classes_)[c].colour
        observed = trial.group_counts[:, c]
        drawn = bars.bar(x, observed, width, color=tint(colour, 0.6))
        labels = [f"{model.classes_[c]}\n{trimmed(count)}" for count in observed]
        bars.bar_label(drawn, labels, label_type="center")
        marks = bars.hlines(trial.expected[:, c], x - width / 2, x + width / 2, INK, "dashed")
    bars.legend([marks], ["expected, if there is no link"], loc="upper right", frameon=False)
    bars.set_xticks(places, [trial.condition(group).text for group in groups])
    bars.set(xlabel=attribute, ylabel="rows observed", ylim=(0, 1.25 * trial.group_counts.max()))

    alpha = model.alpha_split
    critical = float(chdtri(trial.dof, alpha))
    x = np.linspace(0, 1.4 * max(critical, trial.chi_square), 300)
    curve.plot(x, p_value(x, np.array(trial.dof)), color=INK, lw=2)
    curve.axvspan(critical, x[-1], color=tint(GREEN, 0.15), lw=0)
    curve.plot([0, critical], [alpha, alpha], color=GREY, ls=":")
    curve.text(x[5], alpha + 0.01, f"p = {alpha:g}", color=GREY)
    curve.text(critical + x[5], 0.47, f"significant:\nχ² ≥ {critical:.2f}", va="top")
    result = f"χ² = {trimmed(trial.chi_square, 2)}\np = {p_text(trial.p)}"
    curve.plot(trial.chi_square, trial.p, "D", color=ACCENT, ms=8)
    beside = {"xytext": (0, 12), "textcoords": "offset points", "ha": "center", "color": ACCENT}
    curve.annotate(result, (trial.chi_square, trial.p), **beside)  # type: ignore[arg-type]
    curve.set(xlim=(0, x[-1]), ylim=(0, max(0.5, 1.2 * trial.p)), ylabel="p-value")
    curve.set(xlabel=f"χ², with {plural(trial.dof, 'degree')} of freedom")
    return canvas.drawing(
        f"Observed and expected counts for {attribute}, and the curve of p against χ². "
        f"{', '.join(result.splitlines())}; χ² is significant from {critical:.2f}."
    )


def draw_merges(model: CHAID, attribute: str) -> Picture:
    """An attribute's values at the root, the groups that they merge into, and the groups' test."""
    trial = root_trial(model, attribute)
    graph = new_diagram(rankdir="LR", nodesep="0.08", ranksep="0.25")
    graph.attr("node", fontsize="13", height="0.1", margin="0.16,0.05")
    test = [
        f"χ² = {number(trial.chi_square, 1)}",
        f"p = {p_text(trial.p)}",
        f"× {plural(trial.multiplier, 'way')}",
        f"= {p_text(trial.adjusted_p)}",
    ]
    graph.node("test", "\\n".join(test), style="filled", margin="0.08", fillcolor=tint(GREEN))
    said, last = [], trial.rounds[-1]

    def describe(group: Group, counts: Floats) -> tuple[str, str]:
        return trial.condition(group).text, _counts(counts, model.classes_)

    between = ": " if len(trial.values) > 5 else "<br/>"  # many boxes must be low
    for at, (group, counts) in enumerate(zip(last.groups, last.counts, strict=True)):
        title, rows = describe(group, counts)
        graph.node(f"group{at}", f"<<b>{wrapped(title, 17)}</b><br/>{wrapped(rows, 18)}>")
        graph.edge(f"group{at}", "test")
        said.append(f"{title} ({rows})")
        for line in group:
            title, rows = describe((line,), trial.counts[line])
            graph.node(str(line), f"<{wrapped(title, 20)}{between}{wrapped(rows, 18)}>")
            graph.edge(str(line), f"group{at}", tailport="e")
    merged = f"{plural(len(trial.values), 'value')} of {attribute} merge into: {'; '.join(said)}."
    return laid_out(graph, f"{merged} {test[0]}, {' '.join(test[1:])}.")


def _counts(counts: Floats, classes: Labels) -> str:
    return ", ".join(f"{trimmed(counts[c])} {classes[c]}" for c in class_order(classes))
