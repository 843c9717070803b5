#!/usr/bin/env bats
# Whatever has threads. make check-threads runs this under ThreadSanitizer.
load helper

@test "the bytes do not depend on the number of threads" {
    for threads in 1 2 7; do
        frames --threads "$threads" <"$DATA/prose.txt" | tee "$threads.mel" | tts-vocode --threads "$threads" >"$threads.wav"
        tts-say --threads "$threads" -f "$DATA/prose.txt" -o said.wav
        agree 1.mel "$threads.mel"
        agree 1.wav "$threads.wav"
        agree 1.wav said.wav
    done
}

@test "nor on how the frames arrive, nor when resampling" {
    head -n 6 "$DATA/sentences.txt" | frames >said.mel
    agree <(tts-vocode --threads 1 --sample-rate 44100 said.mel) \
        <(dd if=said.mel bs=997 status=none | tts-vocode --threads 3 --sample-rate 44100)
}

@test "nor when the voice changes" {
    sed -n 's|.*|<voice name="john">&</voice> <lang xml:lang="en-GB">Yes.</lang> No.|; 1,4p' "$DATA/sentences.txt" |
        sed '1s/^/<speak>/; $s|$|</speak>|' >text
    agree <(tts-say --ssml --threads 1 --raw -f text) <(tts-say --ssml --threads 7 --raw -f text)
}

@test "nor when threads share the layers of one sentence" {
    install_tiny_kokoro
    local text='The old keeper walked along the narrow bridge, and counted every boat. Yes.'
    for threads in 2 7; do
        agree <(tts-say -v af_test --threads 1 --raw "$text") <(tts-say -v af_test --threads "$threads" --raw "$text")
    done
}

@test "nor when they encode the segments of one file" {
    for format in opus mp3; do
        for threads in 1 3; do
            tts-say -v "$BUILD/test/tiny.voice" --threads $threads --sentence-pause 20 -o $threads.$format 'One. Two. Six.'
        done
        agree 1.$format 3.$format
    done
}

@test "a slow reader loses nothing" {
    export TTS_VOICE=$BUILD/test/tiny.voice
    cat "$DATA/prose.txt" "$DATA/prose.txt" "$DATA/prose.txt" >text
    agree <(tts-say --threads 1 --speed 0.25 --raw -f text) <(tts-say --threads 2 --speed 0.25 --raw -f text | { sleep 1 && cat; })
}

@test "each sentence is heard through the whole pipeline while the input is still open" {
    mkfifo text
    tts-normalize text | tts-g2p | tts-acoustic --threads 2 | tts-vocode --threads 2 --raw >piped.raw 3>&- &
    {
        for sentence in 'Red door.' 'Blue sky.' 'Green field.'; do
            echo "$sentence" | tee -a sofar
            tts-say --raw -f sofar >wanted.raw
            eventually agree wanted.raw piped.raw
        done
    } >text
    wait $!
}

@test "the library speaks as tts-say does, cancels, resets, and runs twice at once" {
    TTS_VOICE=$VOICE "$BUILD/test/unit/library" "$DATA/sentences.txt" >library.raw
    agree library.raw <(tts-say -v lj --raw -f "$DATA/sentences.txt")
}

@test "32 threads give the scheduler 10,000 random commands" {
    TTS_VOICE=$BUILD/test/tiny.voice "$BUILD/test/unit/scheduler" storm
}

@test "the module closes every message, under 10,000 random commands" {
    awk 'BEGIN { srand(1); for (i = 0; i < 10000; i++) { r = rand()
        print r < 0.3 ? "STOP" : r < 0.5 ? "PAUSE" : r < 0.7 ? "CHAR\nb\n." : \
            "SPEAK\n<speak>Red <mark name=\"__spd_0\"/>door " i "</speak>\n." } }' >commands
    TTS_VOICE=$BUILD/test/tiny.voice sd_tts <commands >replies
    count=$(grep -c '^\.$' commands)
    same "$(grep -ac '^200 OK SPEAKING$' replies)" "$count"
    same "$(grep -aE '^70[1-4] ' replies | cut -c3 | tr -d '\n' | sed 's/1[234]/x/g' | tr -s x)" x
    same "$(grep -ac '^701 BEGIN$' replies)" "$count"
}

@test "32 clients of the server at once each get their own speech" {
    serve -v "$BUILD/test/tiny.voice" --threads 3
    clients=()
    for i in $(seq 32); do
        post "{\"input\":\"Door $i.\",\"response_format\":\"pcm\"}" -o "$i.raw" &
        clients+=($!)
        echo "{\"type\":\"synthesize\",\"data\":{\"text\":\"Sky $i.\"}}" | socat -t 100 - "$WYOMING" >"$i.events" &
        clients+=($!)
    done
    wait "${clients[@]}"
    for i in $(seq 32); do
        agree "$i.raw" <(post "{\"input\":\"Door $i.\",\"response_format\":\"pcm\"}")
        [ -s "$i.raw" ]
        grep -aq audio-stop "$i.events"
    done
}
