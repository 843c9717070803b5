"""The voice in the making: the networks of the one that it started from, and over those the newly trained."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

from . import netfile
from .files import replacing
from .networks.layers import Network

SIGNATURE = "tts-voice 1\n"
INCLUDING_SIGNATURE = "tts-voice 2\n"  # of a voice whose card names a file to include
Loaded = TypeVar("Loaded", bound=Network)


def read_voice(path: Path, signature: str = SIGNATURE) -> tuple[dict[str, str], dict[str, bytes]]:
    """The card and the networks of a voice file, without any that it includes."""
    data = path.read_bytes()
    card = data.partition(b"\0")[0]
    if not card.startswith(signature.encode()):
        raise ValueError(f"{path} is not a voice file of version {signature.split()[-1]}")
    fields = (line.partition(": ") for line in card.decode().splitlines()[1:] if line.strip())
    networks = netfile.split(data[len(card) :].lstrip(b"\0"), path)
    return {key: value.strip() for key, _, value in fields}, networks


def write_voice(path: Path, card: Mapping[str, str], networks: Iterable[bytes]) -> None:
    signature = INCLUDING_SIGNATURE if "include" in card else SIGNATURE
    text = signature + "".join(f"{key}: {value}\n" for key, value in card.items())
    with replacing(path) as partial:
        partial.write_bytes(b"".join([netfile.padded(text.encode() + b"\0"), *networks]))


class Voice:
    def __init__(self, folder: Path, start: Path | None, teacher: str | None) -> None:
        """`folder` has a file for each trained network, as voices/lj does. `start` is a voice file.

        If that had another teacher, its networks are only seeds: they speak as someone else.
        """
        self.folder = folder
        self.card, self.seeds = read_voice(start) if start else ({}, {})
        self.same_speaker = bool(start) and teacher in (None, self.card.get("teacher"))
        self.networks = dict(self.seeds) if self.same_speaker else {}
        for path in sorted(folder.glob("*.net")):
            self.networks |= netfile.split(path.read_bytes(), path)

    def load(self, name: str, kind: type[Loaded]) -> Loaded | None:
        return kind.load(netfile.unpack(self.networks[name])) if name in self.networks else None

    def seed(self, name: str, kind: type[Loaded]) -> Loaded | None:
        """The best start that there is for a network."""
        data = self.networks.get(name) or self.seeds.get(name)
        return kind.load(netfile.unpack(data)) if data else None

    def keep(self, name: str, network: Network) -> None:
        self.networks[name] = netfile.pack(name, network.tensors())
        with replacing(self.folder / f"{name}.net") as partial:
            partial.write_bytes(self.networks[name])

    def write(self, path: Path) -> None:
        write_voice(path, self.card, (self.networks[name] for name in sorted(self.networks)))
