"""Has a teacher read texts aloud, into a corpus."""

import json
import random
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import torch
from tqdm import tqdm

from . import pitch
from .corpus import TEXTS, UNSEEN, About, Speech
from .files import replacing
from .mel import HOP, RATE, log_mel
from .teacher import Teacher

SHARD = 50  # sentences in a file, which is the most that a kill can lose
MOST_SYMBOLS = 192
LEVEL = 0.077  # RMS


def record(teacher: Teacher, ids: Sequence[int], gain: float, chance: random.Random) -> Speech:
    # Some are stretched, so that a student has seen each sound at other speeds.
    stretch = 1.0 if chance.random() < 0.7 else chance.uniform(0.8, 1.2)
    audio, frames, natural = teacher.speak(ids, stretch)
    audio = gain * audio
    mel = log_mel(audio.view(1, -1))[0]
    return Speech(torch.tensor(ids), frames, natural, audio.half(), mel.half(), *pitch.track(audio.flatten()))


def render(folder: Path, teacher: Teacher, texts: Sequence[Path], hours: float) -> None:
    """Goes on from the shards that are there, until it has `hours` of speech or the texts end."""
    lines = [(words, ids) for words, ids in teacher.read(texts) if len(ids) <= MOST_SYMBOLS]
    if not lines:
        raise ValueError(f"the texts have no sentence of up to {MOST_SYMBOLS} sounds that the teacher knows")
    random.Random(0).shuffle(lines)
    aside = min(len(lines) // 10, 99)
    sentences = [ids for _, ids in lines[aside:]]
    if not (folder / About.FILE).exists():
        sample = torch.cat([teacher.speak(ids, 1.0)[0] for ids in sentences[:20]])
        usual = sum(len(teacher.speak(ids, 1.0, teacher.rhythm)[0]) for ids in sentences[:20])
        card = {key: teacher.card[key] for key in ("language", "accent", "marks", "licence")}
        about = About(
            teacher.name, card, teacher.ids, LEVEL / float(sample.square().mean().sqrt()), usual / len(sample)
        )
        with replacing(folder / About.FILE) as partial:
            partial.write_text(json.dumps(asdict(about)), encoding="utf-8")
    about = About.read(folder)
    if about.teacher != teacher.name:
        raise ValueError(f"{folder} holds the speech of {about.teacher}, not of {teacher.name}")
    with replacing(folder / UNSEEN) as partial:
        partial.write_text("".join(f"{words}\n" for words, _ in lines[:aside]), encoding="utf-8")
    with replacing(folder / TEXTS) as partial:
        partial.write_text(json.dumps(sentences))

    with tqdm(desc="render", total=round(3600 * hours), unit="s", mininterval=5, smoothing=0) as bar:
        for first in range(0, len(sentences), SHARD):
            if bar.n >= bar.total:
                break
            path, chance = folder / f"{first:06}.pt", random.Random(first)
            if not path.exists():
                shard = [record(teacher, ids, about.gain, chance) for ids in sentences[first : first + SHARD]]
                with replacing(path) as partial:
                    torch.save([speech._asdict() for speech in shard], partial)
            nframes = sum(len(speech["mel"]) for speech in torch.load(path, mmap=True))
            bar.update(min(nframes * HOP // RATE, bar.total - bar.n))
