"""Runs a recipe for a number of steps, and takes it up again after a kill."""

import itertools
import random
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import torch
from pytorch_optimizer import SOAP, Lamb, Lookahead
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer
from tqdm import tqdm

from .files import replacing
from .muon import Muon
from .recipes.recipe import AnyCorpus, BaseRecipe

DECAY, HELD_OUT_BATCHES = 0.01, 24

Maker = Callable[[list[nn.Parameter], tuple[float, float]], Optimizer]
OPTIMISERS: dict[str, Maker] = {
    "adamw": lambda weights, betas: AdamW(weights, betas=betas, weight_decay=DECAY, fused=True),
    "muon": Muon,
    "soap": lambda weights, betas: SOAP(weights, betas=betas, weight_decay=DECAY, precondition_frequency=25),
    # Rectified, Lamb is RAdam with the layer-wise trust ratio of LARS.
    "over9000": lambda weights, betas: Lookahead(
        Lamb(weights, betas=betas, weight_decay=DECAY, rectify=True)
    ),
}


class Plan(NamedTuple):
    steps: int
    optimiser: str
    rate: float
    checkpoint_seconds: float


def update(optimisers: list[Optimizer], objectives: list[Tensor], rates: list[float], clip: float) -> None:
    optimisers = optimisers[: len(objectives)]
    for optimiser, objective in zip(optimisers, objectives, strict=True):
        optimiser.zero_grad()
        weights = optimiser.param_groups[0]["params"]
        objective.backward(inputs=weights, retain_graph=objective is not objectives[-1])
    for optimiser, rate in zip(optimisers, rates, strict=False):
        (group,) = optimiser.param_groups
        group["lr"] = rate
        if nn.utils.clip_grad_norm_(group["params"], clip, foreach=True).isfinite():
            optimiser.step()


@torch.no_grad()
def validate(recipe: BaseRecipe[AnyCorpus], held_out: AnyCorpus) -> dict[str, float]:
    torch.manual_seed(0)
    count = min(HELD_OUT_BATCHES, len(held_out.sentences))
    rows = [each.shown for each in itertools.islice(recipe.losses(held_out, random.Random(0)), count)]
    return {key: round(sum(float(row[key]) for row in rows) / len(rows), 4) for key in rows[0]}


def train(
    recipe: BaseRecipe[AnyCorpus], corpus: AnyCorpus, held_out: AnyCorpus, plan: Plan, checkpoint: Path
) -> dict[str, float]:
    """Keeps the network in the recipe's voice, and returns its losses on the held-out sentences."""
    nsteps, optimiser = plan.steps, plan.optimiser
    corpus, held_out = recipe.material(corpus), recipe.material(held_out)
    learners = nn.ModuleList(recipe.learners()).to(corpus.device).train()
    optimisers = [OPTIMISERS[optimiser](list(each.parameters()), recipe.betas) for each in learners]
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, corpus.device)
        done = saved["steps"]
        learners.load_state_dict(saved["learners"])
        for each, state in zip(optimisers, saved.get(optimiser, []), strict=False):
            each.load_state_dict(state)

    def save(steps: int) -> None:
        recipe.voice.keep(recipe.name, recipe.network)
        states = [each.state_dict() for each in optimisers]
        with replacing(checkpoint) as partial:
            torch.save({"steps": steps, "learners": learners.state_dict(), optimiser: states}, partial)

    torch.manual_seed(done)
    losses = recipe.losses(corpus, random.Random(done))
    shown: dict[str, float] = {}
    due = time.monotonic() + plan.checkpoint_seconds
    bar = tqdm(range(done + 1, nsteps + 1), recipe.name, max(nsteps, done), initial=done, mininterval=5)
    for step in bar:
        recipe.progress = step / nsteps
        objectives, latest = next(losses)
        rates = [plan.rate * recipe.scale**0.5 * share for share in recipe.rate_shares(step)]
        update(optimisers, objectives, rates, recipe.clip)
        recipe.constrain(step)
        for key, value in latest.items():
            old = shown.get(key, value.item())
            shown[key] = old + (value.item() - old) / min(step - done, 100)
        bar.set_postfix(shown, refresh=False)
        if step == nsteps:
            learners.eval()
            recipe.finish(corpus)
        if step == nsteps or time.monotonic() > due:
            save(step)
            due = time.monotonic() + plan.checkpoint_seconds
    learners.eval()
    return validate(recipe, held_out)
