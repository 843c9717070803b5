"""Labels each line of standard input with parts of speech, by spaCy's en_core_web_sm, for homographs.py.

After each line it writes a tab, and then PLACE:TAG for each word. It needs nothing else of this folder.
"""

import sys

import spacy

if __name__ == "__main__":
    tagger = spacy.load("en_core_web_sm", enable=["tok2vec", "tagger"])
    for sentence in tagger.pipe(dict.fromkeys(line.strip() for line in sys.stdin)):
        print(sentence.text, " ".join(f"{word.idx}:{word.tag_}" for word in sentence), sep="\t")
