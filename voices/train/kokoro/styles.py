"""Draws voices to train on: given ones, blends of them, and new ones, as a vocoder must suit any."""

import math
import os
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn import functional

from .. import netfile
from ..networks.kokoro_filter import STYLE
from ..programs import card_of
from ..voice import INCLUDING_SIGNATURE, read_voice, write_voice

KINDS = {"given": 0.35, "blend": 0.15, "new": 0.5}  # and how often each is drawn
NATIVE = 0.6  # the chance that a voice is sought among those of the text's language


class Member(NamedTuple):
    name: str
    card: dict[str, str]  # its own, without the model's
    styles: Tensor  # [lengths of sentence, 2 * STYLE]: of its sound, and then of its prosody

    @classmethod
    def read(cls, name: str) -> Self:
        """An installed voice, by its name or its file."""
        if card_of(name)["models"] != "kokoro":
            raise ValueError(f"{name} is not one of Kokoro's voices")
        data_home = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
        path = Path(name) if name.endswith(".voice") else data_home / "tts" / "voices" / f"{name}.voice"
        card, networks = read_voice(path, INCLUDING_SIGNATURE)
        return cls(name, card, netfile.unpack(networks["style"])["styles"][..., 0])

    def write(self, path: Path, styles: Tensor) -> None:
        """A voice of its language, with other styles, and at the generator's own level."""
        write_voice(path, self.card | {"gain": "1"}, [netfile.pack("style", {"styles": styles})])


class Drawn(NamedTuple):
    styles: Tensor  # as a Member's
    semitones: float


class Cast:
    """The voices that the user has given."""

    def __init__(self, names: Sequence[str]) -> None:
        self.members = [Member.read(name) for name in names]
        self.styles = torch.stack([member.styles for member in self.members])

    def natives(self, language: str) -> list[Member]:
        """`language` is a whole tag, or its first part."""
        wanted = f"{language}-".lower()
        found = [each for each in self.members if f"{each.card['language']}-".lower().startswith(wanted)]
        if not found:
            raise ValueError(f"none of the voices speaks {language}: add one with --voice")
        return found

    def invent(self, styles: Tensor, chance: random.Random) -> Tensor:
        """Moves a voice toward the mean; then in a way in which the voices differ; and then in any way."""
        generator = torch.Generator().manual_seed(chance.getrandbits(32))
        sound, prosody = styles.split(STYLE, -1)
        sounds = self.styles[..., :STYLE]
        mean = sounds.mean(0)
        usual = torch.tensordot(torch.randn(len(sounds), generator=generator), sounds - mean, 1)
        if chance.random() < 0.3:  # the voices differ in other ways at other lengths of sentence
            usual = usual[chance.randrange(4, 300)]
        sound = (
            mean
            + chance.uniform(0.3, 1.1) * (sound - mean)
            + chance.uniform(0, 1.2) * functional.normalize(usual, dim=-1)
            + chance.uniform(0, 1.3) * functional.normalize(torch.randn(STYLE, generator=generator), dim=-1)
        )
        prosody = prosody.lerp(chance.choice(self.members).styles[:, STYLE:], chance.uniform(0, 0.3))
        prosody = prosody + chance.uniform(0, 0.04) * torch.randn(STYLE, generator=generator)
        return torch.cat([sound, prosody], -1)

    def draw(self, language: str, chance: random.Random) -> Drawn:
        styles = chance.choice(self.natives(language) if chance.random() < NATIVE else self.members).styles
        (kind,) = chance.choices(list(KINDS), list(KINDS.values()))
        if kind == "blend":
            styles = styles.lerp(chance.choice(self.members).styles, chance.random())
        elif kind == "new":
            styles = self.invent(styles, chance)
        # Pitch comes from the style of prosody, which moves little, so new voices are mostly shifted too.
        if chance.random() >= (0.6 if kind == "new" else 0.15):
            return Drawn(styles, 0)
        log_ratio = min(max(chance.gauss(-0.04, 0.2), -0.5), 0.45)
        return Drawn(styles, 12 * log_ratio / math.log(2))
