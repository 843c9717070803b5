#!/usr/bin/env bats
# What all the programs have in common.
load helper

@test "each has --help and --version, and its page describes every option" {
    for path in "$BUILD"/bin/*; do
        name=${path##*/}
        [[ $("$name" --version) == "$name "[0-9]* ]]
        "$name" --help >help
        grep -o -- ' --[a-z-]*' help | cut -c3- | while read -r option; do
            grep -Eq -- "Fl $option( |$)" "$ROOT/man/$name.1" || is_empty "$name has no -$option in its page"
        done
        fails 2 "^$name: there is no option --nonsense" "$name" --nonsense
    done
}

@test "a fault of usage is exit 2" {
    fails 2 "takes a number, not 'fast'" tts-say --speed fast Hello
    fails 2 'takes a number' tts-say --volume nan Hello
    fails 2 'speed must be from 0.25 to 6' tts-acoustic --speed 0
    fails 2 'whole number' tts-vocode --threads 1.5
    fails 2 'threads must be' tts-vocode --threads 100000
    fails 2 'int8 or float' tts-vocode --precision double
    fails 2 'needs a value' tts-say -o
    fails 2 'not both' tts-say -f text Hello
    fails 2 'cannot both go' tts-vocode --timings -
    fails 2 'one file' tts-g2p a b
}

@test "a file that cannot be read or written is named, on one line" {
    fails 1 'cannot read no?file: No such file' tts-normalize $'no\nfile'
    fails 1 'Is a directory' tts-say -o out.wav -f .
    fails 1 'cannot write no/out.wav: No such file' tts-say -o no/out.wav Hello
}

@test "success is silent" {
    is_empty "$({ echo Hello | frames | tts-vocode | tts-play --device null; } 2>&1)"
}

@test "a closed reader gives SIGPIPE, and no message" {
    cat "$DATA/sentences.txt" "$DATA/sentences.txt" >text
    run -141 bash -o pipefail -c 'tts-say -f text -o - | head -c 1 >/dev/null'
    is_empty "$output"
}

@test "binary is never written to a terminal" {
    for command in 'tts-say -o - Hello' 'tts-acoustic /dev/null' 'tts-vocode /dev/null'; do
        run -1 script -qec "$command" /dev/null </dev/null
        [[ $output == *'binary data to a terminal'* ]]
    done
}

@test "--stats is one line of JSON" {
    tts-say --stats -o said.wav Hello there 2>stats
    same "$(wc -l <stats)" 1
    holds "($(jq .audio_seconds stats) - $(soxi -D said.wav)) ^ 2 < 1e-6"
    jq -e '.load_seconds > 0 and .first_output_seconds > 0 and .busy_seconds > 0 and .blocked_seconds >= 0
        and .peak_memory_bytes > 0 and any(.layers[]; .name == "decoder" and .gmac_per_second > 0)' stats
    same "$(echo Hello there | frames --stats 2>&1 >/dev/null | jq .audio_seconds)" "$(jq .audio_seconds stats)"
}

@test "bash completes options, voices and subcommands" {
    offers() {
        bash -c '. "$ROOT/cmd/completions/tts.bash"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _tts "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"' - "$@"
    }
    same "$(offers tts-say --spe)" '--speaker --speed --spell'
    same "$(offers tts-book -v co)" cori
    same "$(offers tts-say --voice = j)" john
    same "$(offers tts-voice i)" 'info import'
    is_empty "$(offers tts-say -f cha)"
}

@test "so does zsh" {
    cat >typist <<'END'
zmodload zsh/zpty
zpty shell zsh -fi
zpty -w shell 'fpath+=($ROOT/cmd/completions); autoload compinit; compinit -Du; echo RE""ADY'
zpty -r shell seen '*READY*'
zpty -w shell $'tts-say -v co\t --sample-r\t 8000 -o said.wav a; exit'
zpty -r shell
END
    timeout 60 zsh typist
    agree said.wav <(tts-say -v cori --sample-rate 8000 -o wanted.wav a && cat wanted.wav)
}

@test "no command writes over one of its inputs, under any name" {
    export XDG_CONFIG_HOME=$PWD/config
    mkdir -p config/tts && echo 'a = b' | tee config/tts/lexicon >lexicon
    echo Hello >notes && ln -s notes soft && ln notes hard
    cp "$BUILD/test/tiny.voice" own.voice && cp "$DATA"/piper/old.onnx{,.json} .
    tts-acoustic -v ./own.voice <<<həlˈəʊ >said && tts-say -o said.wav Hello
    inputs=(notes lexicon config/tts/lexicon own.voice old.onnx old.onnx.json said said.wav)
    before=$(cksum "${inputs[@]}")
    while read -r command; do
        [[ $command != tts-book* ]] || built_with BOOKS || continue
        fails 2 'same file as the input' bash -c "$command"
    done <<'END'
tts-say -f notes -o notes
tts-say -f notes -o ./config/../notes
tts-say -f notes -o soft
tts-say -f soft -o hard
tts-say -o notes <notes
tts-say -f notes -o out.wav --timings notes
tts-say --lexicon lexicon -o lexicon Hello
tts-say -o config/tts/lexicon Hello
tts-say -v own.voice -o out.wav --timings own.voice Hello
tts-say -v old.onnx -o out.wav --timings old.onnx.json Hello
tts-say -f notes --raw >>notes
tts-vocode said -o said
tts-vocode said -o out.wav --timings own.voice
tts-dump said --npy said
tts-dump --png said <said
tts-normalize notes >>notes
tts-mel said.wav >>said.wav
tts-book notes --list >>notes
tts-book notes --cover said.wav -o said.wav
END
    same "$(cksum "${inputs[@]}")" "$before"
    [ ! -e out.wav ]
}

@test "two outputs cannot go to one file, under any name" {
    ln -s . here
    fails 2 'cannot both go' tts-say -o z.wav --timings ./z.wav Hello
    fails 2 'cannot both go' tts-say -o z.wav --timings here/z.wav Hello
    fails 2 'cannot both go' tts-say --raw --timings /dev/stdout Hello
    fails 2 'cannot both go' tts-dump --png z --npy ./z
    tts-say -o /dev/null --timings /dev/null Hello
}
