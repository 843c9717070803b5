#!/usr/bin/env bats
# The symbols that Kokoro is given. The first letter of a voice's name is its language.
# shellcheck disable=SC1110,SC1111,SC1112,SC2016 # the curly quotes and dollar signs are data
load helper
export XDG_DATA_HOME=$BATS_FILE_TMPDIR/data

setup_file() {
    install_tiny_kokoro
    local folder=$BATS_FILE_TMPDIR/tiny-kokoro name
    for name in ff_test hf_test if_test pf_test; do
        cp "$folder/af_test.bin" "$folder/$name.bin"
        tts-voice import "$folder/$name.bin" >/dev/null
    done
}

# symbols VOICE TEXT [OPTION OF TTS-NORMALIZE...], with | between the sentences
symbols() {
    echo "$2" | tts-normalize -v "$1" "${@:3}" | tts-g2p | tts-acoustic --symbols | paste -sd'|'
}

# spelt VOICE IPA
spelt() {
    echo "$2" | tts-acoustic -v "$1" --symbols | paste -sd'|'
}

# words VOICE TEXT
words() {
    echo "$2" | tts-normalize -v "$1" --plain | paste -sd'|'
}

@test "American English" {
    same "$(symbols af_test 'The boy may choose my old brown judge.')" 'ðə bˈY mˈA ʧˈuz mI ˈOld bɹˈWn ʤˈʌʤ.'
    same "$(symbols af_test 'little, city, button, prison, bird, butter, four, near')" \
        'lˈɪTᵊl, sˈɪTi, bˈʌtn, pɹˈɪzᵊn, bˈɜɹd, bˈʌTəɹ, fˈɔɹ, nˈɪɹ'
    same "$(symbols af_test 'wanted, roses, deny, away, carry, highway, expect')" \
        'wˈɔntᵻd, ɹˈOzᵻz, dənˈI, əwˈA, kˈɛɹi, hˈIwˌA, ɪkspˈɛkt'
}

@test "British English" {
    same "$(symbols bm_test 'The boy may choose my old brown judge.')" 'ðə bˈY mˈA ʧˈuːz mI ˈQld bɹˈWn ʤˈʌʤ.'
    same "$(symbols bm_test 'cat, bath, little, city, station, bird, butter, square, cure, one')" \
        'kˈat, bˈɑːθ, lˈɪtᵊl, sˈɪti, stˈAʃᵊn, bˈɜːd, bˈʌtə, skwˈɛː, kjˈʊə, wˈʌn'
    same "$(symbols bm_test 'Butter is dear.')" 'bˈʌtə ɪz dˈɪə.'
    same "$(echo bird | tts-g2p -v bm_test --engine cnn | tts-acoustic --symbols)" 'bˈɜːd'
}

@test "short English words stand apart, in their full forms" {
    local text='I put it in the middle of the egg.' wanted='ˌI pˌʊt ɪt ɪn ðə mˈɪdᵊl ʌv ði ˈɛɡ.'
    same "$(symbols af_test "$text")" "$wanted"
    same "$(echo "$text" | tts-g2p -v af_test --plain | tts-acoustic -v af_test --symbols)" "$wanted"
}

@test "Spanish, French, Italian, Portuguese and Hindi" {
    same "$(symbols ef_test '¿Hay mucho aire? El rey causa hoy.')" 'ˈI mˈuʧo ˈIɾe?|el rˈA kˈWsa ˈoɪ.'
    same "$(symbols ff_test 'Les amis, un bon vin blanc.')" 'lez amˈi, œ̃ bˈɔ̃ vˈɛ̃ blˈɑ̃.'
    same "$(symbols if_test 'La pizza, zero, cielo, oggi, rosso.')" 'la pˈiʦːa, ʣˈɛro, ʧˈɛlo, ˈɔʤːɪ, rˈoSo.'
    same "$(symbols pf_test 'Dia, tia, pai, mau, lei, não.')" 'ʤˈiæ, ʧˈiæ, pˈI, mˈW, lˈA, nˈɐ̃ʊ̃.'
    same "$(symbols hf_test 'लड़का चाय पीता है। भाई')" 'lˈʌr.kˌaː cˈaːj pˈiːtaː hɛː.|bʰˈaːi'
}

@test "two letters are one symbol only where they are one phoneme" {
    same "$(symbols af_test 'nutshell, nature')" 'nˈʌtʃˌɛl, nˈAʧəɹ'
    same "$(symbols ff_test 'match, tsar, adjectif')" 'mˈatʃ, tsˈaʁ, adʒɛktˈif'
    same "$(symbols if_test 'causa')" 'kˈaʊza'
    same "$(symbols af_test '[[ˈkɔɹt.ʃɪp]] [[ˈt͡ʃiːz]]' --inline-ipa)" 'kˈɔɹtʃɪp ʧˈiz'
}

@test "text in another language than the voice's is spelt by that language's rules" {
    same "$(symbols af_test 'pizza, rosso' --language it)" 'pˈiʦːa, rˈoSo'
}

@test "typed IPA, SSML and the lexicon are spelt as espeak-ng's IPA is" {
    local wanted='“təmˈATO” ʤˈus.'
    same "$(symbols af_test "\"[[tə'meɪ.toʊ]]\" [['dʒu:s]]." --inline-ipa)" "$wanted"
    printf 'Zork\t/ˈgɝdl̩/\n' >lexicon
    same "$(symbols af_test '("Zork")!' --lexicon lexicon)" '(“ɡˈɜɹdᵊl”)!'
    same "$(echo '("Zork")!' | tts-normalize -v af_test | tts-g2p --lexicon lexicon | tts-acoustic --symbols)" \
        '(“ɡˈɜɹdᵊl”)!'
    same "$(symbols bm_test '<speak>"<phoneme ph="ˈgoʊt">x</phoneme>"</speak>' --ssml)" '“ɡˈQt”'
    same "$(spelt af_test 'bɪt (h)wɪtʃ ˈfɑː(ɹ)')" 'bɪt hwɪʧ fˈɑɹ'
}

@test "a sound that Kokoro lacks becomes a near one, and what is not IPA is refused" {
    same "$(spelt ef_test 'ɦaɫ ʀɵ t̪a ç ã')" $'hal ʁʊ ta ç a\u0303'
    same "$(spelt af_test 'lɒx rɛd')" 'lɑk ɹɛd'
    fails 1 "no symbol like '5'" tts-acoustic -v af_test --symbols <<<5
    local voice
    for voice in af bm ef ff hf if pf; do
        cut -f2- "$DATA/languages.tsv" | cat - "$DATA/hard.txt" | tts-normalize -v ${voice}_test | tts-g2p |
            tts-acoustic --symbols >out
        [ -s out ]
    done
}

@test "lines that were made for one voice suit another" {
    same "$(echo 'Go to the top of the little city.' | tts-g2p | tts-acoustic -v af_test --symbols)" \
        'ɡˌO tə ðə tˈɑp ʌv ðə lˈɪTᵊl sˈɪTi.'
    same "$(echo 'Part, water, orders, sofa, law, here, cured, permission, there.' | tts-g2p | tts-acoustic -v af_test --symbols)" \
        'pˈɑɹt, wˈɔTəɹ, ˈɔɹdəɹz, sˈOfə, lˈɔ, hˈɪɹ, kjˈʊɹd, pəɹmˈɪʃən, ðˈɛɹ.'
    same "$(echo 'Go, cat, butter.' | tts-g2p -v af_test | tts-acoustic -v bm_test --symbols)" 'ɡˈQ, kˈat, bˈʌtə.'
    echo '"Yes," he said (twice) in "nutshells"—then left...' >text
    same "$(tts-normalize -v bm_test text | tts-g2p | tts-acoustic -v cori --symbols)" \
        'jˈɛs, hiː sˈɛd, twˈaɪs, ɪn nˈʌtʃɛlz; ðˈɛn lˈɛft,'
}

@test "quotes, brackets, dashes and ellipses reach the model" {
    same "$(symbols af_test '"Yes," he said [twice]—"a cat"... No.')" '“jˈɛs,” hi sˈɛd (twˈIs)— “ɐ kˈæt”…|nˈO.'
    same "$(symbols af_test 'The "egg" is a (red) one.')" 'ði “ˈɛɡ” ɪz ɐ (ɹˈɛd) wˌʌn.'
    same "$(symbols ff_test '« Bonjour ! » Les « amis ».')" '“bɔ̃ʒˈuʁ!”|lez “amˈi”.'
    is_empty "$(symbols af_test '"" ( ) ...')"
    is_empty "$(spelt af_test '“ (…) ”')"
}

@test "tts-normalize tells quotes that open from those that close, and both from apostrophes" {
    same "$(words af_test "‘It's the dogs' day,’ he said.")" "“It's the dogs day,” he said."
    same "$(words af_test "The dogs' day isn't 'til noon.")" "The dogs day isn't til noon."
    same "$(words af_test '"One. Two—" she said—"three."')" '“One.|Two—” she said— “three.”'
    same "$(words af_test 'The word(s) in "Hamlet"'\''s $5 (or "FBI").')" "The word s in “Hamlet's” five dollars (or “F B I”)."
    same "$(words ef_test '«¿Qué?» ¡Hola!')" '“Qué?”|Hola!'
}

@test "other voices are given none of them" {
    echo '"Yes," he said (twice)—no...' >text
    same "$(tts-normalize --plain text)" 'Yes, he said, twice— no...'
    same "$(tts-normalize text | tts-g2p --plain)" 'jˈɛs, hiː sˈɛd twˈaɪs; nˈoʊ,'
    same "$(tts-normalize -v lj text | tts-g2p | cut -f1)" 'jˈɛs, hiː sˈɛd, twˈaɪs; nˈəʊ,'
    same "$(symbols lj '<speak>"Yes." <voice name="af_test">"No."</voice> "Yes."</speak>' --ssml)" 'jˈɛs.|“nˈO.”|jˈɛs.'
    same "$(symbols af_test '<speak>"No." <voice name="lj">"Yes."</voice> "No."</speak>' --ssml)" '“nˈO.”|jˈɛs.|“nˈO.”'
}

@test "a card can ask for all punctuation, and a spelling must be a known one" {
    variant all.voice '$a punctuation: all'
    same "$(echo '"Yes"—no' | tts-normalize -v ./all.voice | tts-g2p --plain)" '“jˈɛs”— nˈəʊ'
    variant odd.voice '$a spelling: runes'
    fails 1 'spelling runes' tts-acoustic -v ./odd.voice --symbols <<<a
}

@test "a sentence that ends inside quotes is cut and paused as one" {
    same "$(symbols af_test '"Go." (No!) Yes' --lines)" '“ɡˈO.”|(nˈO!)|jˈɛs'
    tts-say -v af_test --lines --raw '"Go." No.' >one-line
    tts-say -v af_test --raw '"Go." No.' >two-lines
    agree one-line two-lines
}

@test "a long sentence is cut at a clause, and nothing is lost" {
    local clause='the old brown dog ran past the gate and down the long road to the mill' ending whole
    whole=$(symbols af_test "$clause")
    for ending in ',' — ... ';'; do
        symbols af_test "$(for _ in $(seq 12); do printf '"%s%s" ' "$clause" "$ending"; done)" | tr '|' '\n' >pieces
        holds "$(wc -l <pieces) > 1 && $(wc -L <pieces) <= 510"
        is_empty "$(sed '/^“.*[,—…;]”$/d' pieces)"
        same "$(grep -oF "$whole" pieces | wc -l)" 12
    done
}

@test "words have their times, and the pipes agree with tts-say" {
    echo '"It is in the box," he said (of the $5) — "really"...' >text
    tts-normalize -v af_test text | tts-g2p | tts-acoustic | tts-vocode --timings piped.json >piped.wav
    tts-say -v af_test -f text -o said.wav --timings said.json
    tts-say -v af_test -f text -o untimed.wav
    agree piped.wav said.wav
    agree said.wav untimed.wav
    agree piped.json said.json
    same "$(jq -r .word said.json | paste -sd' ')" 'It is in the box he said of the $5 really'
}

@test "a voice that has the spelling, but not one of its symbols, is given the IPA that this stands for" {
    sed 's/^accent: en$/accent: en-gb\nspelling: kokoro/; s/ transformer$//; s/ melgan .*//' "$ROOT/voices/lj/card" >student.voice
    truncate -s 2048 student.voice
    cat "$ROOT"/voices/lj/{fastspeech,source-filter}.net >>student.voice
    same "$(spelt student.voice 'maɪ lˈɪtəl bˈɔɪ ɡˈəʊz')" 'maɪ lˈɪtəl bˈɔɪ ɡˈəʊz'
}
