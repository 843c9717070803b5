"""Reads CMUdict and misaki's dictionaries, and writes their entries in espeak-ng's notation for phonemes.

In between, a pronunciation is in misaki's symbols: IPA with the stress just before its vowel, and a capital
for each diphthong.
"""

import itertools
import json
import re
from collections import defaultdict
from pathlib import Path

Entries = dict[str, list[str]]  # each word in lower case, and its pronunciations, the usual one first

WORD = re.compile("[a-z]{3,24}")
# Any other name of a consonant is its symbol, in capitals.
ARPABET = dict(
    re.findall(
        r"(\w+)=(\w+)",
        "AA=ɑ AE=æ AH=ʌ AH0=ə AO=ɔ AW=W AY=I EH=ɛ ER=ɜɹ ER0=əɹ EY=A IH=ɪ IY=i OW=O OY=Y UH=ʊ UW=u "
        "CH=ʧ DH=ð G=ɡ HH=h JH=ʤ NG=ŋ R=ɹ SH=ʃ TH=θ Y=j ZH=ʒ",
    )
)
STRESSES = {"1": "ˈ", "2": "ˌ"}

VOWELS = "AIOQWYaiuæɑɒɔəɛɜɪʊʌᵊᵻ"
VOWEL_NEXT, NO_VOWEL_NEXT = f"(?=[ˈˌ{VOWELS}])", f"(?![ˈˌ{VOWELS}])"
# At each place in a word, the first pattern that fits is used. A letter that fits none stands for itself.
# The notation has a vowel for each class of words, so an American r is dropped by an accent that has none.
NOTATION = [
    (f"ɜɹ{NO_VOWEL_NEXT}|ɜː?", "3:"),
    (f"əɹ{NO_VOWEL_NEXT}|ə(?=ɹ)", "3"),
    (f"ɑɹ{NO_VOWEL_NEXT}", "A@"),
    (f"ɔɹ{NO_VOWEL_NEXT}", "O@"),
    (f"ɛɹ{NO_VOWEL_NEXT}|ɛː", "e@"),
    (f"[ɪi]ɹ{NO_VOWEL_NEXT}", "i@3"),
    (f"[ʊu]ɹ{NO_VOWEL_NEXT}|ʊə", "U@"),
    (f"(?<=[AIOWY])ɹ{NO_VOWEL_NEXT}", "3"),
    (f"[ᵊə]l{NO_VOWEL_NEXT}", "@L"),
    ("ɪə", "i@"),
    ("iː|(?<=[ˈˌ])i", "i:"),
    ("ɑː?", "A:"),
    ("ɔː?", "O:"),
    ("uː?", "u:"),
    ("ː", ""),
    *zip("AIOQWYʧʤᵻ", ["eI", "aI", "oU", "oU", "aU", "OI", "tS", "dZ", "I#"], strict=True),
    *zip("ˈˌæɒəᵊɛɪʊʌðɡŋɹʃʒθʔɾ", "',a0@@EIUVDgNrSZTtt", strict=True),
]
ANY_SYMBOL = re.compile("|".join([*(f"({pattern})" for pattern, _ in NOTATION), "."]))
# Two phonemes whose names would run together into another's are parted by a bar.
RUN_TOGETHER = re.compile("t S|d Z|[aeiAEIOUV0@3:] [aeiEIUV0@3]")


def read_cmudict(path: Path) -> Entries:
    entries = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        word, *phones = line.partition("#")[0].split()
        symbols = (
            STRESSES.get(phone[-1], "")
            + (ARPABET.get(phone) or ARPABET.get(phone.rstrip("012"), phone.lower()))
            for phone in phones
        )
        entries[word.partition("(")[0]].append("".join(symbols))
    return {word: found for word, found in entries.items() if WORD.fullmatch(word)}


def read_misaki(path: Path) -> Entries:
    """A common word comes before a name that is spelt alike. Words in capitals are left out."""
    entries: Entries = defaultdict(list)
    for word, entry in sorted(json.loads(path.read_text(encoding="utf-8")).items(), reverse=True):
        by_part = entry if isinstance(entry, dict) else {"DEFAULT": entry}
        if WORD.fullmatch(word.lower()) and not word.isupper():
            entries[word.lower()] += filter(None, [by_part["DEFAULT"], *by_part.values()])
    return dict(entries)


def settle_by_spelling(word: str, symbols: str) -> str:
    """Tells apart the sounds that the dictionaries merge, and espeak-ng's notation does not."""
    symbols = re.sub(f"(?<=[bdfkpstvzðɡʃʒʤʧθ])(?=[lmn]{NO_VOWEL_NEXT})", "ə", symbols)  # syllabic consonants
    if not re.search("(u|oo|eu)r", word):
        symbols = symbols.replace("ʊə", "uə")
    if "t" not in word:
        symbols = symbols.replace("ɾ", "d")
    if re.search("o|[uw]a", word):
        symbols = re.sub("ɑ(?![ːɹ]|$)", "ɒ", symbols)
    return symbols


def notation(word: str, symbols: str) -> str:
    # Of several primary stresses, as in an initialism, the last is the strongest.
    symbols = re.sub("ˈ(?=.*ˈ)", "ˌ", settle_by_spelling(word, symbols))
    names = [NOTATION[x.lastindex - 1][1] if x.lastindex else x[0] for x in ANY_SYMBOL.finditer(symbols)]
    names = [name for name in names if name]
    joints = ("|" if RUN_TOGETHER.fullmatch(f"{a[-1]} {b[0]}") else "" for a, b in itertools.pairwise(names))
    sounds = "".join(joint + name for joint, name in zip(["", *joints], names, strict=True))
    # Before a bar, a quote or a bracket, espeak-ng takes a colon for punctuation. The sign for no stress
    # parts them, and changes nothing.
    return re.sub(r":(\||(?=')|$)", ":%", sounds)
