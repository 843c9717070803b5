"""Distils espeak-ng's English into the convolutional network of tts-g2p --engine cnn.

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

from . import netfile
from .files import replacing
from .networks.layers import HIDDEN, Head, Network, Stack
from .programs import run

# As in lib/g2p/en/cnn.c.
ACCENTS = "en", "en-us"
LETTERS = " '-" + string.ascii_uppercase + string.ascii_lowercase
GAPS = " \u203f"  # what a space can become: sounds 1 and 2. Sound 0 is none
SLOTS = 3  # sounds for each letter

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
    """In each accent. A phrase is left out if espeak-ng does not give one word for each word."""
    phrases = []
    for accent, name in enumerate(ACCENTS):
        lines = run("tts-g2p", "--language", name, text="".join(f"{text}\n" for text in texts))
        for text, line in zip(texts, lines.splitlines(), strict=True):
            if "*" not in line:
                phrases.append(Phrase(accent, text, line.partition("\t")[0]))
    return phrases


def gather(word_list: Path, texts: Sequence[Path]) -> dict[str, list[Phrase]]:
    chance = random.Random(0)
    words = [word for word in word_list.read_text(encoding="utf-8-sig").split() if WORD.fullmatch(word)]
    words = [word for word in words if not word.endswith("'s") or chance.random() < 0.1]
    seen = [w.title() if w.isalpha() and chance.random() < 0.1 else w for w in words if not is_unseen(w)]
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
        "unseen_words": label([word for word in words if is_unseen(word)]),
        "unseen_prose": label([" ".join(clause) for clause in clauses[:aside] if clause]),
    }


def train(network: Letters, data: dict[str, list[Phrase]], nsteps: int, checkpoint: Path) -> None:
    ids = {chr(int(point)): i for i, point in enumerate(network.sounds)}
    matrices = [w for w in network.blocks.parameters() if w.dim() == 2]
    others = [w for w in network.parameters() if all(w is not each for each in matrices)]
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.Muon(matrices, weight_decay=0.02, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, weight_decay=0),
    ]
    parts: list[nn.Module | torch.optim.Optimizer] = [network, *optimisers]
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
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 4e-3 * min(step / 100, 1, 0.01 + (1 - step / nsteps) / 0.8)
            optimiser.step()
        bar.set_postfix(loss=loss.item(), refresh=False)
        if step % 200 == 0 or step == nsteps:
            with replacing(checkpoint) as partial:
                torch.save([step, *(part.state_dict() for part in parts)], partial)


def accuracy_percent(network: Letters, phrases: Sequence[Phrase]) -> float:
    """Of words that are espeak-ng's in every sound and stress."""
    pairs = (zip(words_of(network.read(p)), words_of(p.ipa), strict=True) for p in phrases)
    right = [ours == theirs for words in pairs for ours, theirs in words]
    return round(100 * sum(right) / max(len(right), 1), 1)


def main() -> None:
    parser = argparse.ArgumentParser("python -m voices.train.letters", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for the checkpoint, and for letters.net")
    parser.add_argument("--words", type=Path, required=True, metavar="FILE", help="one on each line")
    parser.add_argument("--text", type=Path, action="append", required=True, metavar="FILE")
    parser.add_argument("--steps", type=int, default=12000, metavar="N", help="(%(default)s)")
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    data = gather(args.words, args.text)
    sounds = {sound for phrase in data["words"] + data["prose"] for sound in phrase.ipa}
    network = Letters(GAPS + "".join(sorted(sounds - set(GAPS))))
    train(network, data, args.steps, args.work / "letters.pt")
    netfile.write(args.work / "letters.net", "letters", network.eval().tensors())
    print(json.dumps({key: accuracy_percent(network, data[key]) for key in ("unseen_words", "unseen_prose")}))


if __name__ == "__main__":
    main()
