"""Makes the English dictionary of tts-g2p, from CMUdict and misaki's dictionaries. See tts-training(7).

It lists every word that they have, but gives sounds only where espeak-ng's differ from all of theirs.
"""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import espeak
from .files import replacing
from .pronunciations import VOWELS, Entries, notation, read_cmudict, read_misaki

AMERICAN, BRITISH = "en-us", "en-gb-x-rp"
SAME_AS_AMERICAN = "="
MOST_BYTES = 32  # of an entry's sounds; as in lib/g2p/en/dictionary.h

VOWEL = "[aeiouæɐɑɒɔəɛɜɪʊʌ]"
# These remove from espeak-ng's IPA what dictionaries disagree on, though speakers would not notice.
# Each applies in turn.
MERGERS = [
    ("[ˌː ]", ""),
    ("ɚ", "əɹ"),
    ("ᵻ", "ɪ"),
    ("ɹ+", "ɹ"),
    ("(?<![ˈaeɔ])[iɪ](?=[əɐ])", "j"),
    ("(?<![ˈao])(əw|[uʊ]w?)(?=[əɐeiɪ])", "w"),
    ("(.)\u0329", r"ə\1"),
    ("[ɾʔ]|(?<=[aeiouæɑɔəɛɜɪʊʌɹ])d(?=[əɪio])", "t"),
    ("ŋ(?=[kɡ])", "n"),
    ("(?<=n)[td](?=[szʃʒ])", ""),
    (r"([^\Wˈaeiou])\1", r"\1"),
    ("ˈ[iɪ]ə?ɹ", "ˈɪɹ"),
    ("ˈ[æɛ]ɹ", "ˈɛɹ"),
    ("ˈ[ɜʌ]ɹ", "ˈɜ"),
    ("[ɔo](?![ɪʊ])", "ɑ"),
    (f"(?<!ˈ)(?<!{VOWEL})[ɐəɪʌʊɛæɜiu](?![ɪʊ])", "ə"),
    ("əɹ", "ə"),
    ("(?<=[ɪʊ])ɪ", "ə"),
]


def rough(ipa: str) -> str:
    for pattern, replacement in MERGERS:
        ipa = re.sub(pattern, replacement, ipa)
    return ipa


def disputed(accent: str, sources: Sequence[Entries]) -> list[str]:
    """The words that espeak-ng says as none of the sources does."""
    pairs = sorted({(w, notation(w, x)) for source in sources for w, found in source.items() for x in found})
    words = sorted({word for word, _ in pairs})
    own = dict(zip(words, map(rough, espeak.say(accent, words)), strict=True))
    theirs = map(rough, espeak.say(accent, [espeak.PHONEMES.format(sounds) for _, sounds in pairs]))
    agreed = {word for (word, _), ipa in zip(pairs, theirs, strict=True) if ipa == own[word]}
    # One that has no stress is a function word, which it weakens by its place in the sentence.
    return [word for word, ipa in own.items() if word not in agreed and "ˈ" in ipa]


def stressed_syllable(symbols: str) -> int:
    """How many come before it."""
    return len(re.findall(f"[{VOWELS}]", symbols.rpartition("ˈ")[0]))


def is_usable(word: str, sounds: str) -> bool:
    """Not if it has no stress, as the weak form of a word, or if the word is an abbreviation."""
    nsounds = len(re.sub("[',:|#%]", "", sounds))
    abbreviated = nsounds > len(word) + 4 or not re.search("[aeiouy]", word)
    return "'" in sounds and len(sounds) <= MOST_BYTES and not abbreviated


def american_entries(cmu: Entries, gold: Entries) -> dict[str, str]:
    """misaki's are the more careful, so they are taken unless CMUdict puts the stress elsewhere."""
    entries = {}
    for word in disputed(AMERICAN, [cmu, gold]):
        stresses = set(map(stressed_syllable, cmu.get(word, [])))
        agreed = word in gold and (not stresses or stressed_syllable(gold[word][0]) in stresses)
        entries[word] = notation(word, (gold if agreed else cmu)[word][0])
    return entries


def is_derived(word: str, words: Entries) -> bool:
    stem = re.sub("(s|es|ed|ing|ly)$", "", word)
    return any(each in words for each in (word, word[:-1], stem, f"{stem}e", re.sub("i$", "y", stem)))


def british_entries(
    gold: Entries, silver: Entries, cmu: Entries, american: Mapping[str, str]
) -> dict[str, str]:
    """espeak-ng is British, and the source has one form of a word where speakers have several. So it is not
    believed alone, if CMUdict has the word and espeak-ng says that rightly in American.

    A word that no British source has is most often a name, and is said as in America.
    """
    wrong = (word for word in disputed(BRITISH, [gold]) if word in american or word not in cmu)
    names = (word for word in american if word not in silver and not is_derived(word, gold))
    return {word: notation(word, gold[word][0]) for word in wrong} | {word: american[word] for word in names}


def main() -> None:
    parser = argparse.ArgumentParser("python -m voices.train.dictionary", description=__doc__)
    parser.add_argument("cmudict", type=Path, help="the file cmudict.dict")
    parser.add_argument("misaki", type=Path, help="the folder with us_gold.json and the others")
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    us_gold, gb_gold, gb_silver = (
        read_misaki(args.misaki / f"{name}.json") for name in ("us_gold", "gb_gold", "gb_silver")
    )
    # Most of CMUdict's own words of three letters are abbreviations, which it writes out or spells.
    cmu = {word: x for word, x in read_cmudict(args.cmudict).items() if len(word) > 3 or word in us_gold}
    american = american_entries(cmu, us_gold)
    british = british_entries(gb_gold, gb_silver, cmu, american)
    with replacing(args.output) as partial, partial.open("w", encoding="ascii") as file:
        for word in sorted({*cmu, *us_gold, *gb_gold}):
            us, gb = (
                x if is_usable(word, x) else "" for x in (american.get(word, ""), british.get(word, ""))
            )
            print(f"{word}\t{us}\t{SAME_AS_AMERICAN if gb and gb == us else gb}".rstrip(), file=file)


if __name__ == "__main__":
    main()
