"""The frozen networks that training borrows: VGG19, ResNet-18 and CLIP's text encoder."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import fuse_conv_bn_eval
from torchvision import models

from ...signing.errors import SignSketchError

WEIGHTS = {"vgg19": "timm/vgg19.tv_in1k", "resnet18": "timm/resnet18.a1_in1k"}
CLIP = "ViT-B-32", "laion2b_s34b_b79k"


class Unavailable(SignSketchError):
    """Weights are neither in the cache nor to be downloaded."""


class Features(nn.Module):
    """VGG19's relu1_1 to relu5_1, or ResNet-18's stem and four stages. Frozen."""

    def __init__(self, name: str, weights: dict[str, Tensor] | None) -> None:
        """Without `weights` they are random, which is of use to tests alone."""
        super().__init__()
        if name == "vgg19":
            layers = models.vgg.make_layers(models.vgg.cfgs["E"])
            if weights is not None:
                layers.load_state_dict({k: weights[f"features.{k}"] for k in layers.state_dict()})
            stages = [layers[a:b] for a, b in ((0, 2), (2, 7), (7, 12), (12, 21), (21, 30))]
        else:
            net = models.resnet18().eval()
            if weights is not None:
                net.load_state_dict(weights)
            _fold_norms(net)
            stem, first = nn.Sequential(net.conv1, net.relu), nn.Sequential(net.maxpool, net.layer1)
            stages = [stem, first, net.layer2, net.layer3, net.layer4]
        self.name, self.stages = name, nn.ModuleList(stages)
        self.register_buffer("mean", torch.tensor([0.485, 0.456, 0.406])[:, None, None])
        self.register_buffer("spread", torch.tensor([0.229, 0.224, 0.225])[:, None, None])
        self.eval().requires_grad_(False).to(memory_format=torch.channels_last)

    def forward(self, image: Tensor, layers: int = 5) -> list[Tensor]:
        x = ((image - self.mean) / self.spread).contiguous(memory_format=torch.channels_last)
        return [x := stage(x) for stage in self.stages[:layers]]


def _fold_norms(net: nn.Module) -> None:
    """Merge each batch norm into the convolution before it, which spares a pass over memory."""
    for parent in list(net.modules()):
        children = list(parent.named_children())
        for (first, conv), (second, norm) in pairwise(children):
            if isinstance(norm, nn.BatchNorm2d):
                setattr(parent, first, fuse_conv_bn_eval(conv, norm))
                setattr(parent, second, nn.Identity())


def load_features(name: str) -> Features:
    try:
        path = hf_hub_download(WEIGHTS[name], "model.safetensors")
    except OSError as error:
        raise Unavailable(f"The weights {WEIGHTS[name]} cannot be downloaded.") from error
    return Features(name, load_file(path))


def clip_table(prompts: Sequence[str], pretrained: str | None = CLIP[1]) -> Tensor:
    """One row a prompt. What the prompts share is taken out, and each row has unit variance."""
    try:
        import open_clip

        model = open_clip.create_model(CLIP[0], pretrained=pretrained).eval()
    except (ImportError, OSError, RuntimeError) as error:
        raise Unavailable(f"CLIP {CLIP[0]} cannot be loaded through open_clip.") from error
    with torch.no_grad():
        rows = model.encode_text(open_clip.get_tokenizer(CLIP[0])(list(prompts)), normalize=True)
    return F.normalize(rows - rows.mean(dim=0), dim=1) * rows.shape[1] ** 0.5
