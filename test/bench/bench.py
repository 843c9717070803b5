"""Measures tts beside Piper, flite and espeak-ng. tts-performance(7) gives the method."""

import argparse
import functools
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download
from measure import CORES, Engine, median, row, table

# Each of Piper's voices, and our student of it.
STUDENTS = {"en_US-ljspeech-medium": "lj", "en_US-john-medium": "john", "en_GB-cori-high": "cori"}
FIFTEEN_WORDS = "The old keeper walked along the narrow bridge and counted every boat that passed below.\n"
HARD = Path(__file__).parents[1] / "data" / "hard.txt"
BARE = "--raw --sentence-pause 0"
MOST = max(CORES.values())


def times(x, pipers):
    return f"{x / pipers:.1f}"


def share(x, pipers):
    return f"1/{pipers / x:.0f}"


def output(command):
    return subprocess.run(command, shell=True, check=True, stdout=subprocess.PIPE, text=True).stdout


def onnx_file(voice):
    path = f"{voice[:2]}/{voice.replace('-', '/')}/{voice}.onnx"
    hf_hub_download("rhasspy/piper-voices", f"{path}.json")
    return hf_hub_download("rhasspy/piper-voices", path)


def piper(voice="en_US-ljspeech-medium", engine="Piper"):
    peer = (
        shlex.join([sys.executable, str(Path(__file__).with_name("peer.py")), onnx_file(voice)]) + " {cores}"
    )
    return Engine(engine, f"{peer} stream", warm=f"{peer} speed {engine}", apart=f"{peer} apart")


def say(name, options=""):
    return Engine(name, f"tts-say {options} {BARE}")


def pipes(name, normalize="", acoustic="", vocode=""):
    stages = f"tts-normalize {normalize} | tts-g2p | tts-acoustic {acoustic} | tts-vocode {vocode}"
    return Engine(name, f"{stages} {BARE}")


class Bench:
    """Each of PARTS is a method, which times things and leaves in `later` what scores them."""

    PARTS = (
        "builtin",
        "pairs",
        "voices",
        "kokoro",
        "students",
        "intonation",
        "phonemes",
        "text",
        "books",
        "resident",
    )

    def __init__(self, args, folder):
        sentences = args.sentences.read_text(encoding="utf-8").splitlines()
        self.build, self.data = args.build, args.data
        self.folder, self.sentences, self.later, self.failed = folder, sentences[:99], [], False
        self.one, self.some, self.many, self.book = (folder / x for x in ("one", "some", "many", "book"))
        self.one.write_text(FIFTEEN_WORDS)
        self.some.write_text("\n".join(self.sentences) + "\n", encoding="utf-8")
        self.many.write_text("\n".join(sentences * -(-300 // len(sentences))) + "\n", encoding="utf-8")
        self.book.write_bytes((args.book.read_bytes() + b"\n\n") * -(-100_000 // args.book.stat().st_size))
        self.chapters = folder / "chapters"
        self.chapters.write_text(self.book.read_text(encoding="utf-8")[:40_000], encoding="utf-8")

    def warm(self, engines):
        for engine in engines:  # fills the caches
            engine.finish(engine.start(self.one, 1))
        return engines

    def quality(self, engines, sentences, subject="the default voice"):
        # These are slow to load, and large: so not while anything is timed.
        from voices.train.evaluate import pitch_deviation
        from voices.train.judge import predicted_mos, word_errors

        print(f"\nQuality of {subject}, on {len(sentences)} sentences")
        row("", ["predicted MOS", "word errors, %", "pitch, semitones", "seconds"])
        for engine in engines:
            recordings = engine.record(sentences, self.folder / "sentence")
            mos, errors = (
                predicted_mos(recordings, engine.rate),
                word_errors(sentences, recordings, engine.rate),
            )
            pitch = f"{pitch_deviation(recordings[:30]):.1f}" if engine.rate == 22050 else "-"
            row(
                engine.name,
                [f"{mos:.2f}", f"{errors:.1f}", pitch, f"{sum(map(len, recordings)) / engine.rate:.1f}"],
            )

    def others(self):
        wav = shlex.quote(str(self.folder / "flite.wav"))
        for engine in (
            # flite cannot write to a pipe.
            Engine("flite", f"flite -voice slt -f /dev/stdin -o {wav} && cat {wav}", 16000, 44),
            Engine("espeak-ng", "espeak-ng --stdout", header=44),
        ):
            if shutil.which(engine.name):
                yield engine
            else:
                print(f"{engine.name} is not installed, and is left out")

    def builtin(self):
        """The default model and vocoder."""
        peer, whole, piped = piper(), say("tts-say"), pipes("the pipes")
        avx2 = Engine("tts-say, AVX2", f"env TTS_CPU=avx2 {whole.command}")
        everyone = self.warm(
            [peer, whole, piped, avx2, say("tts-say, float", "--precision float"), *self.others()]
        )
        columns = {heading: median(3, Engine.speed, self.many, n) for heading, n in CORES.items()}
        table("Times real time, on sentences (and times Piper)", everyone, columns, times)
        columns = {heading: median(1, Engine.speed, self.book, n) for heading, n in CORES.items()}
        table("Times real time, on the book", [whole, piped], columns)
        columns = {heading: median(15, Engine.first_audio_ms, self.one, n) for heading, n in CORES.items()}
        uncached = Engine("with no cache", f"env XDG_CACHE_HOME=/dev/null/none {whole.command}")
        title = "First audio of 15 words from process start, ms (and as a share of Piper's)"
        table(title, [*everyone, uncached], columns, share)

        run_on = self.folder / "run-on"
        run_on.write_text("and then we walked on " * (1_000_000 // 22 + 1))
        table(
            f"Peak memory on {MOST} cores, MB",
            [peer],
            {"sentence": median(1, Engine.peak_mb, self.one, MOST)},
        )
        texts = {"sentence": self.one, "book": self.book, "1 MB, no punctuation": run_on}
        table(
            "", [whole, piped], {heading: median(1, Engine.peak_mb, t, MOST) for heading, t in texts.items()}
        )
        same = whole.start(self.many, MOST).communicate()[0] == piped.start(self.many, MOST).communicate()[0]
        print(f"\nThe pipes and tts-say give {'the same' if same else 'DIFFERENT'} bytes")
        self.failed |= not same
        self.later.append(
            lambda: self.quality([each for each in everyone if each is not piped], self.sentences)
        )

    def pairs(self):
        """Every model with every vocoder, through the pipes."""
        info = output("tts-voice info lj")
        models, vocoders = (
            re.search(f"^{key}: (.*)", info, re.M)[1].split() for key in ("models", "vocoders")
        )
        sizes = {name: int(size) for name, size in re.findall(r"^network: (\S+), .* (\d+) bytes", info, re.M)}
        pairs = {
            (m, v): pipes(f"{m}, {v}", "-v lj", f"--model {m}", f"--vocoder {v}")
            for m in models
            for v in [*vocoders, "griffin-lim"]
        }
        everyone = self.warm([piper(), *pairs.values()])
        table(
            "Times real time (and times Piper)",
            everyone,
            {"1 core": median(3, Engine.speed, self.some, 1)},
            times,
        )
        columns = {"1 core": median(15, Engine.first_audio_ms, self.one, 1)}
        table("First audio, ms (and as a share of Piper's)", everyone, columns, share)
        print("\nSize of the weights, MB")
        for pair, engine in pairs.items():
            row(engine.name, [f"{sum(sizes.get(name, 0) for name in pair) / 1e6:.1f}"])
        self.later.append(lambda: self.quality(pairs.values(), self.sentences, "lj"))
        self.later.append(lambda: self.hard([pairs[model, vocoders[0]] for model in models]))

    def hard(self, engines):
        """Without the rater, which runs out of memory on sentences as long as these."""
        from voices.train.judge import word_errors

        lines = output(f"tts-normalize --lines --plain {shlex.quote(str(HARD))}").splitlines()
        print(f"\nOn {len(lines)} hard inputs")
        row("", ["word errors, %", "seconds"])
        for engine in engines:
            recordings = engine.record(lines, self.folder / "sentence")
            errors, seconds = (
                word_errors(lines, recordings, engine.rate),
                sum(map(len, recordings)) / engine.rate,
            )
            row(engine.name, [f"{errors:.1f}", f"{seconds:.1f}"])

    def voices(self):
        """Piper's own voices in our pipeline, and their students."""
        from agreement import compare

        short = self.folder / "short"
        short.write_text("\n".join(self.sentences[:15]) + "\n", encoding="utf-8")
        for voice, student in STUDENTS.items():
            print(f"\n== {voice}")
            model = onnx_file(voice)
            options = f"-v {shlex.quote(model)}"
            peer, whole = piper(voice), say("tts-say", options)
            piped = pipes("the pipes", options)
            avx2 = Engine("tts-say, AVX2", f"env TTS_CPU=avx2 {whole.command}")
            exact, pupil = (
                say("tts-say, float", f"{options} --precision float"),
                say(student, f"-v {student}"),
            )
            text = short if voice.endswith("high") else self.some
            if student != "john":  # which has the sizes of ljspeech
                everyone = self.warm([peer, whole, piped, avx2, exact])
                columns = {heading: median(3, Engine.speed, text, n) for heading, n in CORES.items()}
                rivals = [piper(voice, engine) for engine in ("sherpa-onnx", "OpenVINO")]
                table("Times real time (and times Piper)", everyone + rivals, columns, times)
                columns = {
                    heading: median(5, Engine.first_audio_ms, self.one, n) for heading, n in CORES.items()
                }
                table("First audio, ms (and as a share of Piper's)", everyone[:3], columns, share)
                texts = {"sentence": self.one, "sentences": text} | (
                    {} if text is short else {"chapters": self.chapters}
                )
                table(
                    f"Peak memory on {MOST} cores, MB",
                    [whole, piped],
                    {h: median(1, Engine.peak_mb, t, MOST) for h, t in texts.items()},
                )
            print(f"\n{compare(model, self.sentences[:5])}")
            self.later.append(
                functools.partial(self.quality, [peer, whole, exact, pupil], self.sentences, voice)
            )

    @functools.cached_property
    def kokoro_voices(self):
        """Asking for them installs them."""
        from kokoro import Kokoro

        return Kokoro(self)

    def kokoro(self):
        self.kokoro_voices.time()
        self.later.append(self.kokoro_voices.score)

    def students(self):
        import students

        students.time_voices(self, piper())
        self.later.append(lambda: students.score_voices(self, self.kokoro_voices.files))
        self.later.append(lambda: students.score_clarity(self.sentences))

    def intonation(self):
        def score():
            import intonation
            from students import TEACHERS

            installed = [name for name in self.kokoro_voices.files if name in TEACHERS.values()]
            intonation.score(self.folder, [*TEACHERS, *installed, *STUDENTS.values()])

        self.later.append(score)

    def phonemes(self):
        from phonemes import compare

        print("\nSentences whose ids are piper-tts's")
        compare(self.folder)

    def text(self):
        """The two text stages."""
        import text

        text.time_stages(self.one, self.book, self.folder)
        text.stresses()
        if self.data:
            text.score(self.data)

    def books(self):
        import books

        books.time_formats(self.book, self.folder)
        books.time_sources(self.book, self.folder)
        if self.data:
            books.check_words(self.data / "books")
            alice = self.data / "books" / "alice-pg19033.epub2.epub"
            self.later.append(lambda: books.check_overlays(alice, self.folder))
            self.later.append(lambda: books.check_subtitles(self.book, self.folder))

    def resident(self):
        import resident

        onnx = onnx_file("en_US-ljspeech-medium")
        resident.time_modules(self.sentences, onnx)
        resident.check_marks(self.sentences)
        self.later.append(lambda: resident.check_clarity(self.sentences, onnx))


def main(args, folder):
    os.environ["PATH"] = f"{args.build.resolve() / 'bin'}:{os.environ['PATH']}"
    os.environ["XDG_CONFIG_HOME"] = str(folder)  # so that no lexicon is read
    print(re.search(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[1])
    bench = Bench(args, folder)
    for part in args.only or Bench.PARTS:
        getattr(bench, part)()
    for score in [] if args.no_quality else bench.later:
        score()
    return bench.failed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--sentences", type=Path, required=True, help="one on each line")
    parser.add_argument("--book", type=Path, required=True, help="UTF-8 text")
    parser.add_argument("--data", type=Path, help="a folder of public test sets")
    parser.add_argument("--only", choices=Bench.PARTS, action="append", help="run just this part")
    parser.add_argument("--no-quality", action="store_true", help="skip the slowest part")
    with tempfile.TemporaryDirectory() as scratch_folder:
        sys.exit(main(parser.parse_args(), Path(scratch_folder)))
