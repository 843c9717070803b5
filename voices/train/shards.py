"""A corpus on disk: numbered files of a few sentences each, so that a kill loses at most one."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import torch
from tqdm import tqdm

from .files import replacing

LEAST_SENTENCES, MOST_HELD_OUT = 10, 100
Sentence = TypeVar("Sentence")


def fill(
    folder: Path, numbers: Iterable[int], make: Callable[[int], Sequence[NamedTuple]], hours: float, rate: int
) -> None:
    """Makes the shards that are missing, until they have `hours` in their sentences' `audio`."""
    nsamples = 0
    with tqdm(desc="render", total=round(3600 * hours), unit="s", mininterval=5, smoothing=0) as bar:
        for number in numbers:
            if nsamples >= 3600 * hours * rate:
                break
            path = folder / f"{number:06}.pt"
            if not path.exists():
                sentences = [sentence._asdict() for sentence in make(number)]
                with replacing(path) as partial:
                    torch.save(sentences, partial)
            nsamples += sum(sentence["audio"].numel() for sentence in torch.load(path, mmap=True))
            bar.update(min(nsamples // rate, bar.total) - bar.n)


def read(folder: Path, kind: Callable[..., Sentence], remedy: str) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to train on, and those held out, which are a tenth. `remedy` says how to get more."""
    found = [kind(**each) for path in sorted(folder.glob("*.pt")) for each in torch.load(path, mmap=True)]
    if len(found) < LEAST_SENTENCES:
        raise ValueError(f"{folder} has {len(found)} sentences: render at least {LEAST_SENTENCES}, {remedy}")
    held = min(len(found) // 10, MOST_HELD_OUT)
    return found[held:], found[:held]
