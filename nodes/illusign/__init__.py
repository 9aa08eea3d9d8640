"""The IlluSign route: style transfer and overlay by diffusion."""

from .freeu import SignFreeU
from .invert import DDPMInvert
from .overlay import QueryOverlay
from .pictures import SignPreparePicture, SignStylePicture
from .style import StyleInjectKSampler

NODES = [
    SignPreparePicture,
    SignStylePicture,
    DDPMInvert,
    StyleInjectKSampler,
    QueryOverlay,
    SignFreeU,
]
