"""The faulty scripts of labs 14 and 15. The masters hold mended ones, written without the keys."""

from types import SimpleNamespace

import pytest

from course_lib.labs.definitions._scripts import result_of
from course_lib.labs.keys import key_files
from tests.labs.helpers import IDS, sheet_of

LABS = ["14-real-data", "15-imbalance-and-calibration"]
STUDENTS = [
    pytest.param(IDS[:1], id="quick"),
    pytest.param([f"T{number}" for number in range(8)], id="sweep", marks=pytest.mark.slow),
]


def key_of(lab):
    key = {}
    exec(key_files(lab)[0].read_text(encoding="utf-8"), key)
    return key


@pytest.mark.parametrize("lab", LABS)
def test_every_script_has_two_faults_and_every_pair_is_drawn(lab):
    faults = key_of(lab)["FAULTS"]
    scripts = [sheet_of(lab, f"T{number}").data["script"] for number in range(30)]
    drawn = {tuple(faulty in script for faulty, _, _ in faults) for script in scripts}
    assert [sum(present) for present in drawn] == [2] * 6


@pytest.mark.parametrize("students", STUDENTS)
@pytest.mark.parametrize("lab", LABS)
def test_the_marks_follow_the_mending_and_a_friends_script_earns_none(lab, students):
    key, friends = key_of(lab), sheet_of(lab, IDS[1]).data["script"]
    for student in students:
        sheet = sheet_of(lab, student)
        script, variables = sheet.data["script"], key["variables"](SimpleNamespace(**sheet.data))
        faults = [fault for fault in key["FAULTS"] if fault[0] in script]
        answers = [result_of(script, faults[:n], variables).round(4) for n in (0, 1, 2)]
        answers.append(result_of(friends, key["FAULTS"], variables))
        marks = [sheet.check("mended", {"mended": answer}).earned for answer in answers]
        assert marks == [0, 1, 2, 0], student
