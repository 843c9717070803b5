"""Measures tts beside Piper, flite and espeak-ng. tts-performance(7) gives the method."""

import argparse
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

PIPER_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
FIFTEEN_WORDS = "The old keeper walked along the narrow bridge and counted every boat that passed below.\n"
AUDIBLE = 32768 * 10 ** (-50 / 20)
CPUS = sorted(os.sched_getaffinity(0))


@dataclass
class Engine:
    name: str
    command: str  # text on standard input, 16-bit samples on standard output; {cores} is filled in
    rate: int = 22050
    header: int = 0  # bytes before the samples
    warm: str = ""  # a command that times itself, without loading

    def start(self, text_file, cores, command=None):
        line = (command or self.command).replace("{cores}", str(cores))
        cpus = ",".join(map(str, CPUS[:cores]))
        with open(text_file, "rb") as text:
            argv = ["taskset", "-c", cpus, "sh", "-c", line if re.search("[|&]", line) else f"exec {line}"]
            return subprocess.Popen(argv, stdin=text, stdout=subprocess.PIPE, bufsize=0)

    def finish(self, process):
        """Reads the rest, and returns how many bytes there were."""
        size, room = 0, bytearray(1 << 20)
        while count := process.stdout.readinto(room):
            size += count
        if process.wait():
            sys.exit(f"bench: {self.name} failed")
        return size

    def speed(self, text_file, cores):
        if self.warm:
            audio, seconds = self.start(text_file, cores, self.warm).communicate()[0].split()
            return float(audio) / float(seconds)
        began = time.perf_counter()
        size = self.finish(self.start(text_file, cores))
        return size / 2 / self.rate / (time.perf_counter() - began)

    def first_audio_ms(self, text_file, cores):
        began = time.perf_counter()
        process, data = self.start(text_file, cores), b""
        while more := process.stdout.read(1 << 16):
            now, data = time.perf_counter(), data + more
            if (np.abs(self.samples(data).astype(int)) > AUDIBLE).any():
                self.finish(process)
                return 1000 * (now - began)
        sys.exit(f"bench: {self.name} was silent")

    def peak_mb(self, text_file, cores):
        """Peak PSS, summed over the processes, read between small reads that hold them up."""
        process, peak, done, due = self.start(text_file, cores), 0, 0, 0
        while more := process.stdout.read(max(4096, min(done // 16, 1 << 20))):
            done += len(more)
            if done < 1 << 20 or time.perf_counter() > due:
                peak, due = max(peak, pss_bytes(process.pid)), time.perf_counter() + 0.02
        self.finish(process)
        return peak / 1e6

    def samples(self, data):
        data = data[self.header :]
        return np.frombuffer(data, "<i2", len(data) // 2)


def pss_bytes(pid):
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        own = re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)
    except OSError:  # it has just ended
        return 0
    return (1024 * int(own[1]) if own else 0) + sum(map(pss_bytes, children))


def engines(folder):
    model = hf_hub_download("rhasspy/piper-voices", PIPER_VOICE)
    hf_hub_download("rhasspy/piper-voices", f"{PIPER_VOICE}.json")
    peer = shlex.join([sys.executable, str(Path(__file__).with_name("peer.py")), model]) + " {cores}"
    bare = "--raw --sentence-pause 0"
    found = [
        Engine("Piper", f"{peer} stream", warm=f"{peer} speed"),
        Engine("tts-say", f"tts-say {bare}"),
        Engine("the pipes", f"tts-normalize | tts-g2p | tts-acoustic | tts-vocode {bare}"),
        Engine("tts-say, AVX2", f"env TTS_CPU=avx2 tts-say {bare}"),
        Engine("tts-say, float", f"tts-say --precision float {bare}"),
        Engine("melgan", f"tts-say --vocoder melgan {bare}"),
        Engine("griffin-lim", f"tts-say --vocoder griffin-lim {bare}"),
    ]
    wav = shlex.quote(str(folder / "flite.wav"))
    others = [
        # flite cannot write to a pipe.
        Engine("flite", f"flite -voice slt -f /dev/stdin -o {wav} && cat {wav}", 16000, 44),
        Engine("espeak-ng", "espeak-ng --stdout", header=44),
    ]
    for engine in others:
        if shutil.which(engine.name):
            found.append(engine)
        else:
            print(f"{engine.name} is not installed, and is left out")
    return found


def table(title, engine_list, columns, note=None):
    """columns maps a heading to a function of an engine. note may add to a figure, given Piper's."""
    print(f"\n{title}\n{'':16}" + "".join(f"{heading:>22}" for heading in columns), flush=True)
    first = None
    for engine in engine_list:
        row = [measure(engine) for measure in columns.values()]
        first = first or row
        cells = [f"{x:.1f}" + (f" ({note(x, p)})" if note else "") for x, p in zip(row, first, strict=True)]
        print(f"{engine.name:16}" + "".join(f"{cell:>22}" for cell in cells), flush=True)


def median(count, measure, *args):
    def repeat(engine):
        """Stops early once ten seconds have gone, which is long enough to be steady."""
        figures, deadline = [], time.monotonic() + 10
        while len(figures) < count and time.monotonic() < deadline:
            figures.append(measure(engine, *args))
        return statistics.median(figures)

    return repeat


def print_quality(engine_list, sentences, scratch):
    from quality import Judge  # slow to load, and large: so not while anything is timed

    judge = Judge()
    print(f"\nQuality, on {len(sentences)} sentences\n{'':16}{'predicted MOS':>22}{'word errors, %':>22}")
    for engine in engine_list:
        if engine.name == "the pipes":
            continue
        recordings = []
        for sentence in sentences:
            scratch.write_text(f"{sentence}\n", encoding="utf-8")
            recordings.append(engine.samples(engine.start(scratch, len(CPUS)).communicate()[0]))
        mos, errors = judge.score(sentences, recordings, engine.rate)
        print(f"{engine.name:16}{mos:22.2f}{errors:22.1f}", flush=True)


def main(args, folder):
    os.environ["PATH"] = f"{args.build.resolve() / 'bin'}:{os.environ['PATH']}"
    sentences = args.sentences.read_text(encoding="utf-8").splitlines()
    one, many, book, run_on = (folder / name for name in ("one", "many", "book", "run-on"))
    one.write_text(FIFTEEN_WORDS)
    many.write_text("\n".join(sentences * -(-300 // len(sentences))) + "\n", encoding="utf-8")
    book.write_bytes((args.book.read_bytes() + b"\n\n") * -(-100_000 // args.book.stat().st_size))
    run_on.write_text("and then we walked on " * (1_000_000 // 22 + 1))
    everyone = engines(folder)
    piper, say, pipes = everyone[:3]
    cores = {f"{n} core{'s' * (n > 1)}": n for n in (1, 2) if n <= len(CPUS)}
    most = max(cores.values())
    print(re.search(r"model name\s*: (.*)|$", Path("/proc/cpuinfo").read_text())[1])
    for engine in everyone:  # fills the caches
        engine.finish(engine.start(one, 1))

    columns = {heading: median(3, Engine.speed, many, n) for heading, n in cores.items()}
    table("Times real time, on sentences (and times Piper)", everyone, columns, lambda x, p: f"{x / p:.1f}")
    columns = {heading: median(1, Engine.speed, book, n) for heading, n in cores.items()}
    table("Times real time, on the book", [say, pipes], columns)
    columns = {heading: median(15, Engine.first_audio_ms, one, n) for heading, n in cores.items()}
    uncached = Engine("with no cache", f"env XDG_CACHE_HOME=/dev/null/none {say.command}")
    title = "First audio of 15 words from process start, ms (and as a share of Piper's)"
    table(title, [*everyone, uncached], columns, lambda x, p: f"1/{p / x:.0f}")
    table(f"Peak memory on {most} cores, MB", [piper], {"sentence": median(1, Engine.peak_mb, one, most)})
    texts = {"sentence": one, "book": book, "1 MB, no punctuation": run_on}
    table("", [say, pipes], {heading: median(1, Engine.peak_mb, t, most) for heading, t in texts.items()})

    same = say.start(many, most).communicate()[0] == pipes.start(many, most).communicate()[0]
    print(f"\nThe pipes and tts-say give {'the same' if same else 'DIFFERENT'} bytes")
    if not args.no_quality:
        print_quality(everyone, sentences[:99], one)
    return not same


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--sentences", type=Path, required=True, help="one on each line")
    parser.add_argument("--book", type=Path, required=True, help="UTF-8 text")
    parser.add_argument("--no-quality", action="store_true", help="skip the slowest part")
    with tempfile.TemporaryDirectory() as scratch_folder:
        sys.exit(main(parser.parse_args(), Path(scratch_folder)))
