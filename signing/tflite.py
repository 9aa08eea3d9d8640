"""TFLite networks made fit for MediaPipe's Tasks API."""

from collections.abc import Sequence
from typing import Any

import flatbuffers
import numpy as np
from mediapipe.tasks.metadata import metadata_schema_py_generated as meta
from mediapipe.tasks.metadata import schema_py_generated as schema


def with_image_metadata(network: bytes) -> bytes:
    """Declare the input as an RGB image scaled to 0..1."""
    model = schema.ModelT.InitFromPackedBuf(network, 0)
    image = _make(meta.ImagePropertiesT, colorSpace=meta.ColorSpaceType.RGB)
    tensor = _make(
        meta.TensorMetadataT,
        name="image",
        content=_make(
            meta.ContentT,
            contentPropertiesType=meta.ContentProperties.ImageProperties,
            contentProperties=image,
        ),
        processUnits=[
            _make(
                meta.ProcessUnitT,
                optionsType=meta.ProcessUnitOptions.NormalizationOptions,
                options=_make(meta.NormalizationOptionsT, mean=[0.0], std=[255.0]),
            )
        ],
    )
    outputs = [_make(meta.TensorMetadataT, name=f"out{i}") for i in model.subgraphs[0].outputs]
    graph = _make(
        meta.SubGraphMetadataT, inputTensorMetadata=[tensor], outputTensorMetadata=outputs
    )
    packed = _pack(_make(meta.ModelMetadataT, subgraphMetadata=[graph]), b"M001")
    entry = _make(schema.MetadataT, name="TFLITE_METADATA", buffer=_add_buffer(model, packed))
    model.metadata = [*(model.metadata or []), entry]
    return _pack(model, b"TFL3")


def with_iris_padding(network: bytes) -> bytes:
    """Append ten dummy points to the 468: Tasks expects 478 and else returns wrong points."""
    model = schema.ModelT.InitFromPackedBuf(network, 0)
    graph = model.subgraphs[0]
    points, first = int(graph.outputs[0]), len(graph.tensors)
    amounts = np.array([[0, 0], [0, 0], [0, 0], [0, 30]], "<i4").tobytes()
    graph.tensors += [
        _make(
            schema.TensorT,
            name="iris_padding",
            shape=[4, 2],
            type=schema.TensorType.INT32,
            buffer=_add_buffer(model, amounts),
        ),
        _make(schema.TensorT, name="padded_points", shape=[1, 1, 1, 478 * 3]),
    ]
    graph.operators.append(
        _make(
            schema.OperatorT,
            opcodeIndex=_add_code(model, schema.BuiltinOperator.PAD),
            inputs=[points, first],
            outputs=[first + 1],
        )
    )
    graph.outputs = [first + 1, *graph.outputs[1:]]
    return _pack(model, b"TFL3")


def retuned(
    network: bytes,
    changes: Sequence[tuple[np.ndarray, np.ndarray]],
    taps: Sequence[tuple[tuple[int, ...], int]],
) -> bytes:
    """The network as an embedder, with `changes` added to the weights and biases of its last plain
    convolutions. It puts out the `taps`, each a shape and a place among the tensors of that shape,
    then its own first output."""
    model = schema.ModelT.InitFromPackedBuf(network, 0)
    graph, kinds = model.subgraphs[0], schema.BuiltinOperator
    steps = [(model.operatorCodes[o.opcodeIndex].deprecatedBuiltinCode, o) for o in graph.operators]
    stored = {o.outputs[0]: o.inputs[0] for kind, o in steps if kind == kinds.DEQUANTIZE}
    convolutions = [o for kind, o in steps if kind == kinds.CONV_2D]
    for operator, pair in zip(convolutions[-len(changes) :], changes, strict=True):
        for tensor, change in zip(operator.inputs[1:], pair, strict=True):
            buffer = model.buffers[graph.tensors[stored[tensor]].buffer]
            buffer.data = (buffer.data.view("<f2") + change.ravel()).astype("<f2").view(np.uint8)

    results = [o.outputs[0] for kind, o in steps if kind != kinds.DEQUANTIZE]
    tapped = [
        [tensor for tensor in results if tuple(graph.tensors[tensor].shape[1:]) == shape][place]
        for shape, place in taps
    ]
    sources, graph.outputs = [*tapped, graph.outputs[0]], []
    for source in sources:
        flat = [1, int(np.prod(graph.tensors[source].shape))]
        graph.outputs.append(len(graph.tensors))
        graph.tensors.append(_make(schema.TensorT, name=f"flat{source}", shape=flat))
        graph.operators.append(
            _make(
                schema.OperatorT,
                opcodeIndex=_add_code(model, kinds.RESHAPE),
                inputs=[source],
                outputs=graph.outputs[-1:],
                builtinOptionsType=schema.BuiltinOptions.ReshapeOptions,
                builtinOptions=_make(schema.ReshapeOptionsT, newShape=flat),
            )
        )
    model.metadata = []
    return with_image_metadata(_pack(model, b"TFL3"))


def whole_picture_detector() -> bytes:
    """A stand-in palm detector that always reports one upright hand filling the picture.

    Tasks offers no way to run the hand network on a region of our choosing; with this, the picture
    is the region. The numbers undo what Tasks does to a palm's box: it decodes it against the first
    anchor, turns it to 90 radians (not degrees), moves it up by half and enlarges it 2.6 times.
    """
    size, anchors = 192, 2016
    side, first_anchor = size / 2.6, 4
    boxes, scores = np.zeros((1, anchors, 18), "<f4"), np.full((1, anchors, 1), -20, "<f4")
    boxes[0, 0, :4] = size / 2 - first_anchor, size / 2 + side / 2 - first_anchor, side, side
    boxes[0, 0, 8:10] = side * np.cos(90), -side * np.sin(90)  # from the wrist to the knuckle
    scores[0, 0] = 20
    model = _make(schema.ModelT, version=3, operatorCodes=[], buffers=[schema.BufferT()])
    tensors = [_make(schema.TensorT, name="image", shape=[1, size, size, 3])]
    for name, values in (("boxes", boxes), ("scores", scores)):
        stored = _add_buffer(model, (-values).tobytes())
        tensors += [
            _make(schema.TensorT, name=f"minus_{name}", shape=values.shape, buffer=stored),
            _make(schema.TensorT, name=name, shape=values.shape),
        ]
    _add_code(model, schema.BuiltinOperator.NEG)
    operators = [_make(schema.OperatorT, inputs=[i], outputs=[i + 1]) for i in (1, 3)]
    model.subgraphs = [
        _make(schema.SubGraphT, tensors=tensors, operators=operators, inputs=[0], outputs=[2, 4])
    ]
    return with_image_metadata(_pack(model, b"TFL3"))


def _make(kind: type, **fields: Any) -> Any:
    table = kind()
    vars(table).update(fields)
    return table


def _add_buffer(model: Any, content: bytes) -> int:
    model.buffers.append(_make(schema.BufferT, data=np.frombuffer(content, np.uint8)))
    return len(model.buffers) - 1


def _add_code(model: Any, kind: int) -> int:
    code = _make(schema.OperatorCodeT, builtinCode=kind, deprecatedBuiltinCode=kind)
    model.operatorCodes.append(code)
    return len(model.operatorCodes) - 1


def _pack(table: Any, identifier: bytes) -> bytes:
    builder = flatbuffers.Builder(0)
    builder.Finish(table.Pack(builder), identifier)
    return bytes(builder.Output())
