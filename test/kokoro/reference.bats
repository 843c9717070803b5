#!/usr/bin/env bats
# The real Kokoro model, beside onnxruntime. make check-kokoro runs this, with $PYTHON.
export HF_HOME=${HF_HOME:-$HOME/.cache/huggingface}
load ../helper

@test "at float, Kokoro's lengths and samples are onnxruntime's" {
    printf '%s\n' 'Yes.' '“Is the ferry late,” she asked, “or are we early?”' >sentences
    XDG_DATA_HOME=$PWD/data XDG_CACHE_HOME=$PWD/cache \
        "$PYTHON" -B "$ROOT/test/kokoro/reference.py" "$BUILD" sentences
}
