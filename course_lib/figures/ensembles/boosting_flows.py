"""Boosting as flow diagrams, in the look of bagging's. Here each model feeds the next."""

from collections.abc import Sequence
from itertools import pairwise

import graphviz

from course_lib.ensembles.gradient import GradientBoostingRegressor
from course_lib.errors import CourseError
from course_lib.figures.ensembles.flows import JOIN, MODEL, ROWS, WORDS
from course_lib.figures.graphs import laid_out, new_diagram, wrapped
from course_lib.figures.palette import ACCENT
from course_lib.picture import Picture
from course_lib.worked.text import trimmed


def draw_adaboost_flow() -> Picture:
    """Weighted rows, a stump on them, new weights, and the sum of the votes."""
    rows = ["equal weights", *(f"heavier where<br/>h{m} was wrong" for m in "₁₂")]
    graph = _in_turn(
        [f"<b>Training rows</b><br/>{weights}" for weights in rows],
        [f"<b>Stump h{m}</b><br/>error ε{m}" for m in "₁₂₃"],
        [f"× its vote α{m}" for m in "₁₂₃"],
        "z = α₁h₁ + α₂h₂ + α₃h₃",
        "Predicted class: the sign of z",
    )
    return laid_out(
        graph,
        "AdaBoost as a flow. A stump is fitted to equally weighted rows. Its mistakes set the "
        "weights for the next stump, and so on. The stumps, each times its vote, add up to a "
        "score z, whose sign is the predicted class.",
    )


def draw_gradient_flow() -> Picture:
    """Residuals, a tree on them, new residuals, and the sum of the trees."""
    models = ["First guess F₀", *(f"F{m} = F{old} + ηh{m}" for old, m in pairwise("₀₁₂"))]
    graph = _in_turn(
        [
            f"{model}<br/><b>Residuals</b><br/>y − F{m}"
            for m, model in zip("₀₁₂", models, strict=True)
        ],
        [f"<b>Tree h{m}</b><br/>fits them" for m in "₁₂₃"],
        ["× η"] * 3,
        "F₃ = F₀ + ηh₁ + ηh₂ + ηh₃",
        "Predicted number",
    )
    with graph.subgraph(graph_attr={"rank": "same"}) as level:
        level.node("start", "<<b>F₀</b>>", group="0", **MODEL)
        level.edge("start", "total")
    return laid_out(
        graph,
        "Gradient boosting as a flow. A first guess leaves residuals. A tree is fitted to them and "
        "added to the model, which leaves new residuals for the next tree. The prediction is the "
        "first guess plus η times every tree.",
    )


def draw_sum_of_stumps(model: GradientBoostingRegressor) -> Picture:
    """The first guess, plus η times each of the first two stumps, drawn as trees."""
    if model.max_depth != 1:
        raise CourseError(f"This draws stumps; fit with max_depth=1, not {model.max_depth}.")
    graph, start = new_diagram(nodesep="0.08", ranksep="0.35"), trimmed(model.initial_scores_[0])
    graph.node_attr["margin"] = "0.04"
    graph.node("start", f"<<b>F₀ = {start}</b>>", **MODEL)
    terms, words = ["start"], [f"The first guess is {start}."]
    for m, subscript in enumerate("₁₂"[: model.n_estimators_], 1):
        one = model.round(m)
        graph.node(f"plus {m}", f"+ {one.learning_rate:g} ×", **WORDS)
        graph.node(f"stump {m}", f"<<b>Stump h{subscript}</b>>", **MODEL)
        terms += [f"plus {m}", f"stump {m}"]
        for at, leaf in enumerate(one.leaves()):
            value, condition = trimmed(leaf.value).replace("-", "−"), str(leaf.node.condition)
            label = f"<{wrapped(condition, 14)}<br/><b>{value}</b>>"
            graph.node(f"leaf {m} {at}", label, **ROWS)
            graph.edge(f"stump {m}", f"leaf {m} {at}")
            words.append(f"Stump {m} gives {value} where {condition}.")
    with graph.subgraph(graph_attr={"rank": "same"}, edge_attr={"style": "invis"}) as level:
        level.edges(pairwise(terms))
    return laid_out(graph, " ".join(words))


def _in_turn(
    rows: Sequence[str], models: Sequence[str], sizes: Sequence[str], total: str, answer: str
) -> graphviz.Digraph:
    graph = new_diagram(nodesep="0.55", splines="line")
    graph.node("total", f"<<b>{total}</b>>", group="1", **JOIN)
    graph.node("answer", answer, group="1", **WORDS)
    for at, (given, model, size) in enumerate(zip(rows, models, sizes, strict=True)):
        graph.node(f"rows {at}", f"<{given}>", group=str(at), width="1.5", height="0.7", **ROWS)
        graph.node(f"model {at}", f"<{model}>", group=str(at), width="1.5", **MODEL)
        graph.node(f"size {at}", size, group=str(at), **WORDS)
        graph.edges(pairwise([f"rows {at}", f"model {at}", f"size {at}", "total"]))
        if at:
            graph.edge(
                f"model {at - 1}", f"rows {at}", constraint="false", color=ACCENT, penwidth="2"
            )
    graph.edge("total", "answer")
    with graph.subgraph(graph_attr={"rank": "same"}, edge_attr={"style": "invis"}) as level:
        level.edges(pairwise(f"rows {at}" for at in range(len(rows))))
    return graph
