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
@test "the silence at the ends of a sentence is cut" {
    tts-say -v af_random -o said.wav 'The ball is round.'
    sox said.wav trimmed.wav silence 1 0 -55d reverse silence 1 0 -55d
    holds "$(soxi -D trimmed.wav) > 0.5 && $(soxi -D said.wav) - $(soxi -D trimmed.wav) < 0.2"
}

@test "the vocoder that ships is the default, and follows the generator on a voice that it has not met" {
    text='The old keeper walked along the narrow bridge, and counted every boat.'
    tts-say -v af_random -o ours.wav "$text"
    agree ours.wav <(tts-say -v af_random --vocoder source-filter -o named.wav "$text" && cat named.wav)
    tts-say -v af_random --vocoder istftnet -o theirs.wav "$text"
    same "$(soxi -s ours.wav)" "$(soxi -s theirs.wav)"
    # With random styles the generator hisses far above the level of speech, and ours does not follow
    # that. So only the lower bands are compared, to within 6 dB.
    for band in 50-500 500-1500 1500-3000; do
        ratio="$(level ours.wav 'RMS *amp' sinc $band) / $(level theirs.wav 'RMS *amp' sinc $band)"
        holds "$ratio > 0.5 && $ratio < 2"
    done
}
