"""Teaches the English dictionary to the convolutional network that guesses the words that it lacks.

After a kill, the same command goes on from where it was. See tts-training(7).
"""

import argparse
import json
import random
import re
import string
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from tqdm import tqdm

from . import espeak, netfile
from .dictionary import rough
from .files import replacing
from .muon import Muon
from .networks.layers import HIDDEN, Head, Network, Stack
from .programs import run

# As in lib/g2p/en/cnn.c.
ACCENTS = "en", "en-us"
LETTERS = " '-" + string.ascii_uppercase + string.ascii_lowercase
GAPS = " \u203f"  # what a space can become: sounds 1 and 2. Sound 0 is none
SLOTS = 3  # sounds for each letter

DICTIONARY = Path(__file__).parents[1] / "english" / "dictionary.tsv"
WORD = re.compile(r"[A-Za-z]['-]?[a-z]+(['-][a-z]+)*|[AIa]")
BATCH, PHRASE_LETTERS, PROSE_SHARE = 96, 36, 0.25


class Phrase(NamedTuple):
    accent: int
    text: str
    ipa: str


class Letters(Network):
    sounds: Tensor

    def __init__(self, sounds: str, width: int = 128, depth: int = 6) -> None:
        super().__init__()
        self.register_buffer("sounds", torch.tensor([0.0, *map(ord, sounds)]))
        self.embedding = nn.Embedding(len(LETTERS), width)
        self.accent = nn.Embedding(len(ACCENTS), width)
        self.blocks = Stack(width, depth)
        self.head = Head(width, SLOTS * len(self.sounds))

    def forward(self, phrases: Sequence[Phrase]) -> Tensor:
        """Log probabilities, [batch, letters * SLOTS, sounds]. A space gives a gap, and only it can."""
        ids = pad_sequence([torch.tensor([LETTERS.index(c) for c in p.text]) for p in phrases], True, -1)
        x = self.embedding(ids.clamp(min=0)) + self.accent(torch.tensor([[p.accent] for p in phrases]))
        logits = self.head(self.blocks(x, ids >= 0)).unflatten(-1, (SLOTS, -1))
        sound = torch.arange(len(self.sounds))
        gap = (sound > 0) & (sound <= len(GAPS))
        of_space = torch.stack([gap] + [sound == 0] * (SLOTS - 1))
        allowed = torch.where(ids[..., None, None] == 0, of_space, ~gap)
        return logits.masked_fill(~allowed, HIDDEN).log_softmax(-1).flatten(1, 2)

    @torch.no_grad()
    def read(self, phrase: Phrase) -> str:
        best = self([phrase])[0].argmax(-1).unique_consecutive()
        return "".join(chr(int(point)) for point in self.sounds[best] if point)


def words_of(ipa: str) -> list[str]:
    return re.split(f"[{GAPS}]", ipa)


def is_unseen(word: str) -> bool:
    """One word in 25, by its first six letters, so that its inflections are unseen with it."""
    return len(word) > 5 and zlib.crc32(word[:6].lower().encode()) % 25 == 0


def in_phrases(words: Sequence[str]) -> Iterator[str]:
    phrase: list[str] = []
    for word in [*words, ""]:
        if phrase and (not word or len(" ".join([*phrase, word])) > PHRASE_LETTERS):
            yield " ".join(phrase)
            phrase = []
        phrase += [word] if word else []


def label(texts: Sequence[str]) -> list[Phrase]:
    """In each accent, with the dictionary's sounds, and with what neighbouring words do to them.

    They are written as for lj, whose lines are plain IPA.
    """
    phrases = []
    for accent, name in enumerate(ACCENTS):
        lines = run("tts-g2p", "-v", "lj", "--language", name, text="".join(f"{text}\n" for text in texts))
        for text, line in zip(texts, lines.splitlines(), strict=True):
            if "*" not in line:  # which marks a word that is not said as one word
                phrases.append(Phrase(accent, text, line.partition("\t")[0]))
    return phrases


def gather(dictionary: Path, word_list: Path, texts: Sequence[Path]) -> dict[str, list[Phrase]]:
    """The dictionary is in lower case. What the word list does not have so is taken for a name."""
    chance = random.Random(0)
    common = set(word_list.read_text(encoding="utf-8-sig").split())
    known = dict.fromkeys(x.partition("\t")[0] for x in dictionary.read_text(encoding="ascii").splitlines())
    words = [word if word in common else word.capitalize() for word in known if WORD.fullmatch(word)]
    seen = [w.capitalize() if chance.random() < 0.1 else w for w in words if not is_unseen(w)]
    chance.shuffle(seen)
    prose = "".join(run("tts-normalize", "--plain", "--language=en", "--", path) for path in texts)
    clauses = [clause.split() for clause in re.split("[,;:.!?\n\u2014]", prose)]
    clauses = [clause for clause in clauses if all(map(WORD.fullmatch, clause))]
    aside = len(clauses) // 100 + 1
    chance.shuffle(clauses)
    phrases = (phrase for clause in clauses[aside:] for phrase in in_phrases(clause))
    return {
        "words": label(list(in_phrases(seen))),
        "prose": label([phrase for phrase in phrases if not any(map(is_unseen, phrase.split()))]),
        "unseen_words": label([word for word in words if is_unseen(word) and word in common]),
        "unseen_names": label([word for word in words if is_unseen(word) and word not in common]),
        "unseen_prose": label([" ".join(clause) for clause in clauses[:aside] if clause]),
    }


def train(network: Letters, data: dict[str, list[Phrase]], nsteps: int, checkpoint: Path) -> None:
    ids = {chr(int(point)): i for i, point in enumerate(network.sounds)}
    optimiser = Muon(network.parameters(), betas=(0.9, 0.98))
    parts: list[nn.Module | Muon] = [network, optimiser]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    bar = tqdm(range(done + 1, nsteps + 1), "letters", nsteps, initial=done, mininterval=5)
    for step in bar:
        chance, nprose = random.Random(step), int(PROSE_SHARE * BATCH)
        phrases = chance.choices(data["prose"], k=nprose) + chance.choices(data["words"], k=BATCH - nprose)
        loss = functional.ctc_loss(
            network(phrases).transpose(0, 1),
            torch.tensor([ids[sound] for phrase in phrases for sound in phrase.ipa]),
            torch.tensor([SLOTS * len(phrase.text) for phrase in phrases]),
            torch.tensor([len(phrase.ipa) for phrase in phrases]),
            reduction="none",
            zero_infinity=True,
        )
        # A word with more sounds than slots has no path but through what is forbidden.
        loss = loss[loss < -HIDDEN / 2].mean()
        network.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 10)
        optimiser.param_groups[0]["lr"] = 4e-3 * min(step / 100, 1, 0.01 + (1 - step / nsteps) / 0.8)
        optimiser.step()
        bar.set_postfix(loss=loss.item(), refresh=False)
        if step % 200 == 0 or step == nsteps:
            with replacing(checkpoint) as partial:
                torch.save([step, *(part.state_dict() for part in parts)], partial)


def accuracy_percent(readings: Sequence[str], phrases: Sequence[Phrase]) -> float:
    """Of words that have the dictionary's stress and sounds, but for weak vowels, flaps and the like."""
    pairs = (zip(words_of(x), words_of(p.ipa), strict=True) for x, p in zip(readings, phrases, strict=True))
    right = [rough(ours) == rough(theirs) for words in pairs for ours, theirs in words]
    return round(100 * sum(right) / max(len(right), 1), 1)


def scores(network: Letters, data: dict[str, list[Phrase]]) -> dict[str, float]:
    """In American, for which the dictionary has the most sources."""
    found = {}
    for key in "unseen_prose", "unseen_words", "unseen_names":
        phrases = [phrase for phrase in data[key] if ACCENTS[phrase.accent] == "en-us"]
        found[key] = accuracy_percent([network.read(phrase) for phrase in phrases], phrases)
        if key != "unseen_prose":
            readings = [x.replace(" ", "") for x in espeak.say("en-us", (phrase.text for phrase in phrases))]
            found[f"{key}_by_espeak"] = accuracy_percent(readings, phrases)
    return found


def main() -> None:
    parser = argparse.ArgumentParser("python -m voices.train.letters", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the checkpoint, and for letters.net")
    parser.add_argument("--dictionary", type=Path, default=DICTIONARY, metavar="FILE", help="(our own)")
    parser.add_argument("--words", type=Path, required=True, metavar="FILE", help="a spelling list")
    parser.add_argument("--text", type=Path, action="append", required=True, metavar="FILE")
    parser.add_argument("--steps", type=int, default=6000, metavar="N", help="(%(default)s)")
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    data = gather(args.dictionary, args.words, args.text)
    sounds = {sound for phrase in data["words"] + data["prose"] for sound in phrase.ipa}
    network = Letters(GAPS + "".join(sorted(sounds - set(GAPS))))
    train(network, data, args.steps, args.work / "letters.pt")
    netfile.write(args.work / "letters.net", "letters", network.eval().tensors())
    print(json.dumps(scores(network, data)))


if __name__ == "__main__":
    main()
