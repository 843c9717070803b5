"""kokoro_peer.py ENGINE VOICE.bin THREADS: Kokoro, on lines of its symbols from standard input.

ENGINE is onnxruntime, kokoro-onnx or sherpa-onnx. It prints the seconds that the lines took, after
a warm-up.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from reference import RATE, Reference, fetch, read_styles

engine, voice_file, threads = sys.argv[1], sys.argv[2], int(sys.argv[3])
styles = read_styles(voice_file)


def plain(_):
    reference = Reference(threads)
    return lambda line: reference.speak(styles, line)


def package(folder):
    from kokoro_onnx import Kokoro

    np.savez(folder / "voices.npz", voice=styles[:, None])
    kokoro = Kokoro.from_session(Reference(threads).session, str(folder / "voices.npz"))
    return lambda line: kokoro.create(line, "voice", is_phonemes=True)


def sherpa(folder):
    """It wants the facts in the model and in a list of tokens."""
    import onnx
    import sherpa_onnx

    facts = {"model_type": "kokoro", "language": "English", "has_espeak": "1", "version": "2"}
    facts |= {"sample_rate": str(RATE), "voice": "en-us", "n_speakers": "1", "style_dim": "510,1,256"}
    graph = onnx.load(fetch("onnx/model.onnx"))
    onnx.helper.set_model_props(graph, facts)
    onnx.save(graph, folder / "model")
    ids = json.loads(fetch("tokenizer.json").read_text(encoding="utf-8"))["model"]["vocab"]
    (folder / "tokens").write_text("".join(f"{x} {id_}\n" for x, id_ in ids.items()), encoding="utf-8")
    files = sherpa_onnx.OfflineTtsKokoroModelConfig(
        str(folder / "model"), voice_file, str(folder / "tokens"), lang="en-us"
    )
    models = sherpa_onnx.OfflineTtsModelConfig(kokoro=files, num_threads=threads)
    speaker = sherpa_onnx.OfflineTts(sherpa_onnx.OfflineTtsConfig(model=models))

    def speak(line):
        request = sherpa_onnx.GenerationConfig()
        request.phoneme_codepoints = [[ord(symbol) for symbol in line]]
        if not len(speaker.generate(line, request).samples):
            sys.exit("sherpa-onnx was silent")

    return speak


with tempfile.TemporaryDirectory() as scratch:
    speak = {"onnxruntime": plain, "kokoro-onnx": package, "sherpa-onnx": sherpa}[engine](Path(scratch))
    lines = sys.stdin.read().splitlines()
    speak(lines[0])
    began = time.perf_counter()
    for line in lines:
        speak(line)
    print(time.perf_counter() - began)
