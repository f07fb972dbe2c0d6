"""encoder.onnx: `training.model.encoder`, node for node."""

from collections.abc import Sequence
from pathlib import Path

from adagm.bundle.pieces import PIECES_PER_WORD
from adagm.text.source import PAD
from adagm.text.v1.words import SUBWORDS_PER_WORD
from model_export.graph import FLOAT, INT32, INT64, Graph
from training.model.pieces import SCALE
from training.recipe import ModelRecipe

D, L = "documents", "tokens"
_MASKED = -1e9


def encoder_graph(recipe: ModelRecipe, weights: Path) -> Graph:
    g = Graph("encoder", weights)
    size = 2 * recipe.encoder_sizes[-1]
    ids, slots = g.input("ids", INT64, D, L), g.input("slots", INT64, D, L)
    lengths = g.input("lengths", INT32, D)
    padded = g.floats(g.op("Equal", slots, PAD))
    real, mask = g.op("Sub", 1.0, padded), g.op("Mul", padded, _MASKED)

    states = g.embed("embedding.weight", ids)
    if recipe.token_features:
        states = g.op("Add", states, _details(g, recipe))
    if recipe.pooling_size:
        same = g.op("Equal", g.op("Unsqueeze", slots, [2]), g.op("Unsqueeze", slots, [1]))
        occurrences = _averaging(g, g.floats(same))
        whole = _averaging(g, g.op("Unsqueeze", real, [1]))
    for index, units in enumerate(recipe.encoder_sizes):
        states = _bigru(g, f"encoder.layers.{index}.gru", states, lengths, units)
        if recipe.pooling_size:
            states = _pool(g, f"encoder.pools.{index}", states, occurrences, whole)

    g.output("memory", states, FLOAT, D, L, size)
    g.output("mask", mask, FLOAT, D, L)
    start = _start(g, recipe, states, mask, lengths)
    g.output("hidden", start, FLOAT, D, size)
    if recipe.attention == "additive":
        g.output("keys", g.linear("decoder.keys", states), FLOAT, D, L, size)
    if recipe.track_copies:
        g.output("ahead", real, FLOAT, D, L)
    if recipe.correlation:
        g.output("coverage", g.op("Mul", real, 0.0), FLOAT, D, L)
        g.output("history", g.op("Unsqueeze", start, [1]), FLOAT, D, 1, size)
    return g


def _details(g: Graph, recipe: ModelRecipe) -> str:
    block, count = "encoder.details", PIECES_PER_WORD if recipe.piece_size else 0
    buckets = g.input("subwords", INT64, D, L, SUBWORDS_PER_WORD + count)
    features = g.input("features", FLOAT, D, L, g.shape(f"{block}.features.weight")[1])
    details = g.linear(f"{block}.features", features)
    if count:
        buckets, pieces = g.ops(2, "Split", buckets, [SUBWORDS_PER_WORD, count], axis=2)
        details = g.op("Add", details, _pieces(g, f"{block}.pieces", pieces))
    subwords = g.op("ReduceSum", g.embed(f"{block}.subwords.weight", buckets), [2], keepdims=0)
    return g.op("Add", details, subwords)


def _pieces(g: Graph, block: str, pieces: str) -> str:
    """Few words of an English text have any, so only those are projected. Row 0 is for the rest."""
    spelt = g.op("Greater", g.op("Gather", pieces, 0, axis=2), 0)  # [D, L]
    some = g.op("Gather", g.op("Flatten", pieces, axis=2), g.input("spelt", INT64, "words"))
    rows = g.embed(f"{block}.table", some)  # [words, pieces, size]
    number = g.op("ReduceSum", g.floats(g.op("Greater", some, 0)), [1])
    total = g.op("Div", g.op("ReduceSum", rows, [1], keepdims=0), g.op("Sqrt", number))
    described = g.op("Concat", g.op("Gather", rows, 0, axis=1), total, axis=1)
    weight = g.op("Mul", g.weight(f"{block}.projection.weight"), SCALE)
    vectors = g.op("Pad", g.affine(described, weight, None), [1, 0, 0, 0])
    marks = g.op("Cast", spelt, to=INT64)
    earlier = g.op("CumSum", g.op("ReduceSum", marks, [1]), 0, exclusive=1)
    return g.op(
        "Gather", vectors, g.op("Mul", g.op("Add", g.op("CumSum", marks, 1), earlier), marks)
    )


def _averaging(g: Graph, members: str) -> str:
    return g.op("Div", members, g.op("ReduceSum", members, [2]))


def gru_weights(g: Graph, layer: str, directions: Sequence[str]) -> list[str]:
    """torch's weights as the GRU operator's W, R and B. `directions` end the weights' names."""

    def stacked(name: str) -> str:
        ways = [g.op("Unsqueeze", g.weight(f"{layer}.{name}{way}"), [0]) for way in directions]
        reset, update, new = g.ops(3, "Split", g.op("Concat", *ways, axis=0), axis=1, num_outputs=3)
        return g.op("Concat", update, reset, new, axis=1)  # ONNX orders the gates z, r, n

    biases = g.op("Concat", stacked("bias_ih"), stacked("bias_hh"), axis=1)
    return [stacked("weight_ih"), stacked("weight_hh"), biases]


def _bigru(g: Graph, layer: str, inputs: str, lengths: str, units: int) -> str:
    states = g.op(  # [L, 2, D, units]
        "GRU",
        g.op("Transpose", inputs, perm=[1, 0, 2]),
        *gru_weights(g, layer, ["_l0", "_l0_reverse"]),
        lengths,
        hidden_size=units,
        direction="bidirectional",
        linear_before_reset=1,  # torch's form, and the only one that runs on CUDA
    )
    return g.op("Reshape", g.op("Transpose", states, perm=[2, 0, 1, 3]), [0, 0, 2 * units])


def _pool(g: Graph, block: str, states: str, occurrences: str, whole: str) -> str:
    shared = g.op("MatMul", occurrences, g.linear(f"{block}.shared", states))
    document = g.linear(f"{block}.document", g.op("MatMul", whole, states))
    inner = g.op("Add", g.op("Add", g.linear(f"{block}.own", states), shared), document)
    return g.op("Add", states, g.linear(f"{block}.output", g.op("Relu", inner)))


def _start(g: Graph, recipe: ModelRecipe, states: str, mask: str, lengths: str) -> str:
    if recipe.start == "max":
        masked = g.op("Add", states, g.op("Unsqueeze", mask, [2]))
        return g.op("Tanh", g.linear("encoder.start", g.op("ReduceMax", masked, [1], keepdims=0)))
    onward, backward = g.ops(2, "Split", states, axis=2, num_outputs=2)
    last = g.op("Unsqueeze", g.op("Sub", g.op("Cast", lengths, to=INT64), 1), [1])
    ends = g.op("GatherND", onward, last, batch_dims=1), g.op("Gather", backward, 0, axis=1)
    return g.op("Concat", *ends, axis=1)
