"""Turns PyTorch checkpoints into the network files of a voice."""

import argparse
import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from . import netfile
from .fastspeech import FastSpeech
from .melgan import MelGAN, from_strided
from .source_filter import SourceFilter

LEAST_SEEN = 20  # a symbol that training met less often than this was not learnt


def tensors(model: nn.Module) -> dict[str, Tensor]:
    """Weights as half floats, and the tables that the definition computes as floats."""
    return {key: w.half() for key, w in model.named_parameters()} | dict(model.named_buffers())


def trained_symbols(checkpoints: Path, nrows: int) -> Tensor:
    """The code point of each row of the embedding, or 0 where the row is untrained."""
    seen = np.bincount(np.load(checkpoints / "sentences.npz")["ids"].ravel(), minlength=nrows)
    points = torch.zeros(nrows)
    for symbol, row in json.loads((checkpoints / "symbols.json").read_text(encoding="utf-8")).items():
        if row > 0 and seen[row] >= LEAST_SEEN:
            points[row] = ord(symbol)
    return points


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "checkpoints",
        type=Path,
        help="a folder with fastspeech.pt, source-filter.pt, melgan.pt, symbols.json (each symbol's id) "
        "and sentences.npz (the training sentences, as `ids`)",
    )
    parser.add_argument("voice", type=Path, help="the voice's folder, such as voices/lj")
    args = parser.parse_args()
    acoustic = FastSpeech(torch.load(args.checkpoints / "fastspeech.pt"))
    symbols = trained_symbols(args.checkpoints, acoustic.embedding.num_embeddings)
    netfile.write(args.voice / "fastspeech.net", "fastspeech", tensors(acoustic) | {"symbols": symbols})
    vocoder = SourceFilter(torch.load(args.checkpoints / "source-filter.pt"))
    netfile.write(args.voice / "source-filter.net", "source-filter", tensors(vocoder))
    tracker = {key: w for key, w in vocoder.state_dict().items() if key.startswith("track_")}
    melgan = MelGAN(from_strided(torch.load(args.checkpoints / "melgan.pt")) | tracker)
    netfile.write(args.voice / "melgan.net", "melgan", tensors(melgan))


if __name__ == "__main__":
    main()
