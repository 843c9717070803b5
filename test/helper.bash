# Loaded by every test file. Tests run the programs in $BUILD, and see nothing of the user's.
bats_require_minimum_version 1.5.0

ROOT=$(cd "${BASH_SOURCE[0]%/*}/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
export ROOT BUILD DATA=$ROOT/test/data VOICE=$BUILD/share/tts/voices/lj.voice PATH=$BUILD/bin:$PATH
export HOME=$BATS_RUN_TMPDIR XDG_CACHE_HOME=$BATS_RUN_TMPDIR/cache LC_ALL=C.UTF-8
export PULSE_SERVER=unix:$BATS_RUN_TMPDIR/none ALSA_CONFIG_PATH=/dev/null JACK_NO_START_SERVER=1
export JACK_DEFAULT_SERVER=none
unset TTS_VOICE XDG_DATA_HOME XDG_CONFIG_HOME
# Some proxies ask for a timeout of years, but huggingface_hub overflows past 24 days.
[ "${HF_HUB_ETAG_TIMEOUT:-0}" -le 2000000 ] || export HF_HUB_ETAG_TIMEOUT=2000000

# built_with SWITCH: whether configure left that switch on. The Makefile's SWITCHES names them.
built_with() {
    ! grep -qx "#define TTS_$1 0" "$BUILD/config.h"
}

needs() {
    built_with "$1" || skip "this build is without $1"
}

setup() {
    begin_test
}

# The shell forgets the status of a command inside $(...) or <(...), but does run its ERR trap
# there. So the trap leaves a note, and each of the helpers that compare fails if there is one.
begin_test() {
    case ${BATS_TEST_FILENAME##*/} in
    book.bats | audiobook.bats | cast.bats | markup.bats | readalong.bats | sources.bats) needs BOOKS ;;
    serve.bats) needs SERVERS ;;
    esac
    set -o pipefail
    cd "$BATS_TEST_TMPDIR" || return
    local own=()
    eval "own=($(trap -p ERR))"
    # shellcheck disable=SC2064 # bats's own trap goes in now, and the rest is expanded later
    trap "note_failure \$? \"\$BASH_COMMAND\"; ${own[2]}" ERR
}

note_failure() {
    [ "$BASH_SUBSHELL" = 0 ] || echo "status $1 from: $2" >>"$BATS_TEST_TMPDIR/.failed"
    return "$1"
}

nothing_failed() {
    [ -e "$BATS_TEST_TMPDIR/.failed" ] || return 0
    cat "$BATS_TEST_TMPDIR/.failed" >&2
    rm "$BATS_TEST_TMPDIR/.failed"
    return 1
}

# same GOT WANTED, which is not empty
same() {
    nothing_failed || return
    [[ -n $2 && $1 == "$2" ]] || { printf 'got:    %s\nwanted: %s\n' "$1" "$2" >&2 && return 1; }
}

is_empty() {
    nothing_failed || return
    [ -z "$1" ] || { printf 'wanted nothing, and got: %s\n' "$1" >&2 && return 1; }
}

# take_both FILE FILE: copies each, which may be a pipe or -, and fails if either is empty.
take_both() {
    cat -- "$1" >"$BATS_TEST_TMPDIR/.first" && cat -- "$2" >"$BATS_TEST_TMPDIR/.second" && nothing_failed || return
    [[ -s $BATS_TEST_TMPDIR/.first && -s $BATS_TEST_TMPDIR/.second ]] || { echo "$1 or $2 is empty" >&2 && return 1; }
}

# agree FILE FILE, and differ FILE FILE
agree() {
    take_both "$@" || return
    cmp "$BATS_TEST_TMPDIR"/.{first,second} || { diff "$BATS_TEST_TMPDIR"/.{first,second} | head -n 20 >&2 && return 1; }
}

differ() {
    take_both "$@" && ! cmp -s "$BATS_TEST_TMPDIR"/.{first,second}
}

# holds CONDITION, in awk's arithmetic
holds() {
    nothing_failed || return
    awk "BEGIN { exit !($1) }" || { echo "does not hold: $1" >&2 && return 1; }
}

# fails STATUS PATTERN COMMAND...: it exits so, with one line that matches, on standard error.
fails() {
    local wanted=$1 pattern=$2 status=0
    shift 2
    "$@" >"$BATS_TEST_TMPDIR/.out" 2>"$BATS_TEST_TMPDIR/.err" || status=$?
    cat "$BATS_TEST_TMPDIR/.err" >&2
    same "$status" "$wanted" && same "$(wc -l <"$BATS_TEST_TMPDIR/.err")" 1 &&
        grep -q -- "$pattern" "$BATS_TEST_TMPDIR/.err"
}

# refused PATTERN ARGUMENT...: tts-voice fails so, and nothing in the store, ./data, has changed
refused() {
    local before
    before=$(find data -type f -exec cksum {} + 2>/dev/null || true)
    fails 1 "$1" tts-voice "${@:2}"
    same "stored: $(find data -type f -exec cksum {} + 2>/dev/null || true)" "stored: $before"
}

# eventually COMMAND...: retries for up to half a minute.
eventually() {
    for _ in $(seq 600); do
        "$@" && return
        sleep 0.05
    done
    echo "never came true: $*" >&2 && return 1
}

# Text to frames.
frames() {
    tts-normalize | tts-g2p | tts-acoustic "$@"
}

# Mel frames to the place of each one's first peak, or 0. Down there the bands are evenly spaced from
# 0 Hz, so the place follows the pitch.
lowest_harmonic() {
    tts-dump | awk '!/^#/ { for (i = 2; i < 15; i++)
        if ($i > -3 && $i > $(i + 1) && $i > $(i - 1)) break
        print i == 15 ? 0 : i + ($(i + 1) - $(i - 1)) / (4 * $i - 2 * $(i - 1) - 2 * $(i + 1)) }'
}

# Of numbers, one on each line.
median() {
    sort -g | awk '{ x[NR] = $1 } END { print x[int((NR + 1) / 2)] }'
}

# level FILE NAME [EFFECT...]: one of the figures that sox's stat prints, such as 'RMS *amplitude'.
level() {
    sox "$1" -n "${@:3}" stat 2>&1 | awk -v name="$2" '$0 ~ name { print $NF }'
}

# overwrite FILE OFFSET BYTES, with printf's escapes
overwrite() {
    printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

# epub [EDIT FILE [ZIP OPTION]] makes book.epub from the folder tree, with sed's EDIT to one file.
epub() {
    rm -rf tree book.epub && cp -r "$DATA/epub" tree
    [ -z "${1-}" ] || sed -i "$1" "tree/$2"
    (cd tree && zip -qr "${@:3}" ../book.epub mimetype META-INF OPS)
}

# serve OPTION...: starts tts-serve on ports of its own, and sets URL and WYOMING.
serve() {
    needs SERVERS
    tts-serve --port 0 --wyoming-port 0 "$@" >ports 3>&- &
    SERVER=$!
    eventually grep -q wyoming ports
    URL=http://127.0.0.1:$(awk '/http/ { print $2 }' ports)/v1
    WYOMING=TCP:127.0.0.1:$(awk '/wyoming/ { print $2 }' ports)
    export URL WYOMING
}

# A sanitizer's finding shows in the server's status.
teardown() {
    [ -z "${SERVER-}" ] || { kill "$SERVER" && wait "$SERVER"; }
}

# post JSON [CURL OPTION...]
post() {
    curl -sS --noproxy '*' -m 120 --data-binary "$@" "$URL/audio/speech"
}

# text BOOK [OPTION...]: what would be spoken, with | between the lines
text() {
    tts-book --export - "$@" | sed '/^<!--/d; /^$/d; s/\\\(.\)/\1/g' | paste -sd'|'
}

titles() {
    tts-book --list "$@" | sed '/^#/d' | cut -f4 | paste -sd'|'
}

# export_tiny_kokoro FOLDER [SEED]: writes model.onnx, tokenizer.json and three voices' .bin files.
# The model has Kokoro's shape and symbols, but is narrow and has random weights.
export_tiny_kokoro() {
    mkdir -p "$1" && (cd "$1" && "$BUILD/test/tools/tiny-kokoro" "${2:-1}")
}

# Installs that model and its voices, af_test, bm_test and ef_test. Unless XDG_DATA_HOME is set, it
# sets that to a folder of the test's own, or in setup_file to one of the file's own.
install_tiny_kokoro() {
    local top=${BATS_TEST_TMPDIR:-$BATS_FILE_TMPDIR} file
    export XDG_DATA_HOME=${XDG_DATA_HOME:-$top/data}
    export_tiny_kokoro "$top/tiny-kokoro" || return
    for file in model.onnx {af,bm,ef}_test.bin; do
        tts-voice import "$top/tiny-kokoro/$file" >/dev/null || return
    done
}

# variant FILE SED-SCRIPT: writes the tiny voice, with its card edited.
variant() {
    sed "$2" "$DATA/tiny/card" >"$1"
    truncate -s 1024 "$1"
    cat "$DATA"/tiny/*.net >>"$1"
}
