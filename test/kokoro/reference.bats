#!/usr/bin/env bats
# The real Kokoro model, beside onnxruntime. make check-kokoro runs this, with $PYTHON.
export HF_HOME=${HF_HOME:-$HOME/.cache/huggingface}
load ../helper

export XDG_DATA_HOME=$BATS_FILE_TMPDIR/data

@test "at float, Kokoro's lengths and samples are onnxruntime's" {
    printf '%s\n' 'Yes.' '“Is the ferry late,” she asked, “or are we early?”' >sentences
    "$PYTHON" -B "$ROOT/test/kokoro/reference.py" "$BUILD" sentences
}

# This uses the voice that the first test installed.
@test "the source-filter is the default, and each band of its speech is within 6 dB of the generator's" {
    tts-voice info af_random | grep -x 'vocoders: source-filter istftnet'
    local text='She sold the ferry to a fisherman.' usual exact
    tts-say -v af_random -o usual.wav "$text"
    tts-say -v af_random -o exact.wav --vocoder istftnet "$text"
    same "$(soxi -s usual.wav)" "$(soxi -s exact.wav)"
    for band in 100-500 500-2000 2000-5000 5000-10000; do
        usual=$(level usual.wav 'RMS *amplitude' sinc $band)
        exact=$(level exact.wav 'RMS *amplitude' sinc $band)
        holds "$exact > 0.0005 && $usual > 0.5 * $exact && $usual < 2 * $exact"
    done
}

@test "the silence at the ends of a sentence is cut" {
    tts-say -v af_random -o said.wav 'The ball is round.'
    sox said.wav trimmed.wav silence 1 0 -55d reverse silence 1 0 -55d
    holds "$(soxi -D trimmed.wav) > 0.5 && $(soxi -D said.wav) - $(soxi -D trimmed.wav) < 0.2"
}
