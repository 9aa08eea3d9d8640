import numpy as np
import pytest
import shapely
from signsketch.drawing import curves
from signsketch.drawing.hidden import outside, visible_runs
from signsketch.drawing.scene import Layer, Scene, Shape, extent, moved, outline
from signsketch.drawing.strokes import TOLERANCE, PenLine, pen_strokes
from signsketch.drawing.svg import to_pixels

SEEDS = range(25)


def wander(seed):
    random = np.random.default_rng(seed)
    headings = np.cumsum(random.uniform(-1.2, 1.2, random.integers(2, 9)))
    steps = np.column_stack([np.cos(headings), np.sin(headings)])
    return 256 + np.cumsum(steps * random.uniform(15, 60, (len(steps), 1)), axis=0)


def flattened(path):
    return (curves.bernstein(np.linspace(0, 1, 40)) @ curves.segments(path)).reshape(-1, 2)


def apart(first, second):
    return shapely.LineString(first).hausdorff_distance(shapely.LineString(second))


def ink_of(shapes):
    return to_pixels(Scene(512, 512, (Layer("a", tuple(shapes)),)), 512, True)[..., 3] / 255


@pytest.mark.parametrize("seed", SEEDS)
def test_spline_meets_its_points_and_is_the_same_backwards(seed):
    points = wander(seed)
    curve = curves.through(points)
    assert shapely.distance(shapely.points(points), shapely.LineString(curve)).max() < 1e-6
    assert np.allclose(curves.through(points[::-1]), curve[::-1])


@pytest.mark.parametrize("seed", SEEDS)
def test_beziers_follow_the_line_smoothly_with_few_nodes(seed):
    points = wander(seed)
    line = curves.resample(curves.through(points), 1.25)
    (path,) = curves.fit_beziers([line], TOLERANCE)
    assert apart(flattened(path), line) < 1.3 * TOLERANCE
    assert len(path) // 3 <= 2 * len(points)
    into, out = path[3:-1:3] - path[2:-2:3], path[4::3] - path[3:-1:3]
    assert np.allclose(curves.unit(into), curves.unit(out))


def test_fitting_lines_together_equals_fitting_each():
    lines = [curves.resample(curves.through(wander(seed)), 1.25) for seed in SEEDS]
    for line, path in zip(lines, curves.fit_beziers(lines, 0.5), strict=True):
        assert np.allclose(path, curves.fit_beziers([line], 0.5)[0], atol=1e-3)


def test_least_squares_spline_averages_noise_away():
    x = np.linspace(0, 400, 30)
    truth = np.column_stack([x, 0.002 * (x - 200) ** 2])
    noisy = truth + np.random.default_rng(0).normal(0, 3, truth.shape) * (0, 1)
    assert apart(curves.least_squares_spline(noisy), truth) < 0.6 * apart(noisy, truth)


@pytest.mark.parametrize("seed", SEEDS)
def test_hidden_lines_agree_with_exact_clipping(seed):
    line = curves.resample(curves.through(wander(seed)), 1)
    cover = shapely.Point(line[len(line) // 2] + 3).buffer(5 + seed)
    runs = visible_runs(line, outside(line, cover), 0)
    exact = shapely.LineString(line).difference(cover)
    assert sum(map(curves.length, runs)) == pytest.approx(exact.length, abs=2 * len(runs) + 2)
    assert not any(cover.buffer(-0.2).intersects(shapely.LineString(run)) for run in runs)


def test_a_closed_line_is_not_broken_at_its_seam():
    ring = curves.circle(np.zeros(2), 50)
    assert len(visible_runs(ring, outside(ring, shapely.box(-60, -9, -40, 9)), 0)) == 1


@pytest.mark.parametrize("seed", range(8))
def test_a_stroke_covers_its_line_and_little_else(seed):
    line = curves.through(wander(seed))
    line = line - line.mean(axis=0) + 256
    ink = ink_of(pen_strokes([PenLine(line, 6, "#000000")]))
    inked = shapely.points(np.argwhere(ink > 0.5)[:, ::-1] + 0.5)
    assert shapely.distance(inked, shapely.LineString(line)).max() < 4.2
    columns, rows = curves.spread(line, 30, 0.1, 0.9).astype(int).T
    assert ink[rows, columns].min() > 0.8


def test_only_free_ends_taper():
    bar = PenLine(np.array([(50.0, 100), (400, 100)]), 8, "#000000")
    post = PenLine(np.array([(400.0, 20), (400, 200)]), 8, "#000000")
    widths = ink_of(pen_strokes([bar, post])[:1]).sum(axis=0)
    assert widths[52] < 4
    assert widths[[250, 396]] == pytest.approx(8, abs=0.9)


def test_corners_stay_sharp():
    corner = np.array([(0.0, 0), (100, 0), (100, 100)])
    (shape,) = pen_strokes([PenLine(corner, 4, "#000000")], taper=False)
    assert apart(flattened(shape.paths[0]), corner) < 1
    assert len(shape.paths[0]) // 3 <= 4


def test_an_outline_keeps_its_hole():
    area = shapely.box(100, 100, 400, 400).difference(shapely.Point(250, 250).buffer(80))
    assert ink_of([Shape(outline(area), "#000000")]).sum() == pytest.approx(area.area, rel=0.005)


@pytest.mark.parametrize("seed", range(5))
def test_mirroring_twice_changes_nothing(seed):
    layers = [Layer("a", tuple(pen_strokes([PenLine(wander(seed), 4, "#000000")])))]
    once = moved(layers, (700, 0), mirror=True)
    assert extent(once)[0] == pytest.approx(700 - extent(layers)[2])
    assert extent(moved(once, (700, 0), mirror=True)) == pytest.approx(extent(layers))
