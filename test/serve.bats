#!/usr/bin/env bats
# tts-serve, on loopback.
load helper

# refused CODE PATTERN JSON
refused() {
    same "$(post "$3" -o reply -w '%{http_code}')" "$1"
    jq -r .error.message reply | grep -q "$2"
}

events() {
    socat -t 60 - "$WYOMING" | grep -ao '{"type":"[a-z-]*"' | cut -d'"' -f4 | uniq | xargs
}

@test "each format holds the same length of speech" {
    serve
    post '{"input":"The door is red.","voice":"alloy","response_format":"pcm"}' -o said.raw
    seconds=$(wc -c <said.raw | awk '{ print $1 / 48000 }')
    holds "$seconds > 0.6 && $seconds < 2"
    for format in mp3 opus flac wav; do
        post "{\"input\":\"The door is red.\",\"response_format\":\"$format\"}" -o "said.$format"
        ffmpeg -v error -y -i "said.$format" decoded.wav
        holds "($(soxi -D decoded.wav) - $seconds) ^ 2 < 0.02" # MP3 pads both ends
    done
    curl -sS --noproxy '*' "$URL/audio/voices" | jq -e 'any(.voices[]; .id == "cori")'
}

@test "a bad request is told why, and a voice is never a path" {
    serve
    refused 400 'not JSON' '{'
    refused 400 "'input' must be" '{}'
    refused 400 'wrong type' '{"input":"a","speed":"fast"}'
    refused 400 'speed must be' '{"input":"a","speed":7}'
    refused 400 'response_format must be' '{"input":"a","response_format":"aac"}'
    refused 400 'no installed voice' "{\"input\":\"a\",\"voice\":\"$VOICE\"}"
    head -c 2000000 /dev/zero >large
    refused 413 'over 1 MiB' @large
    same "$(echo "{\"type\":\"synthesize\",\"data\":{\"text\":\"a\",\"voice\":{\"name\":\"$VOICE\"}}}" | events)" error
    same "$(echo nonsense | events)" error
}

@test "Wyoming describes, speaks and streams" {
    serve
    echo '{"type":"describe"}' | socat -t 60 - "$WYOMING" | jq -e '.data.tts[0].voices | any(.name == "lj")'
    same "$(printf '{"type":"synthesize","data_length":12}\n{"text":"a"}' | events)" 'audio-start audio-chunk audio-stop'
    same "$(printf '{"type":"synthesize-%s","data":{"text":"Red door. "}}\n' start chunk chunk stop | events)" \
        'audio-start audio-chunk audio-stop synthesize-stopped'
}

@test "a client that does not read holds up nobody, and an idle one is dropped" {
    serve --threads 1 --idle-timeout 2
    jq -Rsc '{type: "synthesize", data: {text: (. * 100)}}' "$DATA/prose.txt" >long
    { cat long && sleep 3; } | socat -u - "$WYOMING" 3>&- &
    same "$(post '{"input":"a"}' -o said.mp3 -w '%{http_code}')" 200
    timeout 30 socat -u "$WYOMING" -
    wait $!
}

@test "a port that is taken, or a voice that is missing, is named" {
    serve
    fails 1 'cannot listen on 127.0.0.1' tts-serve --wyoming-port "${WYOMING##*:}"
    fails 1 nobody tts-serve --port 0 -v nobody
}

# True if no thread of the server runs for two seconds.
is_asleep() {
    before=$(grep -h ctxt_switches /proc/"$SERVER"/task/*/status)
    sleep 2
    [ "$before" = "$(grep -h ctxt_switches /proc/"$SERVER"/task/*/status)" ]
}

@test "a client that leaves cancels its work, and then no thread wakes" {
    serve
    jq -Rsc '{input: (. * 300), speed: 0.25}' "$DATA/prose.txt" >long
    { post @long || true; } 2>/dev/null | head -c 1000 >begun
    same "$(wc -c <begun)" 1000
    is_asleep || is_asleep || is_asleep
}
