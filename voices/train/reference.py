"""Stores what the definitions make of one line of IPA, for test/unit/models.c to compare the C with."""

import argparse
from pathlib import Path

import torch
from torch import Tensor

from . import netfile
from .mel import HOP
from .networks.fastspeech import FastSpeech
from .networks.melgan import MelGAN
from .networks.source_filter import SourceFilter
from .networks.tracker import seeded_noise
from .networks.transformer import Transformer
from .networks.wavernn import SILENCE, WaveRNN, encode

DICTATED = 16  # the frames that a WaveRNN is given
STRIDE = 63  # between the samples whose probabilities are kept; odd, so that both halves have a turn


def dictate(network: WaveRNN, mel: Tensor, codes: Tensor) -> Tensor:
    heard = torch.cat([torch.full((1, 2), SILENCE), codes], 1)
    logits, _ = network(network.frames(mel), 0, heard, torch.zeros(1, network.recurrent.in_features))
    return logits[:, ::STRIDE].softmax(-1)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", type=Path, help="the voice's folder, such as voices/lj")
    parser.add_argument("ipa", help="a sentence in the voice's symbols")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    weights = {path.stem: netfile.read(path) for path in args.voice.glob("*.net")}

    fastspeech, transformer = FastSpeech.load(weights["fastspeech"]), Transformer.load(weights["transformer"])
    ids = torch.tensor([[fastspeech.symbols.tolist().index(ord(symbol)) for symbol in f"^{args.ipa}$"]])
    outputs = {"ids": ids}
    for name, model in ("fastspeech", fastspeech), ("transformer", transformer):
        states, pitch, frames = model.speak(ids)
        outputs |= {
            f"{name}.ends": frames.cumsum(1),
            f"{name}.pitch": pitch,
            f"{name}.mel": model.mel(states, pitch),
        }

    mel = outputs["fastspeech.mel"]
    for name, kind in ("source-filter", SourceFilter), ("melgan", MelGAN):
        vocoder = kind.load(weights[name])
        tracked, voiced = vocoder.track(mel)
        outputs[f"{name}.tracked"] = tracked
        outputs[f"{name}.audio"] = vocoder.render(mel, tracked, voiced, seeded_noise(mel.shape[1] * HOP))
    codes = encode(outputs["melgan.audio"][:, : DICTATED * HOP])
    for name in "wavernn", "wavernn-small":
        outputs[f"{name}.probabilities"] = dictate(WaveRNN.load(weights[name]), mel[:, :DICTATED], codes)
    outputs["codes"] = codes
    netfile.write(args.output, "reference", {key: value[0] for key, value in outputs.items()})


if __name__ == "__main__":
    main()
