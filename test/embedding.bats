#!/usr/bin/env bats
# What a program that embeds the library can ask of it.
load helper

embedding() {
    "$BUILD/test/unit/embedding" "$@"
}

use_voice() {
    export TTS_VOICE=$1
}

@test "it lists the voices, the default first" {
    export XDG_DATA_HOME=$BUILD/share
    same "$(TTS_VOICE=john embedding voices | paste -sd,)" \
        'john en-US male 22050,cori en-GB female 22050,emma en-GB female 22050,heart en-US female 22050,lj en-US female 22050,michael en-US male 22050'
}

@test "both interfaces give tts-say's samples, or both cut the same silence from the ends" {
    use_voice "$VOICE"
    text=$(head -n 5 "$DATA/sentences.txt")
    tts-say --raw "$text" >said.raw
    agree said.raw <(embedding synth "$text")
    agree said.raw <(embedding scheduler "$text" keep)
    agree <(embedding scheduler "$text") <(embedding synth "$text" cut)
    differ said.raw <(embedding scheduler "$text")
}

@test "the disk cache can be turned off" {
    export XDG_CACHE_HOME=$PWD/cache
    for path in "$VOICE" "$DATA/piper/old.onnx"; do
        use_voice "$path"
        embedding synth 'I read it.' no-disk-cache >synth.raw
        embedding scheduler 'I read it.' no-disk-cache keep | agree - synth.raw
        [ ! -e cache ]
        embedding synth 'I read it.' | agree - synth.raw
        rm -r cache
    done
}

@test "the user's lexicon can be turned off" {
    use_voice "$VOICE"
    export XDG_CONFIG_HOME=$PWD
    embedding synth Door. >plain.raw
    mkdir tts && printf 'door\twindow\n' >tts/lexicon
    differ plain.raw <(embedding synth Door.)
    agree plain.raw <(embedding synth Door. no-user-lexicon)
}
