"""Times a command that speaks, and prints tables."""

import io
import os
import re
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

AUDIBLE = 32768 * 10 ** (-50 / 20)
CPUS = sorted(os.sched_getaffinity(0))
CORES = {f"{n} core{'s' * (n > 1)}": n for n in (1, 2) if n <= len(CPUS)}


@dataclass
class Engine:
    name: str
    command: str  # text on standard input, 16-bit samples on standard output; {cores} is filled in
    rate: int = 22050
    header: int = 0  # bytes before the samples
    warm: str = ""  # a command that times itself, without loading
    apart: str = ""  # a command that records many lines in one run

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

    def record(self, sentences, scratch):
        if self.apart:
            scratch.write_text("\n".join(sentences), encoding="utf-8")
            arrays = io.BytesIO(self.start(scratch, len(CPUS), self.apart).communicate()[0])
            return [np.load(arrays) for _ in sentences]
        recordings = []
        for sentence in sentences:
            scratch.write_text(f"{sentence}\n", encoding="utf-8")
            recordings.append(self.samples(self.start(scratch, len(CPUS)).communicate()[0]))
        return recordings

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


def row(name, cells):
    print(f"{name:28}" + "".join(f"{cell:>22}" for cell in cells), flush=True)


def table(title, engine_list, columns, note=None):
    """columns maps a heading to a function of an engine. note may add to a figure, given Piper's."""
    print(f"\n{title}")
    row("", columns)
    first = None
    for engine in engine_list:
        figures = [measure(engine) for measure in columns.values()]
        first = first or figures
        cells = [
            f"{x:.1f}" + (f" ({note(x, p)})" if note else "") for x, p in zip(figures, first, strict=True)
        ]
        row(engine.name, cells)


def median(count, measure, *args):
    def repeat(engine):
        """Stops early once ten seconds have gone, which is long enough to be steady."""
        figures, deadline = [], time.monotonic() + 10
        while len(figures) < count and time.monotonic() < deadline:
            figures.append(measure(engine, *args))
        return statistics.median(figures)

    return repeat
