#!/usr/bin/env bats
# tts-serve with its protocols' own libraries. make check-clients runs this, with $PYTHON.
load ../helper

@test "OpenAI's client gets speech, whole and streamed" {
    serve
    no_proxy='*' "$PYTHON" "$ROOT/test/clients/clients.py" openai "$URL"
}

@test "Wyoming's client gets speech, whole and streamed" {
    serve
    "$PYTHON" "$ROOT/test/clients/clients.py" wyoming "${WYOMING##*:}"
}
