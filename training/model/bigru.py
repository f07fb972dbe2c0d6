"""A bidirectional GRU over padded batches.

On a CPU, torch differentiates a GRU through a dozen small autograd nodes a step and direction,
and its packed form takes time quadratic in the length. The recurrence here runs both directions
in one matrix product and has its gradient written out. CUDA uses cuDNN on the same weights.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

_SHUT = 40.0  # added to the update gate, it carries the state over padding unchanged


class BiGRU(nn.Module):
    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.gru = nn.GRU(input_size, hidden_size, batch_first=True, bidirectional=True)

    def forward(self, inputs: Tensor, real: Tensor) -> Tensor:
        """[D, L, input] -> [D, L, 2 * hidden]. What stands at padded positions is unspecified."""
        return self.packed(inputs, real) if inputs.is_cuda else self.unrolled(inputs, real)

    def packed(self, inputs: Tensor, real: Tensor) -> Tensor:
        lengths = real.sum(1).cpu()
        packed = pack_padded_sequence(inputs.float(), lengths, True, enforce_sorted=False)
        with torch.autocast(inputs.device.type, enabled=False):
            return pad_packed_sequence(self.gru(packed)[0], True, total_length=real.size(1))[0]

    def unrolled(self, inputs: Tensor, real: Tensor) -> Tensor:
        documents, length = real.shape
        both = _both_ways(inputs).flatten(1, 2)  # [2, L * D, input]
        gates = torch.baddbmm(self._pair("bias_ih")[:, None], both, self._pair("weight_ih").mT)
        states: Tensor = _Recurrence.apply(  # type: ignore[no-untyped-call]
            gates.view(2, length, documents, -1),
            self._pair("weight_hh").to(gates.dtype),
            self._pair("bias_hh").to(gates.dtype),
            (_both_ways(~real)[..., None] * _SHUT).to(gates.dtype),
        )
        onward, backward = states.transpose(1, 2).unbind()  # each [D, L, hidden]
        return torch.cat([onward, backward.flip(1)], dim=-1)

    def _pair(self, name: str) -> Tensor:
        return torch.stack([getattr(self.gru, f"{name}_l0{way}") for way in ("", "_reverse")])


def _both_ways(batch: Tensor) -> Tensor:
    by_time = batch.transpose(0, 1)
    return torch.stack([by_time, by_time.flip(0)])


class _Recurrence(torch.autograd.Function):
    """Input gates [2, L, D, 3 * hidden], in torch's order r, z, n -> states [2, L, D, hidden]."""

    @staticmethod
    def forward(ctx: Any, gates: Tensor, weight: Tensor, bias: Tensor, shut: Tensor) -> Tensor:
        size = weight.size(2)
        transposed, bias = weight.mT.contiguous(), bias[:, None]
        state = gates.new_zeros(2, gates.size(2), size)
        states, ctx.steps = [state], []
        padded = shut.any(dim=(0, 2, 3)).tolist()
        for time, given in enumerate(gates.unbind(1)):
            recurrent = torch.baddbmm(bias, state, transposed)
            opened = given[..., : 2 * size] + recurrent[..., : 2 * size]
            reset, update = opened.chunk(2, dim=-1)
            if padded[time]:
                update += shut[:, time]
            opened.sigmoid_()
            recalled = recurrent[..., 2 * size :]
            new = torch.addcmul(given[..., 2 * size :], reset, recalled).tanh_()
            ctx.steps.append((state, opened, recalled, new))
            state = torch.lerp(new, state, update)
            states.append(state)
        history = torch.stack(states, dim=1)
        ctx.weight, ctx.before = weight, history[:, :-1].detach()
        return history[:, 1:]

    @staticmethod
    def backward(ctx: Any, d_states: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        weight, size = ctx.weight, ctx.weight.size(2)
        d_state = torch.zeros_like(d_states[:, 0])
        d_recurrents, d_news = [], []
        for time in reversed(range(d_states.size(1))):
            before, opened, recalled, new = ctx.steps.pop()
            reset, update = opened.chunk(2, dim=-1)
            d_state = d_state + d_states[:, time]
            d_kept = d_state * update
            d_new = torch.ops.aten.tanh_backward(d_state - d_kept, new)
            d_recurrent = d_state.new_empty(*d_state.shape[:2], 3 * size)
            d_reset, d_update, d_recalled = d_recurrent.chunk(3, dim=-1)
            torch.mul(d_new, recalled, out=d_reset)
            torch.mul(d_state, before - new, out=d_update)
            torch.mul(d_new, reset, out=d_recalled)
            d_opened = d_recurrent[..., : 2 * size]
            torch.ops.aten.sigmoid_backward.grad_input(d_opened, opened, grad_input=d_opened)
            d_state = d_kept.baddbmm_(d_recurrent, weight)
            d_recurrents.append(d_recurrent)
            d_news.append(d_new)
        d_gates = torch.stack(d_recurrents[::-1], dim=1)
        rows = d_gates.flatten(1, 2)
        d_weight, d_bias = rows.mT @ ctx.before.flatten(1, 2), rows.sum(1)
        d_gates[..., 2 * size :] = torch.stack(d_news[::-1], dim=1)
        return d_gates, d_weight, d_bias, None
