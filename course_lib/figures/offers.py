"""The attributes on offer at one node, as cards: each one's branches, with their class counts."""

from collections.abc import Sequence

import numpy as np

from course_lib.figures.graphs import laid_out, new_diagram, wrapped
from course_lib.figures.palette import ACCENT, GREY, class_styles
from course_lib.figures.trees import class_bar, small
from course_lib.picture import Picture
from course_lib.trees.by_hand import Made, Offer
from course_lib.trees.node import condition
from course_lib.worked.classes import class_order
from course_lib.worked.text import number, plural
from course_lib.worked.trees.pieces import brief, brief_key

WIDTH = 216
LETTER = 7
MOST_BRANCHES = 4
MOST_CLASSES = 4
MORE = "more"
"""A card is called "card", followed by this or by its attribute's position."""


def draw_offers(made: Made, attributes: Sequence[int], more: str = "") -> Picture:
    """A card for each of `attributes`. The gains are hidden until the node has been split."""
    training, offers = made.site.rows.training, made.site.offers
    few = len(training.classes) <= MOST_CLASSES
    key = f"Counts: {brief_key(training.classes) if few else 'rows'}"
    cards = {"key": small(wrapped(key if attributes else "No question is left to ask here.", 34))}
    cards |= {f"card{j}": _card(made, offers[j]) for j in attributes}
    if more:
        cards[f"card{MORE}"] = _framed(f'<tr><td width="{WIDTH}">{more}</td></tr>', chosen=False)
    graph = new_diagram(ranksep="0.05")
    for name, card in cards.items():
        graph.node(name, f"<{card}>", shape="plain", style="")
    for above, below in zip(cards, list(cards)[1:], strict=False):
        graph.edge(above, below, style="invis")
    said = [f"{training.schema.names[j]} ({_gain(made, offers[j])})" for j in attributes]
    return laid_out(graph, f"The attributes on offer: {', '.join(said) or 'none'}.")


def _gain(made: Made, offer: Offer) -> str:
    return f"gain {number(offer.gain)}" if made.offer else "gain ?"


def _card(made: Made, offer: Offer) -> str:
    training, sizes = made.site.rows.training, offer.counts.sum(axis=1)
    classes, order = training.classes, class_order(training.classes)
    colours = np.array([style.colour for style in class_styles(classes)])[order].tolist()
    n_shown = len(sizes) if len(sizes) <= MOST_BRANCHES else MOST_BRANCHES - 1
    shown = np.sort(np.argsort(-sizes, kind="stable")[:n_shown]).tolist()
    texts = [condition(training.schema, offer.split, branch).text for branch in shown]
    across = min(len(sizes), MOST_BRANCHES)
    if max(map(len, texts)) * LETTER > WIDTH // across:  # long values need the room
        across = 2
    width, cells = WIDTH // across, []
    for text, counts in zip(texts, offer.counts[shown], strict=True):
        tally = brief(counts, classes if len(classes) <= MOST_CLASSES else classes[:0])
        label = wrapped(text, width // LETTER)
        lines = small(label), class_bar(counts[order], colours, width - 10), small(tally)
        cells.append(_table("".join(f"<tr><td>{line}</td></tr>" for line in lines)))
    if n_shown < len(sizes):
        cells.append(small(plural(len(sizes) - n_shown, "other")))
    gain = _gain(made, offer)
    if made.offer and made.site.is_best(offer):
        gain = f'<font color="{ACCENT}"><b>{gain}</b></font>'
    name = wrapped(training.schema.names[offer.split.attribute], 18)
    title = f'<td width="{WIDTH - 76}" align="left"><b>{name}</b></td><td width="76">{gain}</td>'
    cells = [f'<td width="{width}" valign="bottom">{cell}</td>' for cell in cells]
    branches = ["".join(cells[at : at + across]) for at in range(0, len(cells), across)]
    rows = "".join(f"<tr><td>{_table(f'<tr>{row}</tr>')}</td></tr>" for row in (title, *branches))
    chosen = made.offer is not None and made.offer.split.attribute == offer.split.attribute
    return _framed(rows, chosen)


def _table(rows: str) -> str:
    return f'<table border="0" cellspacing="0" cellpadding="0">{rows}</table>'


def _framed(rows: str, chosen: bool) -> str:
    edge = f'border="3" color="{ACCENT}"' if chosen else f'border="1" color="{GREY}"'
    padding = f'cellspacing="{0 if chosen else 2}" cellpadding="2"'
    return f'<table {edge} style="rounded" cellborder="0" {padding}>{rows}</table>'
