"""The default pair, pruned: each is cut to a plan, and then learns to answer as it did when whole."""

import collections
import copy
import itertools
import math
import random
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from ..corpus import Corpus
from ..networks.fastspeech import CONTRAST, FastSpeech
from ..networks.layers import Network, Stack
from ..networks.source_filter import SourceFilter
from ..networks.tracker import read_pitch
from ..voice import Voice
from . import surgery
from .recipe import Losses, Recipe

BATCH_SYMBOLS, CLIPS, CLIP_FRAMES = 500, 16, 96
SURVEYED, COMPARED = 24, 4  # the batches on which units are chosen, and blocks
REUSE, KEPT = 4, 400  # a question costs more to set than to learn from, so the latest are asked again
Answers = dict[str, Tensor]  # each scaled by how much it matters


class Question(NamedTuple):
    ask: Callable[[Any], Answers]
    wanted: Answers

    def errors(self, network: Network) -> Answers:
        """Each is a root mean square. As a norm it has a gradient at 0, where a stack was not cut."""
        return {key: (x - self.wanted[key]).norm() / x.numel() ** 0.5 for key, x in self.ask(network).items()}


class Reading(NamedTuple):
    """A FastSpeech's, of a batch of ids; some are at another speed or pitch."""

    states: Tensor
    mask: Tensor
    pitch: Tensor
    shifted: Tensor
    mel: Tensor

    @classmethod
    @torch.no_grad()
    def of(cls, model: FastSpeech, ids: Tensor, chance: random.Random) -> "Reading":
        encoded = model.encode(ids)
        lengths = model.lengths(encoded, ids > 0)
        stretch = 1 if chance.random() < 0.7 else 2 ** chance.uniform(-1, 0.8)
        ends = (lengths.clamp(max=50) * (ids > 0) * stretch).cumsum(1).round().long()
        frames = ends.diff(prepend=torch.zeros_like(ends[:, :1]))
        states = model.spread(encoded, frames)
        mask = torch.arange(states.shape[1], device=ids.device) < ends[:, -1:]
        pitch = model.pitch(states, mask)
        shifted = pitch + pitch.new_tensor([[(chance.random() < 0.25) * chance.gauss(0, 0.35)] for _ in ids])
        return cls(states, mask, pitch, shifted, model.mel(states, shifted, mask))


class Imitation(Recipe):
    rate, betas, optimiser = 2e-3, (0.95, 0.99), "soap"
    kind: ClassVar[type[Network]]
    plan: ClassVar[dict[str, tuple[int, int]]]  # the blocks that each stack keeps, and their units in all

    def begin(self, corpus: Corpus) -> None:
        self.source, self.voice = self.voice, Voice(self.voice.folder / "pruned", None, None)
        whole = self.source.load(self.name, self.kind)
        if not whole:
            raise ValueError(f"there is no {self.name} to prune: add --train {self.name}")
        self.whole: Any = whole.to(self.device)
        self.network = (self.voice.load(self.name, self.kind) or self.cut(corpus)).to(self.device)

    def cut(self, corpus: Corpus) -> Network:
        network = copy.deepcopy(self.whole)
        # More batches than a small corpus fills would only repeat it.
        count = min(SURVEYED, math.ceil(sum(map(len, corpus.texts)) / BATCH_SYMBOLS))
        questions = list(itertools.islice(self.questions(corpus, random.Random(1)), count))
        stacks: dict[str, Stack] = {name: getattr(network, name) for name in self.plan}

        @torch.no_grad()
        def loss() -> float:
            return sum(float(x) for each in questions[:COMPARED] for x in each.errors(network).values())

        for name, stack in stacks.items():
            surgery.drop_blocks(stack, self.plan[name][0], loss)
        blocks = [block for stack in stacks.values() for block in surgery.blocks_of(stack)]
        usages = surgery.survey(blocks, (list(each.ask(network).values()) for each in questions))
        worths = {name: surgery.channel_worth(stack, usages) for name, stack in stacks.items()}
        for name, stack in stacks.items():
            surgery.drop_units(stack, self.plan[name][1], usages)
        return self.narrow(network, worths)

    def narrow(self, network: Network, worths: dict[str, Tensor]) -> Network:
        """Given what each channel of each stack is worth."""
        return network

    def questions(self, corpus: Corpus, chance: random.Random) -> Iterator[Question]:
        raise NotImplementedError

    def losses(self, corpus: Corpus, chance: random.Random) -> Iterator[Losses]:
        latest: collections.deque[Question] = collections.deque(maxlen=KEPT // self.scale)
        for question in self.questions(corpus, chance):
            latest.append(question)
            for each in question, *chance.choices(latest, k=REUSE - 1):
                errors = each.errors(self.network)
                yield Losses([torch.stack(list(errors.values())).sum()], errors)


class FastSpeechImitation(Imitation):
    """The encoder is left alone. It takes a step for each symbol only, and decides how words are said."""

    steps, kind = 6000, FastSpeech
    plan: ClassVar = {"pitch_blocks": (3, 384), "decoder": (5, 1120)}
    network: FastSpeech

    def learners(self) -> list[nn.Module]:
        names = "pitch_in", "pitch_head", "comb_in", "mel_head", *self.plan
        return [nn.ModuleList(getattr(self.network, name) for name in names)]

    def question(self, reading: Reading) -> Question:
        states, mask, pitch, shifted, mel = reading

        def weigh(pitch: Tensor, mel: Tensor) -> Answers:
            return {"pitch": pitch * mask, "mel": mel * mask[..., None]}

        return Question(
            lambda network: weigh(network.pitch(states, mask), network.mel(states, shifted, mask)),
            weigh(pitch, mel),
        )

    def questions(self, corpus: Corpus, chance: random.Random) -> Iterator[Question]:
        for ids in corpus.readings(BATCH_SYMBOLS * self.scale, chance):
            yield self.question(Reading.of(self.whole, ids, chance))

    def finish(self, corpus: Corpus) -> None:
        if self.source.same_speaker:  # imitation blurs; but a new speaker is sharpened on export
            self.network.sharpen(CONTRAST)


class SourceFilterImitation(Imitation):
    steps, kind = 8000, SourceFilter
    plan: ClassVar = {"track_blocks": (2, 192), "blocks": (4, 768)}
    width = 128

    def narrow(self, network: Network, worths: dict[str, Tensor]) -> Network:
        weights, kept = network.state_dict(), worths["blocks"].argsort()[-self.width :]
        for key, w in weights.items():
            if key.endswith(("up.weight", "out.weight")) and key.startswith(("blocks.", "head.")):
                weights[key] = w[:, kept]
            elif key.startswith(("mel_in.", "blocks.", "head.norm.")) and not key.endswith("up.bias"):
                weights[key] = w[kept]
        return SourceFilter.load(weights)

    @torch.no_grad()
    def question(self, mel: Tensor) -> Question:
        logits, voicing = self.whole.listen(mel)
        pitch, voiced = read_pitch(logits), voicing.sigmoid()
        curves = self.whole.curves(mel, pitch, voiced)
        # A source matters as it stands out from the others, and a twist as the pulses do.
        loudness = curves[..., :3, :].exp()
        loudness[..., ::2, :] *= voiced.repeat_interleave(2, 1)[..., None, None]
        share = (loudness / loudness.norm(dim=-2, keepdim=True))[..., [0, 1, 2, 0], :]
        quiet = (loudness.norm(dim=-2, keepdim=True) / 0.003).clamp(0.03, 1) ** 0.3
        weight, likely = (share + 0.1) * quiet, logits.softmax(-1).sqrt() * (0.2 + voiced[..., None])

        def weigh(heard: tuple[Tensor, Tensor], curves: Tensor) -> Answers:
            logits, voicing = heard
            return {
                "pitch": logits.log_softmax(-1) * likely,
                "voicing": 0.3 * voicing.sigmoid(),
                "curves": curves * weight,
            }

        return Question(
            lambda network: weigh(network.listen(mel), network.curves(mel, pitch, voiced)),
            weigh((logits, voicing), curves),
        )

    def questions(self, corpus: Corpus, chance: random.Random) -> Iterator[Question]:
        """Mostly of predicted frames; and of the teacher's, for those of a recording."""
        model = self.voice.load("fastspeech", FastSpeech) or self.source.load("fastspeech", FastSpeech)
        clips = corpus.clips(CLIPS * self.scale, CLIP_FRAMES, chance)
        for ids in corpus.readings(BATCH_SYMBOLS * self.scale, chance):
            if model and chance.random() < 0.7:
                reading = Reading.of(model.to(self.device), ids, chance)
                yield self.question(reading.mel[:, : int(reading.mask.sum(1).min())])
            else:
                yield self.question(next(clips).mel)
