#!/usr/bin/env bats
# The English dictionary.
load helper

ENTRIES=$ROOT/voices/english/dictionary.tsv

ipa() {
    echo "$1" | tts-g2p --plain "${@:2}"
}

@test "names that espeak-ng misreads have their sounds and stress, in each accent's symbols" {
    same "$(ipa 'Suarez, Aretha, Sephora')" 'swɑːɹˈɛz, ɚɹˈiːθə, sɛfˈɔːɹə'
    same "$(ipa 'Suarez, Aretha, Sephora' -v lj)" 'swɑːɹˈɛz, əɹˈiːθə, sɛfˈɔːɹə'
    same "$(ipa 'husband, coup' --language en-gb)" 'hˈʌzbənd, kˈuː'
}

@test "case, accents, endings and hyphens do not hide a word" {
    same "$(ipa 'suarez, SUAREZ, Suárez')" 'swɑːɹˈɛz, swɑːɹˈɛz, swɑːɹˈɛz'
    same "$(ipa "Suarez's, Sephoras")" 'swɑːɹˈɛzᵻz, sɛfˈɔːɹəz'
    [[ $(ipa Suarez-Aretha) == swɑːɹˈɛz*ɚɹˈiːθə ]]
    differ <(ipa rosé) <(ipa rose)
}

@test "the words beside it are still read in context, and keep their places" {
    [[ $(ipa 'the Aretha') == 'ðɪ '* ]]
    same "$(echo 'Ask Suarez now' | tts-g2p | cut -f3)" 'words=0-3:Ask 4-10:Suarez 11-14:now'
}

@test "a lexicon comes before it, and Piper's voices do without it" {
    echo 'Suarez = door' >lexicon
    same "$(ipa Suarez --lexicon lexicon)" "$(ipa door)"
    [[ $(ipa Suarez -v "$DATA/piper/old.onnx") == sˈuː* ]]
}

@test "a name that it lacks is guessed by the network, and another word is left to espeak-ng" {
    same "$(cut -f1 "$ENTRIES" | grep -cx -e tchad || true)" 0
    same "$(ipa "Tchad, Tchad's" --language en)" 'tʃˈad, tʃˈadz'
    same "$(ipa tchad --language en)" 'tˈiːtʃˈad'
}

@test "property: any made-up name is one word, with its first and last sounds" {
    awk 'BEGIN { srand(1); n = split("a e i o u ai ou ee", v); m = split("b d k l m n p r t v sh st", c)
        for (i = 0; i < 2000; i++) {
            word = "B"
            for (j = int(rand() * 4); j >= 0; j--) word = word v[1 + int(rand() * n)] c[1 + int(rand() * m)]
            print word "op" } }' >names
    for accent in en-us en; do
        same "$(tts-g2p --plain --language $accent names | grep -c '^b[^ ]*ˈ[^ ]*p$')" 2000
    done
}

@test "its lines are sorted, and every entry is spoken as one word with a stress" {
    LC_ALL=C sort -c -u -t$'\t' -k1,1 "$ENTRIES"
    for accent in 2:en-us 3:en-gb; do
        awk -F'\t' -v field="${accent%:*}" '$field && ++count % 20 == 0 { print $1 }' "$ENTRIES" >words
        holds "$(wc -l <words) > 1000"
        tts-g2p --plain --language "${accent#*:}" words >said
        same "$(grep -c '^[^ ]*ˈ[^ ]*$' said)" "$(wc -l <words)"
    done
}

@test "noises are not spelt, and words that are drawn out are the words" {
    same "$(echo 'Shh, grrr, hmph, aww.' | tts-g2p --plain)" 'ʃˈʊʃ, ɡˈɜː, hˈʌmf, ˈɔː.'
    agree <(echo 'Sooo cooool, yesss.' | tts-g2p --plain) <(echo 'So cool, yes.' | tts-g2p --plain)
}

@test "an acronym keeps the s of its possessive" {
    same "$(echo "NASA's, UNICEF's" | tts-normalize | tts-g2p --plain)" 'nˈæsɐz, jˈuːnɪsˌɛfs'
}
