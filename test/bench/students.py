"""The built-in voices that learnt from Kokoro's, each beside its teacher in onnxruntime."""

import functools
import hashlib
import re

import numpy as np
import reference
import resident
import torch
from kokoro import without_silence
from measure import Engine, median, row, table
from scipy.signal import resample_poly
from scipy.spatial.distance import cdist

from voices.train import pitch
from voices.train.mel import RATE, log_mel

TEACHERS = {"heart": "af_heart", "michael": "am_michael", "emma": "bf_emma"}
NOVEL_SENTENCES = 100


def student(voice, prefix=""):
    return Engine(voice, f"{prefix}tts-say -v {voice} --lines --raw --sentence-pause 0")


def time_voices(bench, piper):
    voices = [student(voice, "env TTS_CPU=avx2 ") for voice in (*TEACHERS, "lj", "john", "cori")]
    columns = {
        "times real time": median(7, Engine.speed, bench.many, 1),
        "first audio, ms": median(15, Engine.first_audio_ms, bench.one, 1),
        "40 kB of text, MB": median(1, Engine.peak_mb, bench.chapters, 1),
    }
    table("The built-in voices, with AVX2 on one core", bench.warm(voices), columns)
    del columns["40 kB of text, MB"]
    table("", bench.warm([piper]), columns)


def novel_sentences(book):
    """Spread over the book. Each is a whole sentence, and has words alone for a recogniser to find."""
    lines = reference.run("tts-normalize", "--plain", "-v", "heart", book).decode().splitlines()
    usable = [x for x in dict.fromkeys(lines) if re.fullmatch(r"“?[A-Z][^.!?]{25,140}[.!?]”?", x)]
    return usable[:: max(len(usable) // NOVEL_SENTENCES, 1)][:NOVEL_SENTENCES]


@functools.cache
def onnxruntime():
    return reference.Reference()


def teacher_says(styles_file, voice, text, cache):
    """At a student's rate. It is slower than real time, so its speech is kept from run to run."""
    lines = reference.symbols(voice, text)
    path = cache / f"{voice}-{hashlib.sha256(repr(lines).encode()).hexdigest()[:24]}.npy"
    if not path.exists():
        styles = reference.read_styles(styles_file)
        audio = np.concatenate([without_silence(onnxruntime().speak(styles, x)[0]) for x in lines])
        cache.mkdir(exist_ok=True)
        np.save(path, resample_poly(audio, RATE, reference.RATE).astype(np.float32))
    return np.load(path)


def aligned(ours, theirs):
    """The pairs of frames on the cheapest path between two spectrograms, by dynamic time warping."""
    costs = cdist(ours - ours.mean(0), theirs - theirs.mean(0))
    totals = np.full(np.add(costs.shape, 1), np.inf)
    totals[0, 0] = 0
    for i, own in enumerate(costs):
        # A run of steps along this row adds up its costs, so the cheapest is a running minimum.
        sums = own.cumsum()
        entered = np.minimum(totals[i, :-1], totals[i, 1:]) + own
        totals[i + 1, 1:] = sums + np.minimum.accumulate(entered - sums)
    path = [costs.shape]
    while path[-1] != (1, 1):
        i, j = path[-1]
        path.append(min((i - 1, j - 1), (i - 1, j), (i, j - 1), key=lambda step: totals[step]))
    return np.array(path).T - 1


def pitch_correlation(ours, theirs):
    """Of two recordings of one sentence, over the aligned frames in which both are voiced."""
    signals = [torch.tensor(0.08 * x / x.std()).float() for x in (ours, theirs)]
    i, j = aligned(*(log_mel(x[None], bands=20)[0].clamp(min=-8).numpy() for x in signals))
    (our_pitch, our_voiced), (their_pitch, their_voiced) = map(pitch.track, signals)
    both = our_voiced[i] & their_voiced[j]
    return np.corrcoef(our_pitch[i][both], their_pitch[j][both])[0, 1]


def score_voices(bench, styles_files):
    from voices.train.judge import predicted_mos, word_errors

    texts = {"sentences": bench.sentences, "the book": novel_sentences(bench.book)}
    print("\nStudents of Kokoro: predicted MOS and word errors, and the mean correlation of pitch")
    row("", ["teacher", "student", "pitch"])
    for voice, teacher in TEACHERS.items():
        for title, sentences in texts.items():
            theirs = [
                teacher_says(styles_files[teacher], teacher, x, bench.build / "kokoro") for x in sentences
            ]
            ours = student(voice).record(sentences, bench.folder / "sentence")
            scores = [
                f"{predicted_mos(each, RATE):.2f}, {word_errors(sentences, each, RATE):.1f}%"
                for each in (theirs, ours)
            ]
            row(f"{voice}, {title}", [*scores, f"{np.mean([*map(pitch_correlation, ours, theirs)]):.3f}"])


def score_clarity(sentences):
    """As a screen reader has them speak."""
    from voices.train.judge import whisper_errors

    print("\nNames that Whisper gets right, and its word errors at twice the speed")
    row("", [*(f"{len(names)} {title}" for title, names in resident.NAMES.items()), "errors, %"])
    for voice in "lj", *TEACHERS:
        with resident.Module(["sd_tts"], voice) as module:
            counts = [
                resident.count_right(names, module.record_names(names)) for names in resident.NAMES.values()
            ]
            fast = [module.record(text, 2)[0] for text in sentences]
        row(voice, [*counts, f"{whisper_errors(sentences, fast, RATE, 'en'):.1f}"])
