"""Stores what the definitions make of one line of IPA, for test/unit/models.c to compare the C with."""

import argparse
from pathlib import Path

import torch

from . import netfile
from .fastspeech import FastSpeech
from .mel import HOP
from .melgan import MelGAN
from .source_filter import SourceFilter
from .tracker import seeded_noise


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", type=Path, help="the voice's folder, such as voices/lj")
    parser.add_argument("ipa", help="a sentence in the voice's symbols")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()

    weights = netfile.read(args.voice / "fastspeech.net")
    acoustic, points = FastSpeech(weights), weights["symbols"].flatten().tolist()
    ids = torch.tensor([[points.index(ord(symbol)) for symbol in f"^{args.ipa}$"]])
    encoded = acoustic.encode(ids)
    ends = acoustic.ends(encoded)
    states = acoustic.spread(encoded, ends)
    pitch = acoustic.pitch(states)
    mel = acoustic.mel(states, pitch)

    vocoder = SourceFilter(netfile.read(args.voice / "source-filter.net"))
    tracked, voiced = vocoder.track(mel)
    noise = seeded_noise(mel.shape[1] * HOP)
    outputs = {"ids": ids, "pitch": pitch, "mel": mel, "tracked": tracked}
    for name, each in ("source-filter", vocoder), ("melgan", MelGAN(netfile.read(args.voice / "melgan.net"))):
        outputs[name] = each.render(mel, tracked, voiced, noise)
    netfile.write(
        args.output, "reference", {key: value[0] for key, value in outputs.items()} | {"ends": ends}
    )


if __name__ == "__main__":
    main()
