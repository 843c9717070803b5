#!/usr/bin/env bats
# Each command, when an allocation, a read or a write fails. make check-faults runs this.
load ../helper
export TTS_VOICE=$BUILD/test/tiny.voice IN=$BATS_FILE_TMPDIR

sweep() {
    XDG_DATA_HOME=${STORE:-$PWD/work} PATH=$BUILD/faults:$PATH "$ROOT/test/faults/sweep" "$@"
}

setup_file() {
    cd "$IN" || return
    echo "I read 2 of Dr. Lee’s. 🙂" >text
    echo 'Lee = lea' >lexicon
    echo 'Es ist 42.' >german
    tts-normalize text | tee words | tts-g2p >phonemes
    echo 'a b.' | tts-acoustic | tee frames | tts-vocode --sample-rate 16000 -o said.wav
    tts-dump --npy frames.npy frames
    printf '# One\n\nA bee.\n\n# Two\n\nA cat.\n' >book.md
    epub
}

@test "tts-normalize" {
    sweep tts-normalize --lexicon "$IN/lexicon" "$IN/text"
    sweep tts-normalize --ssml "$DATA/all.ssml"
    sweep tts-normalize --language de "$IN/german"
}

@test "tts-g2p" {
    sweep tts-g2p "$IN/words"
}

@test "tts-acoustic" {
    sweep tts-acoustic "$IN/phonemes"
}

@test "tts-vocode" {
    sweep tts-vocode -o said.wav --timings times "$IN/frames"
    sweep tts-vocode -o said.mp3 --sample-rate 16000 "$IN/frames"
}

@test "tts-play" {
    sweep tts-play --device null "$IN/said.wav"
}

@test "tts-say" {
    sweep tts-say -o said.wav -f "$IN/text"
}

@test "tts-say, with Kokoro" {
    install_tiny_kokoro
    sweep env XDG_DATA_HOME="$XDG_DATA_HOME" tts-say -v af_test+bm_test -o said.wav Go
}

@test "tts-mel and tts-dump" {
    sweep tts-mel "$IN/said.wav"
    sweep tts-dump --png frames.png "$IN/frames"
    sweep tts-dump --from-npy "$IN/frames.npy"
}

@test "tts-voice" {
    sweep tts-voice import "$DATA/piper/old.onnx"
    sweep tts-voice list
    install_tiny_kokoro
    sweep tts-voice import "$PWD/tiny-kokoro/model.onnx"
    STORE=$XDG_DATA_HOME sweep tts-voice import "$PWD/tiny-kokoro/af_test.bin"
    STORE=$XDG_DATA_HOME sweep tts-voice info af_test+bm_test
}

@test "tts-book" {
    needs BOOKS
    sweep tts-book -o book "$IN/book.md"
    sweep tts-book --export book.md "$IN/book.epub"
}
