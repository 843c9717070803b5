"""What the commands that train share: their options for the loop, and how they report and fail."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable

import torch

from .loop import OPTIMISERS, Plan, train
from .recipes.recipe import AnyCorpus, BaseRecipe


def parse(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Adds the shared options to a command's own."""
    add = parser.add_argument
    add("--optimiser", choices=OPTIMISERS, help="in place of each recipe's")
    add("--rate", type=float, help="the peak learning rate, in place of each recipe's")
    add("--checkpoint-seconds", type=float, default=30, metavar="S", help="(%(default)s)")
    add("--device", default="cuda" if torch.cuda.is_available() else "cpu", help="(%(default)s)")
    add("--threads", type=int, default=torch.get_num_threads(), metavar="N", help="(%(default)s)")
    args = parser.parse_args()
    if args.threads < 1:
        parser.error("--threads must be at least 1")
    return args


def learn(
    args: argparse.Namespace, recipe: BaseRecipe[AnyCorpus], steps: int, corpora: tuple[AnyCorpus, AnyCorpus]
) -> None:
    """Trains on the first corpus, and prints the losses on the second."""
    plan = Plan(steps, args.optimiser or recipe.optimiser, args.rate or recipe.rate, args.checkpoint_seconds)
    losses = train(recipe, *corpora, plan, recipe.voice.folder / f"{recipe.name}.pt")
    print(json.dumps({"network": recipe.name, "held_out": losses}), flush=True)


def execute(run: Callable[[argparse.Namespace], None], args: argparse.Namespace) -> None:
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    try:
        run(args)
    except subprocess.CalledProcessError as fault:
        # A status of 1 or 2 follows the program's own message.
        sys.exit(1 if fault.returncode in (1, 2) else f"voices.train: {fault}")
    except (OSError, ValueError) as fault:
        sys.exit(f"voices.train: {fault}")
    except KeyboardInterrupt:
        sys.exit(130)
