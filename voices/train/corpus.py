"""A teacher's speech, and random batches of it."""

import itertools
import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from . import shards

TEXTS = "texts.json"  # the ids of every sentence, rendered or not
UNSEEN = "unseen.txt"  # but for these, which are kept to score a voice on
LEAST_SEEN = 20  # a symbol that training met less often than this was not learnt
Item = TypeVar("Item")


@dataclass
class About:
    FILE = "about.json"

    teacher: str
    card: dict[str, str]  # what a student inherits
    ids: dict[str, int]  # of each symbol
    gain: float  # by which the teacher's audio was multiplied
    stretch: float = 1.0  # the teacher's usual length, over that of this speech, which has less chance in it

    @classmethod
    def read(cls, folder: Path) -> Self:
        return cls(**json.loads((folder / cls.FILE).read_text(encoding="utf-8")))


class Speech(NamedTuple):
    """One sentence; or a batch, with one more dimension in front, and zeros after each one's end."""

    ids: Tensor  # [symbols], none of them 0
    frames: Tensor  # [symbols]: how many each has here
    natural: Tensor  # [symbols]: and at the usual speed
    audio: Tensor  # [frames, HOP]
    mel: Tensor  # [frames, BANDS]
    pitch: Tensor  # [frames]
    voiced: Tensor  # [frames]


def batch(sentences: Sequence[Speech], device: torch.device) -> Speech:
    columns = (
        pad_sequence(list(column), batch_first=True).to(device) for column in zip(*sentences, strict=True)
    )
    return Speech(*(x.float() if x.dtype == torch.half else x for x in columns))


def groups(
    items: Sequence[Item], size: Callable[[Item], int], total: int, chance: random.Random
) -> Iterator[list[Item]]:
    """Items of like size that add up to about `total`. Every one has its turn before any has another."""
    while True:
        ordered = sorted(chance.sample(items, len(items)), key=size)
        numbered = zip(
            (end // total for end in itertools.accumulate(map(size, ordered))), ordered, strict=True
        )
        made = [[item for _, item in group] for _, group in itertools.groupby(numbered, lambda pair: pair[0])]
        yield from chance.sample(made, len(made))


class Corpus:
    def __init__(self, about: About, sentences: Sequence[Speech], device: torch.device) -> None:
        self.about, self.device = about, device
        self.texts = [speech.ids.tolist() for speech in sentences]
        self.sentences = sorted(sentences, key=lambda speech: len(speech.mel))

    @classmethod
    def read(cls, folder: Path, device: torch.device) -> tuple[Self, Self]:
        """The part to train on, and the part held out."""
        parts = shards.read(folder, Speech, "with --teacher and --text")
        corpus, held_out = (cls(About.read(folder), part, device) for part in parts)
        unseen = set(map(tuple, held_out.texts))
        corpus.texts = [ids for ids in json.loads((folder / TEXTS).read_text()) if tuple(ids) not in unseen]
        return corpus, held_out

    def symbols(self) -> dict[int, str]:
        """Those that it has enough of to teach, by id."""
        seen = torch.cat([speech.ids for speech in self.sentences]).bincount().tolist()
        enough = min(LEAST_SEEN, len(self.sentences))
        return {
            id_: symbol for symbol, id_ in self.about.ids.items() if id_ < len(seen) and seen[id_] >= enough
        }

    def passages(self, nframes: int, chance: random.Random) -> Iterator[Speech]:
        """Batches of whole sentences with their audio left out, without end."""
        for group in groups(self.sentences, lambda speech: len(speech.mel), nframes, chance):
            yield batch([speech._replace(audio=speech.audio[:0]) for speech in group], self.device)

    def readings(self, nsymbols: int, chance: random.Random) -> Iterator[Tensor]:
        """Batches of ids, from all the texts, without end."""
        for group in groups(self.texts, len, nsymbols, chance):
            yield pad_sequence([torch.tensor(ids) for ids in group], batch_first=True).to(self.device)

    def clips(self, count: int, nframes: int, chance: random.Random) -> Iterator[Speech]:
        """Batches of pieces of sentences, half of them at another level, without end."""
        long_enough = [speech for speech in self.sentences if len(speech.mel) >= nframes]
        if not long_enough:
            raise ValueError(f"the corpus has no sentence of {nframes} frames")
        ends = list(itertools.accumulate(len(speech.mel) for speech in long_enough))

        def clip(speech: Speech) -> Speech:
            # The ends of a sentence would be drawn seldom, and every sentence has them.
            latest = len(speech.mel) - nframes
            first = min(max(chance.randint(-nframes // 4, latest + nframes // 4), 0), latest)
            audio, mel, pitch, voiced = (x[first : first + nframes] for x in speech[3:])
            gain = torch.tensor(chance.choice([0, 0.2 - 1.2 * chance.random() ** 3]))
            return speech._replace(
                audio=audio.float() * gain.exp(), mel=mel.float() + gain, pitch=pitch, voiced=voiced
            )

        while True:
            yield batch(
                [clip(s) for s in chance.choices(long_enough, cum_weights=ends, k=count)], self.device
            )
