"""Writes test/data/tiny: a voice of other sizes than lj's, with random weights. It is not speech.

Run it from the top of the tree: PYTHONPATH=. python test/data/make_tiny.py
"""

from pathlib import Path

import torch

from voices.train import netfile

# What each of lj's sizes becomes.
SIZES = {192: 48, 576: 144, 96: 16, 288: 32, 768: 128, 512: 8, 7: 5}


def shrink(key, tensor):
    if key in ("symbols", "slopes"):
        return tensor
    if key == "knots":
        return torch.linspace(0, 256, SIZES[len(tensor)])
    shape = [SIZES.get(size, size) for size in tensor.shape]
    scale = 0.3 if "head" in key else 1
    return (scale * torch.randn(shape) / (shape[1] * shape[2] + 8) ** 0.5).half()


torch.manual_seed(0)
for name in "fastspeech", "source-filter":
    tensors = netfile.read(Path(f"voices/lj/{name}.net"))
    first_blocks = {k: t for k, t in tensors.items() if not any(f".{i}." in k for i in range(1, 10))}
    netfile.write(
        Path(f"test/data/tiny/{name}.net"), name, {k: shrink(k, t) for k, t in first_blocks.items()}
    )
