#!/usr/bin/env bats
load helper

write() {
    printf '%s\n' '# Names' 'SQL = sequel' 'Henry V = Henry the 2nd' 'new york	/nˈuː jˈɔɹk/' 'New = knew' 'don = Don Juan' \
        'C++ = see plus plus' 'approx. = about' 'km = clicks' 'GIF = GIF file' '[de]' 'rot = blau' >lexicon
}

words() {
    echo "$1" | tts-normalize --plain --lexicon lexicon "${@:2}" | paste -sd'|'
}

@test "entries match words and phrases of the source, before any rule" {
    write
    same "$(words "SQL, (SQL's) non-SQL sql SQLite")" "sequel, sequel's, non sequel S Q L S Q Lite"
    same "$(words $'Long ago the people of that whole land saw Henry\nV meet Henry, V. and HENRY V')" 'Long ago the people of that whole land saw Henry the second meet Henry, V and Henry the second'
    same "$(words "C++ is 5 km, approx. 3 GIF. I don't, Don")" "see plus plus is five clicks, about three gif file.|I don't, Don Juan"
    same "$(words rot) $(words rot --language de-AT)" 'rot blau'
}

@test "IPA is spoken as it stands, the longest entry wins, and each word keeps its place" {
    write
    same "$(echo "to New York's New inn" | tts-normalize --lexicon lexicon | tts-g2p)" \
        $'tə nˈuː jˈɔɹks nˈuː ˈɪn\tlanguage=en-US\twords=0-2:to 3-6:New 7-13:York\'s 14-17:New 18-21:inn'
}

@test "tts-g2p takes a lexicon too, on bare lines and on tts-normalize's" {
    write
    wanted=$(echo 'Use SQL in new york.' | tts-normalize --lexicon lexicon | tts-g2p --plain)
    [[ $wanted == *sˈiːkwəl*'nˈuː jˈɔɹk.' ]]
    same "$(echo 'Use SQL in new york.' | tts-g2p --plain --lexicon lexicon)" "$wanted"
    same "$(echo 'Use SQL in new york.' | tts-normalize | tts-g2p --plain --lexicon lexicon)" "$wanted"
}

@test "the user's own file is read by default, and applied once" {
    write
    mkdir -p config/tts && mv lexicon config/tts
    tts-say --raw 'a gif file' >wanted
    export XDG_CONFIG_HOME=$PWD/config
    tts-say --raw 'a GIF' | agree - wanted
    echo 'a GIF' | frames | tts-vocode --raw | agree - wanted
    same "$(echo SQL | tts-g2p --plain)" sˈiːkwəl
    same "$(echo SQL | tts-normalize --plain --lexicon /dev/null)" 'S Q L'
}

@test "a lexicon as people save it reads as the clean one does" {
    printf '\xef\xbb\xbfcafe\xcc\x81  au   lait\t=\tcoffee \r\n\r\nO\xe2\x80\x99Neil=oh kneel\r' >lexicon
    same "$(words "Café au lait, O'Neil")" 'coffee, oh kneel'
    iconv -t UTF-16LE lexicon >saved && mv saved lexicon
    same "$(words "Café au lait, O'Neil")" 'coffee, oh kneel'
}

@test "a fault in a lexicon is named, with its line" {
    bad() { printf 'a = b\n%b\n' "$1" >lexicon && tts-say --lexicon lexicon -o out.wav hello; }
    fails 1 'line 2 of the lexicon lexicon is not of the form' bad 'SQL sequel'
    fails 1 'line 2 .* nothing on one side' bad 'SQL ='
    fails 1 'line 2 .* IPA' bad 'SQL = /sikwel'
    fails 1 'not UTF-8 .* on line 2' bad 'caf\xe9 = coffee'
    fails 1 "line 2 of the lexicon lexicon, for Daggoo, has '@'" bad 'Daggoo = /d@gu/'
    fails 1 "line 2 .* Daggoo, has 'A'" bad 'Daggoo = /dAgu/'
    fails 1 "line 2 .* Daggoo, has 'ж'" bad 'Daggoo = /жu/'
    fails 1 'line 2 .* too long' bad "a = $(printf '%0500d' 0)"
    fails 1 'cannot read the lexicon none: No such file' tts-g2p --lexicon none /dev/null
    [ ! -e out.wav ]
}

@test "inline IPA is taken only on request" {
    same "$(echo "the [[ 'æp.əl paɪ ]], red" | tts-normalize --inline-ipa | tts-g2p --plain)" 'ðɪ ˈæpəl paɪ, ɹˈɛd'
    same "$(echo 'the [[ˈæpəl paɪ]], red' | tts-g2p --plain --inline-ipa)" 'ðɪ ˈæpəl paɪ, ɹˈɛd'
    same "$(echo 'a [[cat]]' | tts-g2p --plain)" "$(echo 'a (cat)' | tts-g2p --plain)"
    fails 1 'no ]]' tts-normalize --inline-ipa <(echo 'a [[ kat')
    fails 1 'no ]]' tts-g2p --inline-ipa <(echo 'a [[ kat')
}

@test "capitals in a respelling mark the stress, but an initialism is still spelt" {
    printf '%s\n' 'Pequod = PEE-kwod' 'Daggoo = dag-GOO' 'Penelope = Lady puh-NEL-uh-pee' 'USB3 = USB-three' >lexicon
    wanted='pˈiːkwɑːdz, dæɡˈuː, lˈeɪdi pənˈɛləpiː'
    same "$(echo "Pequod's, Daggoo, Penelope" | tts-normalize --lexicon lexicon | tts-g2p --plain)" "$wanted"
    same "$(echo "Pequod's, Daggoo, Penelope" | tts-g2p --plain --lexicon lexicon)" "$wanted"
    same "$(words USB3)" 'U S B three'
    tts-say --lexicon lexicon --timings times -o said.wav 'The Penelope sank.'
    same "$(jq -r .word times | xargs)" 'The Penelope sank'
}
