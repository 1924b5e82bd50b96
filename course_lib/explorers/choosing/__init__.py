"""Explorers for the lesson on choosing a classifier."""

from course_lib.explorers.choosing.draw_data import DrawDataExplorer
from course_lib.explorers.choosing.hidden_rows import HiddenRowsExplorer
from course_lib.explorers.choosing.own_table import OwnTableExplorer
from course_lib.explorers.choosing.traps import LeakExplorer, LuckExplorer

__all__ = [
    "DrawDataExplorer",
    "HiddenRowsExplorer",
    "LeakExplorer",
    "LuckExplorer",
    "OwnTableExplorer",
]
