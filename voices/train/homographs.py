"""Trains tts-g2p's classifier of English homographs.

A few dozen labelled sentences for each word are too few to show where a verb can stand. So the same
network learns that from a far longer text, which tagger.py has labelled. See tts-training(7).
"""

import argparse
import csv
import functools
import json
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from . import netfile
from .networks.layers import HIDDEN, Network
from .programs import run

# As in lib/g2p/en/homographs.c.
TABLE = Path(__file__).resolve().parents[2] / "lib" / "g2p" / "en" / "homographs.def"
PARTS = "nvdsz"  # noun or adjective, verb, past, plural, verb in -s
NEAR, FAR = 4, 10  # words on each side, whose order is seen, and whose presence is
BUCKETS, WIDTH, CLUES = 1 << 14, 24, 1 << 16

# Model-labelled sentences, with the orders, talk and rarer readings that Wikipedia lacks.
EVERYDAY = Path(__file__).with_suffix(".tsv")

WORD = re.compile(r"[^\W_]+")
TAGS = "NN JJ NNP", "VB VBP", "VBD VBN", "NNS", "VBZ"  # the Penn Treebank's, for each of PARTS
AUXILIARIES = {"is", "was", "were", "are", "be", "been", "has", "have", "had", "do", "does", "did", "said"}
HIDDEN_WIDTH, MOST_TAGS = 128, 64


class Reading(NamedTuple):
    word: str
    label: str
    part: str


class Token(NamedTuple):
    word: str  # in lower case
    shape: str  # its case, and the character after it


NOTHING = Token("", "")


def read_table() -> list[Reading]:
    return [Reading(*row) for row in re.findall(r"""{"(\w+)", "(.*?)", '(.)'""", TABLE.read_text("utf-8"))]


def tokens_of(line: str) -> list[Token]:
    def case(word: str) -> str:
        return "l" if not word[0].isupper() else "u" if word[1:2].isupper() else "c"

    return [Token(m[0].lower(), case(m[0]) + (line[m.end() :][:1] or ".")) for m in WORD.finditer(line)]


@functools.cache
def hashed(kind: int, text: str) -> int:
    """FNV-1a, over code points."""
    state = 2166136261
    for point in kind, *map(ord, text):
        state = (state ^ point) * 16777619 % 2**32
    return state >> 8


def around(tokens: Sequence[Token], at: int, reach: int) -> list[Token]:
    return [tokens[i] if 0 <= i < len(tokens) else NOTHING for i in range(at - reach, at + reach + 1)]


def rows_of(token: Token) -> list[int]:
    """The rows of the embedding whose sum stands for it."""
    word, shape = token
    return [hashed(kind, text) % BUCKETS for kind, text in enumerate((word, word[-3:], word[-2:], shape))]


def clues_of(tokens: Sequence[Token], at: int) -> list[int]:
    """Each word in reach, the two beside it once more, and its own shape. -1 where there is none."""
    far = around(tokens, at, FAR)
    own = far.pop(FAR)
    beside = [hashed(5, far[FAR - 1].word), hashed(6, far[FAR].word), hashed(7, own.shape[0])]
    return [hashed(4, word) if len(word) > 3 else -1 for word, _ in far] + beside


class Homographs(Network):
    def __init__(self, readings: Sequence[Reading]) -> None:
        super().__init__()
        self.embedding = nn.Embedding(BUCKETS, WIDTH)
        self.hidden = nn.Linear((2 * NEAR + 1) * WIDTH, HIDDEN_WIDTH)
        self.parts = nn.Linear(HIDDEN_WIDTH, len(PARTS))
        self.readings = nn.Linear(HIDDEN_WIDTH, len(readings))
        self.clues = nn.Parameter(torch.zeros(CLUES))
        nn.init.normal_(self.embedding.weight, std=0.02)
        nn.init.zeros_(self.readings.weight)
        self.part_of = torch.tensor([PARTS.find(each.part.replace("a", "n")) for each in readings])

    def vectors(self, rows: Tensor) -> Tensor:
        """From [batch, 2 NEAR + 1, 4] rows. The word in the middle shows only its shape."""
        rows = rows.clone()
        rows[:, NEAR, :3] = torch.tensor(rows_of(NOTHING)[:3])
        known = torch.rand(*rows.shape, 1) > 0.1 if self.training else 1
        return (self.embedding(rows) * known).sum(2)

    def context(self, vectors: Tensor) -> Tensor:
        return self.hidden(vectors.flatten(1)).relu()

    def forward(self, rows: Tensor, clues: Tensor, choices: Tensor) -> Tensor:
        """A score for each of `choices`, [batch, 3], which are rows of the table, or -1."""
        context = self.context(self.vectors(rows))
        # A reading with no part of speech takes the mean of them all.
        parts = self.parts(context)
        parts = functional.pad(parts - parts.mean(1, keepdim=True), (0, 1))
        shared = parts.gather(1, self.part_of[choices] % (len(PARTS) + 1))
        weights = self.clues[(clues[:, None] + 40503 * choices[..., None]) % CLUES] * (clues[:, None] >= 0)
        own = self.readings(context.detach()).gather(1, choices.clamp(min=0))
        return (shared + own + weights.sum(2)).masked_fill(choices < 0, HIDDEN)


def is_unseen(sentence: str) -> bool:
    return zlib.crc32(sentence.encode()) % 10 == 0


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def read_everyday(path: Path) -> Iterator[dict[str, str]]:
    """Lines of a word, a label and a sentence, as rows like the Wikipedia set's."""
    for word, label, sentence in (line.split("\t") for line in path.read_text("utf-8").splitlines()):
        before = re.split(rf"(?i)\b{word}\b", sentence)[0]
        yield {
            "homograph": word,
            "wordid": f"{word}_{label}",
            "sentence": sentence,
            "start": str(len(before.encode())),
        }


def labelled(rows: Sequence[dict[str, str]], readings: Sequence[Reading]) -> Iterator[tuple[list, ...]]:
    """As tts-g2p meets them: after tts-normalize."""
    text = "".join(f"{row['sentence']}\n" for row in rows)
    lines = run("tts-normalize", "--lines", "--plain", "--language=en", text=text).split("\n")
    for row, line in zip(rows, lines, strict=False):
        word, tokens = row["homograph"], tokens_of(line)
        before = row["sentence"].encode()[: int(row["start"])].decode()
        places = [i for i, token in enumerate(tokens) if token.word == word]
        nth = [token.word for token in tokens_of(before)].count(word)
        if nth < len(places):
            choices = [i for i, each in enumerate(readings) if each.word == word]
            right = [readings[i].label for i in choices].index(row["wordid"].partition("_")[2])
            near = [rows_of(token) for token in around(tokens, places[nth], NEAR)]
            yield near, clues_of(tokens, places[nth]), [*choices, -1][:3], [right]


def read_tagged(path: Path) -> Tensor:
    """[words, 6], with NEAR of NOTHING round each sentence: four rows, the tag, and the part or -1."""
    numbers = {"": 0}
    parts = {tag: part for part, tags in enumerate(TAGS) for tag in tags.split()}
    gap = [[*rows_of(NOTHING), 0, -1]] * NEAR
    table = [*gap]
    for text, _, labels in (line.partition("\t") for line in path.read_text("utf-8").split("\n")):
        tags = dict(label.split(":", 1) for label in labels.split())
        for match, token in zip(WORD.finditer(text), tokens_of(text), strict=True):
            tag = tags.get(str(match.start()), "")
            part = -1 if token.word in AUXILIARIES else parts.get(tag, -1)
            table.append([*rows_of(token), numbers.setdefault(tag, len(numbers)), part])
        table += gap
    return torch.tensor(table)


def train(network: Homographs, examples: list[Tensor], tagged: Tensor, nsteps: int) -> None:
    # Two more tasks teach it the words round the gap: the tags of those beside it, and each word's own.
    beside, own = nn.Linear(HIDDEN_WIDTH, 2 * MOST_TAGS), nn.Linear(WIDTH, MOST_TAGS)
    weights = nn.ModuleList([network, beside, own]).parameters()
    optimiser = torch.optim.AdamW(weights, weight_decay=0.05, fused=True)
    places = (tagged[:, 5] >= 0).nonzero()[:, 0]
    odds = tagged[places, 5].bincount()[tagged[places, 5]] ** -0.6  # so that verbs are not rare
    for step in trange(nsteps, desc="homographs", mininterval=5):
        if step % 100 == 0:
            batches = places[odds.multinomial(100 * 256, True)].view(100, -1, 1)
        near = tagged[batches[step % 100] + torch.arange(-NEAR, NEAR + 1)]
        vectors, tags = network.vectors(near[..., :4]), near[..., 4]
        context, some = network.context(vectors), torch.randint(len(examples[0]), (96,))
        *inputs, right = (each[some] for each in examples)
        loss = (
            functional.cross_entropy(network.parts(context), near[:, NEAR, 5])
            + functional.cross_entropy(beside(context).view(-1, MOST_TAGS, 2), tags[:, [NEAR - 1, NEAR + 1]])
            + functional.cross_entropy(own(vectors[:, 1::2]).mT, tags[:, 1::2])
            + 0.3 * functional.cross_entropy(network(*inputs), right[:, 0])
            + 1e-3 * network.readings.weight.square().sum()
            + 1e-5 * network.clues.square().sum()
        )
        optimiser.zero_grad()
        loss.backward()
        optimiser.param_groups[0]["lr"] = 5e-3 * min((step + 1) / 100, 1 - step / nsteps)
        optimiser.step()


def main() -> None:
    parser = argparse.ArgumentParser("python -m voices.train.homographs", description=__doc__)
    parser.add_argument("data", type=Path, help="Wikipedia Homograph Data's sentences, as one TSV file")
    parser.add_argument("tagged", type=Path, help="what tagger.py has written")
    parser.add_argument("output", type=Path, help="where to write homographs.net")
    parser.add_argument("--steps", type=int, default=10000, metavar="N", help="(%(default)s)")
    args = parser.parse_args()
    torch.manual_seed(0)
    torch.set_flush_denormal(True)
    readings = read_table()
    sets = {"wikipedia": read_rows(args.data), "everyday": list(read_everyday(EVERYDAY))}

    def examples(rows: Sequence[dict[str, str]], unseen: bool) -> list[Tensor]:
        part = [row for row in rows if is_unseen(row["sentence"]) == unseen]
        return [torch.tensor(column) for column in zip(*labelled(part, readings), strict=True)]

    network = Homographs(readings)
    seen = examples([row for rows in sets.values() for row in rows], False)
    train(network, seen, read_tagged(args.tagged), args.steps)
    netfile.write(args.output, "homographs", network.eval().tensors())
    for name, rows in sets.items():
        *inputs, labels = examples(rows, True)
        right = (network(*inputs).argmax(1) == labels[:, 0]).float()
        print(
            json.dumps(
                {"set": name, "unseen": len(right), "right_percent": round(100 * float(right.mean()), 1)}
            )
        )


if __name__ == "__main__":
    main()
