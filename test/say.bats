#!/usr/bin/env bats
# tts-say, and what comes out of the last stages: files, levels, pauses and word times.
# shellcheck disable=SC2016 # dollar signs are money
load helper

@test "the pipes and tts-say give the same bytes, and the same timings" {
    frames <"$DATA/prose.txt" | tts-vocode --timings piped.json >piped.wav
    tts-say -f "$DATA/prose.txt" -o said.wav --timings said.json
    agree piped.wav said.wav
    agree piped.json said.json
    tts-say -o - <"$DATA/prose.txt" >untimed.wav
    agree said.wav untimed.wav
}

@test "they do with every option set, too" {
    echo 'Red and 101 green. Blue!' >text
    tts-normalize --language en-GB --lines text | tts-g2p --language en-GB |
        tts-acoustic --speed 1.3 --pitch -2 --precision float --model fastspeech --speaker 0 --noise 0 |
        tts-vocode --precision float --seed 7 --volume 2 --sentence-pause 0.1 --sample-rate 16000 --vocoder source-filter >piped.wav
    tts-say -f text --language en-GB --lines --speed 1.3 --pitch -2 --precision float --seed 7 --volume 2 \
        --sentence-pause 0.1 --sample-rate 16000 -o said.wav
    agree piped.wav said.wav
}

@test "a sentence sounds the same wherever it stands, and the pause lies between" {
    agree <(tts-say --raw --sentence-pause 0.5 Red door. Blue sky.) \
        <(tts-say --raw Red door. && head -c 22050 /dev/zero && tts-say --raw Blue sky.)
}

@test "a pause note adds that much silence" {
    same "$(printf 'a\tpause=2000ms\n' | tts-acoustic | tts-vocode --raw | wc -c)" \
        $(($(echo a | tts-acoustic | tts-vocode --raw | wc -c) + 88200))
}

@test "the seed changes the noise" {
    differ <(tts-say --raw --seed 1 Hiss) <(tts-say --raw Hiss)
}

@test "WAV in a pipe has one header, and the samples of the file" {
    tts-say -o file.wav 'Red. Green. Blue.'
    tts-say -o - 'Red. Green. Blue.' | cat >piped.wav
    agree <(tail -c +45 file.wav) <(tail -c +45 piped.wav)
    same "$(od -An -tx4 -j40 -N4 piped.wav)" ' ffffffff'
    agree <(sox -V1 piped.wav -t raw -) <(tail -c +45 file.wav)
}

@test "the extension chooses the format, and each holds the speech" {
    tts-say -o said.wav 'The quick brown fox.'
    for pair in flac:fLaC ogg:vorbis opus:OpusHead MP3:LAME rf64:RF64; do
        tts-say -o "said.${pair%:*}" 'The quick brown fox.'
        grep -qa "${pair#*:}" "said.${pair%:*}"
        sndfile-convert -pcm16 "said.${pair%:*}" back.wav
        holds "($(soxi -D back.wav) - $(soxi -D said.wav)) ^ 2 < 0.001"
        holds "($(level back.wav 'RMS *amplitude' norm) / $(level said.wav 'RMS *amplitude' norm) - 1) ^ 2 < 0.04"
    done
    agree <(tts-say --format flac 'The quick brown fox.' | sox -t flac - -t raw -) <(tail -c +45 said.wav)
    fails 2 "no format 'aac'" tts-say -o said.aac Hello
    fails 2 'opus cannot be at 22050 Hz' tts-say -o said.opus --sample-rate 22050 Hello
}

@test "Opus and MP3 have the same bytes at any number of threads, the right length, and no seams" {
    # With no pauses, the joins between segments have to fall in the speech.
    options=(-f "$DATA/sentences.txt" --sentence-pause 0 --sample-rate 24000)
    tts-say "${options[@]}" -o said.wav
    holds "$(soxi -D said.wav) > 50"
    for format in opus mp3; do
        tts-say "${options[@]}" --threads 1 -o one.$format && tts-say "${options[@]}" --threads 3 -o three.$format
        agree one.$format three.$format
        ffmpeg -v error -y -i one.$format -ar 24000 file.wav
        same "$(soxi -s file.wav)" "$(soxi -s said.wav)"
        # A stream is one segment, so its error is that of the codec alone. MP3's is not trimmed.
        tts-say "${options[@]}" --format $format | cat >stream.$format
        ffmpeg -v error -y -i stream.$format -ar 24000 whole.wav
        sox whole.wav stream.wav trim "$([ $format = mp3 ] && echo 1681 || echo 0)s"
        for kind in file stream; do sox -m -v 1 said.wav -v -1 $kind.wav $kind-error.wav; done
        holds "$(level file-error.wav RMS.*amp) < 1.05 * $(level stream-error.wav RMS.*amp)"
        holds "$(level file-error.wav Maximum.amp) < 1.5 * $(level stream-error.wav Maximum.amp)"
        holds "$(level file-error.wav RMS.*amp) < 0.5 * $(level said.wav RMS.*amp)"
    done
}

@test "--sample-rate keeps the length and the times" {
    tts-say -o usual.wav --timings usual.json 'One two. Three.'
    tts-say -o high.wav --timings high.json --sample-rate 48000 'One two. Three.'
    same "$(soxi -r high.wav)" 48000
    holds "($(soxi -D high.wav) - $(soxi -D usual.wav)) ^ 2 < 1e-7"
    holds "($(jq -s 'last.end' high.json) - $(jq -s 'last.end' usual.json)) ^ 2 < 1e-5"
}

@test "the level is steady from sentence to sentence, and never clips" {
    head -n 6 "$DATA/sentences.txt" | while read -r sentence; do
        tts-say -o said.wav "$sentence"
        rms=$(level said.wav 'RMS *amplitude')
        holds "$rms > 0.06 && $rms < 0.13"
    done
    tts-say -o loud.wav --volume 10 -f "$DATA/prose.txt"
    holds "$(level loud.wav 'Maximum amplitude') <= 0.891 && $(level loud.wav 'Minimum amplitude') >= -0.891"
    holds "$(level loud.wav 'RMS *amplitude') > 0.2"
}

@test "timings give each source word, its bytes, and rising times" {
    printf '\xef\xbb\xbf“Café” cost $4.50\r\nin 1907, out of the\\blue.' >text
    tts-say -f text -o said.wav --timings words.json
    same "$(jq -r .word words.json | paste -sd' ')" 'Café cost $4.50 in 1907 out of the\blue'
    jq -r '"\(.byte_start) \(.byte_end) \(.word)"' words.json | while read -r from to word; do
        same "$(head -c "$to" text | tail -c +$((from + 1)))" "$word"
    done
    jq -se --argjson total "$(soxi -D said.wav)" 'all(.end > .start) and ([.[] | .start, .end] + [$total] | . == sort)' words.json
}

@test "words are timed where the sound is" {
    tts-say -o said.wav --timings words.json --sentence-pause 1 'Ball. Door. Lawn.'
    jq -r '"\(.start) \(.end)"' words.json | while read -r start end; do
        holds "$(level said.wav 'RMS *amplitude' trim "$start" "=$end") > 0.05"
    done
    holds "$(level said.wav 'RMS *amplitude' trim "$(jq -s '.[0].end + 0.1' words.json)" "=$(jq -s '.[1].start - 0.1' words.json)") < 0.005"
}

@test "empty input succeeds at every stage" {
    frames </dev/null | tts-vocode >piped.wav
    same "$(soxi -s piped.wav)" 0
    for text in '' ' ' '...' '***'; do
        tts-say -o said.wav "$text"
        agree piped.wav said.wav
    done
    tts-vocode /dev/null >nothing.wav
    agree piped.wav nothing.wav
}

@test "a megabyte with no punctuation is spoken whole" {
    awk 'BEGIN { for (i = 0; i < 46000; i++) printf "and then we walked on " }' >text
    tts-say -v "$BUILD/test/tiny.voice" --speed 6 -f text -o /dev/null --timings words.json
    same "$(wc -l <words.json)" 230000
    same "$(tail -n 1 words.json | jq .byte_end)" 1011999
}

@test "a full disk is one line, and leaves the old file as it was" {
    for format in wav flac ogg opus mp3; do
        fails 1 'No space left' tts-say -o /dev/full --format "$format" Hello
        mkdir "$format" && echo old >"$format/said.$format"
        fails 1 'File too large' bash -c "ulimit -f 8 && tts-say -f '$DATA/prose.txt' -o $format/said.$format"
        same "$(ls -A "$format") $(cat "$format"/*)" "said.$format old"
    done
    for program in tts-normalize tts-g2p tts-acoustic; do
        fails 1 'standard output: No space left' bash -c "echo a | $program >/dev/full"
    done
    fails 1 'No space left' tts-say -o said.wav --timings /dev/full Hello
    [ ! -e said.wav ]
}

@test "a run that is killed leaves no file" {
    mkdir out && mkfifo text
    tts-say -f text -o out/said.wav --timings - >words.json 3>&- &
    { echo 'Hello there.' && eventually test -s words.json && kill -9 $!; } >text
    wait $! || true
    is_empty "$(ls -A out)"
}

@test "writing through a link keeps the link, and the file's mode" {
    echo old >real.wav && chmod 600 real.wav && ln -s real.wav link.wav
    tts-say -o link.wav Hello
    [ -L link.wav ]
    same "$(stat -c %a real.wav) $(head -c 4 real.wav)" '600 RIFF'
}

@test "what comes before a fault in the text is still spoken" {
    printf 'Red. Green. Blue. Then \xff' >text
    run -1 bash -c 'tts-say --raw -f text >said.raw'
    agree said.raw <(tts-say --raw Red. Green. Blue.)
}
