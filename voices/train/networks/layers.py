"""The layers of lib/nn."""

import functools
import math
from collections.abc import Mapping
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

Weights = Mapping[str, Tensor]
Shape = tuple[int, int]  # a stack's width and depth

HIDDEN = -1e4  # an attention bias. It is finite, so that a row with nothing to see has a gradient
AVERAGED = 15  # points in the moving average of `sharpening`, which is broader than a formant


@functools.cache
def has_bfloat16(cuda: bool) -> bool:
    return (
        torch.cuda.is_bf16_supported(False) if cuda else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    )


def rough(layer: nn.Module, x: Tensor) -> torch.autocast:
    """While the layer trains, products are in bfloat16 if the hardware has it: up to 4 times as fast."""
    return torch.autocast(x.device.type, torch.bfloat16, enabled=layer.training and has_bfloat16(x.is_cuda))


class Network(nn.Module):
    @classmethod
    def sizes(cls, weights: Weights) -> dict[str, Any]:
        raise NotImplementedError

    @classmethod
    def load(cls, weights: Weights) -> Self:
        network = cls(**cls.sizes(weights))
        for name, layer in list(network.named_modules()):
            if isinstance(layer, Perceptron):
                layer.resize(len(weights[f"{name}.up.bias"]))
        network.load_state_dict({key: weights[key].reshape_as(w) for key, w in network.state_dict().items()})
        return network.eval()

    def tensors(self) -> dict[str, Tensor]:
        """What a voice stores: weights as half floats, and the definition's tables as floats."""
        return {key: w.detach().half() for key, w in self.named_parameters()} | dict(self.named_buffers())


class Conv(nn.Conv1d):
    """A convolution over time, centred or causal, which pads its own input with zeros."""

    def __init__(
        self, inputs: int, outputs: int, taps: int, groups: int = 1, dilation: int = 1, causal: bool = False
    ) -> None:
        super().__init__(
            inputs, outputs, taps, 1, (taps - 1 if causal else taps // 2) * dilation, dilation, groups
        )

    def forward(self, x: Tensor) -> Tensor:
        # As an image one row high, whose channels may come last with no copy.
        image, weight = x[:, None].permute(0, 3, 1, 2), self.weight[:, :, None]
        padding, dilation = (0, int(self.padding[0])), (1, self.dilation[0])
        y = functional.conv2d(image, weight, self.bias, 1, padding, dilation, self.groups)
        return y.permute(0, 2, 3, 1)[:, 0, : x.shape[1]]


class FixedLinear(nn.Module):
    """A linear layer that is computed, not learnt."""

    weight: Tensor
    bias: Tensor

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.register_buffer("weight", weight, persistent=False)
        self.register_buffer("bias", weight.new_zeros(len(weight)), persistent=False)

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight.T + self.bias


class Perceptron(nn.Module):
    """Two layers, added to their input."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.resize(3 * width)

    def resize(self, nunits: int) -> None:
        """Gives it new weights."""
        width, device = len(self.norm.weight), self.norm.weight.device
        self.up = nn.Linear(width, nunits, device=device)
        self.down = nn.Linear(nunits, width, device=device)

    def change(self, x: Tensor) -> Tensor:
        with rough(self, x):
            return self.down(self.up(self.norm(x)).relu())

    def forward(self, x: Tensor) -> Tensor:
        return x + self.change(x)


class Block(Perceptron):
    """A perceptron that sees its input through a depthwise convolution."""

    def __init__(self, width: int, causal: bool = False) -> None:
        super().__init__(width)
        self.depthwise = Conv(width, width, 7, groups=width, causal=causal)

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        """`mask`, [batch, time], is false past the end of a sentence."""
        return x + self.change(self.depthwise(x if mask is None else x * mask[..., None]))


class Stack(nn.ModuleList):
    def __init__(self, width: int, depth: int, causal: bool = False) -> None:
        super().__init__(Block(width, causal) for _ in range(depth))

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        for block in self:
            x = block(x, mask)
        return x


def shape_of(weights: Weights, name: str) -> Shape:
    norms = [w for key, w in weights.items() if key.startswith(f"{name}.") and key.endswith(".norm.weight")]
    return len(norms[0]), len(norms)


def attend(queries: Tensor, keys_values: Tensor, bias: Tensor) -> Tensor:
    """The only sense of position is `bias`, [..., heads, queries, keys]."""
    q, k, v = (
        x.unflatten(-1, (bias.shape[-3], -1)).transpose(1, 2) for x in (queries, *keys_values.chunk(2, -1))
    )
    weights = (q @ k.mT / math.sqrt(q.shape[-1]) + bias).softmax(-1)
    return (weights @ v).transpose(1, 2).flatten(2)


class Attention(nn.Module):
    """Residual self-attention."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.qkv = nn.Linear(width, 3 * width)
        self.out = nn.Linear(width, width)

    def forward(self, x: Tensor, bias: Tensor, cache: list[Tensor] | None = None) -> Tensor:
        """`cache` gains x's keys and values, and keeps as many earlier ones as the bias has room for."""
        with rough(self, x):
            queries, keys_values = self.qkv(self.norm(x)).tensor_split([x.shape[-1]], -1)
            if cache is not None:
                keys_values = torch.cat([*cache, keys_values], 1)[:, -bias.shape[-1] :]
                cache[:] = [keys_values]
            return x + self.out(attend(queries, keys_values, bias))


class CrossAttention(nn.Module):
    """Residual attention to another sequence, which `read` prepares once."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.q = nn.Linear(width, width)
        self.kv = nn.Linear(width, 2 * width)
        self.out = nn.Linear(width, width)

    def read(self, other: Tensor) -> Tensor:
        with rough(self, other):
            return self.kv(self.norm(other))

    def forward(self, x: Tensor, keys_values: Tensor, bias: Tensor) -> Tensor:
        with rough(self, x):
            return x + self.out(attend(self.q(self.norm(x)), keys_values, bias))


class Head(nn.Module):
    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.out = nn.Linear(width, outputs)

    def forward(self, x: Tensor) -> Tensor:
        return self.out(self.norm(x))

    @torch.no_grad()
    def transform(self, matrix: Tensor) -> None:
        """From now on its output is multiplied by the matrix."""
        for weights in self.out.parameters():
            weights.copy_(matrix.to(weights) @ weights)


def sharpening(size: int, contrast: float) -> Tensor:
    """The matrix that adds to a curve that share of its difference from its moving average."""
    same = torch.eye(size)
    padded = functional.pad(same, [AVERAGED // 2] * 2, "replicate")
    return same + contrast * (same - functional.avg_pool1d(padded, AVERAGED, 1).T)
