"""Writes test/data/chirp.wav, and its frames as the definition gives them: bands first, in float64.

Run it from the top of the tree: PYTHONPATH=. python test/data/make_chirp.py
"""

import wave

import numpy as np
import torch

from voices.train import mel

torch.manual_seed(0)
time = torch.arange(5000)
samples = (8000 * (time**2 / 5000).sin() + 500 * torch.randn(len(time))).short()
with wave.open("test/data/chirp.wav", "wb") as file:
    file.setparams((1, 2, mel.RATE, 0, "NONE", ""))
    file.writeframes(samples.numpy().tobytes())
np.save("test/data/chirp.npy", mel.log_mel(samples[None] / 32768).mT.double().contiguous().numpy())
