"""Whole lists of signs, and the formats of other tools."""

from .elan import SignLoadElan, SignSaveElan
from .lists import SignBatch, SignList, SignPrint
from .poses import SignFromKeypoints, SignLoadPose, SignSavePose, SignToKeypoints

NODES = [
    SignList,
    SignBatch,
    SignPrint,
    SignFromKeypoints,
    SignToKeypoints,
    SignLoadPose,
    SignSavePose,
    SignLoadElan,
    SignSaveElan,
]
