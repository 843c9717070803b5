"""Runs the project's own programs: those in the build folder, or else those that are installed."""

import os
import subprocess
from pathlib import Path

BUILD = Path(__file__).resolve().parents[2] / "build"


def environment() -> dict[str, str]:
    """The user's lexicon is kept out, as it would change what is learnt and what is scored."""
    path = f"{BUILD / 'bin'}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "XDG_CONFIG_HOME": os.devnull}


def run_binary(*command: str | Path, text: str = "") -> bytes:
    return subprocess.run(
        command, input=text.encode(), stdout=subprocess.PIPE, check=True, env=environment()
    ).stdout


def run(*command: str | Path, text: str = "") -> str:
    return run_binary(*command, text=text).decode()
