import json

import numpy as np
import pytest
import shapely
from acted_signs import acted_sign
from acted_tracks import CHEST, SIDE, Script
from signsketch.drawing.marks.arrows import SHAFT, mark_area, mark_curve, marks_layer
from signsketch.drawing.marks.mark import MARK_KINDS, Mark, marks_from_json, marks_to_json
from signsketch.drawing.raster import mark_image
from signsketch.drawing.style import ARROW_LOOKS, ArrowStyle, Style
from signsketch.signing.errors import SignSketchError

ACROSS = ((200, 500), (800, 500))


def random_mark(seed):
    random = np.random.default_rng(seed)
    points = random.uniform(0, [1024, 40, 2][seed % 3], (random.integers(2, 7), 2)) + 100
    if seed % 5 == 0:
        points[-1] = points[seed % 2 * -2]
    return Mark(
        MARK_KINDS[seed % len(MARK_KINDS)], points.tolist(), seed % 3, (None, 0, 1)[seed % 3]
    )


def thickness(kind, x):
    area = mark_area(Mark(kind, ACROSS), SHAFT)
    return shapely.length(shapely.intersection(area, shapely.box(x, 0, np.add(x, 1e-3), 1000))) / 2


def heads(kind):
    wide = thickness(kind, np.arange(198, 803, 2)) > 2.2 * SHAFT
    return (198 + 2 * np.flatnonzero(wide[1:] & ~wide[:-1]) > 500).tolist()


@pytest.mark.parametrize("seed", range(66))
def test_any_editable_mark_survives_json_and_draws_near_its_curve(seed):
    mark = random_mark(seed)
    assert marks_from_json(json.dumps(marks_to_json([mark]))) == (mark,)
    layer = marks_layer([mark], ArrowStyle(ARROW_LOOKS[seed % 2]), 1)
    curve = shapely.LineString(mark_curve(mark))
    for shape in layer.items:
        nodes = shapely.points(np.concatenate([path[::3] for path in shape.paths]))
        assert shapely.distance(nodes, curve).max() < 3.5 * SHAFT


def test_heads_are_where_the_kind_says():
    assert heads("arrow") == [True]
    assert heads("double") == [True, True]
    assert heads("both_ways") == [False, True]


def test_nearer_is_wider():
    assert thickness("toward", 700) > 3 * thickness("toward", 250)
    assert thickness("away", 250) > 3 * thickness("away", 740)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"kind": "spiral", "points": ACROSS}, "spiral"),
        ({"kind": "arrow", "points": [[1, 2]]}, "2 to 32 points"),
        ({"kind": "arrow", "points": [[1, 2]] * 33}, "2 to 32 points"),
        ({"kind": "arrow", "points": [[1, 2], [3, "4"]]}, "pairs"),
        ({"kind": "arrow", "points": [[1, 2, 3], [3, 4, 5]]}, "pairs"),
        ({"kind": "arrow", "points": None}, "pairs"),
        ({"kind": "arrow", "points": [[1, 2], [3, float("nan")]]}, "coordinates"),
        ({"kind": "arrow", "points": [[1, 2], [3, 1e9]]}, "coordinates"),
        ({"kind": "arrow", "points": ACROSS, "part": -1}, "part"),
        ({"kind": "arrow", "points": ACROSS, "side": "left"}, "side"),
        ({"kind": "arrow", "points": ACROSS, "side": 1.0}, "side"),
        ({"points": ACROSS}, "kind"),
        (3, "object"),
    ],
)
def test_a_bad_mark_is_named(entry, cause):
    with pytest.raises(SignSketchError, match=f"Mark 2.*{cause}"):
        marks_from_json({"version": 1, "marks": [{"kind": "bar", "points": ACROSS}, entry]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "version"),
        ('{"version": 1}', "list"),
        ('{"version": 2, "marks": []}', "Update SignSketch"),
    ],
)
def test_bad_text_is_explained(text, cause):
    with pytest.raises(SignSketchError, match=cause):
        marks_from_json(text)


@pytest.mark.parametrize(
    "make",
    [
        lambda: ArrowStyle(colour="blurple"),
        lambda: ArrowStyle(width=0),
        lambda: ArrowStyle(look="fat"),
        lambda: Style(weight=float("nan")),
        lambda: Style(detail=3),
        lambda: Style(start="bold"),
    ],
)
def test_bad_styles_are_refused(make):
    with pytest.raises(SignSketchError):
        make()


@pytest.mark.parametrize("shape", [(511, 513, 3), (1024, 360, 3), (300, 300, 4), (300, 300)])
def test_marks_fit_a_picture_of_any_size(shape):
    sign = acted_sign("line", Script(CHEST).move(SIDE))
    image = np.full(shape, 60, np.uint8)
    image[..., 3:] = 255 if len(shape) == 3 else 60
    before = image.copy()
    marked = mark_image(image, sign, [Mark("arrow", ACROSS)], ArrowStyle(colour="blue"))
    assert marked.shape[:2] == shape[:2]
    assert np.array_equal(image, before)
    column = marked[:, shape[1] // 2, :3].tolist()
    assert column[shape[0] * 500 // 1024] == [0, 0, 255]
    assert max(map(min, column)) > 200  # the halo
    assert column[10] == [60, 60, 60]
