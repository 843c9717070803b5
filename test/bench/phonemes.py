"""Compares our phonemes and ids with piper-tts's, for a few sentences in each of several accents."""

import json
import subprocess
import unicodedata
from collections import Counter
from pathlib import Path

from piper_tts.phoneme_ids import phonemes_to_ids
from piper_tts.phonemize_espeak import EspeakPhonemizer

DATA = Path(__file__).parents[1] / "data"


def ours(voice, text):
    command = ["tts-g2p", "--plain", "-v", voice]
    line = subprocess.run(command, input=text, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout
    return list(unicodedata.normalize("NFD", line.strip().replace("\u0323", ".")))


def compare(folder):
    config = json.loads((DATA / "piper" / "speakers.onnx.json").read_text(encoding="utf-8"))
    phonemizer, same, total, examples = EspeakPhonemizer(), Counter(), Counter(), {}
    for line in (DATA / "languages.tsv").read_text(encoding="utf-8").splitlines():
        accent, text = line.split("\t")
        voice = folder / f"{accent}.onnx"
        if not voice.exists():
            voice.symlink_to(DATA / "piper" / "speakers.onnx")
            Path(f"{voice}.json").write_text(
                json.dumps(config | {"espeak": {"voice": accent}, "language": {}})
            )
        (theirs,), mine = phonemizer.phonemize(accent, text), ours(voice, text)
        theirs = [symbol for symbol in "".join(theirs).strip() if symbol in config["phoneme_id_map"]]
        total[accent] += 1
        if phonemes_to_ids(theirs, config["phoneme_id_map"]) == phonemes_to_ids(
            mine, config["phoneme_id_map"]
        ):
            same[accent] += 1
        else:
            examples[accent] = f"  Piper: {''.join(theirs)}  ours: {''.join(mine)}"
    for accent, count in total.items():
        print(f"{accent:12}{same[accent]} of {count}{examples.get(accent, '')}")
