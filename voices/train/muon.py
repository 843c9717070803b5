"""Muon, an optimiser that makes each matrix's update orthogonal.

Those of PyTorch and pytorch-optimizer always work in bfloat16, which most CPUs multiply several times more
slowly than float. There they would take most of a step.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor
from torch.optim import Optimizer

from .networks.layers import has_bfloat16

MOMENTUM, DECAY = 0.9, 0.02
ITERATIONS, POLYNOMIAL = 5, (3.4445, -4.775, 2.0315)


def orthogonalise(matrix: Tensor) -> Tensor:
    """Brings every singular value near to 1, by Newton and Schulz's iteration."""
    if len(matrix) > matrix.shape[1]:  # the products are smaller the other way round
        return orthogonalise(matrix.T).T
    linear, cubic, quintic = POLYNOMIAL
    x = matrix / (matrix.norm() + 1e-12)
    if has_bfloat16(x.is_cuda):
        x = x.bfloat16()
    for _ in range(ITERATIONS):
        gram = x @ x.T
        x = x.addmm(gram.addmm(gram, gram, beta=cubic, alpha=quintic), x, beta=linear)
    return x.float()


def matrix_update(weight: Tensor, gradient: Tensor, state: dict[str, Any]) -> Tensor:
    """It is scaled to the usual size of Adam's, so that one rate suits both."""
    mean = state.setdefault("mean", torch.zeros_like(weight)).lerp_(gradient, 1 - MOMENTUM)
    return 0.2 * max(weight.shape) ** 0.5 * orthogonalise(gradient.lerp(mean, MOMENTUM)) + DECAY * weight


def adam_update(gradient: Tensor, state: dict[str, Any], betas: tuple[float, float]) -> Tensor:
    if not state:
        state.update(count=0, mean=torch.zeros_like(gradient), power=torch.zeros_like(gradient))
    state["count"] += 1
    mean = state["mean"].lerp_(gradient, 1 - betas[0]) / (1 - betas[0] ** state["count"])
    power = state["power"].lerp_(gradient.square(), 1 - betas[1]) / (1 - betas[1] ** state["count"])
    return mean / (power.sqrt() + 1e-8)


class Muon(Optimizer):
    """The weights that are not matrices follow Adam, with those betas."""

    def __init__(self, weights: Iterable[Tensor], betas: tuple[float, float]) -> None:
        super().__init__(weights, {"lr": 0.0, "betas": betas})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for weight in group["params"]:
            if weight.grad is None:
                continue
            if weight.dim() == 2:
                update = matrix_update(weight, weight.grad, self.state[weight])
            else:
                update = adam_update(weight.grad, self.state[weight], group["betas"])
            weight.sub_(update, alpha=group["lr"])
