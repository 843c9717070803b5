#!/usr/bin/env bats
# tts-voice's get, import, list and remove. Downloads come from a server that the test starts.
load helper

OLD=$DATA/piper/old.onnx
NAME=pt_PT-tugão-low

setup() {
    begin_test
    export XDG_DATA_HOME=$PWD/data XDG_CACHE_HOME=$PWD/cache
}

teardown() {
    [ -z "${server:-}" ] || kill "$server"
}

stop_server() {
    kill "$server"
    wait "$server" || true
    server=
}

answers() {
    kill -0 "$server" && busybox wget -qO /dev/null "$HF_ENDPOINT/rhasspy/piper-voices/resolve/main/voices.json"
}

# Leaves the voice's files in $FILES.
serve() {
    needs DOWNLOADS
    local top=www/rhasspy/piper-voices/resolve/main
    FILES=$top/pt/tugão
    mkdir -p "$FILES"
    cp "$OLD" "$FILES/v.onnx" && cp "$OLD.json" "$FILES/v.onnx.json"
    printf '# Model card\r\n\r\n* License: CC0 \033[31m\r\n' >"$FILES/MODEL_CARD"
    for file in "$FILES"/*; do
        jq -n --arg path "${file#"$top"/}" --argjson size "$(wc -c <"$file")" --arg md5 "$(md5sum <"$file" | cut -c-32)" \
            '{($path): {size_bytes: $size, md5_digest: $md5}}'
    done | jq -s --arg name "$NAME" '{files: add, language: {code: "pt_PT", name_english: "Portuguese"}, quality: "low",
        num_speakers: 1, aliases: ["former"]} | {($name): ., "../out": .}' >$top/voices.json
    port=$((20000 + RANDOM % 10000))
    busybox httpd -f -p 127.0.0.1:$port -h www 3>&- &
    server=$!
    export HF_ENDPOINT=http://127.0.0.1:$port/ no_proxy=127.0.0.1
    eventually answers
}

@test "get installs a voice and shows its licence; list and remove follow it" {
    serve
    same "$(tts-voice get "$NAME")" "installed: $NAME"$'\n''licence: CC0  [31m'
    agree <(tts-say -v "$NAME" --raw Hello) <(tts-say -v "$OLD" --raw Hello)
    same "$(tts-voice list | grep "^$NAME" | cut -f 4)" installed
    tts-voice remove "$NAME"
    same "$(tts-voice list pt-PT)" "$NAME"$'\tpt-PT\tPortuguese, low, 1 speaker, 0 MB\tavailable'
    same "$(find data cache -type f ! -name '*.voice' ! -name '*.whole' -printf '%f')" piper.tsv
    tts-voice get former | grep -q 'installed: former'
}

@test "get says so when the card cannot be had" {
    serve
    rm "$FILES/MODEL_CARD"
    tts-voice get "$NAME" | grep -q 'MODEL_CARD could not be had'
}

@test "a failed, cut, overlong or wrong download is named, and leaves the installed voice" {
    serve
    tts-voice get "$NAME"
    refused "no voice named 'other'" get other
    overwrite "$FILES/v.onnx" 5000 xyz
    refused 'v.onnx: its checksum' get "$NAME"
    echo more >>"$FILES/v.onnx"
    refused 'longer than it should be' get "$NAME"
    truncate -s 1000 "$FILES/v.onnx"
    refused 'cut short at 1000' get "$NAME"
    rm "$FILES/v.onnx.json"
    refused 'v.onnx.json: .*404' get "$NAME"
    echo '<html>' >www/rhasspy/piper-voices/resolve/main/voices.json
    refused 'not a catalogue' get "$NAME"
    stop_server
    refused 'cannot get .*voices.json' get "$NAME"
}

# misbehave STEP...: puts test/data/flaky-server in front of the files.
misbehave() {
    stop_server
    printf '%s\n' "$@" >steps
    socat "TCP-LISTEN:$port,bind=127.0.0.1,reuseaddr,fork" "EXEC:$DATA/flaky-server" 2>/dev/null 3>&- &
    server=$!
    eventually answers
}

@test "get waits out a busy server, and goes on from where a download was cut" {
    serve
    misbehave busy cut cut whole
    tts-voice get "$NAME"
    size=$(wc -c <"$OLD") && half=$((size / 2))
    same "$(xargs <offsets)" "0 0 $half $((half + (size - half) / 2))"
    agree <(tts-say -v "$NAME" --raw Hello) <(tts-say -v "$OLD" --raw Hello)
    misbehave cut rangeless whole
    tts-voice get "$NAME"
    misbehave busy busy busy busy busy whole
    refused 'v.onnx: .*429' get "$NAME"
}

@test "get refuses a voice of another type of phoneme before it asks for the network" {
    jq '.phoneme_type = "text"' "$OLD.json" >text.onnx.json && cp "$OLD" text.onnx
    OLD=text.onnx serve
    rm "$FILES/v.onnx"
    refused "of the type 'text'" get "$NAME"
}

@test "a name cannot leave the store" {
    serve
    mkdir -p data/tts/voices && touch data/tts/out.voice
    for name in ../out /tmp/out .hidden a.voice $'two\nlines'; do
        refused "cannot be a voice's name" get "$name"
        refused "cannot be a voice's name" import "$OLD" "$name"
        refused "cannot be a voice's name" remove "$name"
    done
    tts-voice get
    run -1 grep -q out cache/tts/piper.tsv
}

@test "import takes the file's name or another, and the licence beside it" {
    cp "$OLD" "$OLD.json" . && echo '* Licence: public domain' >MODEL_CARD
    same "$(tts-voice import old.onnx | xargs)" 'installed: old licence: public domain'
    # As an editor on Windows saves it.
    { printf '\xef\xbb\xbf' && jq . "$OLD.json" | sed 's/$/\r/'; } >old.onnx.json
    tts-voice import old.onnx other
    rm old.onnx
    agree <(tts-say -v old --raw Hello) <(tts-say -v other --raw Hello)
}

@test "import names what is wrong with either file" {
    cp "$OLD" bad.onnx
    refused 'needs its .json beside it: bad.onnx.json' import bad.onnx
    edited() {
        jq "$1" "$OLD.json" >bad.onnx.json && refused "$2" import bad.onnx
    }
    edited '.phoneme_type = "pinyin"' "of the type 'pinyin'"
    edited '.num_symbols = 256' "another voice's: num_symbols is 256 there, and 130"
    edited '.num_speakers = 4' "another voice's: num_speakers"
    edited '.inference.length_scale = "1.5"' 'inference.length_scale'
    edited 'del(.audio)' 'sample_rate'
    edited 'del(.espeak)' 'espeak.voice'
    edited 'del(.phoneme_id_map["^"])' "no id for '^'"
    head -c 200 "$OLD.json" >bad.onnx.json
    refused 'not JSON' import bad.onnx
    cp "$OLD.json" bad.onnx.json
    head -c 100000 "$OLD" >bad.onnx
    refused 'not an ONNX file, or is cut short' import bad.onnx
    LC_ALL=C sed 's/dec\.conv_pre/dec.istft_in/g' "$OLD" >bad.onnx
    refused 'another architecture' import bad.onnx
    LC_ALL=C sed 's/dec\.resblocks\.4\.convs2/dec.resblocks.4.snakes/g' "$OLD" >bad.onnx
    refused 'resblocks.4.convs2.0' import bad.onnx
}

@test "neither a built-in voice nor a trained one can be lost" {
    refused 'built in' remove lj
    refused "no voice named 'none'" remove none
    mkdir -p data/tts/voices && cp "$BUILD/test/tiny.voice" data/tts/voices/old.voice
    refused 'remove it first' import "$OLD"
}

@test "list needs no network, sorts by language, and can be narrowed" {
    tts-voice list >all
    holds "$(grep -c 'available$' all) > 150"
    cut -f 2 all | LC_ALL=C sort -fc
    same "$(tts-voice list en_GB | cut -f 2 | uniq)" en-GB
    is_empty "$(tts-voice list e)"
    agree <(tts-voice list --installed) <(grep 'installed$' all)
}
