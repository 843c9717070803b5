"""peer.py MODEL THREADS speed|stream|apart [sherpa-onnx|OpenVINO]: a Piper voice on standard input.

Piper's own command cannot be told how many threads to use. `speed` prints the seconds of audio and
the seconds that they took, after a warm-up; only it suits the other two engines. `stream` writes raw
samples as the command's --output-raw does. `apart` writes each line's samples as a NumPy array.
"""

import io
import json
import sys
import tempfile
import time
import types
from pathlib import Path

import numpy as np
import onnxruntime
from piper_tts import PiperVoice
from piper_tts.config import PiperConfig

model, threads, mode, engine = [*sys.argv[1:], "Piper"][:4]
about = json.loads(Path(f"{model}.json").read_text(encoding="utf-8"))
config = PiperConfig.from_dict(about)


def session():
    if engine == "OpenVINO":
        sys.modules["openvino_telemetry"] = None  # or importing it reports to its makers
        import openvino

        # In bfloat16, which it may choose, some sentences' lengths overflow.
        settings = {"INFERENCE_NUM_THREADS": int(threads), "INFERENCE_PRECISION_HINT": "f32"}
        compiled = openvino.Core().compile_model(model, "CPU", settings)
        return types.SimpleNamespace(run=lambda _, inputs: compiled(inputs).to_tuple())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(threads)
    return onnxruntime.InferenceSession(model, options)


def sherpa():
    """It wants the .json's facts in the model and in a list of tokens, and is given Piper's phonemes."""
    import onnx
    import sherpa_onnx

    facts = {"model_type": "vits", "comment": "piper", "language": "English", "has_espeak": "1"}
    facts |= {"voice": config.espeak_voice, "n_speakers": "1", "sample_rate": str(config.sample_rate)}
    graph = onnx.load(model)
    onnx.helper.set_model_props(graph, facts)
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(graph, f"{folder}/model")
        tokens = "".join(f"{symbol} {ids[0]}\n" for symbol, ids in about["phoneme_id_map"].items())
        Path(folder, "tokens").write_text(tokens, encoding="utf-8")
        vits = sherpa_onnx.OfflineTtsVitsModelConfig(model=f"{folder}/model", tokens=f"{folder}/tokens")
        models = sherpa_onnx.OfflineTtsModelConfig(vits=vits, num_threads=int(threads))
        speaker = sherpa_onnx.OfflineTts(sherpa_onnx.OfflineTtsConfig(model=models))

    def count(line):
        request = sherpa_onnx.GenerationConfig()
        request.silence_scale = 1
        request.phoneme_codepoints = [[ord(x) for x in each] for each in voice.phonemize(line)]
        return len(speaker.generate(line, request).samples)

    return count


def count_pipers(line):
    return sum(len(chunk.audio_float_array) for chunk in voice.synthesize(line))


voice = PiperVoice(config=config, session=None if engine == "sherpa-onnx" else session())
count_samples = sherpa() if engine == "sherpa-onnx" else count_pipers
lines = sys.stdin.read().splitlines()

if mode == "stream":
    for line in lines:
        for chunk in voice.synthesize(line):
            sys.stdout.buffer.write(chunk.audio_int16_bytes)
            sys.stdout.buffer.flush()
elif mode == "apart":
    arrays = io.BytesIO()
    for line in lines:
        np.save(arrays, np.concatenate([chunk.audio_int16_array for chunk in voice.synthesize(line)]))
    sys.stdout.buffer.write(arrays.getvalue())
else:
    count_samples(lines[0])
    began = time.perf_counter()
    print(sum(map(count_samples, lines)) / config.sample_rate, time.perf_counter() - began)
