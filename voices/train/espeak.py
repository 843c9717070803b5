"""espeak-ng's own IPA, with none of our dictionary. Its command would synthesise each word, which is slow."""

import ctypes
import functools
from collections.abc import Iterable

UTF8, IPA = 1, 2
PHONEMES = "[\002{}]]"  # encloses a word in its notation for phonemes


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL("libespeak-ng.so.1")
    loaded.espeak_TextToPhonemes.restype = ctypes.c_char_p
    loaded.espeak_ng_InitializePath(None)
    if loaded.espeak_ng_Initialize(None):
        raise OSError("espeak-ng cannot read its data")
    return loaded


def say_word(word: str) -> str:
    unread = ctypes.c_char_p(word.encode())
    ipa: bytes = library().espeak_TextToPhonemes(ctypes.byref(unread), UTF8, IPA)
    if unread.value:
        raise ValueError(f"espeak-ng took {word!r} for more than one clause")
    return ipa.decode().strip()


def say(accent: str, words: Iterable[str]) -> list[str]:
    """Each word as it is said alone."""
    if library().espeak_ng_SetVoiceByName(accent.encode()):
        raise ValueError(f"espeak-ng has no accent {accent}")
    return [say_word(word) for word in words]
