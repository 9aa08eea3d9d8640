"""The ink route, and the stages that the other routes share with it."""

from .arrows import SplineArrows
from .drawing import SignInk, SignPictures, SignStyle
from .lineart import LineartEdges
from .masks import SignMasksNode, SignPaintMask, SignPickMask, SignSetMask
from .output import SignLayout, SignReview, SignSave
from .signing import SignHands, SignSegment, SignTrack

NODES = [
    *(SignTrack, SignSegment, SignHands),
    *(SignMasksNode, SignPickMask, SignSetMask, SignPaintMask),
    *(LineartEdges, SignStyle, SignInk, SignPictures, SplineArrows),
    *(SignLayout, SignReview, SignSave),
]
