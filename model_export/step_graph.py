"""decoder_step.onnx: one step of `training.model.decoder`, from beam reordering to the best moves.

Live beams of all documents are rows of one matrix, so finished ones cost nothing. For attention,
`grid` lays the rows out by document and `places` takes them back: memory is never repeated.
"""

from pathlib import Path

from adagm.text.source import BEGIN, END, SPECIALS
from model_export.encoder_graph import D, L, gru_weights
from model_export.graph import FLOAT, INT64, Graph
from training.model.decoder import STRAY_WEIGHT
from training.recipe import ModelRecipe

R, P, W, K = "rows", "parent_rows", "beams", "k"


def state_names(recipe: ModelRecipe) -> list[str]:
    return [
        "hidden",
        *["ahead"] * recipe.track_copies,
        *["coverage", "history"] * recipe.correlation,
    ]


def step_graph(recipe: ModelRecipe, generated: int, weights: Path) -> Graph:
    g = Graph("decoder_step", weights)
    size = 2 * recipe.encoder_sizes[-1]
    memory = g.input("memory", FLOAT, D, L, size)
    parents, owners = g.input("parents", INT64, R), g.input("owners", INT64, R)
    g.input("grid", INT64, D, W)
    g.input("places", INT64, R)
    slots = g.op("Gather", g.input("slots", INT64, D, L), owners)  # [R, L]
    mask = g.op("Gather", g.input("mask", FLOAT, D, L), owners)

    previous = g.input("previous", INT64, R)
    position = g.op("Max", g.op("Sub", g.op("Unsqueeze", previous, [1]), generated), 0)
    copied = g.op(
        "GatherElements", g.op("Gather", g.input("ids", INT64, D, L), owners), position, axis=1
    )
    ids = g.op("Where", g.op("Less", previous, generated), previous, g.op("Squeeze", copied, [1]))
    if recipe.reset == "input":
        ids = g.op("Where", g.op("Equal", ids, END), BEGIN, ids)
    inputs = g.embed("embedding.weight", ids)
    states = _cell(g, inputs, g.op("Gather", g.input("hidden", FLOAT, P, size), parents))
    g.output("next_hidden", states, FLOAT, R, size)
    coverage = None
    if recipe.correlation:
        states = _review(g, states, size)
        coverage = g.op("Gather", g.input("coverage", FLOAT, P, L), parents)
    if recipe.track_copies:
        states, bonus = _follow_trail(g, states, slots)
        mask = g.op("Add", mask, bonus)
    attention = g.op("Softmax", g.op("Add", _scores(g, recipe, states, coverage), mask))
    if coverage:
        g.output("next_coverage", g.op("Add", coverage, attention), FLOAT, R, L)
    joined = g.op("Concat", _by_document(g, attention, memory), states, axis=1)
    gate = g.op("Sigmoid", g.linear("decoder.gate", g.op("Concat", joined, inputs, axis=1)))

    generating = g.op("Mul", g.op("Softmax", _logits(g, recipe, joined, generated)), gate)
    copying = g.op("Mul", attention, g.op("Sub", 1.0, gate))
    extended = g.op("Concat", generating, g.op("Mul", attention, 0.0), axis=1)  # [R, generated + L]
    probs = g.op("ScatterElements", extended, slots, copying, axis=1, reduction="add")
    top_probs, top_slots = g.ops(2, "TopK", probs, g.input("k", INT64, 1))
    g.output("top_probs", top_probs, FLOAT, R, K)
    g.output("top_slots", top_slots, INT64, R, K)
    end_probs = g.op("Gather", probs, END, axis=1)
    g.output("end_probs", end_probs, FLOAT, R)
    _best_moves(g, top_probs, top_slots, g.op("Unsqueeze", end_probs, [1]))
    g.output("attention", attention, FLOAT, R, L)
    g.output("source_probs", g.op("GatherElements", probs, slots, axis=1), FLOAT, R, L)
    return g


def _best_moves(g: Graph, top_probs: str, top_slots: str, end_probs: str) -> None:
    """`adagm.runtime.step.best_moves`. The grid's padding, -1, picks an added row of zeros."""
    growing, ending = g.ops(2, "Split", g.input("weights", FLOAT, R, 2), axis=1, num_outputs=2)
    words = g.op("Mul", top_probs, g.floats(g.op("Greater", top_slots, len(SPECIALS) - 1)))
    probs = g.op("Concat", g.op("Mul", words, growing), g.op("Mul", end_probs, ending), axis=1)
    laid = g.op("Flatten", g.op("Gather", g.op("Pad", probs, [0, 0, 1, 0]), "grid"), axis=1)
    best_probs, best = g.ops(2, "TopK", laid, g.input("most", INT64, 1))
    ends = g.op("Add", g.op("Mul", g.op("Unsqueeze", "owners", [1]), 0), END)
    slots = g.op("Gather", g.op("Concat", top_slots, ends, axis=1), "grid")
    rows = g.op("Add", g.op("Mul", slots, 0), g.op("Unsqueeze", "grid", [2]))
    g.output("move_probs", best_probs, FLOAT, D, "moves")
    for name, cells in (("move_rows", rows), ("move_slots", slots)):
        chosen = g.op("GatherElements", g.op("Flatten", cells, axis=1), best, axis=1)
        g.output(name, chosen, INT64, D, "moves")


def _cell(g: Graph, inputs: str, states: str) -> str:
    """A GRU over one position: as one node it costs less than the dozen that would spell it out."""
    weights = gru_weights(g, "decoder.cell", [""])
    inputs, states = (g.op("Unsqueeze", values, [0]) for values in (inputs, states))
    size = g.shape("decoder.cell.weight_hh")[1]
    _, last = g.ops(2, "GRU", inputs, *weights, "", states, hidden_size=size, linear_before_reset=1)
    return g.op("Squeeze", last, [0])


def _follow_trail(g: Graph, states: str, slots: str) -> tuple[str, str]:
    """The state after reading where the phrase stands, and the bonus for going on from there."""

    def shifted(marks: str) -> str:
        return g.op("Pad", marks, [0, 1, 0, -1])

    previous = g.op("Unsqueeze", "previous", [1])
    word = g.floats(g.op("Equal", slots, previous))
    phrase = g.op("Mul", word, g.op("Gather", g.input("ahead", FLOAT, P, L), "parents"))
    onward = shifted(phrase)
    opens = g.op("Or", g.op("Equal", previous, BEGIN), g.op("Equal", previous, END))
    g.output("next_ahead", g.op("Add", onward, g.floats(opens)), FLOAT, R, L)

    weights = g.op("Add", phrase, g.op("Mul", word, STRAY_WEIGHT))
    weights = g.op("Div", weights, g.op("Max", g.op("ReduceSum", weights, [1]), STRAY_WEIGHT))
    read = g.op("Concat", states, _by_document(g, weights, "memory"), axis=1)
    states = g.op("Add", states, g.op("Tanh", g.linear("decoder.focus", read)))
    after_word, after_phrase = g.ops(
        2, "Split", g.linear("decoder.bonus", states), axis=1, num_outputs=2
    )
    return states, g.op(
        "Add", g.op("Mul", after_word, shifted(word)), g.op("Mul", after_phrase, onward)
    )


def _review(g: Graph, states: str, size: int) -> str:
    block = "decoder.correlation"
    history = g.op("Gather", g.input("history", FLOAT, P, "steps", size), "parents")
    longer = g.op("Concat", history, g.op("Unsqueeze", states, [1]), axis=1)
    g.output("next_history", longer, FLOAT, R, "next_steps", size)
    queries = g.op("Unsqueeze", g.linear(f"{block}.query", states), [1])
    joined = g.op("Tanh", g.op("Add", g.linear(f"{block}.keys", history), queries))
    weights = g.op("Softmax", g.linear(f"{block}.energy", joined), axis=1)
    reviewed = g.op("ReduceSum", g.op("Mul", weights, history), [1], keepdims=0)
    merged = g.linear(f"{block}.merge", g.op("Concat", states, reviewed, axis=1))
    return g.op("Add", states, g.op("Tanh", merged))


def _scores(g: Graph, recipe: ModelRecipe, states: str, coverage: str | None) -> str:
    queries = g.linear("decoder.query", states)
    if recipe.attention == "dot":  # ONNX Runtime fuses the transpose into the product
        return _by_document(g, queries, g.op("Transpose", "memory", perm=[0, 2, 1]))
    keys = g.op("Unsqueeze", g.input("keys", FLOAT, D, L, 2 * recipe.encoder_sizes[-1]), [1])
    laid = g.op("Unsqueeze", g.op("Gather", queries, "grid"), [2])  # [D, W, 1, H]
    if coverage:
        covered = g.op("Unsqueeze", g.op("Gather", coverage, "grid"), [3])  # [D, W, L, 1]
        laid = g.op("Add", laid, g.linear("decoder.correlation.coverage", covered))
    energies = g.linear("decoder.energy", g.op("Tanh", g.op("Add", keys, laid)))
    return _as_rows(g, g.op("Squeeze", energies, [3]))


def _by_document(g: Graph, rows: str, matrices: str) -> str:
    return _as_rows(g, g.op("MatMul", g.op("Gather", rows, "grid"), matrices))


def _as_rows(g: Graph, laid: str) -> str:
    return g.op("Gather", g.op("Flatten", laid, axis=2), "places")


def _logits(g: Graph, recipe: ModelRecipe, joined: str, generated: int) -> str:
    hidden = g.linear("decoder.hidden", joined)
    if not recipe.tied_output:
        return g.linear("decoder.output", hidden)
    output = g.linear("decoder.output", g.op("Mul", hidden, g.op("Sigmoid", hidden)))
    words = g.floats(g.op("Slice", g.stored("embedding.weight"), [0], [generated], [0]))
    return g.affine(output, words, "decoder.tied_bias")
