#!/usr/bin/env bats
# Frames from recordings, through each vocoder, and to and from other forms.
load helper

values() {
    tts-dump "$@" | grep -v '^#'
}

# gap A.mel B.mel: the mean difference of their values, where the first are not near silence
gap() {
    paste <(values "$1") <(values "$2") | awk '{ for (i = 1; i <= 80; i++) if ($i > -7) {
        d = $i - $(i + 80); sum += d < 0 ? -d : d; n++ } } END { print sum / n }'
}

# npy DICT: a header; the values follow on standard input
npy() {
    printf '\x93NUMPY\x01\x00\x76\x00%-117s\n' "$1" && cat
}

@test "each vocoder gives back the frames that it was given" {
    # lj has them all, and the volume undoes its gain.
    echo 'The quick brown fox jumps.' | tts-g2p -v lj | tts-acoustic >said.mel
    for pair in source-filter:0.45 melgan:0.45 wavernn:0.55 wavernn-small:0.55 griffin-lim:0.15; do
        tts-vocode --vocoder "${pair%:*}" --volume 0.8333 said.mel | tts-mel >heard.mel
        same "$(values heard.mel | wc -l)" "$(values said.mel | wc -l)"
        holds "$(gap said.mel heard.mel) < ${pair#*:}"
    done
}

@test "every model with every vocoder gives the same bytes through the pipes, in tts-say, and on threads" {
    export TTS_VOICE=lj
    echo 'Red door. Blue sky! Green field?' >text
    for model in fastspeech transformer; do
        frames --model $model <text >said.mel
        for vocoder in source-filter melgan wavernn wavernn-small griffin-lim; do
            tts-say --model $model --vocoder $vocoder --threads 2 --raw -f text >said.raw
            [ -s said.raw ]
            tts-vocode --vocoder $vocoder --threads 1 --raw said.mel | agree - said.raw
        done
    done
}

@test "WaveRNN's draws follow the seed" {
    echo Hello | frames >said.mel
    for seed in 0 1; do
        tts-vocode --vocoder wavernn-small --seed $seed --raw said.mel >$seed.raw
    done
    differ 0.raw 1.raw
    tts-vocode --vocoder wavernn-small --raw said.mel | agree - 0.raw
}

@test "no frames, however wild or few, make a vocoder pass full scale" {
    for count in 1 2 40; do
        # 1000 and -1000, in runs that do not line up with the frames.
        for _ in $(seq $((count * 16))); do printf '\0\0\x7a\x44\0\0\x7a\x44\0\0\x7a\x44\0\0\x7a\xc4\0\0\x7a\xc4'; done |
            npy "{'descr': '<f4', 'fortran_order': False, 'shape': ($count, 80), }" | tts-dump --from-npy >wild.mel
        for vocoder in source-filter melgan wavernn wavernn-small griffin-lim; do
            tts-vocode --vocoder "$vocoder" -o wild.wav wild.mel
            same "$(soxi -s wild.wav)" $((count * 256))
            holds "$(level wild.wav 'Maximum amplitude') <= 0.891 && $(level wild.wav 'Minimum amplitude') >= -0.891"
        done
    done
}

@test "only the networks in use are packed" {
    export XDG_CACHE_HOME=$PWD/cache
    tts-say --vocoder griffin-lim -o /dev/null Hello
    same "$(find cache -type f | wc -l)" 1
    tts-say -o /dev/null Hello
    same "$(find cache -type f | wc -l)" 2
}

@test "tts-mel matches the PyTorch definition" {
    tts-mel "$DATA/chirp.wav" | values >got
    tts-dump --from-npy "$DATA/chirp.npy" | values >wanted
    same "$(wc -l <got)" "$(wc -l <wanted)"
    is_empty "$(paste got wanted | awk '{ for (i = 1; i <= 80; i++) if (($i - $(i + 80)) ^ 2 > 1e-6) print NR, i }')"
}

@test "tts-mel reads any rate, depth, format and number of channels alike" {
    tts-say -o said.wav 'Sixty fresh fish.'
    tts-mel said.wav >said.mel
    sox said.wav -r 48000 -c 2 -b 24 wide.flac
    sox said.wav -r 44100 -c 6 -e float many.aifc
    for file in wide.flac many.aifc; do
        tts-mel "$file" >other.mel
        holds "$(gap said.mel other.mel) < 0.01"
    done
    tts-say -o - 'Sixty fresh fish.' | tts-mel | agree - said.mel
}

@test "tts-mel has a frame for each whole hop, from none up" {
    for count in 0 255 256 384 385 1000; do
        sox -r 22050 -n -b 16 short.wav synth 1 sine 440 vol 0.5 trim 0 "${count}s"
        same "$(tts-mel short.wav | tts-vocode --raw | wc -c)" $((512 * (count >> 8)))
    done
}

@test "tts-mel names what it cannot read" {
    fails 1 'as audio' tts-mel "$DATA/prose.txt"
    fails 1 'No such file' tts-mel nothing.wav
    tts-say -o said.flac -f "$DATA/prose.txt"
    head -c 100000 said.flac >cut.flac
    fails 1 'cut.flac' tts-mel cut.flac
    sox -n -r 22050 -e float -b 32 nan.wav synth 0.1 sine 440
    overwrite nan.wav $(($(wc -c <nan.wav) - 4)) '\0\0\xc0\x7f'
    fails 1 'NaN' tts-mel nan.wav
}

@test "frames go to NumPy and come back the same" {
    echo Hello there | frames >said.mel
    tts-dump --npy said.npy said.mel
    tts-dump --npy - said.mel | agree - said.npy
    grep -qa "'shape': ($(values said.mel | wc -l), 80)" said.npy
    agree <(tts-dump --from-npy said.npy | tts-vocode -v heart --raw) <(tts-vocode --raw said.mel)
    # The same bytes, described as bands first in Fortran's order.
    tail -c +129 said.npy | npy "{'descr': '<f4', 'fortran_order': True, 'shape': (1, 80, $(values said.mel | wc -l)), }" |
        tts-dump --from-npy | values | agree - <(values said.mel)
}

@test "an array that is not log-mel frames is named" {
    bad() {
        head -c 640 /dev/zero | npy "{'descr': '$1', 'fortran_order': False, 'shape': $2, }" >bad.npy
        fails 1 "$3" tts-dump --from-npy bad.npy
    }
    bad '<i2' '(4, 80)' "type '<i2'"
    bad '<f4' '(4, 40)' 'shape is (4, 40)'
    bad '<f4' '(2, 1, 80)' 'shape is'
    bad '<f4' '(3, 80)' 'cut short'
    fails 1 'not a .npy' tts-dump --from-npy "$DATA/prose.txt"
    head -c 320 /dev/zero | tr '\0' '\377' | npy "{'descr': '<f4', 'fortran_order': False, 'shape': (80,), }" >nan.npy
    fails 1 'frame 0 .* holds -*nan' tts-dump --from-npy nan.npy
}

@test "--png draws a picture of bounded size, for no frames and for many" {
    width() {
        tts-dump --png - | od -An -tu4 --endian=big -j16 -N4
    }
    holds "$(frames </dev/null | width) == 928"
    sox -n -r 22050 -b 16 long.wav synth 200 sine 100-4000 vol 0.5
    holds "$(tts-mel long.wav | width) == 128 + 2154"
    echo Red | frames | tts-dump --png red.png
    echo Red | frames | tts-dump --npy - | tts-dump --from-npy --png unlabelled.png
    same "$(head -c 4 red.png | tail -c 3)" PNG
    differ red.png unlabelled.png
}
