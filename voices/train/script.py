"""The sentences of some texts, as a teacher is given them. Its student is given the same symbols."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from .networks.acoustic import SYMBOLS
from .programs import run_lines

# Respelling may lengthen the IPA, and tts-acoustic cuts a sentence of over 398 symbols in two.
MOST_LETTERS = 320
MARKS = "^$ ,;:.!?"  # which every student has
# tts-acoustic would make no sentence of such a line, or several.
NOT_ONE_SENTENCE = re.compile(r"^\W*$|[.!?].*\w")


class Line(NamedTuple):
    words: str
    ipa: str
    symbols: str  # from ^ to $


def spell(words: Sequence[str], voice: str) -> list[Line]:
    """Leaves out the lines that are not one sentence, or are too long."""
    spelt = zip(words, run_lines("tts-g2p", "--plain", "-v", voice, lines=words), strict=True)
    usable = [
        (line, ipa) for line, ipa in spelt if len(ipa) <= MOST_LETTERS and not NOT_ONE_SENTENCE.search(ipa)
    ]
    symbols = run_lines("tts-acoustic", "--symbols", "-v", voice, lines=(ipa for _, ipa in usable))
    return [Line(line, ipa, f"^{own}$") for (line, ipa), own in zip(usable, symbols, strict=True)]


def read_script(texts: Sequence[Path], voice: str) -> list[Line]:
    words = [
        line for path in texts for line in run_lines("tts-normalize", "--plain", "-v", voice, "--", path)
    ]
    lines = spell(words, voice)
    if not lines:
        raise ValueError(f"the texts have no sentence of up to {MOST_LETTERS} letters of IPA")
    return lines


def assign_rows(lines: Iterable[Line], known: Mapping[str, int]) -> dict[str, int]:
    """Each symbol's row of the embedding: the one that it has in `known`, or else a free one.

    Row 0 pads a batch.
    """
    new = sorted({*MARKS, *(symbol for line in lines for symbol in line.symbols)} - known.keys())
    free = sorted(set(range(1, SYMBOLS)) - set(known.values()), reverse=True)
    if len(new) > len(free):
        raise ValueError(f"the texts have {len(new)} new symbols, and a student has room for {len(free)}")
    return {**known, **dict(zip(new, free, strict=False))}
