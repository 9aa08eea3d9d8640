"""DDPMInvert, and the memory that all of its results share."""

import os
from functools import cache
from typing import Any

import psutil
from comfy_api.latest import io

from ...diffusion.inversion import InversionSettings, invert
from ...diffusion.store import FeatureStore
from ...signing.errors import SignSketchError
from ..host.model import HostModel
from ..host.wires import Wire
from ..sockets import Menu
from .inputs import MAX_STEPS, InversionSocket, number, step

GIB = 2**30
BUDGET_VARIABLE = "SIGNSKETCH_FEATURE_GIB"


@cache
def feature_store() -> FeatureStore:
    """4 GiB, or a third of a small machine's memory, unless the environment says otherwise."""
    if not (setting := os.environ.get(BUDGET_VARIABLE)):
        return FeatureStore(min(4 * GIB, psutil.virtual_memory().total // 3))
    try:
        return FeatureStore(int(float(setting) * GIB))
    except (ValueError, OverflowError):
        raise SignSketchError(f"{BUDGET_VARIABLE} is {setting!r}, not a number of GiB.") from None


class DDPMInvert(io.ComfyNode):
    @classmethod
    def define_schema(cls) -> io.Schema:
        paper = InversionSettings()
        return io.Schema(
            node_id="DDPMInvert",
            display_name="DDPM Invert",
            category=Menu.ILLUSIGN,
            description="Finds the noise that makes the model draw this picture, and keeps the "
            "picture's attention features for Style Inject KSampler and Query Overlay.",
            inputs=[
                io.Model.Input("model", tooltip="An SD1.x, SD2 or SDXL model, with any patches."),
                io.Conditioning.Input(
                    "positive", tooltip='One prompt for every inversion, such as "a person".'
                ),
                io.Latent.Input("latent", tooltip="The picture, from VAE Encode or a sampler."),
                io.Int.Input(
                    "steps",
                    default=paper.steps,
                    min=1,
                    max=MAX_STEPS,
                    tooltip="Steps of the whole schedule. Use the same in every inversion.",
                ),
                step("skip", paper.skip, "How many of the noisiest steps are left out."),
                io.Int.Input(
                    "seed",
                    default=paper.seed,
                    min=0,
                    max=2**64 - 1,
                    control_after_generate=io.ControlAfterGenerate.fixed,
                    tooltip="Give each picture its own: with shared noise, attention matches the "
                    "noise instead of the pictures.",
                ),
                number(
                    "text_guidance",
                    paper.text_guidance,
                    (0, 20),
                    "Classifier-free guidance against `negative`. 1 is off; any other value "
                    "doubles the work.",
                    advanced=True,
                ),
                io.Boolean.Input(
                    "replay_unguided",
                    default=paper.replay_unguided,
                    advanced=True,
                    tooltip="As the public code: invert with text guidance, then sample without "
                    "it. The picture then no longer comes back exactly.",
                ),
                io.Conditioning.Input(
                    "negative", optional=True, tooltip="For text guidance: usually an empty prompt."
                ),
            ],
            outputs=[
                InversionSocket.Output(
                    "inversion",
                    display_name="inversion",
                    tooltip="The picture's noise and features, with model, prompt and schedule.",
                )
            ],
            hidden=[io.Hidden.dynprompt, io.Hidden.unique_id],
        )

    @classmethod
    def execute(
        cls, model: Any, positive: Any, latent: Any, negative: Any = None, **widgets: Any
    ) -> io.NodeOutput:
        settings = InversionSettings(**widgets)
        guided = settings.text_guidance != 1
        if guided and negative is None:
            raise SignSketchError(
                f"text_guidance is {settings.text_guidance:g}, but `negative` is not connected. "
                "Connect an empty prompt, or set text_guidance to 1."
            )
        backbone = HostModel(
            Wire.into(cls.hidden, "model", model),
            Wire.into(cls.hidden, "positive", positive),
            Wire.into(cls.hidden, "negative", negative) if guided else None,
        )
        samples = backbone.from_wire(latent)
        return io.NodeOutput(
            invert(backbone, samples, settings, feature_store(), backbone.progress())
        )
