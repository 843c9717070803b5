#!/usr/bin/env bats
# Kokoro's model and vocoders, with tiny random weights. test/kokoro compares the real ones.
load helper

setup() {
    begin_test
    install_tiny_kokoro
}

TEXT='“One, two,” he said (three times). Four?'

# column NUMBER FRAMES: one value of each frame
column() {
    tts-dump --npy frames.npy "$2"
    tail -c +129 frames.npy | od -An -v -tf4 -w$((643 * 4)) | awk -v n=$(($1 + 1)) '{ print $n }'
}

# Gives the tiny model a source-filter, whose weights are as random as its own.
add_source_filter() {
    local model=$XDG_DATA_HOME/tts/voices/kokoro.model
    cp "$DATA/kokoro-filter.net" "${model%/*}/kokoro-source-filter.net"
    head -c 4096 "$model" | sed -zn 1p | tr -d '\0' >card
    sed 's/^vocoders: .*/vocoders: source-filter istftnet\ninclude: kokoro-source-filter.net/' card >edited
    truncate -s 4096 edited
    tail -c +$(($(wc -c <card) / 64 * 64 + 65)) "$model" >>edited
    mv edited "$model"
}

@test "both vocoders make as many samples, and the source-filter's noise follows the seed" {
    add_source_filter
    tts-say -v af_test --raw --vocoder istftnet "$TEXT" >exact.raw
    tts-say -v af_test --raw "$TEXT" >usual.raw
    same "$(wc -c <usual.raw)" "$(wc -c <exact.raw)"
    differ usual.raw exact.raw
    tts-normalize -v af_test <<<"$TEXT" | tts-g2p | tts-acoustic | tts-vocode --raw | agree - usual.raw
    tts-say -v af_test --raw --seed 1 "$TEXT" | differ - usual.raw
}

@test "the pipes and tts-say give the same bytes and timings, at either precision" {
    for precision in int8 float; do
        tts-normalize -v af_test <<<"$TEXT" | tts-g2p | tts-acoustic --precision $precision |
            tts-vocode --precision $precision --timings piped.json --raw >piped.raw
        tts-say -v af_test --precision $precision --timings said.json --raw <<<"$TEXT" | agree - piped.raw
        agree piped.json said.json
    done
}

@test "the speech is at 24 kHz, audible, and unlike another voice's" {
    tts-say -v af_test -o said.wav "$TEXT"
    same "$(soxi -r said.wav)" 24000
    holds "$(level said.wav 'RMS *amplitude') > 0.001"
    differ <(tts-say -v af_test --raw Hello) <(tts-say -v af_test+bm_test --raw Hello)
}

@test "a sentence leaves nothing behind for the next" {
    agree <(tts-say -v af_test --threads 1 --raw --sentence-pause 0 'A much longer sentence comes first. Go.') \
        <(tts-say -v af_test --raw 'A much longer sentence comes first.' && tts-say -v af_test --raw Go.)
}

@test "speed changes the length, and pitch changes the frames' pitch alone" {
    local usual slow fast
    usual=$(tts-say -v af_test --raw "${TEXT%% Four*}" | wc -c)
    slow=$(tts-say -v af_test --raw --speed 0.5 "${TEXT%% Four*}" | wc -c)
    fast=$(tts-say -v af_test --raw --speed 4 "${TEXT%% Four*}" | wc -c)
    holds "$slow > 1.7 * $usual && $slow < 2.6 * $usual && $fast > $usual / 4.2 && $fast < $usual / 3.8"

    tts-acoustic -v af_test <<<'həlˈoʊ' >usual.mel
    tts-acoustic -v af_test --pitch 12 <<<'həlˈoʊ' >high.mel
    column 512 usual.mel >usual && column 512 high.mel >high
    same "$(paste usual high | awk '{ printf "%.3f\n", $2 / $1 }' | sort -u)" 2.000
}

@test "SSML changes the pitch within a sentence" {
    tts-normalize -v af_test <<<'one two six' | tts-g2p | tts-acoustic >usual.mel
    tts-normalize -v af_test --ssml <<<'<speak>one <prosody pitch="+12st">two</prosody> six</speak>' |
        tts-g2p | tts-acoustic >high.mel
    column 512 usual.mel >usual && column 512 high.mel >high
    same "$(paste usual high | awk '{ printf "%.2f\n", $2 / $1 }' | uniq | xargs)" '1.00 2.00 1.00'
}

@test "words are timed in order, within the sound" {
    tts-say -v af_test -o said.wav --timings words.json 'One two three.'
    same "$(jq -rs 'map(.word) | join(" ")' words.json)" 'One two three'
    jq -es --argjson length "$(soxi -D said.wav)" \
        'map(.start, .end) | . == sort and .[0] < .[1] and last <= $length' words.json
}

@test "frames that are not heard make no samples, and the rest stay as they were" {
    tts-acoustic -v af_test <<<'wˈʌn tˈuː' >said.mel
    column 514 said.mel >heard
    same "$(sort -u heard | xargs)" 1
    # So few frames are all in one record, and only the stream's end comes after it.
    local first=$(($(wc -c <said.mel) - 8 - $(wc -l <heard) * 643 * 4))
    cp said.mel cut.mel
    for frame in 0 1; do
        overwrite cut.mel $((first + (frame * 643 + 514) * 4)) '\0\0\0\0'
    done
    add_source_filter
    for vocoder in istftnet source-filter; do
        tts-vocode --raw --volume 0.1 --vocoder $vocoder said.mel | tail -c +$((2 * 300 * 2 + 1)) >rest.raw
        tts-vocode --raw --volume 0.1 --vocoder $vocoder cut.mel | agree - rest.raw
    done
}

@test "a sentence of any length is spoken whole, however slowly" {
    for _ in {1..60}; do printf 'and then we walked on '; done >text
    tts-say -v af_test --speed 0.25 -f text -o said.wav --timings words.json
    same "$(jq -s length words.json)" 300
}

@test "a sentence of too many frames is refused" {
    tts-acoustic -v af_test <<<a >short.mel
    head -c $((16 + 8 + 12 + 256 + 1024)) short.mel >long.mel
    for _ in {1..47}; do
        printf '\2\0\0\0\0\14\12\0' && head -c $((256 * 643 * 4)) /dev/zero
    done >>long.mel
    fails 1 'over 12000 frames' tts-vocode --raw long.mel
}

@test "the voices of other models mix with Kokoro's" {
    tts-say --raw --sentence-pause 0 --ssml '<speak>Red. <voice name="af_test">Blue.</voice></speak>' |
        agree - <(tts-say --raw Red. && tts-say --raw --sample-rate 22050 -v af_test Blue.)
}

@test "a vocoder for other frames is refused" {
    fails 1 "has no vocoder 'griffin-lim'" tts-say -v af_test --vocoder griffin-lim --raw Hello
    tts-acoustic -v af_test <<<a >said.mel
    fails 1 'no vocoder of the voice lj fits' tts-vocode -v lj --raw said.mel
}
