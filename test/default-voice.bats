#!/usr/bin/env bats
# The default voice, and what leads to lj in its place.
load helper

TEXT='“Stop,” said Tom (her father); “is the barn door open?”'

say() {
    tts-say --raw "$@" "$TEXT"
}

phonemes() {
    tts-normalize "$@" <<<"$TEXT" | tts-g2p
}

@test "it is heart, in one process and through the pipes, unless TTS_VOICE names another" {
    agree <(say) <(say -v heart)
    agree <(say) <(phonemes | tts-acoustic | tts-vocode --raw)
    agree <(TTS_VOICE=lj say) <(say -v lj)
    agree <(TTS_VOICE='' say) <(say)
    differ <(say) <(say -v lj)
}

@test "the students of Kokoro are small, and credit it" {
    for voice in heart:af_heart michael:am_michael emma:bf_emma; do
        tts-voice info "${voice%:*}" >card
        grep -qx "teacher: ${voice#*:}" card
        grep -q '^credit: .*Kokoro' card
        holds "$(wc -c <"$BUILD/share/tts/voices/${voice%:*}.voice") <= 7e6"
    done
}

@test "with no voice named, a model or vocoder that only lj has selects it" {
    for options in --model=transformer --vocoder=melgan '--model=transformer --vocoder=griffin-lim'; do
        # shellcheck disable=SC2086 # the options are to be split
        agree <(say $options) <(say -v lj $options)
    done
    agree <(say --language en-GB --vocoder melgan) <(say -v lj --language en-GB --vocoder melgan)
    for option in --model=fastspeech --vocoder=source-filter --vocoder=griffin-lim; do
        agree <(say $option) <(say -v heart $option)
    done
}

@test "in the pipes it does so from that stage on" {
    phonemes >lines
    agree <(tts-acoustic --model transformer lines) <(tts-acoustic -v lj --model transformer lines)
    agree <(cut -f1 lines | tts-acoustic --model transformer) <(cut -f1 lines | tts-acoustic -v lj --model transformer)
    tts-acoustic lines >said.mel
    agree <(tts-vocode --vocoder melgan said.mel) <(tts-vocode -v lj --vocoder melgan said.mel)
}

@test "a voice that was named is not replaced for lacking a network" {
    fails 1 "heart has no model 'transformer'" say -v heart --model transformer
    TTS_VOICE=john fails 1 "john has no vocoder 'melgan'" say --vocoder melgan
    fails 1 "john has no model 'transformer'" tts-acoustic --model transformer <(phonemes -v john)
    phonemes -v john | tts-acoustic >said.mel
    fails 1 "john has no vocoder 'melgan'" tts-vocode --vocoder melgan said.mel
    fails 1 "heart has no model 'none'" say --model none
}

@test "frames that name no voice go to lj, or to TTS_VOICE" {
    tts-say -o said.wav Hello.
    tts-mel said.wav >heard.mel
    agree <(tts-vocode heard.mel) <(tts-vocode -v lj heard.mel)
    agree <(TTS_VOICE=john tts-vocode heard.mel) <(tts-vocode -v john heard.mel)
}

@test "phonemes that were stored for lj get their r back" {
    echo 'The old barn door.' | TTS_VOICE=lj tts-normalize | TTS_VOICE=lj tts-g2p >stored
    run -1 grep -q voice= stored
    same "$(tts-acoustic --symbols stored)" 'ði ˈOld bˈɑɹn dˈɔɹ.'
    same "$(echo 'The dossier.' | tts-normalize | tts-g2p | tts-acoustic --symbols)" \
        "$(echo 'The dossier.' | tts-g2p -v heart --plain | tts-acoustic --symbols)"
}

@test "lj is given British symbols for the default voice's phonemes, and its own as they are" {
    for text in 'Stop.' 'Her father lost a little watch.' 'Hot water.' 'A cardboard box.'; do
        wanted=$(tts-g2p -v lj <<<"$text" | tts-acoustic --symbols)
        same "$(tts-g2p <<<"$text" | tts-acoustic -v lj --symbols)" "$wanted"
    done
    for text in 'Cardboard.' 'The car is far.' 'The old barn.'; do
        tts-g2p -v lj <<<"$text" >stored
        same "$(sed 's/\tvoice=lj//' stored | tts-acoustic -v lj --symbols)" "$(tts-acoustic --symbols stored)"
    done
}

@test "each built-in voice has a stand-in for every letter of IPA" {
    letters='a e i o u y æ ø œ ɐ ɑ ɒ ɔ ɘ ə ɚ ɛ ɜ ɝ ɨ ɪ ɯ ʉ ʊ ʌ ʏ ᵻ aː c ç g q r x ɣ ɬ ɲ ɾ ʁ ʎ ʔ ʒ ð θ ŋ ɔ̃ n̩'
    for voice in heart michael emma lj john cori; do
        for language in en fr; do
            tr ' ' '\n' <<<"$letters" | sed "s/\$/\tlanguage=$language\tvoice=$voice/" >lines
            tts-acoustic --symbols lines >symbols
            same "$(grep -c . symbols)" "$(wc -l <lines)"
        done
    done
}

@test "plain words have no quotes, unless a voice that keeps them is named" {
    same "$(tts-normalize --plain <<<'"Go," I said.')" 'Go, I said.'
    same "$(tts-normalize --plain -v heart <<<'"Go," I said.')" '“Go,” I said.'
}

@test "a book is finished in the default voice that it was begun with" {
    needs BOOKS
    printf 'Chapter %s\n\nThe %s door is open.\n\n' 1 red 2 blue >book.txt
    tts-book book.txt -v lj -o lj && tts-book book.txt -v heart -o heart
    # Records of version 1 do not name a default.
    tts-book book.txt -v lj -o old --chapters 1 && rm old/tts-book.progress/*.default
    tts-book book.txt -o old
    agree <(cat old/*.wav) <(cat lj/*.wav)
    same "$(tts-book book.txt -o old --stats 2>&1 | jq .audio_seconds)" 0

    tts-book book.txt -o new --chapters 1 && tts-book book.txt -o new
    agree <(cat new/*.wav) <(cat heart/*.wav)
    tts-book book.txt -o old -v heart --chapters 1 && tts-book book.txt -o old
    agree <(cat old/*.wav) <(cat heart/*.wav)
}
