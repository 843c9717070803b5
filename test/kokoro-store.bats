#!/usr/bin/env bats
# Importing, getting, listing, removing and blending Kokoro's voices, with a tiny random model.
load helper

STORE=data/tts/voices

setup() {
    begin_test
    export XDG_DATA_HOME=$PWD/data XDG_CACHE_HOME=$PWD/cache
}

teardown() {
    [ -z "${hub-}" ] || kill "$hub"
    [ -z "${SERVER-}" ] || { kill "$SERVER" && wait "$SERVER"; }
}

say() {
    tts-say -v "$1" --raw Hello
}

field() {
    tts-voice info "$1" | sed -n "s/^$2: //p"
}

# The voice that a language stands for.
chosen() {
    echo a | tts-normalize -v "$1" | grep -o 'voice=[^[:space:]]*' | cut -d= -f2
}

# Serves the tiny files from $FILES, as the hub lays them out, and lists them in the user's catalogue.
start_hub() {
    needs DOWNLOADS
    FILES=www/onnx-community/Kokoro-82M-v1.0-ONNX/resolve/main
    export_tiny_kokoro $FILES
    mkdir -p $STORE $FILES/{onnx,voices}
    mv $FILES/model.onnx $FILES/onnx && mv $FILES/*.bin $FILES/voices
    for file in $FILES/tokenizer.json "$FILES"/*/*; do
        printf '%s\t%s\t%s\tB+\n' "${file#"$FILES"/}" "$(wc -c <"$file")" "$(sha256sum <"$file" | cut -c-64)"
    done >$STORE/kokoro.tsv
    local port=$((20000 + RANDOM % 10000))
    busybox httpd -f -p 127.0.0.1:$port -h www 3>&- &
    hub=$!
    export HF_ENDPOINT=http://127.0.0.1:$port no_proxy=127.0.0.1
    eventually busybox wget -qO /dev/null "$HF_ENDPOINT/${FILES#www/}/tokenizer.json"
}

@test "a voice is small, and has its language and gender from its name" {
    install_tiny_kokoro
    holds "$(wc -c <$STORE/af_test.voice) < 530000"
    same "$(head -n 1 $STORE/af_test.voice)" 'tts-voice 2'
    same "$(for key in language accent gender models vocoders rate licence; do field bm_test $key; done | xargs)" \
        'en-GB en-gb male kokoro istftnet 24000 Apache-2.0'
    field af_test symbols | grep 'ʧ'
    same "$(tts-voice list --installed es)" $'ef_test\tes\tKokoro, Spanish, female, ungraded\tinstalled'
    tts-voice import tiny-kokoro/ef_test.bin maria
    tts-voice import tiny-kokoro/ef_test.bin pm_joao
    same "$(field maria language) $(field pm_joao language) $(field pm_joao gender)" 'es pt-BR male'
}

@test "list shows the voices that can be had, with their grades, and using one says how to get it" {
    tts-voice list >all
    grep -x $'af_heart\ten-US\tKokoro, American English, female, grade A\tavailable' all
    same "$(grep -c Kokoro, all)" 41
    fails 1 'run: tts-voice get af_heart$' say af_heart
}

@test "the voices share one pack, which outlasts any of them and goes with the model" {
    install_tiny_kokoro
    say af_test >first
    before=$(stat -c '%n %i' cache/tts/*.int8)
    differ first <(say bm_test)
    tts-voice remove bm_test
    same "$(stat -c '%n %i' cache/tts/*.int8)" "$before"
    refused 'af_test needs the model' remove kokoro
    for name in af_test ef_test kokoro; do tts-voice remove $name; done
    is_empty "$(find data cache -type f ! -name '*.float')"
    refused 'not installed' remove kokoro
}

@test "another model takes the first one's place in every voice" {
    install_tiny_kokoro
    say af_test >first
    space=$(field af_test space)
    export_tiny_kokoro other/onnx 2 && mv other/onnx/tokenizer.json other
    tts-voice import other/onnx/model.onnx
    differ first <(say af_test)
    differ <(echo "$space") <(field af_test space)
    tts-voice import tiny-kokoro/model.onnx
    agree first <(say af_test)
}

@test "a voice that holds all its networks needs no store" {
    install_tiny_kokoro
    say af_test >wanted
    for file in af_test.voice kokoro.model; do head -c 1024 $STORE/$file | sed -zn 1p | tr -d '\0' >$file.card; done
    { echo 'tts-voice 1' && grep -hv -e '^tts-voice' -e '^include' ./*.card; } >whole.voice
    truncate -s 1024 whole.voice
    for file in af_test.voice kokoro.model; do
        tail -c +$(($(wc -c <$file.card) / 64 * 64 + 65)) $STORE/$file >>whole.voice
    done
    rm -r data
    agree wanted <(say whole.voice)
}

@test "a bad voice is named, and leaves the store as it was" {
    export_tiny_kokoro .
    refused 'needs kokoro.model, which is not installed; run tts-voice get kokoro' import af_test.bin
    install_tiny_kokoro
    for name in jf_alpha zm_yunxi nameless; do cp af_test.bin $name.bin; done
    refused Japanese import jf_alpha.bin
    refused Mandarin import zm_yunxi.bin
    refused 'gives no language' import nameless.bin
    refused "cannot be a voice's name" import af_test.bin ../af_out
    cp "$BUILD/test/tiny.voice" $STORE/af_mine.voice
    refused 'remove it first' import af_test.bin af_mine
    overwrite af_test.bin 4000 '\x00\x00\xc0\x7f'
    refused NaN import af_test.bin
    overwrite af_test.bin 4000 '\x00\x00\x00\x7f'
    refused 'not from -100 to 100' import af_test.bin
    truncate -s 522236 af_test.bin
    refused 'wrong size: it has 522236 bytes' import af_test.bin
}

@test "a bad model is named, and leaves the store as it was" {
    install_tiny_kokoro
    mkdir -p bad/onnx
    good=tiny-kokoro/model.onnx bad=bad/onnx/model.onnx
    cp $good $bad
    refused 'tokenizer.json' import $bad
    edited() {
        jq "$1" tiny-kokoro/tokenizer.json >bad/tokenizer.json && refused "$2" import $bad
    }
    edited '.model.vocab.g = 178' "no row for 'g'"
    edited 'del(.model.vocab[" "])' 'lacks the space'
    edited 'del(.model)' 'no model.vocab'
    cp tiny-kokoro/tokenizer.json bad
    refused 'takes no name' import $bad mine
    # Bytes at the end of a protocol buffer add to its graph: here a tensor of int8, and of halves.
    { cat $good && printf '\x3a\x04\x2a\x02\x10\x03'; } >$bad
    refused 'quantised to integers' import $bad
    { cat $good && printf '\x3a\x04\x2a\x02\x10\x0a'; } >$bad
    refused 'quantised to half floats' import $bad
    { cat $good && printf '\x3a\x08\x0a\x06\x22\x04Conv'; } >$bad
    refused 'not .* export .* layers' import $bad
    LC_ALL=C sed 's/F0_proj/F1_proj/g' $good >$bad
    refused 'no node /encoder/F0_proj/Conv' import $bad
    cp "$DATA/piper/old.onnx" $bad
    refused 'not .* export of Kokoro' import $bad
    head -c 100000 $good >$bad
    refused 'cut short' import $bad
    cp $good $bad && overwrite $bad 5000 '\xff\xff\xff\xff\xff\xff\xff\xff'
    refused NaN import $bad
    (cd bad/onnx && "$BUILD/test/tools/tiny-kokoro" 1 16)
    refused 'cannot import' import $bad
}

@test "damage to a voice or the model is one line, and the voice can still be removed" {
    install_tiny_kokoro
    overwrite $STORE/bm_test.voice 9000 xx
    fails 1 'checksum of style' say bm_test
    fails 1 'checksum of style' say af_test+bm_test
    LC_ALL=C sed 's/styles/stylez/' $STORE/af_test.voice >shape.voice
    fails 1 'not 510 rows' say shape.voice
    variant loop.voice 's/^gain.*/&\ninclude: loop.voice/' && cp loop.voice $STORE
    fails 1 'damaged' say loop
    variant out.voice 's|^gain.*|&\ninclude: ../voices/kokoro.model|'
    fails 1 'cannot include' say out.voice
    say af_test >/dev/null
    overwrite $STORE/kokoro.model 900000 xx
    fails 1 'checksum of kokoro' say af_test
    truncate -s 900000 $STORE/kokoro.model
    fails 1 'cut short (in .*kokoro.model)' say af_test
    rm $STORE/kokoro.model
    fails 1 'needs kokoro.model' say af_test
    tts-voice remove af_test
}

@test "a language means its voice of the best grade, but heart stays the default" {
    install_tiny_kokoro
    jq '.language.code = "es_ES" | .espeak.voice = "es"' "$DATA/piper/old.onnx.json" >aa.onnx.json
    cp "$DATA/piper/old.onnx" aa.onnx && tts-voice import aa.onnx
    same "$(chosen es)" ef_test
    tts-voice remove bm_test
    for name in bf_alice bf_emma bm_george af_heart; do cp tiny-kokoro/af_test.bin $name.bin; done
    tts-voice import bf_alice.bin
    same "$(chosen en-GB)" emma
    tts-voice import bm_george.bin
    same "$(chosen en-GB)" bm_george
    tts-voice import bf_emma.bin && tts-voice import af_heart.bin
    same "$(chosen en-GB)" bf_emma
    agree <(say en) <(say heart)
}

@test "a blend is the weighted mean of its voices, with the first one's card" {
    install_tiny_kokoro
    same "$(field bm_test+af_test language)" en-GB
    # Every float of these is 0.25, 1.25 and 0.5.
    for pair in 'low \x80\x3e' 'high \xa0\x3f' 'mean \x00\x3f'; do
        # shellcheck disable=SC2046,SC2059 # the format is repeated for each number
        printf "\\x00\\x00${pair#* }%.0s" $(seq 130560) >"af_${pair% *}.bin"
        tts-voice import "af_${pair% *}.bin"
    done
    say af_mean >mean
    agree mean <(say 'af_low(3)+af_high')
    agree mean <(say 'af_high(0.5)+af_low(.75)+af_low(0.75)')
    agree mean <(echo Hello | tts-normalize -v 'af_low(3)+af_high' | tts-g2p | tts-acoustic | tts-vocode --raw)
    differ mean <(say af_low+af_high)
    tts-voice import af_mean.bin af_low+af_high
    agree mean <(say af_low+af_high)
}

@test "a bad blend is named" {
    install_tiny_kokoro
    for weight in '(0)' '(-1)' '()' '(x)' '(2' '(2)x' '(nan)' '(9999999)'; do
        fails 1 'a weight must be' say "af_test$weight+bm_test"
    done
    for blend in af_test+ +af_test af_test++bm_test '(2)+af_test' a.voice+af_test; do
        fails 1 'each part must be the name' say "$blend"
    done
    fails 1 "no voice named 'nobody'" say af_test+nobody
    fails 1 "lj cannot be blended" say af_test+lj
    fails 1 "lj cannot be blended" say lj+af_test
    sixteen=af_test$(printf '+bm_test%.0s' {1..15})
    tts-voice info "$sixteen"
    fails 1 'up to 16 voices' say "$sixteen+ef_test"
}

@test "a server blends, and follows a new model and a new part of a blend" {
    install_tiny_kokoro
    serve
    ask() {
        post '{"input": "Hello", "voice": "af_test+bm_test", "response_format": "pcm"}' -f
    }
    ask >first
    tts-voice import tiny-kokoro/ef_test.bin bm_test
    ask >second
    export_tiny_kokoro other 2 && tts-voice import other/model.onnx
    differ first second
    differ second <(ask)
    post '{"input": "Hello", "voice": "af_test+nobody"}' | grep "no installed voice named 'nobody'"
}

@test "a book is rendered again for another blend or model, and not for the same" {
    needs BOOKS
    install_tiny_kokoro
    echo Hello. >book.txt
    render() {
        tts-book book.txt -o out -v "$1" 2>/dev/null && stat -c '%i %y' out/*.wav
    }
    render af_test+bm_test >first
    agree first <(render 'af_test(2)+bm_test(2)')
    render 'af_test(2)+bm_test' >second
    differ first second
    export_tiny_kokoro other 2 && tts-voice import other/model.onnx
    differ second <(render 'af_test(2)+bm_test')
}

@test "get fetches the model once, and again if it is damaged" {
    start_hub
    same "$(tts-voice get af_test | cut -d, -f1 | xargs)" 'installed: kokoro installed: af_test licence: Apache-2.0'
    same "$(field af_test description)" 'Kokoro, American English, female, grade B+'
    same "$(tts-voice get bm_test | xargs)" 'installed: bm_test licence: Apache-2.0'
    overwrite $STORE/kokoro.model 900000 xx
    tts-voice get ef_test | grep 'installed: kokoro'
    tts-voice get kokoro | grep 'installed: kokoro'
    say af_test >/dev/null
}

@test "get installs nothing unless every file has its checksum" {
    start_hub
    refused Japanese get jf_alpha
    refused "Kokoro has no voice named 'af_nobody'" get af_nobody
    refused 'voices.json' get af_ZA-google-medium
    for file in onnx/model.onnx tokenizer.json voices/af_test.bin; do
        overwrite "$FILES/$file" 500 xyz
        refused "$file: its SHA-256" get af_test
    done
    rm "$FILES/voices/af_test.bin"
    refused 'af_test.bin: .*404' get af_test
}
