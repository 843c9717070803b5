"""Writes a voice's card, and joins it to the networks."""

import math
from pathlib import Path

import torch

from . import netfile
from .corpus import Corpus
from .mel import BANDS, HOP, RATE, SPACE
from .networks.fastspeech import FastSpeech
from .voice import Voice

MODELS = "fastspeech", "transformer"
VOCODERS = "source-filter", "melgan", "wavernn", "wavernn-small"
GAIN = 1.2  # from a corpus's level to the usual one
STUDENT_CARD = {"rate": str(RATE), "hop": str(HOP), "width": str(BANDS), "space": SPACE, "gain": str(GAIN)}


def new_card(corpus: Corpus) -> dict[str, str]:
    about = corpus.about
    nwords = sum(1 + int((speech.ids == about.ids[" "]).sum()) for speech in corpus.sentences)
    minutes = sum(int(speech.natural.sum()) for speech in corpus.sentences) * about.stretch * HOP / RATE / 60
    return about.card | {
        "description": f"a student of {about.teacher}",
        **STUDENT_CARD,
        "words-per-minute": str(round(nwords / minutes)),
        "teacher": about.teacher,
    }


@torch.no_grad()
def polish(model: FastSpeech, stretch: float, contrast: float) -> None:
    """Having learnt the mean of its teacher, a model blurs the formants, and is too quick.

    This comes last, or a vocoder would learn to undo it.
    """
    model.sharpen(contrast)
    model.duration_head.out.bias.add_(math.log(stretch))


def export(voice: Voice, corpus: Corpus | None, path: Path, contrast: float) -> None:
    if corpus and not voice.same_speaker:
        voice.card = new_card(corpus)
        if model := voice.load("fastspeech", FastSpeech):
            polish(model, corpus.about.stretch, contrast)
            voice.networks["fastspeech"] = netfile.pack("fastspeech", model.tensors())
    voice.card["name"] = path.stem
    for key, names in ("models", MODELS), ("vocoders", VOCODERS):
        voice.card[key] = " ".join(name for name in names if name in voice.networks)
        if not voice.card[key]:
            raise ValueError(f"a voice needs one of {', '.join(names)}: add --train {names[0]}")
    voice.write(path)
