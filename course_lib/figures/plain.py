"""A figure that was drawn with pyplot, shown as the course's own figures are."""

from io import BytesIO

from matplotlib import pyplot

from course_lib.figures.panels import cuts_note
from course_lib.picture import Picture


def show_figure(alt: str) -> Picture:
    """In place of `plt.show()`: the current figure, with words for those who cannot see it."""
    figure, svg = pyplot.gcf(), BytesIO()
    figure.draw_without_rendering()
    inches = figure.get_tightbbox().padded(0.1)
    with pyplot.rc_context({"svg.hashsalt": "course", "svg.fonttype": "none"}):
        unsigned = {"Date": None, "Creator": None}
        figure.savefig(svg, format="svg", bbox_inches=inches, facecolor="white", metadata=unsigned)
    svg.write(cuts_note(figure, inches.transformed(figure.dpi_scale_trans)).encode())
    pyplot.close(figure)
    return Picture(svg.getvalue(), "svg+xml", alt)
