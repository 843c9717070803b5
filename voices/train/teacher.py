"""A Piper voice that tells how long it took over each symbol."""

import json
import unicodedata
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from scipy.signal import resample_poly
from torch import Tensor

from .mel import HOP, RATE
from .networks.acoustic import SYMBOLS
from .programs import run

NOISE = 0.333  # half of Piper's usual: a student learns the mean, and less chance brings that closer
RETROFLEX = "\u0323"  # tts-g2p's sign for what Piper spells with a stop; a student gives it its last id


class Teacher:
    def __init__(self, path: Path, speaker: str | None) -> None:
        self.path = path.absolute()
        fields = (line.partition(": ") for line in run("tts-voice", "info", self.path).splitlines())
        self.card = {key: value for key, _, value in fields}
        speakers = self.card.get("speakers", "0").split()
        numbers = {str(i): i for i in range(len(speakers))} | {name: i for i, name in enumerate(speakers)}
        speaker = speaker or self.card.get("speaker", "0")
        if speaker not in numbers:
            raise ValueError(f"{path} has no speaker '{speaker}'; tts-voice info names those that it has")
        self.name = path.stem + f", speaker {speakers[numbers[speaker]]}" * (len(speakers) > 1)
        self.inputs = {"sid": np.array([numbers[speaker]])} if len(speakers) > 1 else {}

        config = json.loads(Path(f"{path}.json").read_text(encoding="utf-8-sig"))
        ids = {symbol: each[0] for symbol, each in config["phoneme_id_map"].items()}
        known = {*self.card["symbols"], "^", "$"}
        self.ids: dict[str, int] = {s: id_ for s, id_ in ids.items() if s in known and 0 < id_ < SYMBOLS}
        self.ids[RETROFLEX], self.stop = SYMBOLS - 1, ids["."]
        self.pad: int = ids["_"]
        self.clusters: dict[tuple[int, ...], int] = {
            (ids[a], ids[b]): ids[a + b] for a, b in config.get("vowel_clusters") or []
        }

        # The graph's one Ceil turns each id's length into a count of frames.
        model = onnx.load(path)
        (ceil,) = (node for node in model.graph.node if node.op_type == "Ceil")
        del model.graph.output[1:]
        model.graph.output.append(onnx.ValueInfoProto(name=ceil.input[0]))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = torch.get_num_threads()
        providers = [p for p in onnxruntime.get_available_providers() if p.startswith(("CUDA", "CPU"))]
        self.session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers)
        self.length_scale = config.get("inference", {}).get("length_scale", 1)
        self.rhythm = config.get("inference", {}).get("noise_w", 0.8)  # the noise in its lengths

    def read(self, texts: Sequence[Path]) -> list[tuple[str, list[int]]]:
        """Each sentence, and its ids from ^ to $. One with a sound that the teacher lacks is left out."""
        words = "".join(run("tts-normalize", "--plain", "-v", self.path, "--", path) for path in texts)
        sounds = unicodedata.normalize("NFD", run("tts-g2p", "--plain", "-v", self.path, text=words))
        pairs = zip(words.split("\n"), sounds.split("\n"), strict=True)
        return [
            (line, [self.ids[s] for s in f"^{ipa}$"])
            for line, ipa in pairs
            if ipa and set(ipa) <= self.ids.keys()
        ]

    def spell(self, ids: Sequence[int]) -> tuple[list[int], Tensor]:
        """Piper's ids, and the symbol that each belongs to. It follows all but the last with a pad."""
        spelt: list[int] = []
        owners: list[int] = []
        at = 0
        while at < len(ids):
            cluster = self.clusters.get(tuple(ids[at : at + 2]))
            spelt += [cluster or (self.stop if ids[at] == self.ids[RETROFLEX] else ids[at]), self.pad]
            owners += [at, at + bool(cluster)]
            at = owners[-1] + 1
        return spelt[:-1], torch.tensor(owners[:-1])

    def speak(
        self, ids: Sequence[int], stretch: float, rhythm: float = NOISE
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The audio as [frames, HOP], each symbol's frames, and what they would be with no stretch."""
        spelt, owners = self.spell(ids)
        scales = np.array([NOISE, self.length_scale * stretch, rhythm], np.float32)
        inputs = {"input": np.array([spelt]), "input_lengths": np.array([len(spelt)]), "scales": scales}
        audio, lengths = (x.ravel() for x in self.session.run(None, inputs | self.inputs))
        rate = int(self.card["rate"])

        def frames(of_ids: np.ndarray) -> Tensor:
            own = torch.zeros(len(ids), dtype=torch.double).index_add(
                0, owners, torch.tensor(of_ids).ceil().double()
            )
            ends = (own.cumsum(0) * (int(self.card["hop"]) * RATE) / (HOP * rate)).long()
            return ends.diff(prepend=ends.new_zeros(1))

        made = frames(lengths)
        samples = torch.from_numpy(resample_poly(audio, RATE, rate))[: int(made.sum()) * HOP]
        return samples.view(-1, HOP), made, frames(lengths / stretch)
