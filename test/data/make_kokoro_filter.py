"""Writes test/data/kokoro-filter.net: a small random network of the source-filter vocoder for Kokoro, with
a sentence of frames and the audio that the definition makes of it. test/unit/kokoro_filter.c reads it.

Run it from the top of the tree: PYTHONPATH=. python test/data/make_kokoro_filter.py
"""

from pathlib import Path

import torch

from voices.train import netfile
from voices.train.networks.kokoro_filter import FEATURES, HOP, STYLE, Frames, KokoroFilter, noise_length
from voices.train.networks.tracker import seeded_noise

NFRAMES, SEED = 72, 7  # the frames fill more than one of the C code's chunks

torch.manual_seed(0)
torch.set_grad_enabled(False)
network = KokoroFilter((32, 2), 16, 16)
for weights in network.parameters():
    weights += 0.05 * torch.randn_like(weights)
network.head.out.bias[:2] = network.envelope_head.out.bias[15] = 3  # so that some gains meet their limit
tensors = network.tensors()
network = KokoroFilter.load({key: tensor.float() for key, tensor in tensors.items()})

# The pitch is 0 at first, so that the phase does not depend on where the C code begins. It then rises
# through its range, and has an unvoiced stretch and a voiced end. It avoids whole fractions of half the
# rate, such as 1000 Hz, where rounding decides whether there is a harmonic at the very top.
pitch_hz = torch.cat(
    [torch.zeros(12), torch.logspace(1.5, 2.99, 36), torch.randn(8), torch.linspace(210, 90, 16)]
)
features, energy = 2.5 * torch.randn(NFRAMES, FEATURES) + torch.randn(FEATURES), 3 * torch.randn(NFRAMES)
style = 0.15 * torch.randn(STYLE).expand(NFRAMES, -1)
rows = torch.column_stack([features, pitch_hz, energy, torch.ones(NFRAMES), style]).half()

frames = Frames(*(x[None] for x in Frames.of_sentence(rows.float())))
audio = network.render(frames, seeded_noise(noise_length(NFRAMES), SEED))
tensors |= {"test.frames": rows.float(), "test.audio": audio.view(-1, HOP), "test.seed": torch.tensor([SEED])}
netfile.write(Path("test/data/kokoro-filter.net"), "source-filter", tensors)
