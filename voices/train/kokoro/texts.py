"""Lines of IPA to train on: sentences of the user's texts, and a few words cut out of them."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..programs import run_lines
from .styles import Cast

MOST_LETTERS = 260
PUNCTUATION = ",;:.!?—…“”()"


class Line(NamedTuple):
    language: str
    ipa: str


def read_texts(texts: Sequence[tuple[str, Path]], cast: Cast) -> list[Line]:
    lines = []
    for language, path in texts:
        reader = cast.natives(language)[0].name
        words = run_lines("tts-normalize", "--plain", "-v", reader, "--", path)
        short_enough = (line for line in words if len(line) <= MOST_LETTERS)
        spelt = run_lines("tts-g2p", "--plain", "-v", reader, lines=short_enough)
        found = [Line(language, ipa) for ipa in spelt if ipa.strip(f"{PUNCTUATION} ")]
        if not found:
            raise ValueError(f"{path} has no sentence of up to {MOST_LETTERS} characters")
        lines += found
    return lines


def shorten(ipa: str, chance: random.Random) -> str:
    """Kokoro normalises over a sentence, so the frames of a very short one are unlike any others."""
    words = [bare for word in ipa.split() if (bare := word.strip(PUNCTUATION))]
    first = chance.randrange(len(words))
    kept = words[first : first + chance.choice([1, 1, 2, 3])]
    return " ".join(kept) + chance.choice([".", ".", ".", "?", "!", ",", ""])
