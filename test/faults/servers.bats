#!/usr/bin/env bats
# The resident programs, when an allocation fails: they answer rightly, refuse, or end with one line.
load ../helper
export TTS_VOICE=$BUILD/test/tiny.voice

# start N PROGRAM ARGUMENT...: with the pipe `in` as its input, held open on descriptor 5.
start() {
    rm -f hit && : >out
    timeout 60 env LD_PRELOAD="$BUILD/faults/starve.so" STARVE="$1" STARVED="$PWD/hit" \
        "$BUILD/faults/$2" "${@:3}" <in >out 2>err 3>&- &
    pid=$!
    exec 5>in
}

says_or_dies() {
    grep -aq "$1" out || ! kill -0 "$pid" 2>/dev/null
}

# sweep FUNCTION: which is given N, and sets `answered` unless the answer was wrong.
sweep() {
    mkfifo in
    for ((n = 0; ; n += 1 + n / STRIDE)); do
        status=0 answered=''
        "$1" "$n"
        exec 5>&-
        wait "$pid" || status=$?
        [[ $status = 0 && $answered || $status = 1 && $(wc -l <err) = 1 ]] ||
            { echo "allocation $n gave status $status" && cat err && return 1; }
        [[ $n = 0 || -e hit ]] || break
    done
    holds "$n > 50"
}

ask_server() {
    start "$1" tts-serve --port 0
    eventually says_or_dies http
    export URL
    URL=http://127.0.0.1:$(awk '{ print $2 }' out)/v1
    if grep -q http out && post '{"input":"A bee.","voice":"lj","response_format":"wav"}' --fail >said; then
        [ -e good ] || cp said good
        ! cmp said good || answered=rightly
    else
        answered=no
    fi
    kill "$pid" 2>/dev/null || true
}

ask_module() {
    start "$1" sd_tts
    (printf 'INIT\nSPEAK\n<speak>A bee.</speak>\n.\n' >&5) || true
    eventually says_or_dies '^702 END'
    ! grep -aq '^705 AUDIO' out || answered='in some voice'
}

@test "tts-serve" {
    needs SERVERS
    sweep ask_server
    [ -s good ] # or it refused every time
}

@test "sd_tts" {
    sweep ask_module
}
