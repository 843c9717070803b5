#!/usr/bin/env bats
# Playing, into a private PulseAudio whose null sink is recorded, and into an ALSA file.
# shellcheck disable=SC2016 # dollar signs are money
load helper

start_server() {
    # The path of a socket must be short.
    PULSE_RUNTIME_PATH=$(mktemp -d /tmp/tts.XXXXXX)
    export PULSE_RUNTIME_PATH PULSE_SERVER=unix:$PULSE_RUNTIME_PATH/native
    pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --realtime=no --high-priority=no --disable-shm \
        -L "module-native-protocol-unix auth-anonymous=1 socket=$PULSE_RUNTIME_PATH/native" \
        -L 'module-null-sink sink_name=first rate=22050 channels=1 format=s16le' \
        -L 'module-null-sink sink_name=second rate=22050 channels=1 format=s16le' \
        >server.log 2>&1 3>&- &
    server=$!
    eventually pactl set-default-sink first 2>/dev/null
    parec -d "${1:-first}.monitor" --raw --format=s16le --rate=22050 --channels=1 --latency-msec=20 >heard.raw 3>&- &
    recorder=$!
    eventually test -s heard.raw
}

teardown() {
    kill "${recorder:-}" "${server:-}" "${player:-}" 2>/dev/null || true
    wait
    rm -rf "${PULSE_RUNTIME_PATH:-}"
}

# The samples that are not 0, one on each line: what is left when silences are ignored.
sound() {
    od -An -v -td2 -w2 "$@" | awk '$1 != 0 { print $1 }'
}

heard_exactly() {
    agree <(sound heard.raw) <(sound "$@")
}

playing() {
    [ -n "$(pactl list short sink-inputs)" ]
}

stopped() {
    ! playing
}

@test "the five-stage pipeline plays every sample, and drains before it exits" {
    start_server
    echo 'It cost $4.50 in 1907.' | frames | tts-vocode | tee said.wav | tts-play
    eventually heard_exactly -j44 said.wav
}

@test "tts-say plays what it would write, on the device named" {
    start_server second
    tts-say --raw -o said.raw 'Red. Green.'
    run -0 tts-say --device second 'Red. Green.'
    is_empty "$output"
    eventually heard_exactly said.raw
}

@test "audio longer than the ring is played whole" {
    start_server
    sox -D -n -r 22050 -b 16 -c 1 long.wav synth 6.5 sine 200-900 vol 0.5
    tts-play long.wav
    eventually heard_exactly -j44 long.wav
}

@test "a sound shorter than the pre-buffer is played" {
    start_server
    sox -D -n -r 22050 -b 16 -c 1 click.wav synth 100s square 500 vol 0.5
    tts-play click.wav
    eventually heard_exactly -j44 click.wav
}

@test "an underrun is silence; an idle stream stops, and restarts with nothing lost" {
    start_server
    tts-say -o - 'One. Two.' | cat >said.wav
    mkfifo audio
    tts-play audio 3>&- &
    player=$!
    {
        head -c 10044 said.wav
        eventually playing
        sleep 0.5
        tail -c +10045 said.wav | head -c 10000
        eventually stopped
        tail -c +20045 said.wav
    } >audio
    wait "$player"
    eventually heard_exactly -j44 said.wav
}

@test "Ctrl-C stops the sound" {
    start_server
    sox -D -n -r 22050 -b 16 -c 1 minute.wav synth 60 square 300 vol 0.5
    env --default-signal=INT tts-play minute.wav 3>&- &
    player=$!
    eventually playing
    kill -INT "$player"
    wait "$player" || status=$?
    same "$status" 130
    eventually stopped
    holds "$(sound heard.raw | wc -l) < 5 * 22050"
}

@test "a server that dies is an error" {
    start_server
    sox -D -n -r 22050 -b 16 -c 1 minute.wav synth 60 square 300
    (eventually playing && kill -9 "$server") 3>&- &
    fails 1 'audio device' tts-play minute.wav
}

@test "what came before a cut is played, and then the cut is an error" {
    start_server
    tts-say -o said.wav 'Hello there.'
    head -c 20044 said.wav >cut.wav
    fails 1 'cut short in its samples' tts-play cut.wav
    eventually heard_exactly -j44 cut.wav
}

@test "other depths of WAV play as their 16-bit samples" {
    start_server
    tts-say -o said.wav 'Hi.'
    sox said.wav -b 24 deep.wav
    sox said.wav -e float float.wav
    tts-play deep.wav
    tts-play float.wav
    tail -c +45 said.wav >said.raw
    eventually heard_exactly said.raw said.raw
}

@test "--list-devices names the sinks, and an unknown one is an error" {
    start_server
    same "$(tts-play --list-devices | cut -f1 | xargs)" 'first second null'
    fails 1 "no audio device 'third'" tts-say --device third Hello
}

@test "with no sound server, it plays through ALSA" {
    printf 'pcm.!default { type file; slave.pcm { type null }; file "%s"; format raw }\n' "$PWD/heard.raw" >alsa.conf
    tts-say -o said.wav 'Hello there.'
    ALSA_CONFIG_PATH=$PWD/alsa.conf tts-play said.wav
    heard_exactly -j44 said.wav
}

@test "a missing device is one line, unless there is nothing to play" {
    fails 1 'audio device' tts-say Hello
    tts-say -o said.wav Hello
    fails 1 'audio device' tts-play said.wav
    tts-play </dev/null
    tts-say </dev/null
    tts-play --device null said.wav
}

@test "foreign and damaged input is named" {
    fails 1 'not WAV' tts-play --device null "$DATA/prose.txt"
    tts-say -o said.wav Hello
    fails 1 'cut short in its header' tts-play --device null <(head -c 30 said.wav)
    sox said.wav -e u-law law.wav
    fails 1 'encoding 7' tts-play --device null law.wav
    overwrite said.wav 22 '\0\0'
    fails 1 '0 channels' tts-play --device null said.wav
}

@test "a streamed WAV is read past 4 GiB" {
    seconds=$({ tts-say -o - </dev/null | cat && head -c 4410000000 /dev/zero; } |
        tts-play --device null --stats 2>&1 | jq .audio_seconds)
    holds "$seconds == 100000"
}

@test "a run that writes a file does not load the audio library" {
    LD_DEBUG=files tts-say -o said.wav Hello 2>loaded
    grep -q libsndfile loaded
    run -1 grep -E 'cubeb|pulse|asound|soxr' loaded
}
