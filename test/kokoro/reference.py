"""Kokoro under onnxruntime, given the same symbols as our model, and a comparison of the two.

    reference.py BUILD SENTENCES

installs the model and a voice of seeded random styles, and fails unless they agree.
"""

import functools
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download

RATE, HOP, HEARD = 24000, 300, 514  # the last is a frame's column


@functools.cache
def fetch(name):
    return Path(hf_hub_download("onnx-community/Kokoro-82M-v1.0-ONNX", name))


def run(*command, data=b""):
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout


def install_model(build):
    fetch("tokenizer.json")
    run("tts-voice", "import", fetch("onnx/model.onnx"))
    # The test programs do not lie beside the built-in voices, so they find our vocoder only here.
    name = Path("tts", "voices", "kokoro-source-filter.net")
    (os.environ["XDG_DATA_HOME"] / name).symlink_to(build.resolve() / "share" / name)


def phonemes(voice, text):
    return run("tts-g2p", data=run("tts-normalize", "--lines", "-v", voice, data=text.encode()))


def symbols(voice, text):
    """A string for each sentence that the model is given."""
    return run("tts-acoustic", "--symbols", data=phonemes(voice, text)).decode().splitlines()


class Reference:
    def __init__(self, threads=0, with_source=False):
        self.ids = json.loads(fetch("tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
        model = fetch("onnx/model.onnx")
        if with_source:
            graph = onnx.load(model)
            (taker,) = (node for node in graph.graph.node if node.name.endswith("noise_convs.1/Conv"))
            graph.graph.output.append(onnx.ValueInfoProto(name=taker.input[0]))
            model = graph.SerializeToString()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        self.session = onnxruntime.InferenceSession(model, options)

    def speak(self, styles, sentence):
        """The audio; and if it was asked for, the spectra of the harmonic source."""
        inputs = {
            "input_ids": [[0, *(self.ids[symbol] for symbol in sentence), 0]],
            "style": styles[None, len(sentence) - 1],
            "speed": np.ones(1, np.float32),
        }
        return [output[0] for output in self.session.run(None, inputs)]


def read_styles(path):
    return np.fromfile(path, "<f4").reshape(-1, 256)


def least_snr(build, voice_file, sentences):
    """In dB, at float and with onnxruntime's harmonic source. -inf if any lengths differ."""
    reference, styles, voice, snrs = Reference(with_source=True), read_styles(voice_file), voice_file.stem, []
    for text in sentences:
        (sentence,) = symbols(voice, text)
        wanted, source = reference.speak(styles, sentence)
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            stream = run("tts-acoustic", "--precision=float", data=phonemes(voice, text))
            run("tts-dump", "--npy", folder / "frames.npy", data=stream)
            frames = np.load(folder / "frames.npy")
            if len(frames) * HOP != len(wanted):
                return -np.inf
            frames[:, HEARD] = 1
            frames.tofile(folder / "frames")
            source.T.tofile(folder / "source")
            made = run(build / "test" / "unit" / "istftnet", voice, folder / "frames", folder / "source")
        error = wanted - np.frombuffer(made, "<f4")
        snrs.append(10 * np.log10(np.square(wanted).sum() / np.square(error).sum()))
    return min(snrs)


def main(build, sentences):
    install_model(build)
    voice_file = Path("af_random.bin")
    np.random.default_rng(0).normal(0, 0.1, (510, 256)).astype("<f4").tofile(voice_file)
    run("tts-voice", "import", voice_file)
    snr = least_snr(build, voice_file, sentences.read_text(encoding="utf-8").splitlines())
    print(f"least SNR: {snr:.0f} dB")
    return not snr >= 50


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
