"""The pack's own wire types and its menu. Saved workflows hold the type names: never rename one."""

from comfy_api.latest import io

TrackSocket = io.Custom("SIGN_TRACK")  # signing.source.TrackedClip
SignSocket = io.Custom("SIGN")  # signing.sign.Sign
MasksSocket = io.Custom("SIGN_MASKS")  # signing.corrections.masks.SignMasks
StyleSocket = io.Custom("SIGN_STYLE")  # drawing.style.Style
DrawingSocket = io.Custom("SIGN_DRAWING")  # drawing.drawing.Drawing
IllustrationSocket = io.Custom("SIGN_ILLUSTRATION")  # drawing.illustration.Illustration
PoseKeypoints = io.Custom("POSE_KEYPOINT")  # shared with core and controlnet_aux


class Menu:
    SIGNING = "SignSketch/signing"
    MASKS = "SignSketch/masks"
    DRAWING = "SignSketch/drawing"
    OUTPUT = "SignSketch/output"
    ILLUSIGN = "SignSketch/IlluSign"
    PENET = "SignSketch/PENet"
    POSES = "SignSketch/poses"
    BATCH = "SignSketch/batch"
