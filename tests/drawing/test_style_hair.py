import pytest
import shapely
from signsketch.drawing.compose import compose
from signsketch.drawing.figure import Part, Region
from signsketch.drawing.overlay import Placed
from signsketch.drawing.scene import Scene
from signsketch.drawing.style import Style
from signsketch.drawing.svg import to_pixels

HAIR = shapely.box(20, 20, 180, 180)


@pytest.mark.parametrize(("solid", "shade"), [(True, 0), (False, 255)])
def test_dark_hair_is_filled_only_if_the_style_asks_for_it(solid, shade):
    hair = Placed(Part("hair", HAIR, (), (Region(HAIR, "ink"),)))
    layers = compose([hair], Style(solid_hair=solid), 1)
    assert (to_pixels(Scene(200, 200, tuple(layers)), 200)[100, 100] == shade).all()
