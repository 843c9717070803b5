#!/usr/bin/env bats
# Finding voices, damaged ones, and the cache.
load helper

@test "list and info describe the built-in voice, with its credit" {
    tts-voice list | grep $'^lj\ten-US\t'
    tts-voice info lj >about
    grep -q '^credit: .*Linda Johnson' about
    grep -q '^network: source-filter' about
    fails 2 'list' tts-voice
}

@test "a user's voice is found by name, by path and by TTS_VOICE" {
    export XDG_DATA_HOME=$PWD/data
    mkdir -p data/tts/voices && variant 'data/tts/voices/my own.voice' ''
    same "$(tts-voice list --installed | cut -f1 | paste -sd,)" 'cori,emma,heart,john,lj,michael,my own'
    tts-say -v 'my own' -o name.wav Hello
    tts-say -v 'data/tts/voices/my own.voice' -o path.wav Hello
    TTS_VOICE='my own' tts-say -o default.wav Hello
    agree name.wav path.wav
    agree name.wav default.wav
    differ name.wav <(tts-say -o - Hello)
    fails 1 "no voice named 'nobody'" tts-say -v nobody -o out.wav Hello
}

@test "a voice named at one stage is inherited by the later ones" {
    variant 'a b.voice' ''
    tts-say -v 'a b.voice' -o said.wav Hello
    echo Hello | tts-normalize -v 'a b.voice' | tts-g2p | tts-acoustic | tts-vocode >first.wav
    echo Hello | tts-normalize | tts-g2p | tts-acoustic -v 'a b.voice' | tts-vocode >third.wav
    agree said.wav first.wav
    agree said.wav third.wav
}

@test "a later voice of another language is an error that says where to put -v" {
    variant de.voice 's/^language.*/language: de/; s/^accent.*/accent: de/'
    fails 1 'give -v to the first stage' tts-g2p -v de.voice <(echo 12 | tts-normalize)
    fails 1 'give -v to the first stage' tts-acoustic -v de.voice <(echo 12 | tts-g2p)
    same "$(echo 12 | tts-normalize -v de.voice | tts-g2p --plain)" 'tsvˈœlf'
}

@test "the men are lower than the women, and each takes a normal time" {
    declare -A low
    for voice in heart michael emma lj john cori; do
        tts-say -v $voice -o $voice.wav 'The old keeper walked along the narrow bridge.'
        holds "$(soxi -D $voice.wav) > 2 && $(soxi -D $voice.wav) < 3.5"
        low[$voice]=$(level $voice.wav 'RMS *amplitude' sinc -t 20 -140)
    done
    for woman in heart emma lj cori; do
        holds "${low[john]} > 2 * ${low[$woman]} && ${low[michael]} > 2 * ${low[$woman]}"
    done
}

@test "an unknown model, vocoder or speaker names those there are" {
    fails 1 "no model 'x'; it has: fastspeech transformer" tts-say -v lj --model x -o out.wav Hello
    fails 1 "no vocoder 'x'; it has: source-filter melgan wavernn wavernn-small griffin-lim" tts-say -v lj --vocoder x -o out.wav Hello
    fails 1 "no speaker '3'" tts-say --speaker 3 -o out.wav Hello
}

@test "a voice cut anywhere, or not a voice, is one line" {
    variant whole.voice ''
    for size in 12 100 1024 1030 5000 $((1024 + $(wc -c <"$DATA/tiny/fastspeech.net"))) $(($(wc -c <whole.voice) - 1)); do
        head -c "$size" whole.voice >cut.voice
        fails 1 'cut.voice is damaged' tts-say -v cut.voice -o out.wav Hello
    done
    : >empty.voice
    fails 1 'empty' tts-say -v empty.voice -o out.wav Hello
    fails 1 'not a voice file' tts-voice info "$DATA/prose.txt"
    fails 1 'not a regular file' tts-voice info ./
    [ ! -e out.wav ]
}

@test "a bad card is named" {
    bad() {
        variant bad.voice "$1" && fails 1 "$2" tts-say -v bad.voice -o out.wav Hello
    }
    bad 's/^tts-voice 1/tts-voice 3/' 'version 3'
    bad '/^gain/d' 'no valid gain'
    bad 's/^width.*/width: 64/' 'wrong shape'
    bad 's/^accent.*/accent: ..\/x/' 'no valid accent'
}

@test "a changed weight is caught, even after the voice was cached" {
    variant my.voice ''
    tts-say -v my.voice -o out.wav Hello
    overwrite my.voice 30000 'xx'
    fails 1 'checksum of fastspeech' tts-say -v my.voice -o out.wav Hello
    fails 1 'checksum of fastspeech' tts-voice info my.voice
}

@test "the cache changes nothing, whether it is new, warm, damaged or cannot be written" {
    export XDG_CACHE_HOME=$PWD/cache
    tts-say -o new.wav Hello
    packs=(cache/tts/*)
    same "${#packs[@]}" 2
    before=$(stat -c %i "${packs[@]}")
    tts-say -o warm.wav Hello
    same "$(stat -c %i "${packs[@]}")" "$before"
    overwrite "${packs[0]}" 900000 'damage'
    truncate -s 5000 "${packs[1]}"
    tts-say -o damaged.wav Hello
    XDG_CACHE_HOME=/dev/null/cache tts-say -o unwritable.wav Hello
    for file in warm damaged unwritable; do agree new.wav "$file.wav"; done
}
