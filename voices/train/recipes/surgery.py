"""Cuts blocks, hidden units and channels out of a stack, choosing those that its network misses least."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ..networks.layers import Block, Stack

UNITS = 32  # go at a time, which suits the kernels


class Usage(NamedTuple):
    """Of one block. An error e in its output costs the network about e @ sensitivity @ e."""

    mean: Tensor  # [units], after the ReLU
    covariance: Tensor  # [units, units]
    sensitivity: Tensor  # [width, width]


def blocks_of(stack: Stack) -> list[Block]:
    return [block for block in stack if isinstance(block, Block)]


def drop_blocks(stack: Stack, depth: int, loss: Callable[[], float]) -> None:
    def loss_without(index: int) -> float:
        block = stack.pop(index)
        found = loss()
        stack.insert(index, block)
        return found

    while len(stack) > depth:
        stack.pop(min(range(len(stack)), key=loss_without))


def survey(blocks: list[Block], runs: Iterable[list[Tensor]]) -> dict[Block, Usage]:
    """`runs` must be lazy: each item runs the network, and is its outputs. Random signs go back from them."""
    seen: dict[nn.Module, tuple[Tensor, Tensor]] = {}
    hooks = [b.down.register_forward_hook(lambda down, x, y: seen.update({down: (x[0], y)})) for b in blocks]
    moments, sensitivities = ({block: torch.zeros(()) for block in blocks} for _ in range(2))
    for outputs in runs:
        probes = [torch.randn_like(x).sign() / x.numel() ** 0.5 for x in outputs]
        slopes = torch.autograd.grad(outputs, [seen[block.down][1] for block in blocks], probes)
        for block, slope in zip(blocks, slopes, strict=True):
            units = nn.functional.pad(seen[block.down][0].detach().flatten(0, 1), (0, 1), value=1)
            moments[block] = moments[block] + units.T @ units
            sensitivities[block] = sensitivities[block] + slope.flatten(0, 1).T @ slope.flatten(0, 1)
    for hook in hooks:
        hook.remove()
    usages = {}
    for block in blocks:
        moment = moments[block].double() / moments[block][-1, -1]
        mean = moment[-1, :-1]
        covariance = moment[:-1, :-1] - mean.outer(mean)
        covariance.diagonal().add_(1e-3 * covariance.diagonal().mean() + 1e-9)
        usages[block] = Usage(mean, covariance, sensitivities[block].double())
    return usages


def rank_units(block: Block, usage: Usage) -> tuple[list[int], Tensor]:
    """The order in which they should go, and what each costs once the rest have made up for it."""
    weight, precision = block.down.weight.double(), usage.covariance.inverse()
    order: list[int] = []
    costs = weight.new_zeros(len(precision))
    weighted = usage.sensitivity @ weight
    for step in range(len(costs)):
        each = (weight * weighted).sum(0) / precision.diagonal()
        each[order] = torch.inf
        unit = int(each.argmin())
        order.append(unit)
        costs[step], estimate = each[unit], precision[unit] / precision[unit, unit]
        weight, weighted, precision = (x - x[:, unit].outer(estimate) for x in (weight, weighted, precision))
    return order, costs


@torch.no_grad()
def drop_units(stack: Stack, nunits: int, usages: dict[Block, Usage]) -> None:
    """Leaves nunits in all, in whichever blocks need them."""
    blocks = blocks_of(stack)
    orders, costs = zip(*(rank_units(block, usages[block]) for block in blocks), strict=True)
    gone = [0] * len(blocks)
    for _ in range((sum(map(len, orders)) - nunits) // UNITS):
        able = [i for i, order in enumerate(orders) if len(order) - gone[i] > UNITS]
        gone[min(able, key=lambda i: float(costs[i][gone[i] : gone[i] + UNITS].sum()))] += UNITS
    for block, order, count in zip(blocks, orders, gone, strict=True):
        kept, (mean, covariance, _), up, down = sorted(order[count:]), usages[block], block.up, block.down
        weight = down.weight.double() @ torch.linalg.solve(covariance[kept][:, kept], covariance[kept]).T
        bias = down.bias + down.weight.double() @ mean - weight @ mean[kept]
        block.resize(len(kept))
        block.up.load_state_dict({"weight": up.weight[kept], "bias": up.bias[kept]})
        block.down.load_state_dict({"weight": weight, "bias": bias})


@torch.no_grad()
def channel_worth(stack: Stack, usages: dict[Block, Usage]) -> Tensor:
    """What it would cost to lose all that the blocks write into each."""
    worth = []
    for block in blocks_of(stack):
        weight, usage = block.down.weight.double(), usages[block]
        worth.append(usage.sensitivity.diagonal() * (weight @ usage.covariance * weight).sum(1))
    return torch.stack(worth).sum(0)
