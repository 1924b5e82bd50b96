"""The tables that come with the course. Their rows are numbered from 1, as on paper."""

import tomllib
from functools import cache
from pathlib import Path

import pandas as pd

from course_lib.errors import unknown_name

FILES = Path(__file__).with_name("files")


def play_tennis() -> pd.DataFrame:
    """14 days of weather, and whether tennis was played: 9 Yes, 5 No."""
    return _load("play_tennis").copy()


def penguins() -> pd.DataFrame:
    """344 penguins of three species. Two were not measured, and 11 have no recorded sex."""
    return _load("penguins").copy()


def breast_cancer() -> pd.DataFrame:
    """569 breast masses, with 30 features of their cells' nuclei: 357 benign, 212 malignant."""
    return _load("breast_cancer").copy()


def heart_disease() -> pd.DataFrame:
    """303 patients, 139 with heart disease. Numbers and categories; six values are missing."""
    return _load("heart_disease").copy()


def auto_mpg() -> pd.DataFrame:
    """392 cars of 1970 to 1982, labelled by name. The target is a number: miles per US gallon."""
    return _load("auto_mpg").set_index("car")


def sms_spam() -> pd.DataFrame:
    """4,862 text messages, each spam or ham (wanted). They are real, and some are coarse."""
    return _load("sms_spam").copy()


def path(name: str) -> Path:
    """Where a bundled table's CSV file is, to be read with `pd.read_csv`."""
    _entry(name)
    return FILES / f"{name}.csv"


def credit(name: str) -> str:
    """Who made a bundled table, its licence, and how this copy differs from the original."""
    return "{title}: {makers}. Licence: {licence}. {changes}".format(**_entry(name))


def _entry(name: str) -> dict[str, str]:
    entries: dict[str, dict[str, str]] = tomllib.loads(
        (FILES / "credits.toml").read_text(encoding="utf-8")
    )
    if name not in entries:
        raise unknown_name("bundled table", name, entries)
    return entries[name]


@cache
def _load(name: str) -> pd.DataFrame:
    table = pd.read_csv(path(name), encoding="utf-8", keep_default_na=False, na_values=[""])
    table.index += 1
    return table
