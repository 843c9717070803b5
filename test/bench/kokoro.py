"""Kokoro's voices in our pipeline, beside onnxruntime on the same symbols."""

import os
import re
import shlex
import statistics
import sys
import time
from pathlib import Path

import numpy as np
import reference
from measure import AUDIBLE, CORES, Engine, median, row, table

# A source-filter is not to be trained on the last two.
VOICES = "af_heart", "af_bella", "am_michael", "am_fenrir", "bf_emma", "bm_george", "af_kore", "am_puck"
FOREIGN = {"ef_dora": "es", "ff_siwis": "fr"}
DATA = Path(__file__).parents[1] / "data"
LONG_SENTENCE = (
    "When the last boat had gone down the river and the lamps along the narrow bridge were lit, the old "
    "keeper locked his gate, counted the coins that he had taken since the morning, and walked slowly "
    "home through the wet streets to a supper of bread and cheese.\n"
)


def ours(voice, vocoder, prefix=""):
    command = f"{prefix}tts-say -v {voice} --vocoder {vocoder} --lines --raw --sentence-pause 0"
    return Engine(f"{vocoder}{', AVX2' if prefix else ''}", command, reference.RATE)


def seconds(engine, text_file, cores):
    began = time.perf_counter()
    engine.finish(engine.start(text_file, cores))
    return time.perf_counter() - began


def without_silence(audio):
    """As 16-bit samples, cut as ours are, since the length of the pauses sways the predictor."""
    samples = audio * 32767
    loud = np.flatnonzero(np.abs(samples) > AUDIBLE)
    return samples[max(loud[0] - 3 * reference.HOP, 0) : loud[-1] + 3 * reference.HOP]


class Kokoro:
    def __init__(self, bench):
        """The voices come from the bench's data if it has any, and otherwise from huggingface.co."""
        self.bench = bench
        os.environ["XDG_DATA_HOME"] = str(bench.folder / "data")
        reference.install_model(bench.build)
        self.files = {
            name: bench.data / "kokoro-voices" / f"{name}.bin"
            if bench.data
            else reference.fetch(f"voices/{name}.bin")
            for name in (*VOICES, *FOREIGN)
        }
        for path in self.files.values():
            reference.run("tts-voice", "import", path)
        info = reference.run("tts-voice", "info", VOICES[0]).decode()
        self.vocoders = re.search("^vocoders: (.*)", info, re.M)[1].split()

    def peer_seconds(self, name, text_file, cores):
        lines = self.bench.folder / "symbols"
        symbols = reference.symbols(VOICES[0], text_file.read_text(encoding="utf-8"))
        lines.write_text("\n".join(symbols), encoding="utf-8")
        script = Path(__file__).with_name("kokoro_peer.py")
        command = shlex.join([sys.executable, str(script), name, str(self.files[VOICES[0]]), str(cores)])
        return float(Engine(name, command).start(lines, cores).communicate()[0])

    def compare(self, title, text_file, peers, engines, measure):
        """`measure` gives one of our engines' milliseconds."""
        print(f"\n{title}, ms (and times faster than onnxruntime)")
        row("", CORES)
        figures = {
            name: [1000 * self.peer_seconds(name, text_file, n) for n in CORES.values()] for name in peers
        }
        figures |= {e.name: [median(5, measure, text_file, n)(e) for n in CORES.values()] for e in engines}
        for name, times in figures.items():
            row(name, [f"{x:.0f} ({peer / x:.1f})" for x, peer in zip(times, figures[peers[0]], strict=True)])

    def time(self):
        bench, voice = self.bench, VOICES[0]
        some, long = bench.folder / "twenty", bench.folder / "long"
        some.write_text("\n".join(bench.sentences[:20]) + "\n", encoding="utf-8")
        long.write_text(LONG_SENTENCE)
        engines = [ours(voice, vocoder) for vocoder in self.vocoders]
        narrower = [ours(voice, vocoder, "env TTS_CPU=avx2 ") for vocoder in self.vocoders]
        bench.warm(engines + narrower)

        def whole_ms(engine, text_file, cores):
            return 1000 * seconds(engine, text_file, cores)

        peers = "onnxruntime", "kokoro-onnx", "sherpa-onnx"
        self.compare("Twenty sentences", some, peers, engines + narrower, whole_ms)
        self.compare("One long sentence", long, peers[:1], engines, whole_ms)
        self.compare("First audio of 15 words", bench.one, peers[:1], engines, Engine.first_audio_ms)
        usual, most = Engine("tts-say", f"tts-say -v {voice} --raw"), max(CORES.values())
        texts = {"sentence": bench.one, "chapters": bench.chapters}
        columns = {heading: median(1, Engine.peak_mb, text, most) for heading, text in texts.items()}
        table(f"Peak memory on {most} cores, MB", [usual], columns)
        snr = reference.least_snr(bench.build, self.files[voice], bench.sentences[:5])
        print(f"\nAt float, with the same harmonic source, the least SNR is {snr:.0f} dB")
        bench.failed |= not snr >= 50

    def recordings(self, peer, voice, sentences):
        """onnxruntime's, and then each of our vocoders'."""
        styles = reference.read_styles(self.files[voice])
        yield [
            np.concatenate(
                [without_silence(peer.speak(styles, x)[0]) for x in reference.symbols(voice, text)]
            )
            for text in sentences
        ]
        for vocoder in self.vocoders:
            yield ours(voice, vocoder).record(sentences, self.bench.folder / "sentence")

    def score(self):
        from voices.train.judge import predicted_mos, whisper_errors, word_errors

        peer, sentences, table_rows = reference.Reference(), self.bench.sentences, []
        print("\nKokoro's predicted MOS and word errors")
        row("", ["onnxruntime", *self.vocoders])

        def show(name, scores):
            row(name, [f"{mos:.2f}, {errors:.1f}%" for mos, errors in scores])

        for i, voice in enumerate(VOICES):
            # Each voice reads 24, and between them they read all.
            own = (2 * sentences)[i * len(sentences) // len(VOICES) :][:24]
            table_rows.append(
                [
                    (predicted_mos(each, reference.RATE), word_errors(own, each, reference.RATE))
                    for each in self.recordings(peer, voice, own)
                ]
            )
            show(voice, table_rows[-1])
        show(
            "mean",
            [map(statistics.mean, zip(*column, strict=True)) for column in zip(*table_rows, strict=True)],
        )
        for voice, language in FOREIGN.items():
            own = (DATA / f"sentences-{language}.txt").read_text(encoding="utf-8").splitlines()
            show(
                f"{voice}, by Whisper",
                [
                    (predicted_mos(each, reference.RATE), whisper_errors(own, each, reference.RATE, language))
                    for each in self.recordings(peer, voice, own)
                ],
            )
