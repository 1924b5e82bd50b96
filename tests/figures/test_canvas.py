from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import pyplot
from PIL import Image, ImageColor

from course_lib import CourseError
from course_lib.figures.canvas import Canvas
from course_lib.figures.palette import BLUE, GREEN, ORANGE, class_styles, tint
from course_lib.figures.plain import show_figure
from course_lib.figures.regions import Regions


def test_a_frame_keeps_no_trace_of_the_one_before():
    canvas = Canvas()
    canvas.axes[0].set(xlim=(0, 1), ylim=(0, 1))
    line = canvas.moving(canvas.axes[0].axvline(0.2))
    first = canvas.picture("")
    line.set_xdata([0.8, 0.8])
    assert canvas.picture("").data != first.data
    line.set_xdata([0.2, 0.2])
    assert canvas.picture("").data == first.data


def test_text_is_drawn_as_typed_and_the_same_each_time():
    def drawing():
        canvas = Canvas()
        canvas.axes[0].set(xlabel="$5_a\\b$ <R&D>", ylabel="हिन्दी", xscale="log", xlim=(1, 100))
        return canvas.drawing("").svg

    texts = set(ElementTree.fromstring(drawing()).itertext())
    assert {"$5_a\\b$ <R&D>", "हिन्दी", "100"} <= texts
    assert drawing() == drawing()


@pytest.mark.filterwarnings("error")
def test_a_frame_leaves_other_scripts_to_the_browser_and_keeps_no_old_label():
    canvas = Canvas()
    canvas.axes[0].set(xlabel="hours", ylabel="学习 <R&D>")
    canvas.axes[0].set_xticks([0.5], ["தேர்ச்சி"])
    label = canvas.moving(canvas.axes[0].text(0.5, 0.5, ""))
    for name in ("वर्षा", "অনুত্তীর্ণ"):
        label.set_text(name)
        texts = ElementTree.fromstring(canvas.picture("").svg).itertext()
        assert sorted(texts) == sorted(["学习 <R&D>", "தேர்ச்சி", name])
        canvas.refresh()


@pytest.mark.filterwarnings("error")
def test_a_frame_of_latin_greek_and_signs_is_plain_pixels():
    canvas = Canvas()
    canvas.axes[0].set(xlabel="Größe σ x₁ ≤ ∞ – Возраст")
    assert canvas.picture("").format == "jpeg"


def test_regions_are_painted_where_they_are_predicted():
    canvas = Canvas()
    regions = Regions(canvas, canvas.axes[0], [[0, 0], [1, 1]], ["No", "Yes"])
    regions.paint((regions.grid[:, 0] < 0.5) & (regions.grid[:, 1] > 0.5))
    image = Image.open(BytesIO(canvas.picture("").data))
    for point, colour in [((0.2, 0.8), ORANGE), ((0.8, 0.8), BLUE), ((0.2, 0.2), BLUE)]:
        across, up = canvas.axes[0].transData.transform(point)
        seen = image.getpixel((int(across), int(image.height - up)))
        np.testing.assert_allclose(seen, ImageColor.getrgb(tint(colour, 0.28)), atol=3)


def test_regions_need_two_numeric_attributes():
    canvas = Canvas()
    with pytest.raises(CourseError, match="two numeric"):
        Regions(canvas, canvas.axes[0], [[0, "a"], [1, "b"]], [0, 1])


def test_a_class_keeps_its_style_in_any_company():
    assert [style.colour for style in class_styles(["Adelie", "Gentoo"])] == [BLUE, GREEN]
    assert [style.colour for style in class_styles(["Buy", "Decline"])] == [ORANGE, BLUE]
    assert len(set(class_styles(["yes", "Yes", *range(40)]))) == 42


@pytest.mark.parametrize("made", [Canvas.picture, Canvas.drawing])
def test_a_picture_can_be_cut_between_its_columns_and_nowhere_else(made):
    assert made(Canvas(1), "One.").cuts == []
    assert made(Canvas(1, rows=2), "One over another.").cuts == []
    picture = made(Canvas(3, rows=2, width=900), "A grid.")
    assert picture.cuts == pytest.approx([1 / 3, 2 / 3], abs=0.02)
    assert picture.width == 900

    titled = Canvas(2)
    titled.figure.suptitle("A title that a cut would pass through")
    assert made(titled, "Two.").cuts == []


def test_a_pyplot_figure_is_described_and_closed():
    pyplot.subplots(1, 2, figsize=(6, 2), layout="constrained")
    picture = show_figure("Two empty plots.")
    assert picture.alt == "Two empty plots."
    assert picture.cuts == pytest.approx([0.5], abs=0.02)
    assert pyplot.get_fignums() == []
