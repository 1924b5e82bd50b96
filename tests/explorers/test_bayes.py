"""What lesson 8 says the reader will see."""

from course_lib.explorers import bayes


def test_the_positive_test_means_more_when_the_disease_is_common():
    explorer = bayes.MedicalTestExplorer()
    assert "90 / (90 + 495), or **15%**" in explorer.current.caption
    assert "**67%**" in explorer.move(prevalence=0.1).caption


def test_normal_humidity_turns_the_day_and_a_weak_wind_does_not():
    explorer = bayes.TennisDayExplorer()
    assert "No 0.000, Yes 1.000" in explorer.current.caption
    assert "**No**" in explorer.move(Outlook="Sunny", Windy="Weak").caption
    assert "**Yes**" in explorer.move(Windy="Strong", Humidity="Normal").caption


def test_chinstrap_wins_only_from_200_to_205_mm():
    model = bayes.BellCurveExplorer().model
    wins = [mm for mm in range(170, 236) if model.predict([mm])[0] == "Chinstrap"]
    assert wins == list(range(200, 206))


def test_any_message_gets_a_verdict():
    explorer = bayes.SpamExplorer()
    verdicts = [explorer.move(message=m).caption for m in explorer.EXAMPLES]
    assert ["**spam**" in caption for caption in verdicts] == [True, False, False, False]
    long = explorer.move(message=" ".join(explorer.model.words_[:500]) + " <zzzz> 🙂")
    assert "(489 more)" in long.panels[0].alt
    assert "skipped: “zzzz”" in long.caption


def test_copies_raise_the_confidence_and_lower_the_accuracy():
    (confidence, right), *_, (surer, less_right) = bayes.CopiedColumnExplorer().results
    assert less_right.mean() < right.mean() < confidence.mean() < surer.mean()
