"""Measures sd_tts as Speech Dispatcher uses it, beside espeak-ng's module and a warm Piper."""

import math
import os
import re
import subprocess
import time
from pathlib import Path

import numpy as np
from measure import AUDIBLE, row
from piper_tts import PiperVoice, SynthesisConfig
from scipy.signal import stft

ESPEAK = Path("/usr/lib/speech-dispatcher-modules/sd_espeak-ng")
RATE, HOP = 22050, 64
# Each with the homophones that a recogniser may write.
LETTERS = (
    "a eh ay|b be bee|c see sea|d dee|e ee|f ef eff|g gee|h aitch|i eye aye|j jay|k kay|l el elle|m em|"
    "n en|o oh owe|p pee pea|q queue cue|r are|s es ess|t tea tee|u you|v vee|w doubleyou doubleu|x ex|"
    "y why|z zed zee"
)
DIGITS = "0 zero|1 one won|2 two too to|3 three|4 four for|5 five|6 six|7 seven|8 eight ate|9 nine"
LABELS = (
    "file|edit|view|help|open|close|save|print|copy|paste|cut|undo|find|search|back|next|home|end|tab|"
    "shift|enter|space|delete|menu|button|link|list|checked|blank|cancel|apply|window|tools|format|"
    "insert|table|heading|image|settings|folder|download|refresh|select|escape|control|dialog dialogue|"
    "slider|expanded|collapsed|desktop"
)
NAMES = {
    title: [each.split() for each in listed.split("|")]
    for title, listed in (("letters", LETTERS), ("digits", DIGITS), ("labels", LABELS))
}


class Module:
    def __init__(self, argv, voice=None):
        env = os.environ | ({"TTS_VOICE": voice} if voice else {})
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=env)
        self.send("INIT", b"299 ")
        self.command("AUDIO", "audio_output_method=server", b"203 ")
        self.command("SET", "voice=male1\nlanguage=NULL" if voice else "voice=male1\nlanguage=en-US", b"203 ")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(b"QUIT\n")

    def send(self, text, reply=None):
        self.process.stdin.write(f"{text}\n".encode())
        self.process.stdin.flush()
        while reply and not self.line().startswith(reply):
            pass

    def command(self, name, body, reply=None):
        self.send(name, b"20")
        self.send(f"{body}\n.", reply)

    def line(self):
        if line := self.process.stdout.readline():
            return line
        raise EOFError("the module has ended")

    def events(self):
        """Samples, and None for each mark, up to the closing event."""
        while not re.match(rb"70[234] ", line := self.line()):
            if line.startswith(b"705-AUDIO"):
                yield np.frombuffer(line[10:-1].replace(b"}*", b"\n").replace(b"}]", b"}"), "<i2")
            elif line.startswith(b"700 "):
                yield None

    def begin(self, text, kind="SPEAK"):
        """Returns the milliseconds to the first audible sample, with any silence before it."""
        began, silence = time.perf_counter(), 0
        self.command(kind, f"<speak>{text}</speak>" if kind == "SPEAK" else text)
        for samples in self.events():
            if len(loud := np.flatnonzero(np.abs(samples.astype(int)) > AUDIBLE)):
                return 1000 * (time.perf_counter() - began + (silence + loud[0]) / RATE)
            silence += len(samples)
        raise ValueError("the module was silent")

    def first_ms(self, text, kind="SPEAK"):
        time.sleep(0.02)
        ms = self.begin(text, kind)
        list(self.events())
        return ms

    def stop_ms(self, text):
        self.begin(text)
        began = time.perf_counter()
        self.send("STOP")
        list(self.events())
        ms = 1000 * (time.perf_counter() - began)
        self.send("LIST VOICES")
        while not (line := self.line()).startswith(b"200 "):
            assert not line.startswith(b"705"), "audio came after the closing event"
        return ms

    def record(self, text, speed=1, kind="SPEAK"):
        """Returns the samples, and each mark's place in them."""
        self.command("SET", f"rate={round(100 * math.log(speed, 2 if speed < 1 else 6))}", b"203 ")
        self.command(kind, f"<speak>{text}</speak>" if kind == "SPEAK" else text)
        blocks, marks = [], []
        for samples in self.events():
            if samples is None:
                marks.append(sum(map(len, blocks)))
            else:
                blocks.append(samples)
        return np.concatenate(blocks), np.array(marks)

    def record_names(self, names):
        return [self.record(x, kind="SPEAK" if x[1:] else "CHAR")[0] for x, *_ in names]


def p95(figures):
    return f"{np.percentile(list(figures), 95):.1f}"


def time_modules(sentences, onnx):
    words = re.findall(r"[a-z']+", " ".join(sentences).lower())
    texts = [" ".join(words[i : i + 15]).capitalize() + "." for i in range(0, min(len(words) - 15, 700), 7)]
    print(f"\nMilliseconds at the 95th percentile of {len(texts)} requests")
    row("", ["15 words", "a letter again", "STOP"])
    peer, figures = PiperVoice.load(onnx), []
    for text in ["Ready.", *texts]:
        began = time.perf_counter()
        samples = next(iter(peer.synthesize(text))).audio_int16_array
        lead = np.argmax(np.abs(samples.astype(int)) > AUDIBLE)
        figures.append(1000 * (time.perf_counter() - began + lead / RATE))
    row("Piper, warm", [p95(figures[1:]), "-", "-"])
    modules = {"sd_tts": (["sd_tts"],), "sd_tts, Piper's voice": (["sd_tts"], onnx)}
    if ESPEAK.exists():
        modules["espeak-ng"] = ([ESPEAK, "/etc/speech-dispatcher/modules/espeak-ng.conf"],)
    for name, args in modules.items():
        with Module(*args) as module:
            module.first_ms("Ready.")
            module.first_ms("b", "CHAR")
            fresh = p95(map(module.first_ms, texts))
            again = p95(module.first_ms("b", "CHAR") for _ in texts)
            row(name, [fresh, again, p95(module.stop_ms(f"{text} " * 100) for text in texts)])


def spectra(samples):
    bands = np.abs(stft(samples.astype(float), nperseg=256, noverlap=256 - HOP)[2][:128]).T
    return np.log(bands.reshape(-1, 32, 4).mean(2) + 3)


def warp(longer, shorter):
    """For each frame of the longer, the frame of the shorter that it sounds like, in order."""
    costs = np.square(longer[:, None] - shorter).sum(2)
    total, stepped = np.where(np.arange(len(shorter)), np.inf, 0), []
    for cost in costs:
        moved = np.r_[np.inf, total[:-1]]
        stepped.append(moved < total)
        total = np.minimum(moved, total) + cost
    path = [len(shorter) - 1]
    for step in stepped[:0:-1]:
        path.append(path[-1] - step[path[-1]])
    return np.array(path[::-1])


def check_marks(sentences):
    """Each mark at half speed is carried to the faster audio by aligning the two sounds."""
    print("\nMarks against the aligned audio of half speed, ms")
    row("", ["95th percentile", "most"])
    texts = [" ".join(f'<mark name="m"/>{word}' for word in each.split()) for each in sentences[:20]]
    with Module(["sd_tts"]) as module:
        slow = [module.record(text, 0.5) for text in texts]
        for speed in 1, 2, 3, 6:
            gaps = []
            for text, (samples, marks) in zip(texts, slow, strict=True):
                fast, fast_marks = module.record(text, speed)
                gaps += list(abs(HOP * warp(spectra(samples), spectra(fast))[marks // HOP] - fast_marks))
            row(f"{speed}x", [p95(1000 * np.array(gaps) / RATE), f"{1000 * max(gaps) / RATE:.1f}"])


def count_right(names, recordings):
    from voices.train.judge import whisper_hears

    heard = (re.sub(r"[^a-z0-9]", "", text.lower()) for text in whisper_hears(recordings, RATE, "en"))
    return sum(text in each for text, each in zip(heard, names, strict=True))


def check_clarity(sentences, onnx):
    from voices.train.judge import whisper_errors, word_errors

    peer, sentences = PiperVoice.load(onnx), sentences[:30]

    def pipers(text, scale=1.0):
        chunks = peer.synthesize(text, SynthesisConfig(length_scale=scale))
        return np.concatenate([chunk.audio_int16_array for chunk in chunks])

    def pipers_of_length(text, nsamples):
        """Its durations are rounded up, so its scale is not its true speed."""
        low, high = 0.0, 1.5
        for _ in range(6):
            samples = pipers(text, middle := (low + high) / 2)
            low, high = (low, middle) if len(samples) > nsamples else (middle, high)
        return samples

    def errors(recordings):
        whispers = whisper_errors(sentences, recordings, RATE, "en")
        return f"{whispers:.1f}, {word_errors(sentences, recordings, RATE):.1f}"

    with Module(["sd_tts"]) as module:
        print("\nNames that Whisper gets right")
        row("", ["sd_tts", "Piper"])
        for title, names in NAMES.items():
            both = module.record_names(names), [pipers(x) for x, *_ in names]
            row(f"{len(names)} {title}", [count_right(names, each) for each in both])
        print(f"\nWord errors of Whisper and wav2vec2 in {len(sentences)} sentences, %")
        row("", ["sd_tts", "Piper", "Piper's length"])
        for speed in 1, 1.5, 2, 3:
            ours = [module.record(text, speed)[0] for text in sentences]
            theirs = [*map(pipers_of_length, sentences, map(len, ours))]
            row(
                f"{speed}x",
                [errors(ours), errors(theirs), f"{sum(map(len, theirs)) / sum(map(len, ours)):.2f}"],
            )
