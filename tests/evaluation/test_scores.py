from dataclasses import replace

import numpy as np
import pytest
import shapely
from signsketch.drawing.figure import Figure, Part
from signsketch.signing.keyframe import Crop
from signsketch.signing.landmarks import LEFT, RIGHT
from signsketch.tools.evaluation import real, synthetic
from signsketch.tools.evaluation.cases import Case, by_resolution, by_skin_tone, filmed
from signsketch.tools.evaluation.overlap import drawn_hand, iou, mean_iou, true_hands
from signsketch.tools.evaluation.synthetic import Score, hand_tracking, score
from signsketch.tools.evaluation.tables import lagging, score_table
from signsketch.tools.synth.clip import encode
from signsketch.tools.synth.samples import sample
from signsketch.tools.synth.surface import Label


def test_the_overall_mean_counts_every_hand_once():
    assert mean_iou([(LEFT, 0.2), (RIGHT, 0.8), (RIGHT, 0.5)]) == pytest.approx((0.2, 0.65, 0.5))
    assert iou(np.array([1, 1, 0], bool), np.array([0, 1, 1], bool)) == pytest.approx(1 / 3)


def test_a_drawn_hand_is_hidden_only_by_what_lies_in_front():
    boxes = {"body": (0, 0, 500, 500), "left hand": (10, 10, 30, 30), "right arm": (20, 0, 90, 90)}
    figure = Figure(0, tuple(Part(name, shapely.box(*box), ()) for name, box in boxes.items()))
    left = drawn_hand(figure, LEFT)
    assert left.sum() == left[10:30, 10:20].sum() == 200
    assert not drawn_hand(figure, RIGHT).any()


def test_the_true_mask_on_the_canvas_lies_where_the_hand_is_in_the_frame():
    clip, crop = sample("line"), Crop(-40.5, 31.25, 500)
    on_canvas = np.argwhere(true_hands(clip, 25, crop)[RIGHT])[:, ::-1] + 0.5
    in_frame = np.argwhere(clip.picture(25).parts == Label.RIGHT_HAND)[:, ::-1] + 0.5
    assert crop.from_canvas(on_canvas.mean(axis=0)) == pytest.approx(in_frame.mean(axis=0), abs=0.4)


def test_the_ink_route_on_a_sample_matches_its_truth(sample_clip, sample_track, monkeypatch):
    monkeypatch.setattr(synthetic, "load_track", lambda *_: sample_track)
    result = score(sample("line"), sample_clip)
    assert result.frames
    assert result.found == 1
    assert result.joints > 0.9
    assert [side for side, _ in result.masks] == [RIGHT, RIGHT]
    assert mean_iou(result.masks)[RIGHT] > 0.8
    assert mean_iou(result.drawn)[RIGHT] > 0.75


def test_misplaced_and_lost_hands_count_as_wrong(sample_track):
    clip = sample("line")
    assert hand_tracking(clip, replace(sample_track, hands=sample_track.hands + 30))[1] == 0
    lost = replace(
        sample_track, hands=sample_track.hands * np.nan, hand_seen=sample_track.hand_seen & False
    )
    assert hand_tracking(clip, lost) == (0, 0)


def test_a_clip_that_the_pipeline_refuses_scores_nothing(models, tmp_path):
    video = tmp_path / "empty.mp4"
    video.write_bytes(encode(np.zeros((3, 64, 64, 3), np.uint8), 25, 23))
    result = score(sample("arc"), video)
    assert not result.frames
    assert mean_iou(result.drawn) == (0, 0, 0)


def test_groups_differ_only_in_what_they_compare():
    light, *_, dark = (cases[1].clip() for cases in by_skin_tone(range(2)).values())
    assert replace(light.signer, skin_tone="very dark") == dark.signer
    assert (light.gesture, light.scene) == (dark.gesture, dark.scene)
    small, _, large = (cases[1].clip() for cases in by_resolution(range(2)).values())
    assert (small.signer, small.gesture) == (large.signer, large.gesture)
    assert replace(small.scene, size=(960, 720)) == large.scene


def test_a_cached_video_is_reused(tmp_path):
    clip = Case(6, "tan", 48).clip()
    filmed(clip, tmp_path).write_bytes(b"kept")
    assert filmed(clip, tmp_path).read_bytes() == b"kept"


def test_a_skin_tone_that_falls_behind_is_named():
    good = Score(True, 1.0, 0.9, ((LEFT, 0.9),), ((LEFT, 0.85),))
    tones = {"a": [good], "b": [replace(good, joints=0.85)], "c": [replace(good, found=0.9)]}
    assert lagging(tones) == ["c: Hands found is 10.0 points below the best skin tone."]
    assert "| b | 1 | 100.0% | 100.0% | 85.0% | 0.900 | 0.850 |" in score_table("Tone", tones)


def test_labelled_clips_are_scored_by_size(sample_track, monkeypatch, tmp_path):
    (tmp_path / "labels.csv").write_text(
        "file,start_from,start_to,end_from,end_to,hands,movement,sure\n"
        "a_1.mp4,22,25,37,44,right,line,yes\n"
        "b_1.mp4,22,25,28,29,right,line,yes\n"
        "c_1.mp4,0,1,2,3,left,line,no\n"
    )
    monkeypatch.setattr(real, "load_track", lambda *_: sample_track)
    assert real.real_table(tmp_path, None).endswith("| 361p to 719p | 2 | 50.0% | 100.0% |")
