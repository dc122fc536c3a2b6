import pytest

from forestviz.analysis.units import at_equal_scales, have_like_units
from forestviz.table.schema import Column, Kind


@pytest.mark.parametrize(
    ("x", "y", "height", "are_alike"),
    [
        ("x", "y", 3, True),
        ("x1", "x2", 1, True),
        ("pickup_X", "pickup_Y", 1, True),
        ("width (cm)", "height (cm)", 1.4, True),
        ("x", "y", 5, False),
        ("width_cm", "height_mm", 1, False),
        ("bill_length_mm", "flipper_length_mm", 2.1, False),
        ("max", "day", 1, False),
        ("age", "income", 1, False),
    ],
)
def test_names_and_ranges_tell_like_units(x, y, height, are_alike):
    columns = Column(x, Kind.NUMBER), Column(y, Kind.NUMBER)
    assert have_like_units(columns, ((0, 1), (10, 10 + height))) is are_alike


def test_categories_have_no_unit():
    assert not have_like_units((Column("x", Kind.NUMBER), Column("y", Kind.CATEGORY)), ((0, 1), (0, 1)))


def test_equal_scales_widen_one_range_about_its_middle():
    assert at_equal_scales(((0, 4), (1, 5)), 64, 32) == ((-2, 6), (1, 5))
    assert at_equal_scales(((0, 8), (1, 2)), 64, 32) == ((0, 8), (-0.5, 3.5))
