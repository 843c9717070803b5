#!/usr/bin/env bats
# shellcheck disable=SC2016 # dollar signs are money
load helper

# sentences TEXT: what it comes to, with | between the sentences
sentences() {
    printf '%b' "$1" | tts-normalize --plain "${@:2}" | paste -sd'|'
}

@test "numbers, money, years, abbreviations and symbols become words" {
    agree <(cut -f1 "$DATA/normalize.tsv" | tts-normalize --lines --plain) <(cut -f2 "$DATA/normalize.tsv")
}

@test "news, recipes, forecasts, chat answers and old novels are read as a person would" {
    # The cases are model-labelled. In them, a hooked arrow is a line break and a pilcrow ends a sentence.
    while IFS=$'\t' read -r text said; do
        same "$(tts-normalize --plain <<<"${text//↵/$'\n'}")" "${said//¶/$'\n'}"
    done <"$DATA/everyday.tsv"
}

@test "no language loses a minus, an inch mark or a star" {
    same "$(sentences '27" bei –5 °C, 7 - 2 = 5, Taste * und 3 * 4' --language de)" \
        'siebenundzwanzig Zoll bei minus fünf Grad Celsius, sieben minus zwei = fünf, Taste ‹*› und drei mal vier'
    same "$(sentences '–5 och 7 - 2 = 5' --language sv)" 'minus fem och sju minus två = fem'
}

@test "British English says 'and', and puts the day first" {
    same "$(sentences '101 on 3/5/2024' --language en-GB)" 'one hundred and one on the third of May twenty twenty four'
}

@test "another language has its own numbers and abbreviations, and no English words" {
    same "$(sentences 'Dr. Lenz zahlt am 3. Mai 1990 z.B. 1.234,50 €. Gut & 🎉!' --language de)" \
        'Doktor Lenz zahlt am dritten Mai neunzehnhundertneunzig zum Beispiel eintausendzweihundertvierunddreißig Euro fünfzig.|Gut & 🎉!'
    same "$(sentences 'M. Roy a 1 200 ou 2,5 ou 2,50. Bon.' --language fr)" 'monsieur Roy a mille deux cents ou deux virgule cinq ou deux virgule cinquante.|Bon.'
    same "$(sentences '12 ൧൨' --language ml)" '12 12'
    same "$(sentences '雨です。12です。' --language ja)" '雨です.|12です.'
}

@test "other languages' times, dates, amounts and abbreviations become words that agree" {
    cases=$DATA/normalize-languages.tsv
    for language in $(cut -f1 "$cases" | uniq); do
        grep "^$language"$'\t' "$cases" >own
        agree <(cut -f2 own | tts-normalize --lines --plain --language "$language") <(cut -f3 own)
    done
}

@test "an abbreviation of several words ends a sentence only if it can be the last word" {
    same "$(sentences 'Nimm z. B. Brot usw. Dann geh.' --language de)" 'Nimm zum Beispiel Brot und so weiter.|Dann geh.'
    same "$(sentences 'Vive en EE. UU. Es feliz.' --language es)" 'Vive en Estados Unidos.|Es feliz.'
}

@test "punctuation is named by level, and --spell names every character" {
    text='a < b > c; *so* (it) ends-up, no?'
    same "$(sentences "$text" --punctuation none)" 'A less than b greater than c; so, it, ends-up, no?'
    same "$(sentences "$text" --punctuation some)" 'A less than b greater than c; star so star, it, ends-up, no?'
    same "$(sentences "$text" --punctuation most)" 'A less than b greater than c semicolon; star so star left paren it right paren ends dash up, no?'
    same "$(sentences 'So, Mr. Lee -----?' --punctuation all)" 'So comma, mister dot Lee five dash question mark?'
    same "$(sentences '<\n<\nok 1.\n \n“é' --spell --lines)" 'less than|less than|O K space one dot|space|left double quotation mark É'
}

@test "sentences end at stops, but not at titles, initials or inside speech" {
    same "$(sentences 'Mr. J. A. Smith came. He left! Why? no idea. fine')" 'mister J A Smith came.|He left!|Why? no idea, fine'
    same "$(sentences 'no caps here. none at all')" 'no caps here.|none at all'
    same "$(sentences '"Stop!" he said. "Now." She did.')" 'Stop! he said.|Now.|She did.'
    same "$(sentences 'I live in the U.S. How about the U.S. Army?')" 'I live in the U S.|How about the U S Army?'
}

@test "sentences end at items in a row, after some abbreviations, and where a space is missing" {
    same "$(sentences '1) Wash it 2) Dry it')" 'one, Wash it|two, Dry it'
    same "$(sentences 'Ask Lee & Co. They know Lee & Co. staff.')" 'Ask Lee and company.|They know Lee and company staff.'
    same "$(sentences 'By 6 a.m. Mr. Lee was up.It was Ann.Lee@x.org')" 'By six A M mister Lee was up.|It was Ann dot Lee at X dot org'
    same "$(sentences 'It was . . . I forget. "So [...]" (Lee).')" 'It was... I forget.|So... Lee.'
}

@test "wrapped lines are joined, and so are words split across them" {
    same "$(sentences 'We crossed the moun-\ntain before\ndark.')" 'We crossed the mountain before dark.'
    same "$(sentences 'It is well-\nknown to moun\xc2\xad\ntain folk.')" 'It is well-known to mountain folk.'
    for width in 30 45 60 200; do
        agree <(tts-normalize --plain "$DATA/prose.txt") <(fmt -w "$width" "$DATA/prose.txt" | tts-normalize --plain)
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
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' "$DATA/prose.txt"; } | tts-normalize --plain | agree clean -
    tr '\n' '\r' <"$DATA/prose.txt" | tts-normalize --plain | agree clean -
    sed "s/'/’/g; s/ a / a /g; s/river/ri­ver/; s/swan/\x1b[1;31mswan\x1b[0m/" "$DATA/prose.txt" | tts-normalize --plain | agree clean -
    iconv -t UTF-16 "$DATA/prose.txt" | tts-normalize --plain --encoding UTF-16 | agree clean -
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
        agree <(grep -o '[A-Za-z]*' text) <(tts-normalize --plain text | grep -o '[A-Za-z]*')
    done
}

@test "property: no letter or digit of random text goes unspoken" {
    for seed in 1 2 3; do
        awk -v seed="$seed" 'BEGIN {
            srand(seed); n = split("1|5|20|007|1999|3.5|a|I|X|x|am|km|St|No|May|US|Qx|e|$|%|-|/|:|.|,|(|)|_|^|@|\047|é|=| | | | | ", parts, "|")
            for (i = 0; i < 4000; i++) {
                for (j = 1 + int(rand() * 7); j--;) printf "%s", parts[1 + int(rand() * n)]
                print ""
            } }' >text
        # Whatever stands round it, a change of any one 5 to 6, or Q to J, changes what is said.
        for change in 's/5/6/' 's/\(.*\)5/\16/' 's/Q/J/'; do
            is_empty "$(paste text <(sed "$change" text) <(tts-normalize --lines --plain text) <(sed "$change" text | tts-normalize --lines --plain) |
                awk -F'\t' '$1 "" != $2 "" && $3 == $4')"
        done
        # And each word of the source has words of its own.
        is_empty "$(tts-normalize --lines text | tr ' =' '\n' | sed -n '/:s/d; /\*0:/p')"
    done
}

@test "a megabyte with no space in it loses no letter" {
    same "$(head -c 1000000 /dev/zero | tr '\0' z | tts-normalize --plain | tr -cd z | wc -c)" 1000000
}

@test "UTF-16 and UTF-32 with a byte-order mark read as UTF-8 does, however they are cut" {
    printf 'Café “noir” costs 5 €. 🙂\r\n' >text
    for encoding in UTF-16LE UTF-16BE UTF-32LE UTF-32BE; do
        { printf '\xef\xbb\xbf' && cat text; } | iconv -t $encoding >marked
        agree <(tts-normalize --plain marked) <(tts-normalize --plain text)
        agree <(dd if=marked bs=1 status=none | tts-normalize --plain) <(tts-normalize --plain text)
        agree <(dd if=marked bs=3 status=none | tts-g2p --plain) <(tts-g2p --plain text)
    done
    fails 1 'not UTF-16LE' tts-normalize <(printf '\xff\xfea\0\0\xd8b\0')
    fails 1 'line 1 is not in the encoding' tts-g2p <(printf '\xff\xfea\0b')
    fails 1 'not UTF-8' tts-normalize <(printf '\xff')
}

@test "RTF is refused by name" {
    fails 1 'is RTF' tts-say -o out.wav -f <(printf '%s\n' '{\rtf1\ansi Hello}')
    same "$(printf '{' | tts-normalize --plain --punctuation all)" 'left brace'
}

@test "a power of a word is read" {
    same "$(echo 'sin^2 x' | tts-normalize --plain)" 'sin squared x'
}

@test "with no ICU, espeak-ng is left to read emoji and numbers" {
    needs LAZY_LOAD
    : >"$(sed -n 's/.*ICU_LIBRARY "\(.*\)"/\1/p' "$BUILD/config.h")"
    export LD_LIBRARY_PATH=$PWD
    same "$(echo 'Good 🙂 day' | tts-normalize | tts-g2p --plain | sed 's/ .* / /')" 'ɡˈʊd dˈeɪ'
    same "$(echo 'Es sind 12' | tts-normalize --language de | tts-g2p --plain | sed 's/.* //')" tsvˈœlf
    same "$(echo 'a ꪁ' | tts-g2p --plain | grep -c plˈʌs)" 1
}
