"""Whether questions rise and other sentences do not, and what the rise costs."""

from pathlib import Path

import torch
from measure import Engine, row

from voices.train import pitch
from voices.train.judge import predicted_mos

QUESTIONS = Path(__file__).parents[1] / "data" / "questions.txt"
LAST_FRAMES, LEAST_RISE = 10, 2  # voiced frames, and semitones


def rises(samples):
    octaves, voiced = pitch.track(torch.tensor(samples / 32768).float())
    return bool(12 * (octaves[voiced][-LAST_FRAMES:].median() - octaves[voiced].median()) >= LEAST_RISE)


def speaker(voice, between):
    stages = f"tts-normalize -v {voice} | tts-g2p | {between} | tts-acoustic -v {voice} | tts-vocode"
    return Engine(voice, f"{stages} --raw --sample-rate {Engine.rate}")


def score(folder, voices):
    lines = [line.split(" ", 1) for line in QUESTIONS.read_text(encoding="utf-8").splitlines()[1:]]
    questions, others = ([text for tune, text in lines if tune == wanted] for wanted in ("rise", "fall"))
    print(f"\nOf {len(questions)} yes-or-no questions and {len(others)} other sentences")
    row("", ["questions that rise", "others that rise", "predicted MOS", "with no rise drawn"])
    for voice in voices:
        # Without its notes, a line does not rise.
        usual, bare, scratch = speaker(voice, "cat"), speaker(voice, "cut -f1"), folder / "sentence"
        asked = usual.record(questions, scratch)
        counts = (sum(map(rises, each)) for each in (asked, usual.record(others, scratch)))
        scores = (predicted_mos(each, usual.rate) for each in (asked, bare.record(questions, scratch)))
        row(voice, [*counts, *(f"{mos:.2f}" for mos in scores)])
