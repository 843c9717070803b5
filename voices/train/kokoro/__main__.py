"""Trains the source-filter vocoder for Kokoro's voices, on speech from Kokoro's own generator.

After a kill, the same command goes on from where it was. See tts-training(7).
"""

import argparse
import math
from pathlib import Path

import torch

from .. import command, netfile
from ..voice import Voice
from .corpus import Corpus
from .recipe import KokoroFilterRecipe
from .render import render
from .styles import Cast
from .texts import read_texts


def text_in_language(text: str) -> tuple[str, Path]:
    language, _, path = text.partition("=")
    if not language or not path:
        raise argparse.ArgumentTypeError(f"'{text}' is not LANGUAGE=FILE")
    return language, Path(path)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m voices.train.kokoro", description=__doc__)
    add = parser.add_argument
    add("work", type=Path, help="a folder for the corpus, the checkpoint and source-filter.net")
    add("--voice", nargs="+", action="extend", default=[], metavar="NAME", help="installed voices of Kokoro")
    add(
        "--text",
        type=text_in_language,
        nargs="+",
        action="extend",
        default=[],
        metavar="LANGUAGE=FILE",
        help="UTF-8 text for them to read",
    )
    add("--hours", type=float, default=10, metavar="H", help="of speech to render (%(default)s)")
    add("--steps", type=int, default=KokoroFilterRecipe.steps, metavar="N", help="in all (%(default)s)")
    add("--from", type=Path, dest="start", metavar="NET", help="a network to start from")
    args = command.parse(parser)
    if bool(args.voice) != bool(args.text):
        parser.error("--voice and --text go together")
    if args.steps < 0 or not 0 < args.hours < math.inf:
        parser.error("--steps must be at least 0, and --hours above 0")
    return args


def run(args: argparse.Namespace) -> None:
    work: Path = args.work.resolve()
    store = Voice(work, None, None)
    if args.start:
        store.seeds = netfile.split(args.start.read_bytes(), args.start)
        if "sentence_in.bias" not in netfile.read(args.start):
            raise ValueError(f"{args.start} is not a source-filter for Kokoro")
    if args.voice:
        cast = Cast(args.voice)
        render(work / "corpus", cast, read_texts(args.text, cast), args.hours, args.threads)
    if args.steps:
        corpus, held_out = Corpus.read(work / "corpus", torch.device(args.device))
        torch.manual_seed(0)
        command.learn(
            args, KokoroFilterRecipe("source-filter", store, corpus), args.steps, (corpus, held_out)
        )


if __name__ == "__main__":
    command.execute(run, parse())
