import pytest

from forestviz.text.catalogue import set_language


@pytest.fixture
def chinese():
    set_language("zh")
    yield
    set_language("en")
