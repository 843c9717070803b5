"""Writes tiny Piper voices of random weights, with what onnxruntime makes of them. They are not speech.

It needs piper-tts, whose network and exporter's settings it uses, onnx, onnxruntime, torch and soundfile.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import soundfile
import torch
from piper_tts.phoneme_ids import DEFAULT_PHONEME_ID_MAP

torch.jit.script = lambda function: function  # Piper asks for it, and PyTorch has dropped it
from piper_tts.train.vits.models import SynthesizerTrn  # noqa: E402

HERE = Path(__file__).parent
IPA = "haɪ, ɪç bɪn."


class Exported(SynthesizerTrn):
    def forward(self, text, lengths, scales, sid=None):
        return self.infer(text, lengths, sid, scales[0], scales[1], scales[2])[0].unsqueeze(1)


def make(name, config, sizes, decoder, spelling, fresh):
    """Weights whose names end in `fresh` keep their first values, so the exporter merges the equal ones."""
    nspeakers = config["num_speakers"]
    net = Exported(
        config["num_symbols"], 9, 32, *sizes, 3, 0.0, *decoder, nspeakers, 6 * (nspeakers > 1)
    ).eval()
    with torch.no_grad():
        for key, w in net.named_parameters():
            if key.endswith("weight_g"):
                w.uniform_(1, 2) if "ups" in key else w.uniform_(0.4, 0.8)
            elif not key.endswith(fresh):
                w += torch.randn_like(w) * (0.5 / w[0].numel() ** 0.5 if w.dim() > 1 else 0.1)
        net.dp.flows[0].m[0], net.dp.flows[0].logs[0] = -1.5, 0.6
        sample = net(
            torch.randint(99, (1, 50)), torch.tensor([50]), torch.tensor([0, 1, 0]), torch.tensor([0])
        )
        net.dec.conv_post.weight *= 0.4 / sample.atanh().abs().max()
    if not fresh:
        net.dec.remove_weight_norm()  # as Piper does. Others have not, and their decoders are anonymous too

    path = HERE / f"{name}.onnx"
    names = ["input", "input_lengths", "scales", "sid"]
    example = (
        torch.randint(99, (1, 50)),
        torch.tensor([50]),
        torch.ones(3),
        torch.tensor([0]) if nspeakers > 1 else None,
    )
    axes = {
        "input": {0: "batch", 1: "phonemes"},
        "input_lengths": {0: "batch"},
        "output": {0: "batch", 2: "time"},
    }
    torch.onnx.export(
        net,
        example,
        path,
        opset_version=15,
        input_names=names,
        output_names=["output"],
        dynamic_axes=axes,
        dynamo=False,
    )
    # Most of the file would be the names of nodes and of what passes between them.
    model = onnx.load(path)
    short = {
        out: f"{i:x}"
        for i, out in enumerate(out for node in model.graph.node for out in node.output if out[0] == "/")
    }
    for node in model.graph.node:
        node.ClearField("name")
        node.input[:], node.output[:] = (
            [short.get(x, x) for x in each] for each in (node.input, node.output)
        )
    onnx.save(model, path)
    config = config | {"phoneme_id_map": DEFAULT_PHONEME_ID_MAP}
    Path(f"{path}.json").write_text(json.dumps(config, ensure_ascii=False) + "\n", encoding="utf-8")

    ids = [id_ for symbol in ["^", *spelling] for id_ in (*DEFAULT_PHONEME_ID_MAP[symbol], 0)] + [2]
    scales = np.array([0, config["inference"]["length_scale"], 0], np.float32)
    for speaker in range(0, nspeakers, 2):
        inputs = dict(zip(names, ([ids], [len(ids)], scales, [speaker])[: 3 + (nspeakers > 1)], strict=False))
        audio = onnxruntime.InferenceSession(path).run(None, inputs)[0].ravel()
        assert audio.std() > 0.015 and np.abs(audio).max() < 0.85, (audio.std(), np.abs(audio).max())
        soundfile.write(
            HERE / f"{name}-{speaker}.flac",
            np.rint(audio * 32767).astype("i2"),
            config["audio"]["sample_rate"],
        )


torch.manual_seed(0)
# Many speakers, sizes that are not whole panels, and a cluster of vowels.
make(
    "speakers",
    {
        "audio": {"sample_rate": 22050},
        "espeak": {"voice": "de"},
        "language": {"code": "de_DE"},
        "inference": {"length_scale": 1.2},
        "num_symbols": 256,
        "num_speakers": 3,
        "speaker_id_map": {"low one": 0, "2": 1, "high": 2},
        "vowel_clusters": [["a", "ɪ"]],
    },
    (10, 18, 20, 2, 2),
    ("2", (3, 5, 7), ((1, 2), (2, 6), (3, 12)), (8, 8, 4), 24, (16, 16, 8)),
    ["h", "aɪ", *", ɪc\u0327 bɪn."],
    (),
)
# An old voice: 16 kHz and 130 symbols, which leaves out the cedilla. Its decoder is of the high kind.
make(
    "old",
    {
        "audio": {"sample_rate": 16000},
        "espeak": {"voice": "en-us"},
        "inference": {"length_scale": 1},
        "num_symbols": 130,
        "num_speakers": 1,
    },
    (16, 16, 16, 2, 1),
    ("1", (3, 7, 11), ((1, 3, 5),) * 3, (8, 8, 2, 2), 32, (16, 16, 4, 4)),
    IPA,
    ("gamma", "beta"),
)
