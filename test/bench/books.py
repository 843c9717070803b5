"""Times tts-book in each format, and checks what it reads and its subtitles."""

import posixpath
import random
import re
import shutil
import subprocess
import time
import unicodedata
import zipfile
from collections import Counter
from xml.etree import ElementTree

import numpy as np
from measure import CPUS, row

from voices.train.programs import run, run_binary

BLOCKS = {"aside", "br", "div", "h1", "h2", "h3", "h4", "header", "li", "p"}


def timed(command, cores):
    """Its seconds, and its peak resident set in MB."""
    began = time.perf_counter()
    argv = ["time", "-f%M", "taskset", "-c", ",".join(map(str, CPUS[:cores])), *command]
    peak = subprocess.run(argv, check=True, stderr=subprocess.PIPE, text=True).stderr
    return time.perf_counter() - began, int(peak) / 1000


def time_formats(book, folder):
    """On a tenth of the book, as twelve chapters."""
    paragraphs = book.read_text(encoding="utf-8").split("\n\n")
    paragraphs = paragraphs[: max(len(paragraphs) // 10, 12)]
    step = -(-len(paragraphs) // 12)
    text = "".join(
        f"Chapter {i // step + 1}\n\n" * (i % step == 0) + f"{p}\n\n" for i, p in enumerate(paragraphs)
    )
    source, out = folder / "tenth.txt", folder / "audiobook"
    source.write_text(text, encoding="utf-8")
    (folder / "one.txt").write_text("\n\n".join(paragraphs), encoding="utf-8")
    commands = {"tts-say": ["tts-say", "-f", source, "-o", out / "said.wav"]}
    commands |= {
        f: ["tts-book", "-q", source, "-o", out, "--format", f]
        for f in ["wav", "flac", "ogg", "opus", "mp3", "m4b"]
    }
    commands["wav, one chapter"] = ["tts-book", "-q", folder / "one.txt", "-o", out]
    commands["wav, one file"] = ["tts-book", "-q", source, "-o", out / "one.wav"]
    for f in "opus", "mp3":
        commands[f"{f}, one file"] = ["tts-book", "-q", source, "-o", out / f"one.{f}"]
        commands[f"{f}, tts-say"] = ["tts-say", "-f", source, "-o", out / f"said.{f}"]
    print(f"\nA book of {len(text) // 1000} kB")
    row("", ["one core, s", "two cores, s", "ratio", "peak MB"])
    for name, command in commands.items():
        best = []
        for cores in 1, 2:
            runs = []
            while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 12:
                shutil.rmtree(out, ignore_errors=True)
                out.mkdir()
                runs.append(timed(command, cores))
            best.append(min(runs))
        (one, _), (two, peak) = best
        row(name, [f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}", f"{peak:.0f}"])


def time_sources(book, folder):
    """pandoc makes each from the book's export, and the PDF through groff."""

    def words(markdown):
        return Counter(
            re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", re.sub("<!--.*-->", "", markdown)))
        )

    export = run("tts-book", "--export", "-", book)
    wanted = words(export)
    print(f"\nReading {wanted.total()} words")
    row("", ["seconds", "words amiss, %"])
    for kind in "epub", "html", "docx", "odt", "fb2", "rtf", "pdf":
        path = folder / f"source.{kind}"
        pandoc = "pandoc", "--quiet", "--standalone", "--from=commonmark"
        if kind == "pdf":
            roff = run(*pandoc, "--to=ms", "--variable=fontfamily:T", text=export)
            path.write_bytes(run_binary("groff", "-k", "-t", "-ms", "-Tpdf", "-Ww", given=roff.encode()))
        else:
            run(*pandoc, "-o", path, text=export)
        began = time.perf_counter()
        found = words(run("tts-book", "--export", "-", path))
        amiss = max((wanted - found).total(), (found - wanted).total())
        row(kind, [f"{time.perf_counter() - began:.2f}", f"{100 * amiss / wanted.total():.2f}"])


def check_overlays(book, folder):
    """The recogniser hears only a clip of the read-along edition, and is scored on the clip's span."""
    from voices.train.judge import word_errors

    edition = folder / "read-along.epub"
    run("tts-book", "-q", book, "-o", edition, "--dialogue-voice", "michael")
    with zipfile.ZipFile(edition) as archive:
        archive.extractall(folder / "read-along")
    overlay = min((folder / "read-along").glob("**/*.smil"))
    pars = ElementTree.parse(overlay).findall(".//{*}par")
    page = ElementTree.parse(overlay.parent / pars[0][0].get("src").partition("#")[0])
    spans = {each.get("id"): "".join(each.itertext()) for each in page.iter()}
    texts, clips = [], []
    for text, audio in random.Random(0).sample(pars, min(len(pars), 50)):
        times = ["-ss", audio.get("clipBegin"), "-to", audio.get("clipEnd")]
        command = [
            "ffmpeg",
            "-v",
            "error",
            "-i",
            overlay.parent / audio.get("src"),
            *times,
            "-f",
            "s16le",
            "-",
        ]
        clips.append(np.frombuffer(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout, "<i2"))
        texts.append(spans[text.get("src").partition("#")[2]].replace("’", "'"))
    errors = word_errors(texts, clips, 22050)
    print(f"\nWord errors in {len(clips)} clips of a read-along edition: {errors:.1f}%")


def text_of(element):
    gap = " " * (element.tag.rpartition("}")[2] in BLOCKS)
    return (
        gap + (element.text or "") + "".join(text_of(child) + (child.tail or "") for child in element) + gap
    )


def epub_text(path):
    with zipfile.ZipFile(path) as archive:
        container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
        name = container.find(".//{*}rootfile").get("full-path")
        package = ElementTree.fromstring(archive.read(name))
        links = {item.get("id"): item.get("href") for item in package.findall(".//{*}item")}
        names = (
            posixpath.join(posixpath.dirname(name), links[r.get("idref")])
            for r in package.findall(".//{*}itemref")
        )
        return " ".join(text_of(ElementTree.fromstring(archive.read(n)).find("{*}body")) for n in names)


def check_words(folder):
    """Against Python's reading of the same file."""
    print("\nWords in the file, and those that are spoken")
    row("", ["words", "with --keep-all", "by default", "out of place"])
    for path in sorted([*folder.glob("*.txt"), *folder.glob("*.epub")]):
        encoding = "latin1" if path.stem.endswith("-8") else "utf-8"
        text = epub_text(path) if path.suffix == ".epub" else path.read_text(encoding=encoding)
        options = ["--export", "-", path] + ["--encoding", encoding] * (path.suffix == ".txt")
        own, whole, usual = (
            re.findall(r"[^\W_]+", re.sub("<!--.*-->", "", each))
            for each in (text, run("tts-book", "--keep-all", *options), run("tts-book", *options))
        )
        rest = iter(own)
        misplaced = sum(word not in rest for word in usual)
        row(
            path.name[:24],
            [str(len(own)), "the same" if whole == own else "DIFFERENT", str(len(usual)), str(misplaced)],
        )


def check_subtitles(book, folder):
    """The recogniser hears only what lies between a cue's two times."""
    from voices.train.judge import word_errors

    out = folder / "heard"
    (folder / "heard.txt").write_text(book.read_text(encoding="utf-8")[:60_000], encoding="utf-8")
    run("tts-book", "-q", folder / "heard.txt", "-o", out / "all.wav", "--vtt")
    samples = np.fromfile(out / "all.wav", "<i2", offset=44)
    cues = re.findall(r"(\S+) --> (\S+)\n(.*?)\n\n", (out / "all.vtt").read_text(encoding="utf-8"), re.S)
    cues = random.Random(0).sample([cue for cue in cues if len(cue[2].split()) > 4], min(len(cues) // 2, 80))

    def sample(stamp):
        return round(22050 * sum(float(x) * 60**i for i, x in enumerate(reversed(stamp.split(":")))))

    texts = [text.replace("’", "'") for *_, text in cues]
    print(f"\nWord errors in {len(cues)} cues, %")
    for name, shift in ("as timed", 0), ("half a second late", 11025):
        clips = [samples[sample(begin) + shift : sample(end) + shift] for begin, end, _ in cues]
        row(name, [f"{word_errors(texts, clips, 22050):.1f}"])
