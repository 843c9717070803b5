"""Symbols to log-mel frames, two at a step, each step hearing the one before.

Attention is stepwise monotonic: a step rests on one symbol, and the next stays there or moves on by
one. So no symbol is skipped or repeated, and a sentence ends.

A step hears only the envelope of the last frame. One that hears the harmonics learns to continue
their pitch, and speaks on one note. The tune comes from the text instead, as a tone for each symbol.
"""

import math
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn

from ..mel import BANDS, USUAL_PITCH, standardise
from .acoustic import Acoustic, pick
from .layers import Attention, CrossAttention, Head, Perceptron, Shape, Stack, Weights, shape_of

STEP = 2  # frames
WINDOW = 32  # the steps that one can see, itself among them
NEAR = 6  # the symbols that it can see on each side of its own
DWELL = 32  # the most steps on one symbol
CEPSTRA = 16  # of an envelope: too few to follow the harmonics


def cosines() -> Tensor:
    """[BANDS, CEPSTRA], orthonormal."""
    basis = (math.pi / BANDS * (torch.arange(BANDS) + 0.5).outer(torch.arange(CEPSTRA))).cos()
    return basis / basis.norm(dim=0)


def envelope(mel: Tensor) -> Tensor:
    return standardise(mel) @ cosines().to(mel.device)


class Text(NamedTuple):
    mask: Tensor  # [batch, symbols]
    tones: Tensor  # [batch, symbols]: each one's pitch
    memory: Tensor  # [batch, symbols, width]
    keys_values: list[Tensor]  # for each layer


class Steps(NamedTuple):
    states: Tensor  # [batch, frames, width], for the post-net
    pitch: Tensor  # [batch, frames]
    envelope: Tensor  # [batch, steps, CEPSTRA], of each step's last frame
    move: Tensor  # [batch, steps]: the logit of leaving the symbol


class Transformer(Acoustic):
    patience: Tensor  # it leaves a symbol once the chance of having stayed so long is below this

    def __init__(self, encoder: Shape = (192, 4), tone: int = 2, layers: int = 3, decoder: int = 3) -> None:
        super().__init__(*encoder, decoder, causal=True)
        width = encoder[0]
        self.tone_blocks = Stack(width, tone)
        self.tone_head = Head(width, 1)
        self.tone_in = nn.Linear(1, width)
        self.prenet = nn.ModuleList(nn.Linear(*sizes) for sizes in ((CEPSTRA, 128), (128, 32), (32, width)))
        self.dwell = nn.Embedding(DWELL, width)
        self.past = nn.ModuleList(Attention(width) for _ in range(layers))
        self.text = nn.ModuleList(CrossAttention(width) for _ in range(layers))
        self.forwards = nn.ModuleList(Perceptron(width) for _ in range(layers))
        self.step_head = Head(width, CEPSTRA + STEP + 1)
        self.frames_head = Head(width, STEP * width)
        self.register_buffer("patience", torch.tensor([0.5]))

    @classmethod
    def sizes(cls, weights: Weights) -> dict[str, Any]:
        stacks = {"tone": "tone_blocks", "layers": "past", "decoder": "decoder"}
        return {"encoder": shape_of(weights, "local")} | {
            k: shape_of(weights, v)[1] for k, v in stacks.items()
        }

    def tones(self, encoded: Tensor, mask: Tensor) -> Tensor:
        return USUAL_PITCH + 0.3 * self.tone_head(self.tone_blocks(encoded, mask))[..., 0]

    def read(self, encoded: Tensor, tones: Tensor, mask: Tensor) -> Text:
        memory = encoded + self.tone_in(3 * (tones[..., None] - USUAL_PITCH))
        return Text(mask, tones, memory, [cast(CrossAttention, layer).read(memory) for layer in self.text])

    def steps(
        self,
        text: Text,
        heard: Tensor,
        symbol: Tensor,
        dwell: Tensor,
        caches: list[list[Tensor]] | None = None,
    ) -> Steps:
        """Each step has an envelope that it heard, a symbol, and a count of earlier steps on that symbol."""
        count, cached = symbol.shape[1], caches[0][0].shape[1] if caches and caches[0] else 0
        at = torch.arange(min(cached, WINDOW - 1) + count, device=symbol.device)
        ago = at[-count:, None] - at
        away = (torch.arange(text.mask.shape[1], device=symbol.device) - symbol[..., None]).abs()
        past_bias = self.penalty(ago, (ago >= 0) & (ago < WINDOW))
        text_bias = self.penalty(4 * away, (away <= NEAR) & text.mask[:, None])

        for layer in self.prenet[:-1]:
            heard = layer(heard).relu()
        x = self.prenet[-1](heard) + self.dwell(dwell) + pick(text.memory, symbol)
        for i, keys_values in enumerate(text.keys_values):
            x = self.past[i](x, past_bias, caches[i] if caches else None)
            x = self.forwards[i](self.text[i](x, keys_values, text_bias))
        envelopes, bends, move = self.step_head(x).split([CEPSTRA, STEP, 1], -1)
        pitch = pick(text.tones, symbol)[..., None] + 0.3 * bends
        return Steps(
            self.frames_head(x).view(len(x), -1, x.shape[2]), pitch.flatten(1), envelopes, move[..., 0]
        )

    def speak(self, ids: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The frames' states and pitch, and how many frames each symbol has."""
        encoded, mask = self.encode(ids), ids > 0
        text, last = self.read(encoded, self.tones(encoded, mask), mask), mask.sum(1, keepdim=True) - 1
        symbol, dwell, staying = torch.zeros_like(last), torch.zeros_like(last), torch.ones_like(last).float()
        heard, frames, made = encoded.new_zeros(len(ids), 1, CEPSTRA), torch.zeros_like(ids), []
        caches: list[list[Tensor]] = [[] for _ in self.past]
        while (live := symbol <= last).any():
            made.append(self.steps(text, heard, symbol.minimum(last), dwell, caches))
            frames.scatter_add_(1, symbol.minimum(last), STEP * live)
            heard, staying = made[-1].envelope, staying * (-made[-1].move).sigmoid()
            moved = (staying < self.patience) | (dwell == DWELL - 1)
            symbol, dwell, staying = symbol + moved, (dwell + 1) * ~moved, staying.masked_fill(moved, 1)
        return (
            torch.cat([each.states for each in made], 1),
            torch.cat([each.pitch for each in made], 1),
            frames,
        )
