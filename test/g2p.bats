#!/usr/bin/env bats
load helper
export TTS_VOICE=lj # whose symbols these tests expect

ipa() {
    printf '%b\n' "$1" | tts-g2p --plain "${@:2}"
}

@test "it gives the voice's accent, and the punctuation it was trained on" {
    same "$(ipa 'Hello, world.')" 'həlˈəʊ, wˈɜːld.'
    same "$(ipa '"Red"; green: blue— black… white?!')" 'ɹˈɛd; ɡɹˈiːn: blˈuː; blˈak, wˈaɪt?'
    same "$(ipa 'thought... never')" "$(ipa 'thought… never')"
}

@test "all its symbols for ordinary prose are ones that the voice was trained on" {
    symbols=$(tts-voice info | sed -n 's/^symbols://p' | uniq)
    is_empty "$(tts-normalize "$DATA/prose.txt" | tts-g2p --plain | sed "s/[$symbols]//g" | tr -d '\n')"
}

@test "--language chooses another accent" {
    same "$(ipa car --language en-us)" 'kˈɑːɹ'
    same "$(ipa car --language en-gb)" 'kˈɑː'
    same "$(echo 12 | tts-normalize --language de | tts-g2p --plain)" 'tsvˈœlf'
    fails 1 "no accent 'xx'" tts-g2p --language xx /dev/null
    fails 1 'not a language tag' tts-g2p --language ../../x /dev/null
}

@test "one line in is one line out" {
    same "$(ipa 'red\r\n\r\n...\r\nblue' | paste -sd'|')" 'ɹˈɛd|||blˈuː'
}

@test "a capital A among letters is the letter" {
    same "$(ipa 'the U S A is')" 'ðə jˈuː ˈɛs ˈeɪ ɪz'
    same "$(ipa 'A dog')" 'ɐ dˈɒɡ'
}

@test "a homograph is read by its context, with either engine, and in the voice's accent" {
    for engine in espeak cnn; do
        is_empty "$(cut -f1 "$DATA/homographs.tsv" | tts-g2p -v cori --plain --engine $engine | paste - "$DATA/homographs.tsv" |
            awk -F'\t' '(" " $1) !~ (" " $3 "(ɹ)?[ .?]")')"
    done
    same "$(ipa 'They lead us past a lead pipe.' | grep -o 'lˈ[^ ]*d' | xargs)" 'lˈiːd lˈɛd'
    same "$(ipa 'the record' --language en-us)" 'ðə ɹˈɛkɚd'
}

@test "each letter and digit alone is its name" {
    same "$(printf '%s\n' a A i o w z 0 7 | tts-normalize --lines | tts-g2p --plain | xargs)" 'ˈeɪ ˈeɪ ˈaɪ ˈəʊ dˈʌbəljˌuː zˈiː zˈiəɹəʊ sˈɛvən'
    same "$(echo 'A4 and John A. Lee' | tts-normalize --plain | tts-g2p --plain | grep -o 'ˈeɪ' | wc -l)" 2
    same "$(echo 'y,' | tts-normalize --spell --language fr | tts-g2p --plain)" 'iɡʁˈɛk viʁɡˈyl'
}

@test "the cnn engine gives the default's words for most of ordinary prose, and leaves it the rest" {
    tts-normalize "$DATA/sentences.txt" >lines
    for accent in en en-us; do
        for engine in espeak cnn; do
            tts-g2p --language $accent --engine $engine lines | cut -f1 | sed 's/[ ‿]/\n/g' >$engine.ipa
        done
        holds "$({ diff espeak.ipa cnn.ipa || true; } | grep -c '^>') < 0.06 * $(wc -l <espeak.ipa)"
    done
    same "$(ipa '42, W, café' --engine cnn)" "$(ipa '42, W, café')"
    fails 1 'has the accents en and en-us, and not de' tts-g2p --engine cnn --language de lines
    fails 2 "is espeak or cnn, not 'rnn'" tts-g2p --engine rnn
}

@test "nothing is lost from a long clause or a long word" {
    same "$(ipa "$(printf '7777777 %.0s' $(seq 80))" | grep -o mˈɪliən | wc -l)" 80
    same "$(ipa "$(printf 'and then we walked on %.0s' $(seq 200))" | grep -o wˈɔːkt | wc -l)" 200
    same "$(ipa "$(printf 'w%.0s' $(seq 300))" | grep -o bəlj | wc -l)" 300
}

@test "a letter is said as often as it is written" {
    for text in 'B B B B B B B B' 'b B b B b B b B' 'B-B-B-B-B-B-B-B' 'code B B B B then B B B B'; do
        same "$(ipa "$text" | grep -o 'b[ˈˌ]*iː' | wc -l)" 8
    done
    same "$(ipa 'I I I I I' | wc -w)" 5
}

@test "a script that confuses espeak-ng spoils neither its clause nor the next, and is named" {
    run -0 ipa 'hello ꪁ world\nhello world'
    [[ ${lines[0]} == 'həlˈəʊ tˈaɪ '*' tˈɛkst wˈɜːld' ]]
    same "${lines[1]}" 'həlˈəʊ wˈɜːld'
}

@test "another language's script among other text does not crash espeak-ng" {
    same "$(ipa ',-സ\n---ച')" "$(ipa 'സ\nച')"
    [[ $(ipa '৭') == "$(ipa 'Bengali text')" ]]
    [[ $(ipa 'z.갇갦걤강걿걇걌걵걥갠걾걈갱감갋갖걥걥갞') == 'zˈiː '???????????????????* ]]
}

@test "a sentence's phonemes do not depend on those before it" {
    { tts-normalize "$DATA/prose.txt" && printf '%s\n' 'I have' 'read it' 'we will' 'नमस्ते' 'live 안녕' 'to' 'record'; } >lines
    agree <(tts-g2p --plain lines) <(tac lines | tts-g2p --plain | tac)
}

@test "words that espeak-ng joins or splits keep their own places, and the same phonemes" {
    same "$(echo 'out of the iPhone for a while' | tts-g2p)" \
        $'ˌaʊt‿əv ðɪ ˈaɪ fˈəʊn fəɹ‿ə wˈaɪl\tlanguage=en-US\twords=0-3:out 4-6:of 7-10:the 11-17*2:iPhone 18-21:for 22-23:a 24-29:while'
    tts-normalize "$DATA/prose.txt" >lines
    agree <(tts-g2p --plain lines) <(tts-g2p lines | cut -f1 | sed 's/‿//g')
}

@test "a line that was edited is still spoken whole" {
    same "$(echo 'Red door.' | tts-normalize | sed 's/Red/Big blue/' | tts-g2p | cut -f1)" 'bˈɪɡ blˈuː dˈɔː.'
}

@test "an accent whose dictionary is missing is an error, and not silence" {
    cp -Rs "$(find /usr/lib /usr/share /usr/local -name espeak-ng-data -print -quit)" . && rm espeak-ng-data/en_dict
    ESPEAK_DATA_PATH=$PWD run -1 tts-g2p <<<hello
    [[ $output == *"tts-g2p: espeak-ng cannot read its dictionary for 'en'" ]]
}

@test "a bad line is an error that gives its number" {
    fails 1 'line 2 is not UTF-8' tts-g2p <(printf 'ok\ncaf\xe9\n')
    fails 1 "line 1: cannot read the note 'pause=soon'" tts-g2p <(printf 'ok\tpause=soon\n')
    fails 1 'line 1 is over 16 MiB' tts-g2p <(head -c 17000000 /dev/zero | tr '\0' a)
}

@test "characters that crash espeak-ng cost no other word, and spoil no later line" {
    for case in fi:⣿ ar:⣿ bg:ℹ ne:Ⓜ bn:ⓜ ml:്്x; do
        ipa "1 ${case#*:} 2\n${case#*:}\n1\n2" --language "${case%%:*}" >said
        [[ $(head -n 1 said) == "$(sed -n 3p said)"*"$(sed -n 4p said)" ]]
        agree <(tail -n 2 said) <(ipa '1\n2' --language "${case%%:*}")
    done
}

@test "property: no character ends it, in any accent" {
    "$ROOT/test/characters" tts-g2p 0.002 1
}

@test "sounds that espeak-ng has no IPA for are not dropped" {
    same "$(ipa 'durch wurde kurz' --language de)" 'dʊɐç vˌʊɐdə kˈʊɐts'
    [[ $(ipa Afghanistan --language da) == ʔɑ* ]]
    [[ $(ipa Afghanistan --language en-gb-scotland) == *aːn ]]
    [[ $(ipa Азербайжан --language ky) == *dʒ* ]]
    [[ $(ipa ሆምጣጤ --language am) == *tʼ* ]]
    differ <(ipa ma --language vi) <(ipa mà --language vi)
    # A voice that has none of those marks speaks them all the same.
    for case in vi:mà am:ሆምጣጤ is:Allt ar:أراد; do
        ipa "${case#*:}" --language "${case%%:*}" | tts-acoustic >/dev/null
    done
}

@test "an American voice has the American words, in its own symbols" {
    words='z, tomatoes, schedule, lieutenant, clerk, garage, vitamins, herb, button'
    for voice in lj john; do
        same "$(ipa "$words" -v $voice)" 'zˈiː, təmˈeɪtəʊz, skˈɛdʒuːl, luːtˈɛnənt, klˈɜːk, ɡɐɹˈɑːʒ, vˈaɪtəmɪnz, ˈɜːb, bˈʌtən'
    done
    same "$(ipa 'z, clerk' -v cori)" 'zˈɛd, klˈɑːk'
}
