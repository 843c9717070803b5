#!/usr/bin/env bats
# shellcheck disable=SC2016 # dollar signs are money
load helper

# sentences TEXT: what it comes to, with | between the sentences
sentences() {
    printf '%b' "$1" | tts-normalize --plain "${@:2}" | paste -sd'|'
}

@test "numbers, money, years, abbreviations and symbols become words" {
    diff <(cut -f1 "$DATA/normalize.tsv" | tts-normalize --lines --plain) <(cut -f2 "$DATA/normalize.tsv")
}

@test "British English says 'and', and puts the day first" {
    same "$(sentences '101 on 3/5/2024' --language en-GB)" 'one hundred and one on the third of May twenty twenty four'
}

@test "another language gets no English words" {
    same "$(sentences 'Dr. Es kostet 4,50 €. Gut!' --language de)" 'Dr.|Es kostet 4,50 €.|Gut!'
}

@test "sentences end at stops, but not at titles, initials or inside speech" {
    same "$(sentences 'Mr. J. A. Smith came. He left! Why? no idea. fine')" 'mister J A Smith came.|He left!|Why? no idea.|fine'
    same "$(sentences '"Stop!" he said. "Now." She did.')" 'Stop! he said.|Now.|She did.'
    same "$(sentences 'I live in the U.S. How about the U.S. Army?')" 'I live in the U S.|How about the U S Army?'
}

@test "wrapped lines are joined, and so are words split across them" {
    same "$(sentences 'We crossed the moun-\ntain before\ndark.')" 'We crossed the mountain before dark.'
    for width in 30 45 60 200; do
        diff <(tts-normalize --plain "$DATA/prose.txt") <(fmt -w "$width" "$DATA/prose.txt" | tts-normalize --plain)
    done
}

@test "headings, lists and ornaments part sentences" {
    same "$(sentences 'Shopping\nEggs\nFlour\n')" 'Shopping|Eggs|Flour'
    same "$(sentences 'Bring:\n- two eggs\n- some flour\n')" 'Bring:|two eggs|some flour'
    same "$(sentences 'One.\n   \n.\nTwo.')" 'One.|Two.'
    same "$(printf 'Chapter 3\n\nRain fell.\n***\nMorning came. Good.' | tts-normalize | grep -c pause=paragraph)" 2
}

@test "a file as people save it reads as the clean one does" {
    tts-normalize --plain "$DATA/prose.txt" >clean
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$DATA/prose.txt"; } | tts-normalize --plain | diff clean -
    tr '\n' '\r' <"$DATA/prose.txt" | tts-normalize --plain | diff clean -
    sed "s/'/’/g; s/ a / a /g; s/river/ri­ver/; s/swan/\x1b[1;31mswan\x1b[0m/" "$DATA/prose.txt" | tts-normalize --plain | diff clean -
    iconv -t UTF-16 "$DATA/prose.txt" | tts-normalize --plain --encoding UTF-16 | diff clean -
    same "$(sentences 'cafe\xcc\x81')" "$(sentences 'caf\xe9' --encoding latin1)"
}

@test "text that does not decode is an error with its place" {
    fails 1 'not UTF-8, at byte 8 on line 2; .*--encoding' tts-normalize <(printf 'Hi.\ncaf\xe9 noir')
    fails 1 'not UTF-8' tts-normalize <(printf 'cut \xe2\x80')
    fails 1 'not UTF-8' tts-normalize <(echo hello | iconv -t UTF-16LE)
    fails 1 "no encoding named 'morse'" tts-normalize --encoding morse /dev/null
}

@test "--lines --plain gives one line for each, whatever is on it" {
    same "$(sentences 'One. Two.\n\n***\nthe end' --lines)" 'One. Two.|||the end'
    same "$(seq 2000 | xargs | tts-normalize --lines --plain | wc -l)" 1
}

@test "each word's note gives its bytes in the source" {
    same "$(printf '“Café,” $4.50 (-3)' | tts-normalize | cut -f3)" 'words=3-8:Café 13-18*5:$4.50 20-22*2:-3'
}

@test "no text can pass for a note" {
    same "$(printf 'one\tvoice=evil\twords=x' | tts-normalize | cut -f1,2)" $'one voice equals evil words equals x\tlanguage=en-US'
}

@test "a sentence comes out while the input is still open" {
    mkfifo text
    tts-normalize --plain text >out 3>&- &
    {
        printf 'One is done. Two'
        printf ' is not'
        eventually grep -qx 'One is done.' out
        printf ' yet\n'
        eventually grep -qx 'Two is not yet' out
    } >text
    wait $!
}

@test "property: every word of random text is spoken once, in order" {
    for seed in 1 2 3; do
        awk -v seed="$seed" 'BEGIN {
            srand(seed); n = split(" | | | |, |. |\n|\n\n|; |? | \"|\" | (|) |—|... |\r\n|\t", gaps, "|")
            for (i = 0; i < 20000; i++) {
                printf "%s", rand() < 0.2 ? "Qu" : "qu"
                for (j = 2 + int(rand() * 8); j--;) printf "%c", 97 + int(rand() * 26)
                printf "%s", gaps[1 + int(rand() * n)]
            } }' >text
        cmp <(grep -o '[A-Za-z]*' text) <(tts-normalize --plain text | grep -o '[A-Za-z]*')
    done
}

@test "a megabyte with no space in it loses no letter" {
    same "$(head -c 1000000 /dev/zero | tr '\0' z | tts-normalize --plain | tr -cd z | wc -c)" 1000000
}
