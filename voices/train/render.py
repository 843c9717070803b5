"""Has a teacher read texts aloud, into a corpus."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from . import pitch, shards
from .corpus import TEXTS, UNSEEN, About, Speech
from .files import replacing
from .mel import RATE, log_mel
from .script import Line, assign_rows, read_script
from .teacher import Teacher

SHARD = 50  # sentences in a file, which is the most that a kill can lose
SAMPLED = 20  # sentences on which the teacher's level and pace are measured
LEVEL = 0.077  # RMS


def record(teacher: Teacher, lines: Sequence[Line], about: About, chance: random.Random) -> list[Speech]:
    # Some are slowed, so that a student has seen each sound at other speeds.
    speeds = [1.0 if chance.random() < 0.7 else chance.randint(80, 99) / 100 for _ in lines]
    sentences = []
    for line, (audio, frames, natural, hz) in zip(lines, teacher.speak(lines, speeds), strict=True):
        ids, audio = torch.tensor([about.ids[symbol] for symbol in line.symbols]), about.gain * audio
        mel = log_mel(audio.view(1, -1))[0]
        curve = pitch.track(audio.flatten()) if hz is None else pitch.confirm(audio.flatten(), hz)
        sentences.append(Speech(ids, frames, natural, audio.half(), mel.half(), *curve))
    return sentences


def describe(teacher: Teacher, sample: Sequence[Line], ids: dict[str, int]) -> About:
    audio = torch.cat([each.audio for each in teacher.speak(sample, [1.0] * len(sample))])
    gain = LEVEL / float(audio.square().mean().sqrt())
    stretch = teacher.usual_seconds(sample) * RATE / audio.numel()
    return About(teacher.name, teacher.inherited | {"carrier": teacher.carrier()}, ids, gain, stretch)


def render(
    folder: Path, teacher: Teacher, texts: Sequence[Path], hours: float, known_rows: Mapping[str, int]
) -> None:
    """Goes on from the shards that are there, until it has `hours` of speech or the texts end."""
    lines = read_script(texts, teacher.voice)
    random.Random(0).shuffle(lines)
    aside = min(len(lines) // 10, 99)
    unseen, lines = lines[:aside], lines[aside:]
    if not (folder / About.FILE).exists():
        about = describe(teacher, lines[:SAMPLED], assign_rows(lines, known_rows))
        with replacing(folder / About.FILE) as partial:
            partial.write_text(json.dumps(asdict(about)), encoding="utf-8")
    about = About.read(folder)
    if about.teacher != teacher.name:
        raise ValueError(f"{folder} holds the speech of {about.teacher}, not of {teacher.name}")
    # A text that was added later may have a sound for which the corpus has no row.
    lines = [line for line in lines if set(line.symbols) <= about.ids.keys()]
    with replacing(folder / UNSEEN) as partial:
        partial.write_text("".join(f"{line.words}\n" for line in unseen), encoding="utf-8")
    with replacing(folder / TEXTS) as partial:
        partial.write_text(json.dumps([[about.ids[symbol] for symbol in line.symbols] for line in lines]))

    def make(first: int) -> list[Speech]:
        return record(teacher, lines[first : first + SHARD], about, random.Random(first))

    shards.fill(folder, range(0, len(lines), SHARD), make, hours, RATE)
