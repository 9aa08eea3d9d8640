"""The synthetic clips of the evaluation. Each seed is filmed in every skin tone and size."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path

from ...signing.files import write_atomic
from ..synth.clip import SyntheticClip, encode
from ..synth.gesture import MOTIONS, random_gesture
from ..synth.scene import random_scene
from ..synth.signer import SKIN_TONES, random_signer

HEIGHTS = (240, 480, 720)
MAIN_HEIGHT = 480
_CRF = 23


@dataclass(frozen=True, order=True)
class Case:
    seed: int
    skin_tone: str
    height: int = MAIN_HEIGHT

    def clip(self) -> SyntheticClip:
        """Only the skin's colour differs between the tones of one seed."""
        return SyntheticClip(
            replace(random_signer(self.seed), skin_tone=self.skin_tone),
            random_gesture(self.seed, MOTIONS[self.seed % len(MOTIONS)]),
            random_scene(self.seed, size=(self.height * 4 // 3, self.height)),
            name=f"{self.seed:03}-{self.skin_tone.replace(' ', '-')}-{self.height}p",
            shutter=0.5 if self.seed % 5 == 0 else 0,
        )


def by_skin_tone(seeds: range) -> dict[str, list[Case]]:
    return {tone: [Case(seed, tone) for seed in seeds] for tone in SKIN_TONES}


def by_resolution(seeds: range) -> dict[str, list[Case]]:
    """The skin tones take turns."""
    tones = list(SKIN_TONES)
    return {
        f"{height}p": [Case(seed, tones[seed % len(tones)], height) for seed in seeds]
        for height in HEIGHTS
    }


def filmed(clip: SyntheticClip, cache: Path) -> Path:
    """The clip as a compressed video. A change to its description renders it again."""
    key = hashlib.sha256(repr(clip.truth).encode()).hexdigest()[:8]
    path = cache / f"{clip.name}-{key}.mp4"
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        write_atomic(path, encode((frame.image for frame in clip.frames()), clip.rate, _CRF))
    return path
