"""Pictures that introduce a tree: its parts, its rows, its questions, and why gain ≥ 0."""

from typing import Any

import graphviz
import numpy as np

from course_lib.figures.canvas import Canvas
from course_lib.figures.graphs import laid_out, new_diagram, wrapped
from course_lib.figures.palette import ACCENT, BLUE, GREY, INK, class_styles, tint
from course_lib.figures.trees import class_bar, small
from course_lib.picture import Picture
from course_lib.trees import ID3, Node
from course_lib.trees.by_hand import Builder, own_choice
from course_lib.trees.impurity import average_information, entropy, shares
from course_lib.trees.model import TreeClassifier
from course_lib.worked.classes import class_order
from course_lib.worked.text import number, plural

GAP = "&#160;" * 3
"""Keeps a branch's label off its line."""


def draw_parts(model: TreeClassifier) -> Picture:
    """A small tree, with the name of each part and the depth of each level."""
    graph, nodes = new_diagram(ranksep="0.25", nodesep="0.45"), list(model.root_.walk())
    for depth in range(model.depth_ + 1):
        with graph.subgraph(graph_attr={"rank": "same"}) as level:
            level.node(f"depth{depth}", f"depth {depth}", shape="plain", style="", fontcolor=ACCENT)
            for node in (node for node in nodes if node.depth == depth):
                part = "leaf" if node.is_leaf else "decision node" if depth else "root node"
                title = wrapped(str(node.prediction if node.is_leaf else node.attribute), 20)
                look = _leaf_look(node) if node.is_leaf else {"style": "filled"}
                level.node(str(node.id), f"<<b>{title}</b><br/>{_named(part)}>", **look)
        if depth:
            graph.edge(f"depth{depth - 1}", f"depth{depth}", style="invis", weight="100")
    for node in nodes:
        for asked, child in node.branches:
            part = "" if node.depth else f"<br/>{GAP}{_named('branch')}"
            graph.edge(str(node.id), str(child.id), f"<{GAP}{wrapped(asked.text, 14)}{part}>")
    alt = f"A tree of depth {model.depth_}, with its root, branches and leaves named."
    return laid_out(graph, f"{alt} The root tests {model.root_.attribute}.")


def draw_rows(model: ID3, depth: int) -> Picture:
    """The fit of a small table as far as `depth`, with the rows that reach each node."""
    builder, graph, said = Builder(model), new_diagram(nodesep="0.15", splines="line"), []
    training = model.training_
    names = range(1, len(training.y) + 1) if training.row_names is None else training.row_names
    styles = class_styles(training.classes)
    for node in builder.build(builder.continued((), depth)).values():
        site, lines = node.record.site, []
        waiting = node.is_leaf and bool(site.offers)
        title = "?" if waiting else str(node.prediction if node.is_leaf else node.attribute)
        for code in class_order(training.classes):
            own = [str(names[row]) for row in site.rows.positions if training.y[row] == code]
            if own:
                text = small(wrapped(f"{training.classes[code]}: rows {', '.join(own)}", 24))
                lines.append(f'<tr><td bgcolor="{tint(styles[code].colour, 0.4)}">{text}</td></tr>')
        table = f'<table border="0" cellpadding="5"><tr><td><b>{wrapped(title, 20)}</b></td></tr>'
        table += "".join(lines)
        style = "dashed" if waiting else "rounded" if node.is_leaf else "solid"
        graph.node(str(node.id), f"<{table}</table>>", style=style, margin="0.03")
        for asked, child in node.branches:
            _add_branch(graph, node.id, asked.text, child.id)
        said.append(f"{node.condition or 'The root'}: {title}, {len(site.rows.positions)} rows.")
    return laid_out(graph, f"A growing tree, with the rows at each node. {' '.join(said)}")


def draw_outline(model: ID3, root: str | None = None) -> Picture:
    """A narrow drawing of a tree, with the size of each leaf. A leaf of one row stands out.

    With `root`, it is the tree that ID3 grows if it must ask about that attribute first.
    """
    if root is not None:
        builder = Builder(model)
        first = own_choice((), builder.root, model.schema_.index(root))
        model = builder.as_model(builder.continued((first,), len(model.schema_.names)))
    graph = new_diagram(nodesep="0.12", ranksep="0.18", splines="line", ordering="out")
    for node in model.root_.walk():
        if node.is_leaf:
            label = f"<b>{wrapped(str(node.prediction), 20)}</b><br/>"
            edge = {"color": ACCENT, "penwidth": "3"} if node.weight == 1 else {}
            look = _leaf_look(node) | edge
            label += small(plural(node.weight, "row"))
        else:
            label, look = f"<b>{wrapped(str(node.attribute), 20)}</b>", {"style": "filled"}
        graph.node(str(node.id), f"<{label}>", margin="0.06", width="0.5", height="0.35", **look)
        for asked, child in node.branches:
            _add_branch(graph, node.id, asked.text, child.id)
    leaves = plural(model.n_leaves_, "leaf", "leaves")
    return laid_out(graph, f"A tree of {leaves}. The root tests {model.root_.attribute}.")


def draw_one_hot_tree(pipeline: Any) -> Picture:
    """A fitted scikit-learn `OneHotEncoder` and tree, with each test in the table's own words."""
    encoder, fitted = pipeline
    tree, classes = fitted.tree_, fitted.classes_
    attributes = zip(encoder.feature_names_in_, encoder.categories_, strict=True)
    columns = [(name, value, values) for name, values in attributes for value in values]
    colours, order = [style.colour for style in class_styles(classes)], class_order(classes)
    graph = new_diagram(nodesep="0.2", ranksep="0.2", splines="line", ordering="out")
    for at in range(tree.node_count):
        counts = np.round(shares(tree.value[at, 0]) * tree.n_node_samples[at])
        if tree.children_left[at] < 0:
            title, look = classes[counts.argmax()], {"fillcolor": tint(colours[counts.argmax()])}
        else:
            title, value, values = columns[tree.feature[at]]
            others, look = values[values != value], {"style": "filled"}
            other = others[0] if len(others) == 1 else f"not {value}"
            _add_branch(graph, at, str(other), tree.children_left[at])
            _add_branch(graph, at, str(value), tree.children_right[at])
        lines = [
            f"<b>{wrapped(str(title), 20)}</b>",
            class_bar(counts[order], [colours[code] for code in order]),
            *(small(wrapped(f"{counts[code]:.0f} {classes[code]}", 20)) for code in order),
        ]
        cells = "".join(f"<tr><td>{line}</td></tr>" for line in lines)
        graph.node(
            str(at), f'<<table border="0" cellpadding="0">{cells}</table>>', margin="0.03", **look
        )
    return laid_out(graph, f"A tree of depth {fitted.get_depth()}, with its tests in words.")


def draw_chord(branches: dict[str, list[int]]) -> Picture:
    """Two named branches, each [Yes, No], on the entropy curve. I(A) lies on their chord."""
    counts = np.array(list(branches.values()), dtype=float)
    canvas, p = Canvas(width=560, height=380), np.linspace(0, 1, 201)
    axes, whole = canvas.axes[0], counts.sum(axis=0)
    axes.plot(p, entropy(np.c_[p, 1 - p]), color=INK, lw=2)
    ends = shares(counts)[:, 0], entropy(counts)
    axes.plot(*ends, "o-", color=BLUE)
    share, before, after = shares(whole)[0], entropy(whole), average_information(counts)
    axes.plot([share, share], [after, before], "o-", color=ACCENT, lw=3, ms=6)
    labels: list[Any] = [(name, at, BLUE) for name, *at in zip(branches, *ends, strict=True)]
    for text, at, colour in [*labels, ("H(S)", (share, before), ACCENT)]:
        side = 1 if at[0] > 0.5 else -1
        look: Any = {"textcoords": "offset points", "ha": "left" if side > 0 else "right"}
        axes.annotate(text, at, (5 * side, 5), color=colour, **look)
    axes.annotate("I(A)", (share, after), (-24, -14), textcoords="offset points", color=ACCENT)
    arrow = {"arrowstyle": "->", "color": GREY}
    axes.annotate("gain", (share, (before + after) / 2), (0.88, 0.9), c=ACCENT, arrowprops=arrow)
    axes.set(xlim=(0, 1.04), ylim=(0, 1.12), xlabel="share of Yes days", ylabel="entropy (bits)")
    return canvas.drawing(
        f"The entropy curve is at {number(float(before))}, and the straight line between "
        f"{' and '.join(branches)} passes below it, at {number(float(after))}."
    )


def _add_branch(graph: graphviz.Digraph, parent: int, answer: str, child: int) -> None:
    graph.node(f"to{child}", f"<{wrapped(answer, 14)}>", shape="plain", style="")
    graph.edge(f"{parent}:s", f"to{child}:n", arrowhead="none")
    graph.edge(f"to{child}", str(child), weight="50")


def _named(part: str) -> str:
    return small(f'<font color="{ACCENT}"><i>{part}</i></font>')


def _leaf_look(leaf: Node) -> dict[str, str]:
    classes = leaf.tree.classes.tolist()
    return {"fillcolor": tint(class_styles(classes)[classes.index(leaf.prediction)].colour)}
