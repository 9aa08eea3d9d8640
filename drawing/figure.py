"""The signer in one pose, as geometry with no style yet. Coordinates are canvas pixels."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from shapely.geometry.base import BaseGeometry

Material = Literal["skin", "hair", "cloth", "ink", "white"]
FOLD = 0.52  # the weight of a fold in a sleeve, which is drawn whole or not at all


@dataclass(frozen=True, eq=False)
class Line:
    points: np.ndarray  # (N, 2), a smooth, densely sampled curve
    weight: float = 1.0  # relative to the body's outline
    closed: bool = False
    detail: int = 0  # 0 is always drawn, 1 by default, 2 only at the finest setting


@dataclass(frozen=True, eq=False)
class Region:
    """An area of flat colour. "ink" (pupils, brows) is always painted, the rest only with fills."""

    shape: BaseGeometry
    material: Material
    colour: tuple[int, int, int] = (0, 0, 0)  # as sampled from the video


@dataclass(frozen=True, eq=False)
class Part:
    """Something that hides, within its silhouette, every part behind it."""

    name: str  # "body", "hair", "face", "left arm", "right arm", "left hand" or "right hand"
    silhouette: BaseGeometry
    lines: tuple[Line, ...]
    regions: tuple[Region, ...] = ()


@dataclass(frozen=True, eq=False)
class Figure:
    """Body and head are drawn whole, also behind the arms, so another pose's arms can join them."""

    frame: int
    parts: tuple[Part, ...]  # from far to near; a name may occur more than once
    doubts: tuple[str, ...] = ()
