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

@test "a text with no sound is a valid reply in each format" {
    serve
    for format in mp3 opus flac wav; do
        post "{\"input\":\"...\",\"response_format\":\"$format\"}" --fail -o "said.$format"
        tts-say -o "file.$format" ...
        tts-vocode -o "empty.$format" /dev/null
        for file in {said,file,empty}."$format"; do ffprobe -v error "$file"; done
    done
    same "$(post '{"input":"...","response_format":"pcm"}' -w '%{http_code}')" 200
}

# status_with CURL-OPTION...
status_with() {
    post '{"input":"a"}' -o /dev/null -D headers -w '%{http_code}' "$@"
}

@test "it answers no web page that it was not told to allow" {
    serve --allow-origin https://app.example --allow-origin http://localhost:3000/
    for header in 'Origin: https://other.example' 'Origin: null' 'Origin: http://localhost:3001' \
        'Origin: https://app.example.other.example' 'Host: other.example:8880' 'Host: localhost.other.example' \
        'Host: 127.0.0.1.other.example' 'Sec-Fetch-Site: cross-site'; do
        same "$(status_with -H "$header")" 403
        run -1 grep -i access-control headers
        same "$(curl -sS --noproxy '*' -o /dev/null -w '%{http_code}' -H "$header" "$URL/audio/voices")" 403
    done
    for header in 'Host: localhost:8880' 'Host: [::1]:8880' 'Host: app.example' 'Origin: http://localhost:3000'; do
        same "$(status_with -H "$header")" 200
    done
    grep -q '^Access-Control-Allow-Origin: http://localhost:3000' headers
    same "$(status_with -X OPTIONS -H 'Origin: https://app.example' -H 'Access-Control-Request-Headers: x-key')" 204
    grep -q '^Access-Control-Allow-Headers: x-key' headers
    fails 2 'an origin is such as' tts-serve --allow-origin app.example
}

@test "a request that comes a byte at a time is dropped" {
    serve --idle-timeout 1
    port=${URL##*:}
    for opening in 'GET /v1/models HTTP/1.1\r\nX: ' 'GET /v1/models HTTP/1.1\r\nHost: localhost\r\n\r\nGET /v1/models HTTP/1.1\r\nX: '; do
        # If it were kept, the bytes would run out and the sending would succeed.
        if { printf '%b' "$opening" && for _ in $(seq 150); do printf x && sleep 0.2; done; } |
            socat -u - "TCP:127.0.0.1:${port%/*}"; then false; fi
    done
}

@test "a Wyoming stream outlasts the idle time, and is told if it is ended" {
    serve --idle-timeout 1
    chunk() { printf '{"type":"synthesize-%s","data":{"text":"Red door. "}}\n' "$@"; }
    same "$({ chunk start chunk && sleep 3 && chunk chunk stop; } | events)" 'audio-start audio-chunk audio-stop synthesize-stopped'
    [[ $(chunk start chunk | events) == *error ]]
    same "$(sleep 2 | events)" error
}

@test "a voice that is replaced is served anew" {
    export XDG_DATA_HOME=$PWD
    mkdir -p tts/voices && cp "$VOICE" tts/voices/own.voice
    serve
    as() { post "{\"input\":\"Red door.\",\"voice\":\"$1\",\"response_format\":\"pcm\"}" --fail; }
    agree <(as own) <(as lj)
    cp "${VOICE%/*}/john.voice" new && mv new tts/voices/own.voice
    agree <(as own) <(as john)
    cp "${VOICE%/*}/cori.voice" tts/voices/own.voice
    agree <(as own) <(as cori)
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

@test "Markdown's blocks are taken by default" {
    serve
    post '{"input":"<think>\nA long plan.\n</think>\nRed.","response_format":"pcm"}' -o thought.raw
    post '{"input":"Red.","response_format":"pcm"}' -o plain.raw
    holds "$(wc -c <plain.raw) > 0"
    agree thought.raw plain.raw
}
