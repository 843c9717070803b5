#!/usr/bin/env bats
# Piper's voices in the pipeline. test/data/piper/make.py made the two that are used here.
load helper

IPA='haɪ, ɪç bɪn.'
SPEAKERS=$DATA/piper/speakers.onnx OLD=$DATA/piper/old.onnx

# plain VOICE PRECISION [OPTION...]: IPA as WAV, with no noise
plain() {
    echo "$IPA" | tts-acoustic -v "$1" --precision "$2" --noise 0 --duration-noise 0 "${@:3}" |
        tts-vocode --precision "$2" -o got.wav
}

# snr WANTED: of got.wav, which has to be as long, in dB
snr() {
    same "$(soxi -s got.wav) $(soxi -r got.wav)" "$(soxi -s "$1") $(soxi -r "$1")" || return
    paste <(sox "$1" -t s16 - | od -An -v -td2 -w2) <(sox got.wav -t s16 - | od -An -v -td2 -w2) |
        awk '{ signal += $1 ^ 2; noise += ($1 - $2) ^ 2 } END { print 10 * log(signal / (noise + 1)) / log(10) }'
}

@test "at every level they match onnxruntime: closely in float, and in length at int8" {
    for level in scalar avx2 avx512; do
        export TTS_CPU=$level
        for case in speakers-0 speakers-2 old-0; do
            plain "$DATA/piper/${case%-*}.onnx" float --speaker "$(sed 's/.*-//; s/2/high/' <<<$case)"
            holds "$(snr "$DATA/piper/$case.flac") > 70"
            plain "$DATA/piper/${case%-*}.onnx" int8 --speaker "$(sed 's/.*-//; s/2/high/' <<<$case)"
            holds "$(snr "$DATA/piper/$case.flac") > 25"
        done
    done
}

@test "the bytes are the same through the pipes, on threads, and however the frames are cut" {
    head -n 2 "$DATA/sentences.txt" >text && echo O >>text
    for voice in "$SPEAKERS" "$OLD"; do
        tts-say -v "$voice" --threads 2 --raw -f text >said.raw
        tts-normalize -v "$voice" text | tts-g2p | tts-acoustic --threads 1 | tts-vocode --threads 1 --raw | agree - said.raw
        TTS_VOICE=$voice "$BUILD/test/unit/models" "$DATA/reference.net" vits hifi-gan
    done
}

@test "a speaker is chosen by name, or else by number, and reaches the decoder" {
    say() {
        tts-say -v "$SPEAKERS" --raw "$@" Hallo
    }
    agree <(say) <(say --speaker low_one)
    agree <(say --speaker 1) <(say --speaker 2)
    differ <(say --speaker 2) <(say --speaker high)
    fails 1 "no speaker '3'; they are 0 to 2" say --speaker 3
    fails 1 "no speaker 'x'; its only one is 0" tts-say -v "$OLD" --speaker x -o out.wav Hello
    [ ! -e out.wav ]
}

@test "noise follows the seed, and each kind can be turned off" {
    say() {
        tts-say -v "$OLD" --raw "$@" 'Hello there, all of you'
    }
    agree <(say --seed 1) <(say --seed 1)
    [ "$(say --seed 1 | wc -c)" != "$(say --seed 2 | wc -c)" ]
    same "$(say --duration-noise 0 --seed 1 | wc -c)" "$(say --duration-noise 0 --seed 2 | wc -c)"
    differ <(say --duration-noise 0 --seed 1) <(say --duration-noise 0 --seed 2)
    agree <(say --duration-noise 0 --noise 0 --seed 1) <(say --duration-noise 0 --noise 0 --seed 2)
}

@test "speed scales the length and the word times; pitch leaves them, and the rate" {
    # The audio's length, and where its last word starts.
    times() {
        tts-say -v "$OLD" --timings words.json -o said.wav "$@" 'One two three four'
        same "$(soxi -r said.wav)" 16000 && echo "$(soxi -D said.wav) $(jq -s '.[3].start' words.json)"
    }
    read -r length start < <(times)
    for case in '2 --speed=2' '0.5 --speed=0.5' '1 --pitch=5' '1 --pitch=-12'; do
        read -r other later < <(times "${case#* }")
        holds "($length / ${case% *} - $other) ^ 2 < 0.02 ^ 2 && ($start / ${case% *} - $later) ^ 2 < 0.02 ^ 2"
    done
}

@test "pitch moves every frequency" {
    # A decoder of random weights hums at the rates of its stages.
    hum() {
        plain "$OLD" float --pitch "$1"
        sox got.wav -n highpass 100 stat -freq 2>&1 | awk 'NF == 2 && $1 > 100 { power[$1] += $2 }
            END { for (hz in power) if (power[hz] > most) { most = power[hz]; at = hz } print at }'
    }
    holds "(12 * log($(hum -4) / $(hum 0)) / log(2) + 4) ^ 2 < 0.01"
}

@test "a voice brings its language, its accent and its marks" {
    same "$(echo 12 | tts-normalize -v "$SPEAKERS" | tts-g2p --plain)" 'tsvˈœlf'
    same "$(echo car | tts-g2p -v "$OLD" --plain)" 'kˈɑːɹ'
    same "$(echo 'le pont' | tts-g2p -v "$OLD" --language fr --plain)" 'lə- pˈɔ̃'
    same "$(echo 'le pont' | tts-g2p --language fr --plain)" 'lə pˈɔ̃'
    # The stop of a retroflex r has its own sign, and does not end the sentence.
    echo 'गाड़ी' | tts-g2p -v "$OLD" --language hi | tee ipa | tts-acoustic | tts-dump >text
    grep -q $'r\u0323i' ipa
    same "$(grep -c '^# sentence end' text)" 1
}

@test "a latent is refused by any vocoder but its own" {
    echo "$IPA" | tts-acoustic -v "$OLD" >said.frames
    fails 1 'no vocoder of the voice lj fits' tts-vocode -v lj -o out.wav said.frames
    fails 1 'it has: hifi-gan' tts-vocode --vocoder griffin-lim -o out.wav said.frames
    fails 1 'hifi-gan takes' tts-vocode -v "$OLD" -o out.wav <(echo Hello | frames)
}

@test "an ONNX file is imported once, again when it changes, and even with no cache" {
    export XDG_CACHE_HOME=$PWD/cache
    cp "$OLD" "$OLD.json" .
    tts-say -v old.onnx --raw Hello >first.raw
    before=$(ls -i cache/tts)
    tts-say -v ./old.onnx --raw Hello | agree - first.raw
    same "$(ls -i cache/tts)" "$before"
    XDG_CACHE_HOME=/dev/null/none tts-say -v old.onnx --raw Hello | agree - first.raw
    jq '.audio.sample_rate = 8000' "$OLD.json" >old.onnx.json
    grep -qx 'rate: 8000' <(tts-voice info old.onnx)
    same "$(find cache -name '*.voice' | wc -l)" 1
}

@test "a cached import that has been damaged is made again" {
    hello() { XDG_CACHE_HOME=$PWD/cache tts-say -v "$OLD" --raw Hello; }
    hello >first.raw
    cached=$(echo cache/tts/*.voice)
    for eighths in 1 4 7; do
        dd if=/dev/zero of="$cached" bs=4096 seek=$(($(wc -c <"$cached") * eighths / 8 / 4096)) count=2 conv=notrunc status=none
        hello | agree - first.raw
    done
}

@test "a Danish voice is given the glottal catch that Piper gives it" {
    cp "$OLD" da.onnx && jq '.espeak.voice = "da" | .language.code = "da_DK"' "$OLD.json" >da.onnx.json
    [[ $(echo Afghanistan | tts-g2p -v da.onnx --plain) == ˀɑ* ]]
    differ <(echo ˀɑ | tts-acoustic -v da.onnx) <(echo ɑ | tts-acoustic -v da.onnx)
}
