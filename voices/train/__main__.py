"""Makes a voice: renders a corpus, trains and prunes networks, exports them, and scores the result.

Each step runs if its options are given. After a kill, the same command goes on from where it was.
See tts-training(7).
"""

import argparse
import json
from pathlib import Path

import torch

from . import command, netfile
from .corpus import UNSEEN, Corpus
from .export import export
from .networks.fastspeech import CONTRAST, FastSpeech
from .programs import BUILD
from .recipes import PRUNINGS, RECIPES, Recipe
from .voice import Voice, read_voice

USUAL_START = BUILD / "share" / "tts" / "voices" / "heart.voice"  # whose networks are already pruned


def job(text: str, recipes: dict[str, type[Recipe]] = RECIPES) -> tuple[str, int]:
    name, colon, steps = text.partition(":")
    if name not in recipes or (colon and not steps.isdecimal()):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not NAME or NAME:STEPS, for one of: {' '.join(recipes)}"
        )
    return name, int(steps) if colon else recipes[name].steps


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m voices.train", description=__doc__)
    add = parser.add_argument
    add(
        "work", type=Path, help="a folder for the corpus, the checkpoints and the voice, which takes its name"
    )
    add("--teacher", metavar="VOICE", help="any voice that tts-say takes: a name, a blend or a file")
    add(
        "--text",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="UTF-8 text for it to read",
    )
    add("--hours", type=float, default=5, help="the most speech to render (%(default)s)")
    add("--speaker", metavar="NAME", help="one of the teacher's")
    add("--vocoder", metavar="NAME", help="one of the teacher's")
    add(
        "--distil",
        action="store_true",
        help="from heart, train the default pair, and score it beside the teacher",
    )
    add("--from", type=Path, dest="start", metavar="VOICE", help="a voice file to start from")
    add("--train", type=job, action="append", default=[], metavar="NAME[:STEPS]", help=", ".join(RECIPES))
    add(
        "--prune",
        type=lambda text: job(text, PRUNINGS),
        action="append",
        default=[],
        metavar="NAME[:STEPS]",
        help=", ".join(PRUNINGS),
    )
    add("--contrast", type=float, default=CONTRAST, metavar="X", help="added to the formants (%(default)s)")
    add("--sentences", type=Path, metavar="FILE", help="to score the voice on: one on each line")
    args = command.parse(parser)
    if bool(args.teacher) != bool(args.text):
        parser.error("--teacher and --text go together")
    if args.distil and not args.teacher:
        parser.error("--distil needs --teacher and --text")
    if args.distil:
        args.start = args.start or USUAL_START
        args.train = [job("fastspeech"), job("source-filter"), *args.train]
    return args


def read_lines(path: Path) -> list[str]:
    try:
        lines = [line for line in path.read_text(encoding="utf-8-sig").splitlines() if line.strip()]
    except UnicodeDecodeError as fault:
        raise ValueError(f"{path} is not UTF-8, at byte {fault.start}") from None
    if not lines:
        raise ValueError(f"{path} has no sentences")
    return lines


def score(args: argparse.Namespace, voice: Voice, path: Path, sentences: list[str]) -> None:
    """Each network beside the default of the other kind; and then the teacher."""
    from .evaluate import evaluate

    model, *models = voice.card["models"].split()
    vocoders = voice.card["vocoders"].split()
    pairs = [(model, each) for each in vocoders] + [(each, vocoders[0]) for each in models]
    speakers = [{"voice": str(path), "model": model, "vocoder": vocoder} for model, vocoder in pairs]
    if args.teacher:
        chosen = {"voice": args.teacher, "speaker": args.speaker, "vocoder": args.vocoder}
        speakers.append({key: value for key, value in chosen.items() if value})
    for options in speakers:
        print(json.dumps({**options, **evaluate(options, sentences, voice.card["language"])}), flush=True)


def known_rows(start: Voice) -> dict[str, int]:
    """The row of each symbol that a student's acoustic model has learnt before it begins."""
    model = start.seed("fastspeech", FastSpeech)
    model = model or FastSpeech.load(netfile.unpack(read_voice(USUAL_START)[1]["fastspeech"]))
    return {chr(int(point)): row for row, point in enumerate(model.symbols) if point}


def run(args: argparse.Namespace) -> None:
    work: Path = args.work.resolve()
    # Inputs are read first, so that a fault in one does not wait for hours of training.
    start = Voice(work, args.start, None)
    sentences = read_lines(args.sentences) if args.sentences else []

    if args.teacher:
        from .render import render  # as with evaluate, only a run that needs its packages loads them
        from .teacher import Teacher

        teacher = Teacher(args.teacher, args.speaker, args.vocoder, args.threads)
        render(work / "corpus", teacher, args.text, args.hours, known_rows(start))
    corpus = None
    if args.train or args.prune or not args.start or (work / "corpus").exists():
        corpus, held_out = Corpus.read(work / "corpus", torch.device(args.device))
    voice = Voice(work, args.start, corpus.about.teacher if corpus else None)
    learnt = {}
    for recipes, steps in (RECIPES, dict(args.train)), (PRUNINGS, dict(args.prune)):
        for name in (name for name in recipes if name in steps):
            assert corpus
            torch.manual_seed(0)
            recipe = recipes[name](name, voice, corpus)
            command.learn(args, recipe, steps[name], (corpus, held_out))
            learnt[name] = recipe.voice.networks[name]
    voice.networks |= learnt
    if args.teacher and not voice.networks and not args.sentences:
        return
    path = work / f"{work.name}.voice"
    export(voice, corpus, path, args.contrast)
    print(json.dumps({"voice": str(path)}), flush=True)

    if sentences or args.distil:
        score(args, voice, path, sentences or read_lines(work / "corpus" / UNSEEN))


if __name__ == "__main__":
    command.execute(run, parse())
