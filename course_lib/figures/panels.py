"""Where a figure can be cut into its columns, so that a narrow screen can stack them."""

from typing import Any

from matplotlib.figure import Figure
from matplotlib.transforms import BboxBase


def cuts_note(figure: Figure, shown: BboxBase, renderer: Any = None) -> str:
    """The middle of each clear gap between a drawn figure's axes, as `Picture.cuts` reads it."""
    if len(figure.axes) < 2:
        return ""
    parts = [*figure.axes, *figure.legends, *figure.texts]
    boxes = (part.get_tightbbox(renderer) for part in parts)
    spans = sorted((box.x0 - shown.x0, box.x1 - shown.x0) for box in boxes if box is not None)
    whole, reached, cuts = shown.width, spans[0][1], []
    for left, right in spans[1:]:
        # A colour bar is too narrow to stand alone, and stays with its neighbour.
        if left >= reached and min(reached, whole - left) > whole / 7:
            cuts.append((reached + left) / 2 / whole)
        reached = max(reached, right)
    return f"<!--cuts {' '.join(f'{cut:.4f}' for cut in cuts)}-->"
