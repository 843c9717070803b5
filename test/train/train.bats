#!/usr/bin/env bats
# The recipes, for a few steps each. make check-training runs this, with $PYTHON.
export HF_HOME=${HF_HOME:-$HOME/.cache/huggingface}
load ../helper
# The packages are installed without bytecode. Unless it is kept, each command compiles PyTorch anew.
export PYTHONPATH=$ROOT PYTHONPYCACHEPREFIX=$BUILD/bytecode
unset PYTHONDONTWRITEBYTECODE
# On a busy machine, several threads spend most of their time spinning as they wait for each other.
export OMP_NUM_THREADS=1

recipes() {
    "$PYTHON" -m voices.train "$@"
}

setup_file() {
    export TEACHER CORPUS=$BATS_FILE_TMPDIR/corpus
    TEACHER=$("$PYTHON" -c 'from huggingface_hub import hf_hub_download as get
voice = "en/en_US/john/medium/en_US-john-medium.onnx"
print([get("rhasspy/piper-voices", name) for name in (voice + ".json", voice)][1])')
    recipes "$BATS_FILE_TMPDIR" --teacher lj --text "$DATA/sentences.txt"
}

work() {
    mkdir "$1" && cp -R "$CORPUS" "$1"
}

@test "the networks' parts do what they say" {
    "$PYTHON" "$ROOT/test/train/parts.py" "$VOICE" "$TEACHER" "$DATA/sentences.txt"
}

@test "from nothing, one command renders, trains, exports and scores every network" {
    echo 'In it' >scored # so short a corpus teaches only the commonest sounds
    head -n 12 "$DATA/sentences.txt" >text
    recipes new --teacher "$TEACHER" --text text --sentences scored \
        --train={fastspeech,transformer,source-filter,melgan,wavernn,wavernn-small}:2 >out 2>progress
    grep -q 'wavernn-small: 100%' progress
    same "$(jq -r 'select(.held_out | objects | all(. >= 0)).network' out | wc -l)" 6
    same "$(jq 'select(.held_out.density).held_out.density * 100 | round' out | xargs)" '20 15'
    same "$(jq 'select(.predicted_mos >= 1 and .seconds > 0).vocoder' out | wc -l)" 6
    tts-voice info new/new.voice >card
    grep -qx 'teacher: en_US-john-medium' card
    grep -qx 'vocoders: source-filter melgan wavernn wavernn-small' card
}

@test "from a voice file, it resumes after a kill, and leaves out the old speaker's networks" {
    work other
    command=(other --from "$VOICE" --train fastspeech:12 --train source-filter:1 --optimiser over9000)
    "$PYTHON" -m voices.train "${command[@]}" --checkpoint-seconds 0 2>/dev/null 3>&- &
    while [ ! -e other/fastspeech.pt ]; do # for however long a busy machine takes
        kill -0 $!
        sleep 0.05
    done
    kill -9 $!
    [ ! -e other/other.voice ]
    recipes "${command[@]}" >out 2>progress
    grep -q 'fastspeech: .* 12/12' progress
    run -1 grep -q 'fastspeech: .* 0/12' progress
    same "$(tts-voice info other/other.voice | sed -n 's/^network: \(.*\),.*/\1/p' | xargs)" 'fastspeech source-filter'
    # Untrained weights would give a second or so of noise for each word.
    tts-say -v other/other.voice -o said.wav 'The red door is open.'
    holds "$(soxi -D said.wav) > 1 && $(soxi -D said.wav) < 2"
}

@test "one command distils a small voice, from a teacher of another rate or of many speakers, and scores both" {
    head -n 14 "$DATA/sentences.txt" >text
    recipes old --distil --teacher "$DATA/piper/old.onnx" --text text --train={fastspeech,source-filter}:1 --hours 0.01 >out
    holds "$(wc -c <old/old.voice) < 5000000"
    same "$(jq -r 'select(.predicted_mos >= 1).voice' out | xargs -n 1 basename | xargs)" 'old.voice old.onnx'
    recipes high --teacher "$DATA/piper/speakers.onnx" --speaker high --text text
    same "$(jq -r '.teacher, .card.language' high/corpus/about.json | xargs)" 'speakers, speaker high de-DE'
}

@test "pruning makes the default pair smaller" {
    head -n 14 "$DATA/sentences.txt" >text
    recipes cut --teacher "$DATA/piper/old.onnx" --text text --from "$BUILD/share/tts/voices/john.voice" --{train,prune}={fastspeech,source-filter}:1 --hours 0.01
    for name in fastspeech source-filter; do
        holds "$(wc -c <cut/pruned/$name.net) < 0.75 * $(wc -c <cut/$name.net)"
    done
    holds "$(wc -c <cut/cut.voice) < $(cat cut/pruned/*.net | wc -c) + 1000"
}

@test "a blend of Kokoro's voices teaches a student, who spells as they do" {
    install_tiny_kokoro
    { head -n 12 "$DATA/sentences.txt" && echo 'My wife and I like to ride by night, nine times in five.'; } >text
    recipes blend --teacher 'af_test(2)+bm_test' --vocoder istftnet --text text --train={fastspeech,source-filter}:1 --from "$VOICE"
    tts-voice info blend/blend.voice >card
    grep -qxF 'teacher: af_test(2)+bm_test' card
    same "$(echo 'maɪ tˈaɪm' | tts-acoustic -v blend/blend.voice --symbols)" 'mI tˈIm'
    grep -qx 'carrier: ɪt ɪz ðə wˈɜɹd' card
}

@test "the vocoder for Kokoro trains on many voices, goes on from where it was, and runs in C" {
    install_tiny_kokoro
    echo 'Hola. El gato duerme, y el perro come.' >spanish
    command=(kokoro --voice af_test bm_test ef_test --text "en-US=$DATA/sentences.txt" es=spanish --hours 0.0001)
    "$PYTHON" -m voices.train.kokoro "${command[@]}" --steps 4 >out
    jq -e '.held_out | has("judging") and all(. >= 0)' out
    first=$(stat -c %y kokoro/corpus/000000.pt)
    "$PYTHON" -m voices.train.kokoro "${command[@]}" --steps 5 2>progress
    grep -q 'source-filter: .* 4/5' progress
    run -1 grep -q 'source-filter: .* 0/5' progress
    same "$(stat -c %y kokoro/corpus/*)" "$first"

    voices=$XDG_DATA_HOME/tts/voices
    cp kokoro/source-filter.net "$voices/trained.net"
    printf 'tts-voice 2\nvocoders: source-filter istftnet\ninclude: trained.net\ninclude: af_test.voice\n' >trained.voice
    truncate -s 1024 trained.voice
    for vocoder in source-filter istftnet; do
        tts-say -v trained.voice --vocoder $vocoder -o $vocoder.wav Hello.
    done
    same "$(soxi -s source-filter.wav)" "$(soxi -s istftnet.wav)"
    holds "$(level source-filter.wav 'RMS *amplitude') > 0"
}

@test "the networks for English text train, and are of the kind that is built in" {
    grep -oE '[a-z]{3,}' "$DATA/prose.txt" | sort -u >words
    "$PYTHON" -m voices.train.letters . --dictionary words --words words --text "$DATA/prose.txt" --steps 2 |
        jq -e 'has("unseen_names_by_espeak")'
    for i in $(seq 40); do
        printf 'live\tlive_vrb\tWe live at %s.\t3\t7\n' "$i"
        printf 'live\tlive_adj\tA live show of %s.\t2\t6\n' "$i"
    done | sed '1i homograph\twordid\tsentence\tstart\tend' >train.tsv
    printf 'We sing a song\t0:PRP 3:VBP 8:DT 10:NN\n' >tagged
    "$PYTHON" -m voices.train.homographs train.tsv tagged homographs.net --steps 100 | jq -es '.[0].right_percent == 100'
    same "$(wc -c <homographs.net)" "$(wc -c <"$ROOT/voices/english/homographs.net")"
}

@test "faults are named" {
    fails 1 'not a voice file' recipes bad --from "$DATA/prose.txt"
    work lonely
    fails 1 'add --train fastspeech' recipes lonely --train transformer
    install_tiny_kokoro
    fails 1 'none of the voices speaks fr' "$PYTHON" -m voices.train.kokoro bad --voice af_test --text "fr=$DATA/prose.txt"
}
