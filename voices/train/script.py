"""The sentences of some texts, as a teacher reads them and as its student will be given them."""

import re
import tempfile
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch

from . import netfile
from .export import STUDENT_CARD
from .networks.acoustic import SYMBOLS
from .networks.fastspeech import FastSpeech
from .networks.source_filter import SourceFilter
from .programs import run_lines
from .voice import write_voice

MOST_SYMBOLS = 192
MARKS = "^$ ,;:.!?"  # which every student has
# tts-acoustic would make no sentence of such a line, or several.
NOT_ONE_SENTENCE = re.compile(r"^\W*$|[.!?].*\w")


class Line(NamedTuple):
    words: str
    ipa: str  # for the teacher
    symbols: str  # the student's, from ^ to $


def write_blank_student(path: Path, inherited: Mapping[str, str], symbols: Iterable[str]) -> None:
    """An untrained voice, so that our programs can be asked what they would give a student."""
    model = FastSpeech((48, 1), 1, (16, 1), 1)
    points = sorted(map(ord, {*MARKS, *symbols}))
    model.symbols[: len(points)] = torch.tensor(points)
    networks = {"fastspeech": model, "source-filter": SourceFilter((16, 1), (16, 1), 16)}
    card = {"models": "fastspeech", "vocoders": "source-filter", "words-per-minute": "175"}
    packed = (netfile.pack(name, network.tensors()) for name, network in networks.items())
    write_voice(path, {**inherited, **STUDENT_CARD, **card}, packed)


def read_script(texts: Sequence[Path], teacher: str, inherited: Mapping[str, str]) -> list[Line]:
    """`inherited` is the part of the teacher's card that the student takes."""
    with tempfile.TemporaryDirectory() as folder:
        student = Path(folder, "student.voice")
        write_blank_student(student, inherited, "")
        words = [
            line
            for path in texts
            for line in run_lines("tts-normalize", "--plain", "-v", student, "--", path)
        ]
        spellings = (run_lines("tts-g2p", "--plain", "-v", each, lines=words) for each in (teacher, student))
        usable = [
            (line, ipa, own)
            for line, ipa, own in zip(words, *spellings, strict=True)
            if len(own) + 2 <= MOST_SYMBOLS and not any(map(NOT_ONE_SENTENCE.search, (ipa, own)))
        ]
        if not usable:
            raise ValueError(f"the texts have no sentence of up to {MOST_SYMBOLS} symbols")
        own_lines = [own for _, _, own in usable]
        write_blank_student(student, inherited, unicodedata.normalize("NFD", "".join(own_lines)))
        # The blank student's weights would otherwise stay in the user's cache.
        own_cache = "env", f"XDG_CACHE_HOME={folder}"
        symbols = run_lines(*own_cache, "tts-acoustic", "--symbols", "-v", student, lines=own_lines)
    return [Line(line, ipa, f"^{own}$") for (line, ipa, _), own in zip(usable, symbols, strict=True)]


def assign_rows(lines: Iterable[Line], known: Mapping[str, int]) -> dict[str, int]:
    """Each symbol's row of the embedding: the one that it has in `known`, or else a free one.

    Row 0 pads a batch.
    """
    new = sorted({*MARKS, *(symbol for line in lines for symbol in line.symbols)} - known.keys())
    free = sorted(set(range(1, SYMBOLS)) - set(known.values()), reverse=True)
    if len(new) > len(free):
        raise ValueError(f"the texts have {len(new)} new symbols, and a student has room for {len(free)}")
    return {**known, **dict(zip(new, free, strict=False))}
