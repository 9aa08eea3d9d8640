"""A curled hand that hides its shape from the camera, rendered and then read like any other."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from signsketch.signing.hand.measure import measure_hands
from signsketch.signing.hand.shaping import shape_hands
from signsketch.signing.landmarks import RIGHT
from signsketch.signing.tracker import track_clip
from signsketch.signing.video import ArrayClip
from signsketch.tools.synth.clip import SyntheticClip
from signsketch.tools.synth.gesture import Gesture, Posture
from signsketch.tools.synth.scene import Scene
from signsketch.tools.synth.signer import random_signer


def read(posture, signer):
    clip = SyntheticClip(random_signer(signer), Gesture("hold", (posture,)), Scene())
    images = {1: clip.image(clip.truth["start_frame"])}
    track = track_clip(ArrayClip(np.stack([images[1]] * 3), 25))
    return shape_hands(track, images, {1: measure_hands(track, 1, images, (RIGHT,))}, (RIGHT,))[1]


@pytest.mark.parametrize(("palm", "hidden"), [("back", True), ("down", False)])
def test_a_ring_seen_from_behind_is_drawn_neat_and_doubted(models, palm, hidden):
    hands = read(Posture("F", "chest", palm=palm, fingers="in"), 7)
    assert any("hides its curled fingers" in doubt for doubt in hands.doubts) == hidden
    stretch = pdist(hands.restored[RIGHT]) / pdist(hands.shapes[RIGHT])
    assert (np.ptp(stretch) < 0.05 * stretch.mean()) == hidden


def test_fingers_bunched_on_a_hidden_thumb_are_doubted(models):
    hands = read(Posture("flat-O", "chest", palm="back down", fingers="up in"), 2)
    assert hands.doubts and not hands.shapes
