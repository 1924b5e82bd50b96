import hashlib

import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer

from course_lib import CourseError, datasets

FINGERPRINTS = {
    "play_tennis": "3e7f7eb3c11e",
    "penguins": "771f9314906e",
    "breast_cancer": "fdcdeb5089cd",
    "heart_disease": "781ec219d335",
    "auto_mpg": "08597f6ac4f3",
    "sms_spam": "66a87016f5ed",
}


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_tables_never_change(name):
    """Labs draw their rows from these tables, so an edit would change students' answers."""
    text = getattr(datasets, name)().to_csv(lineterminator="\n")
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == FINGERPRINTS[name]


@pytest.mark.parametrize(
    ("name", "shape", "gaps", "classes"),
    [
        ("play_tennis", (14, 5), 0, {"Yes": 9, "No": 5}),
        ("penguins", (344, 8), 19, {"Adelie": 152, "Gentoo": 124, "Chinstrap": 68}),
        ("breast_cancer", (569, 31), 0, {"benign": 357, "malignant": 212}),
        ("heart_disease", (303, 14), 6, {"no": 164, "yes": 139}),
        ("sms_spam", (4862, 2), 0, {"ham": 4220, "spam": 642}),
    ],
)
def test_rows_count_from_one_and_the_class_comes_last(name, shape, gaps, classes):
    table = getattr(datasets, name)()
    assert table.shape == shape
    assert list(table.index) == list(range(1, shape[0] + 1))
    assert table.isna().sum().sum() == gaps
    assert table.iloc[:, -1].value_counts().to_dict() == classes


def test_cars_are_labelled_by_name():
    cars = datasets.auto_mpg()
    assert cars.shape == (392, 8)
    assert cars.index.is_unique
    assert list(cars.loc["buick skylark 320 1970"]) == [8, 350, 165, 3693, 11.5, 1970, "USA", 15]


def test_breast_cancer_is_the_same_as_in_scikit_learn():
    ours, theirs = datasets.breast_cancer(), load_breast_cancer()
    assert (ours.iloc[:, :-1].to_numpy() == theirs.data).all()
    assert list(ours["diagnosis"]) == list(theirs.target_names[theirs.target])


def test_messages_hold_no_phone_numbers():
    messages = datasets.sms_spam()["message"]
    assert not messages.str.contains(r"\d{7}|\b0\d{3}[ -]\d{3}").any()


@pytest.mark.parametrize("name", FINGERPRINTS)
def test_each_call_gives_a_fresh_copy(name):
    spoiled = getattr(datasets, name)()
    spoiled.iloc[0, -1] = None
    assert getattr(datasets, name)().iloc[:, -1].notna().all()


def test_every_table_has_a_credit():
    assert all("Licence: " in datasets.credit(name) for name in FINGERPRINTS)
    assert "partial copy" in datasets.credit("sms_spam")
    with pytest.raises(CourseError, match="The closest is 'penguins'"):
        datasets.credit("penguin")


@pytest.mark.parametrize(
    ("name", "shape", "fingerprint"),
    [
        ("bird_strikes", (2500, 16), "2b9450b20130"),
        ("crashes", (10462, 8), "12a69f9bfe7c"),
        ("births", (1000, 14), "c3f9e1f79329"),
    ],
)
def test_files_are_read_by_pandas_and_never_change(name, shape, fingerprint):
    assert pd.read_csv(datasets.path(name)).shape == shape
    assert hashlib.sha256(datasets.path(name).read_bytes()).hexdigest()[:12] == fingerprint
    assert "US government" in datasets.credit(name)


def test_the_projects_table_has_its_licence_beside_it():
    notice = datasets.path("compute_jobs").with_suffix(".licence.txt")
    assert notice.name in datasets.credit("compute_jobs")
    assert "Permission is hereby granted" in notice.read_text(encoding="utf-8")


def test_a_misspelt_file_is_named():
    with pytest.raises(CourseError, match="The closest is 'crashes'"):
        datasets.path("crash")


def test_strike_reports_hold_no_phone_numbers_or_pilots_names():
    remarks = pd.read_csv(datasets.path("bird_strikes"))["remarks"].dropna()
    assert not remarks.str.contains(r"\d{3}\)? \d{3}-\d{4}|PILOT *=").any()
