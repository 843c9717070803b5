#!/usr/bin/env bats
# The kernels, the networks, and the stages that run them.
load helper

nframes() {
    tts-dump "$@" | grep -vc '^#'
}

@test "every level of the kernels agrees with the reference" {
    "$BUILD/test/kernel/kernels" 1
    "$BUILD/test/kernel/kernels" 2 # which has a row of two values that are nearly equal
}

@test "at every level, weights of any kind survive packing as int8" {
    "$BUILD/test/unit/packing"
}

@test "at every level, Winograd's pairs make the true convolution" {
    "$BUILD/test/unit/winograd"
}

@test "at every level, the networks match their PyTorch definitions and stream exactly" {
    for level in scalar avx2 avx512; do
        TTS_CPU=$level TTS_VOICE=$VOICE "$BUILD/test/unit/models" "$DATA/reference.net" \
            fastspeech transformer source-filter melgan wavernn wavernn-small griffin-lim
    done
}

@test "at every level, the source-filter for Kokoro matches its PyTorch definition" {
    for level in scalar avx2 avx512; do
        TTS_CPU=$level "$BUILD/test/unit/kokoro_filter" "$DATA/kokoro-filter.net"
    done
}

@test "--time-symbols times each symbol in place of the words, and leaves the audio as it was" {
    printf 'ʃiː sˈɛd. nˈəʊ!\twords=0-3:She mark:3-4:here 4-8:said 10-12:No\n' >ipa
    tts-acoustic --time-symbols ipa | tts-vocode --sentence-pause 0 --timings times -o timed.wav
    tts-acoustic ipa | tts-vocode --sentence-pause 0 -o plain.wav
    agree timed.wav plain.wav
    same "$(jq -j .word times)" '^ʃi sˈɛd.$^nˈO!$'
    same "$(jq -s '[.[].start] == [0, .[:-1][].end]' times)" true
    holds "($(jq -s '.[-1].end' times) - $(soxi -D timed.wav)) ^ 2 < 0.002 ^ 2"
}

@test "int8 frames stay close to float frames, at every level" {
    echo 'ʃiː sˈɛd, dʒˈʌmp!' >ipa
    # The mean of each band, which a frame more or less hardly moves.
    spectrum() {
        tts-acoustic "$@" ipa | tts-dump | awk '!/^#/ { n++; for (i = 1; i <= NF; i++) s[i] += $i }
            END { for (i = 1; i <= 80; i++) print s[i] / n }'
    }
    spectrum --precision float >exact
    for level in scalar avx2 avx512; do
        gap=$(TTS_CPU=$level spectrum | paste exact - | awk '{ d += ($1 - $2) ^ 2 } END { print sqrt(d / NR) }')
        holds "$gap > 0 && $gap < 0.1"
    done
}

@test "TTS_CPU lowers the level" {
    same "$(TTS_CPU=scalar tts-say --stats -o /dev/null a 2>&1 | jq -r .kernels)" scalar
    TTS_CPU=sparc fails 1 "TTS_CPU is 'sparc'" tts-say -o /dev/null a
}

@test "the frames are 80 bands of log-mel, with a hop of samples for each" {
    echo 'həlˈəʊ wˈɜːld.' | tts-acoustic >said.mel
    tts-dump said.mel >text
    grep -qx '# word frames [0-9]*-[0-9]* bytes 0-10 həlˈəʊ' text
    same "$(grep -v '^#' text | awk '{ print NF }' | uniq)" 80
    is_empty "$(grep -v '^#' text | tr ' ' '\n' | awk '$1 < -13 || $1 > 3')"
    same "$(tts-vocode --raw said.mel | wc -c)" $(($(nframes said.mel) * 512))
}

@test "--speed and --rate scale the length" {
    head -n 8 "$DATA/prose.txt" >text
    for model in fastspeech transformer; do
        usual=$(frames --model $model <text | nframes)
        for speed in 0.25 1.1 2 6; do
            holds "($(frames --model $model --speed $speed <text | nframes) - $usual / $speed) ^ 2 < 25"
        done
    done
    wpm=$(tts-voice info | sed -n 's/^words-per-minute: //p')
    agree <(frames -r $((2 * wpm)) <text) <(frames --speed 2 <text)
    fails 1 'words a minute' tts-acoustic -r 5000 /dev/null
}

@test "--pitch moves the lowest harmonic by so many semitones, and leaves the length" {
    echo 'We were all alone in May.' >text
    lowest() {
        frames --model "$1" --pitch "$2" <text | lowest_harmonic
    }
    for model in fastspeech transformer; do
        for semitones in -4 4; do
            # The median, since in some frames that peak is not the first harmonic.
            moved=$(paste <(lowest $model "$semitones") <(lowest $model 0) | awk '$1 && $2 { print 12 * log($1 / $2) / log(2) }' | median)
            holds "($moved - $semitones) ^ 2 < 1"
        done
        same "$(frames --model $model --pitch 4 <text | nframes)" "$(frames --model $model <text | nframes)"
    done
}

@test "symbols that the voice was not trained on become their nearest, or are named" {
    export TTS_VOICE=lj
    values() {
        echo "$1" | tts-acoustic | tts-dump | grep -v '^#'
    }
    agree <(values 'gˈoʊ bˈæk wˈɔːɾɚ') <(values 'ɡˈəʊ bˈak wˈɔːdəɹ')
    fails 1 "line 1: .*'H' (U+0048)" tts-acoustic <(echo Hello)
    fails 1 'U+005E' tts-acoustic <(echo 'a^')
}

@test "words in other scripts are spoken, one way or another" {
    tts-say --timings words.json -o /dev/null 'Привет 你好 γεια नमस्ते 안녕 ქართ שלום مرحبا Llanelli Bach'
    same "$(jq 'select(.end > .start)' words.json | jq -s length)" 10
}

@test "a line longer than a sentence is cut between words, and all are spoken" {
    printf 'and ðˈɛn wiː wˈɔːkt ˈɒn %.0s' $(seq 60) | tts-acoustic --speed 4 | tts-dump >text
    same "$(grep -c '^# word' text)" 300
    holds "$(grep -c '^# sentence end' text) >= 4"
    is_empty "$(awk '/^# word/ { split($4, at, "-"); if (at[2] <= at[1]) print }' text)"
}

@test "a cut frame stream is an error wherever it is cut, and leaves no file" {
    echo Hello. | frames >said.mel
    for size in 1 15 16 100 1316 2000 $(($(wc -c <said.mel) - 8)) $(($(wc -c <said.mel) - 1)); do
        fails 1 "cut short after $size bytes" tts-vocode -o out.wav <(head -c "$size" said.mel)
        [ ! -e out.wav ]
    done
    fails 1 'cut short' tts-dump <(head -c 2000 said.mel)
}

@test "a foreign or damaged frame stream is named" {
    echo Hello. | frames >said.mel
    fails 1 'not a frame stream' tts-vocode "$DATA/prose.txt"
    fails 1 'not UTF-8' tts-acoustic said.mel
    fails 1 'data after its end' tts-vocode <(cat said.mel said.mel)
    damaged() {
        cp said.mel bad.mel && overwrite bad.mel "$1" "$2" && fails 1 "$3" tts-vocode bad.mel
    }
    damaged 12 '\x09' 'version 9'
    damaged 16 '\x63' 'unknown type'
    damaged 23 '\x7f' 'over 1 MiB'
    damaged 36 'LOG' 'LOG-mel.*source-filter takes'
    damaged $(($(wc -c <said.mel) - 12)) '\0\0\xc0\x7f' NaN
}
