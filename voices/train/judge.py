"""Predicts how speech would be rated, and counts the words that a recogniser gets wrong."""

import contextlib
import functools
import math
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import distillmos
import jiwer
import numpy as np
import torch
import transformers
from scipy.signal import resample_poly

RATE, SILENCE, LEVEL, GROUP = 16000, 3200, 0.07, 3
HEARD_AT_ONCE, MOST_TOKENS_A_SECOND = 10, 14  # by Whisper


def plain(text: str) -> str:
    return " ".join(re.findall(r"(?:[^\W\d_]|')+", text.lower()))


def levelled(recordings: Sequence[np.ndarray], rate: int) -> list[np.ndarray]:
    clips = [resample_poly(samples.astype(np.float32), RATE, rate) for samples in recordings]
    return [clip * np.float32(LEVEL / np.sqrt(np.square(clip).mean())) for clip in clips]


def pretrained(processor: Any, model: Any, name: str) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return processor.from_pretrained(name), model.from_pretrained(name)


@functools.cache
def recogniser() -> tuple[transformers.Wav2Vec2Processor, transformers.Wav2Vec2ForCTC]:
    return pretrained(
        transformers.Wav2Vec2Processor, transformers.Wav2Vec2ForCTC, "facebook/wav2vec2-base-960h"
    )


@functools.cache
def rater() -> torch.nn.Module:
    with contextlib.redirect_stdout(sys.stderr):
        return distillmos.ConvTransformerSQAModel().eval()


@torch.no_grad()
def word_errors(sentences: Sequence[str], recordings: Sequence[np.ndarray], rate: int) -> float:
    """As a percentage."""
    processor, model = recogniser()
    heard = []
    for clip in levelled(recordings, rate):
        inputs = processor(np.pad(clip, SILENCE), sampling_rate=RATE, return_tensors="pt")
        heard.append(plain(processor.batch_decode(model(**inputs).logits.argmax(-1))[0]))
    return 100 * jiwer.wer([plain(each) for each in sentences], heard)


@functools.cache
def whisper() -> tuple[transformers.WhisperProcessor, transformers.WhisperForConditionalGeneration]:
    return pretrained(
        transformers.WhisperProcessor, transformers.WhisperForConditionalGeneration, "openai/whisper-base"
    )


def whisper_hears(recordings: Sequence[np.ndarray], rate: int, language: str) -> Iterator[str]:
    processor, model = whisper()
    clips = [np.pad(clip, SILENCE) for clip in levelled(recordings, rate)]
    for group in (clips[first : first + HEARD_AT_ONCE] for first in range(0, len(clips), HEARD_AT_ONCE)):
        features = processor(group, sampling_rate=RATE, return_tensors="pt").input_features
        # Without a limit, it may repeat a phrase that it cannot make out for hundreds of words.
        most = math.ceil(MOST_TOKENS_A_SECOND * max(map(len, group)) / RATE)
        ids = model.generate(features, language=language, task="transcribe", max_new_tokens=most)
        yield from processor.batch_decode(ids, skip_special_tokens=True)


def whisper_errors(
    sentences: Sequence[str], recordings: Sequence[np.ndarray], rate: int, language: str
) -> float:
    """As a percentage, in any language that Whisper knows."""
    heard = whisper_hears(recordings, rate, language)
    return 100 * jiwer.wer([plain(each) for each in sentences], [plain(each) for each in heard])


@torch.no_grad()
def predicted_mos(recordings: Sequence[np.ndarray], rate: int) -> float:
    """The rater wants more than one short sentence at a time."""
    clips = [np.pad(clip, (0, SILENCE)) for clip in levelled(recordings, rate)]
    passages = [np.concatenate(clips[first : first + GROUP]) for first in range(0, len(clips), GROUP)]
    return float(np.mean([rater()(torch.from_numpy(passage)[None]).item() for passage in passages]))
