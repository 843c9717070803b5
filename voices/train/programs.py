"""Runs the project's own programs: those in the build folder, or else those that are installed."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"


def environment() -> dict[str, str]:
    """The user's lexicon is kept out, as it would change what is learnt and what is scored."""
    path = f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "XDG_CONFIG_HOME": os.devnull}


def run_binary(*command: str | Path, given: bytes = b"") -> bytes:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True, env=environment()).stdout


def run(*command: str | Path, text: str = "") -> str:
    return run_binary(*command, given=text.encode()).decode()


def run_lines(*command: str | Path, lines: Iterable[str] = ()) -> list[str]:
    return run(*command, text="".join(f"{line}\n" for line in lines)).split("\n")[:-1]


def card_of(voice: str) -> dict[str, str]:
    """What tts-voice tells of a voice, given by its name or its file."""
    fields = (line.partition(": ") for line in run_lines("tts-voice", "info", "--", voice))
    return {key: value for key, _, value in fields}
