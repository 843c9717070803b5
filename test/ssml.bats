#!/usr/bin/env bats
load helper

words() {
    printf '<speak>%s</speak>' "$1" | tts-normalize --ssml --plain "${@:2}" | paste -sd'|'
}

# say NAME BODY [OPTION...] writes NAME.wav and NAME.json
say() {
    tts-say --ssml -o "$1.wav" --timings "$1.json" "${@:3}" "<speak>$2</speak>"
}

# of NAME WORD FIELD
of() {
    jq -r --arg word "$2" "select((.word // .mark) == \$word) | $3" "$1.json"
}

# within NAME WORD FIGURE [EFFECT...]: a figure of sox's, for that word's samples
within() {
    level "$1.wav" "$3" trim "$(of "$1" "$2" '.start + 0.02')" "=$(of "$1" "$2" '.end - 0.02')" "${@:4}"
}

@test "say-as, sub and entities become words" {
    same "$(words '<say-as interpret-as="characters">no1</say-as>, <say-as interpret-as="cardinal">1999</say-as>')" \
        'N O one, one thousand nine hundred ninety nine'
    same "$(words '<say-as interpret-as="ordinal">3</say-as> <say-as interpret-as="digits">42</say-as>')" 'third four two'
    same "$(words '<say-as interpret-as="date" format="dmy">3/5/2024</say-as>')" 'the third of May twenty twenty four'
    same "$(words '<sub alias="2 doctors">Drs.</sub> Lee &amp; Ray &#x3C; us')" 'two doctors Lee and Ray less than us'
    same "$(words 'un<emphasis>believ</emphasis>able <other:thing>still</other:thing> <desc>not</desc>')" 'unbelievable still'
}

@test "s and p part sentences, and the layout of the source does not" {
    same "$(words $'<p><s>One</s><s>Two\n\n\nand\nThree</s></p>')" 'One|Two and Three'
    same "$(echo '<speak><p>One</p><p>Two</p></speak>' | tts-normalize --ssml | grep -c pause=paragraph)" 1
    same "$(printf '<speak>A<break/>cat</speak>\n\n<speak>Two</speak>\n' | tts-normalize --ssml --lines --plain | paste -sd'|')" 'A cat||Two'
}

@test "a break lasts as long as it says: first, last, and one after another" {
    say short 'Red <break time="100ms"/> door.'
    say long '<break time="1s"/>Red <break time="0.6s"/><break time="500ms"/> door.<break time="2s"/>'
    holds "($(soxi -D long.wav) - $(soxi -D short.wav) - 4) ^ 2 < 0.001 ^ 2"
    holds "$(of long Red .start) >= 1"
}

@test "prosody changes the words that it holds, and not the others, in any model" {
    for options in '' '--model transformer' "-v $DATA/piper/old.onnx"; do
        # shellcheck disable=SC2086
        for pair in 'plain rate="100%"' 'slow rate="50%"' 'soft volume="-12dB"'; do
            say "${pair% *}" "We saw <prosody ${pair#* }>marmalade</prosody> today." $options
        done
        holds "$(of slow marmalade '.end - .start') > 1.4 * $(of plain marmalade '.end - .start')"
        holds "$(within soft marmalade RMS.*amp) < 0.4 * $(within slow marmalade RMS.*amp)"
        holds "$(within soft saw RMS.*amp) > 0.8 * $(within slow saw RMS.*amp)"
    done
}

@test "pitch and emphasis are heard" {
    lowest() {
        echo "<speak>We $1 all alone in May</prosody></speak>" | tts-normalize --ssml | tts-g2p | tts-acoustic |
            lowest_harmonic | grep -vx 0 | median
    }
    holds "$(lowest '<prosody pitch="+4st">were') > 1.3 * $(lowest '<prosody pitch="-4st">were')"
    for pair in 'low pitch="-4st"' 'high pitch="+4st"'; do
        say "piper-${pair% *}" "<prosody ${pair#* }>marmalade</prosody>" -v "$DATA/piper/old.onnx"
    done
    holds "$(level piper-high.wav Rough) > 1.15 * $(level piper-low.wav Rough)"
    holds "($(soxi -D piper-high.wav) / $(soxi -D piper-low.wav) - 1) ^ 2 < 0.1 ^ 2"
    say plain 'We saw marmalade today.'
    say strong 'We saw <emphasis level="strong">marmalade</emphasis> today.'
    holds "$(of strong marmalade '.end - .start') > 1.2 * $(of plain marmalade '.end - .start')"
    holds "$(within strong marmalade RMS.*amp) > 1.2 * $(within plain marmalade RMS.*amp)"
}

@test "a mark has its time and its name, and changes no sample" {
    say plain 'Dr. Lee came. She left.'
    say marked '<mark name="a b%"/>Dr.<mark name="1"/> Lee came.<mark name="2"/> She left.<mark name="end"/>'
    agree plain.wav marked.wav
    same "$(jq -r '.word // .mark' marked.json | paste -sd'|')" 'a b%|Dr|1|Lee|came|2|She|left|end'
    same "$(of marked 1 .start) $(of marked 2 .start)" "$(of marked Lee .start) $(of marked She .start)"
    say alone '<mark name="only"/>'
    holds "$(of alone only .start) == 0 && $(soxi -s alone.wav) == 0"
}

@test "phoneme gives the sounds, and the pipes give tts-say's bytes" {
    text='<speak>The <phoneme alphabet="ipa" ph="ˈæp.əl">pear</phoneme>, <prosody pitch="high" volume="soft">so</prosody><mark name="m"/> red<break time="1s"/></speak>'
    same "$(echo "$text" | tts-normalize --ssml | tts-g2p --plain | sed -n 1p)" 'ðɪ ˈæpəl, sˌoʊ ɹˈɛd,'
    echo "$text" | tts-normalize --ssml | tts-g2p | tts-acoustic | tts-vocode --raw --timings piped >piped.raw
    tts-say --ssml --raw --timings whole "$text" | agree - piped.raw
    agree piped whole
}

@test "a word's bytes are its place in the source, in any encoding" {
    same "$(echo '<speak>café R&amp;D</speak>' | tts-normalize --ssml | cut -f3)" 'words=7-12:café 13-20*3:R&D'
    same "$(printf '<speak>caf\xe9 \x93no\x94</speak>' | tts-normalize --ssml --encoding CP1252 | cut -f3)" 'words=7-11:café 13-15:no'
}

@test "without the option, markup is text" {
    is_empty "$(echo '<break time="9s"/> [[ˈa]] ‹,›' | tts-normalize | sed -n '/pause=\|ipa=\|^[^	]*[[‹]/p')"
}

@test "faults are named, with their place" {
    ssml() { tts-normalize --ssml <<<"$1"; }
    fails 1 'line 2, byte 18: mismatched tag' ssml $'<speak>\n<s>Red </p></speak>'
    fails 1 'not closed' ssml '<speak>Red'
    fails 1 'inside one <speak>' ssml 'Red'
    fails 1 'write & as &amp;' ssml '<speak>R & D</speak>'
    fails 1 "rate cannot be 'soon'" ssml '<speak><prosody rate="soon"/></speak>'
    fails 1 'from 0ms to 60s' ssml '<speak><break time="61s"/></speak>'
    fails 1 'must be ipa' ssml '<speak><phoneme alphabet="x-sampa" ph="a"/></speak>'
    fails 1 'may not declare' ssml '<!DOCTYPE speak [<!ENTITY x SYSTEM "secret">]><speak>&x;</speak>'
    fails 1 'nested over 64' ssml "<speak>$(printf '<s>%.0s' {1..64})"
    fails 1 'over 64 KiB' ssml "<speak><!-- $(printf '%070000d' 0)"
}

@test "each <w> or <token> is a word of its own, and keeps the punctuation after it" {
    same "$(words '<w>can</w><w>not</w>, a<token>b</token>c')" 'can not, a b c'
}

@test "a sentence is spoken when its end tag is whole, though that came in pieces" {
    : >said
    # shellcheck disable=SC2094 # the input stays open until the sentence is out
    {
        for piece in '<speak><s>Red door<mark name="a long name for a mark' '"/></' s '>'; do
            printf %s "$piece" && sleep 0.1
        done
        eventually grep -q door said
        echo '</speak>'
    } | tts-normalize --ssml >said
    nothing_failed
}
