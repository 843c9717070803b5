"""flame.py TEXT SVG PROGRAM [OPTION]...: draws a flame graph of one program, with perf.

The stages before it turn the text into its input, and are not counted.
"""

import collections
import html
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

STAGES = ["tts-normalize", "tts-g2p", "tts-acoustic", "tts-vocode", "tts-play"]
WIDTH, ROW, LETTER = 1200, 18, 7.3  # pixels


def record(text, command, folder):
    """How many samples fell in each stack, from its root."""
    source = Path(text).absolute()
    for stage in STAGES[: STAGES.index(command[0])] if command[0] in STAGES else []:
        with (folder / stage).open("wb") as made:
            subprocess.run([stage, source], stdout=made, check=True)
        source = folder / stage
    ending = {"tts-say": ["-o", "-"], "tts-book": ["-o", folder / "book", "-"]}.get(command[0], [])
    perf = ["perf", "record", "-qg", "-F", "5000", "-o", folder / "perf.data", "--"]
    with source.open("rb") as data:
        subprocess.run([*perf, *command, *ending], stdin=data, stdout=subprocess.DEVNULL, check=True)
    script = ["perf", "script", "-F", "ip,sym", "-i", folder / "perf.data"]
    samples = subprocess.run(script, stdout=subprocess.PIPE, text=True, check=True).stdout.split("\n\n")
    return collections.Counter(
        (command[0], *(line.split(None, 1)[-1] for line in reversed(sample.strip().splitlines())))
        for sample in samples
        if sample.strip()
    )


def boxes(stacks):
    """Each call path, with its left edge and its width in samples."""
    left, width, at = {}, collections.Counter(), 0
    for stack, count in sorted(stacks.items()):
        for depth in range(1, len(stack) + 1):
            left.setdefault(stack[:depth], at)
            width[stack[:depth]] += count
        at += count
    return [(path, left[path], width[path]) for path in left]


def draw(stacks):
    scale = WIDTH / stacks.total()
    seen = [(path, x * scale, width * scale) for path, x, width in boxes(stacks) if width * scale >= 1]
    height = ROW * max(len(path) for path, _, _ in seen)
    yield f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}"'
    yield ' font-family="monospace">'
    for path, x, width in seen:
        name, y = path[-1], height - ROW * len(path)
        green, label = 110 + zlib.crc32(name.encode()) % 120, name[: max(int(width / LETTER) - 1, 0)]
        yield f"<g><title>{html.escape(name)}: {width / WIDTH:.1%}</title>"
        yield f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{ROW - 1}" fill="rgb(250,{green},70)"/>'
        yield f'<text x="{x + 3:.1f}" y="{y + ROW - 5}" font-size="12">{html.escape(label)}</text></g>'
    yield "</svg>"


def main(text, picture, *command):
    with tempfile.TemporaryDirectory() as folder:
        stacks = record(text, command, Path(folder))
    if not stacks:
        sys.exit(f"flame.py: {command[0]} ended before perf took a sample; give it a longer text")
    Path(picture).write_text("\n".join(draw(stacks)), encoding="utf-8")
    own = collections.Counter()
    for stack, count in stacks.items():
        own[stack[-1]] += count
    for name, count in own.most_common(10):
        print(f"{count / stacks.total():6.1%}  {name}")
    print(f"The graph is in {picture}")


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (OSError, subprocess.CalledProcessError) as fault:
        sys.exit(f"flame.py: {fault}")
