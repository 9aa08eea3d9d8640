"""MediaPipe's hand network in torch, so that its last layers can be trained."""

from functools import cache

import numpy as np
import torch
from mediapipe.tasks.metadata import schema_py_generated as schema
from torch import nn

from ...signing.models import hand_network

FROZEN = 12  # the blocks that are not trained


class Block(nn.Module):
    def __init__(self, layers: list[nn.Module], skip: bool) -> None:
        super().__init__()
        self.layers, self.skip = nn.Sequential(*layers), skip

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return x + self.layers(x) if self.skip else self.layers(x)


@cache
def mediapipe_hand() -> tuple[nn.Sequential, nn.Linear]:
    """Its blocks up to the mean over the picture, and the layer that then gives the landmarks."""
    model = schema.ModelT.InitFromPackedBuf(hand_network(), 0)
    graph, kinds = model.subgraphs[0], schema.BuiltinOperator
    constants, blocks, layers = {}, nn.Sequential(), []
    for operator in graph.operators:
        kind = model.operatorCodes[operator.opcodeIndex].deprecatedBuiltinCode
        options, result = operator.builtinOptions, operator.outputs[0]
        if kind == kinds.DEQUANTIZE:
            source = graph.tensors[operator.inputs[0]]
            values = model.buffers[source.buffer].data.view(np.float16).reshape(source.shape)
            constants[result] = torch.from_numpy(values.astype(np.float32))
        elif kind in (kinds.CONV_2D, kinds.DEPTHWISE_CONV_2D):
            weight, bias = (constants[tensor] for tensor in operator.inputs[1:])
            layers += _convolution(weight, bias, options.strideH, kind != kinds.CONV_2D)
            if options.fusedActivationFunction:
                layers.append(nn.ReLU6(inplace=True))
            else:
                blocks.append(Block(layers, False))
                layers = []
        elif kind == kinds.ADD:
            blocks[-1].skip = True
        elif kind == kinds.FULLY_CONNECTED and result == graph.outputs[0]:
            weight, bias = (constants[tensor] for tensor in operator.inputs[1:])
            landmarks = nn.Linear(*weight.shape[::-1])
            landmarks.load_state_dict({"weight": weight, "bias": bias})
    return blocks.append(Block(layers, False)).to(memory_format=torch.channels_last), landmarks


def _convolution(
    weight: torch.Tensor, bias: torch.Tensor, stride: int, depthwise: bool
) -> list[nn.Module]:
    weight = weight.permute((3, 0, 1, 2) if depthwise else (0, 3, 1, 2))
    outputs, inputs, size, _ = weight.shape
    groups, margin = outputs if depthwise else 1, size // 2
    layer = nn.Conv2d(inputs * groups, outputs, size, stride, margin * (stride == 1), groups=groups)
    layer.load_state_dict({"weight": weight, "bias": bias})
    return [layer] if stride == 1 else [nn.ZeroPad2d((margin - 1, margin) * 2), layer]
