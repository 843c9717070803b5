"""Reads and writes the stream between tts-acoustic and tts-vocode, which tts-frames(5) describes."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

MAGIC = b"\x89tts-frames\n"
OPENING = MAGIC + struct.pack("<I", 1)
HEADER, FRAMES, SENTENCE, WORD, END = 1, 2, 3, 4, 6
RECORD = struct.Struct("<II")  # type, size
RECORD_BYTES_MAX = 1 << 20
SHAPE = struct.Struct("<III")  # a header begins with the width, the rate and the hop
SPAN = struct.Struct("<4Q")  # a word begins with its first and end bytes, and its first and end frames


class Sentence(NamedTuple):
    frames: Tensor  # [frames, width]
    words: list[str]
    ends: list[int]  # the frame at which each word ends


class Stream(NamedTuple):
    header: bytes  # the first. Any later voice must have frames of the same kind
    sentences: list[Sentence]

    @property
    def rate(self) -> int:
        return SHAPE.unpack_from(self.header)[1]

    @property
    def hop(self) -> int:
        return SHAPE.unpack_from(self.header)[2]


def records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        if data.startswith(MAGIC, at):  # it comes again at the first change of voice
            at += len(OPENING)
            continue
        kind, size = RECORD.unpack_from(data, at)
        at += RECORD.size + size
        yield kind, data[at - size : at]


def read(data: bytes) -> Stream:
    """Pauses, marks and tones are left out."""
    header, values = b"", bytearray()
    sentences: list[Sentence] = []
    words: list[str] = []
    ends: list[int] = []
    for kind, body in records(data):
        if kind == HEADER:
            header = header or body
        elif kind == WORD:
            words.append(body[SPAN.size :].decode())
            ends.append(SPAN.unpack_from(body)[3])
        elif kind in (FRAMES, SENTENCE):
            values += body
        if kind == SENTENCE:
            frames = np.frombuffer(values, "<f4").reshape(-1, SHAPE.unpack_from(header)[0])
            sentences.append(Sentence(torch.from_numpy(frames), words, ends))
            values, words, ends = bytearray(), [], []
    return Stream(header, sentences)


def write(stream: Stream) -> bytes:
    """Its frames alone, all in the voice of its header."""
    made = [(HEADER, stream.header)]
    for sentence in stream.sentences:
        pieces = sentence.frames.split(RECORD_BYTES_MAX // (4 * sentence.frames.shape[1]))
        made += [(FRAMES, piece.numpy().tobytes()) for piece in pieces]
        made.append((SENTENCE, b""))
    made.append((END, b""))
    return OPENING + b"".join(RECORD.pack(kind, len(body)) + body for kind, body in made)
