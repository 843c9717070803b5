#!/usr/bin/env bats
# Whatever has threads. make check-threads runs this under ThreadSanitizer.
load helper

@test "the bytes do not depend on the number of threads" {
    for threads in 1 2 7; do
        frames --threads "$threads" <"$DATA/prose.txt" | tee "$threads.mel" | tts-vocode --threads "$threads" >"$threads.wav"
        tts-say --threads "$threads" -f "$DATA/prose.txt" -o said.wav
        cmp 1.mel "$threads.mel"
        cmp 1.wav "$threads.wav"
        cmp 1.wav said.wav
    done
}

@test "nor on how the frames arrive, nor when resampling" {
    head -n 6 "$DATA/sentences.txt" | frames >said.mel
    cmp <(tts-vocode --threads 1 --sample-rate 44100 said.mel) \
        <(dd if=said.mel bs=997 status=none | tts-vocode --threads 3 --sample-rate 44100)
}

@test "a slow reader loses nothing" {
    export TTS_VOICE=$BUILD/test/tiny.voice
    cat "$DATA/prose.txt" "$DATA/prose.txt" "$DATA/prose.txt" >text
    cmp <(tts-say --threads 1 --speed 0.25 --raw -f text) <(tts-say --threads 2 --speed 0.25 --raw -f text | { sleep 1 && cat; })
}

@test "each sentence is heard through the whole pipeline while the input is still open" {
    mkfifo text
    tts-normalize text | tts-g2p | tts-acoustic --threads 2 | tts-vocode --threads 2 --raw >piped.raw 3>&- &
    {
        for sentence in 'Red door.' 'Blue sky.' 'Green field.'; do
            echo "$sentence" | tee -a sofar
            tts-say --raw -f sofar >wanted.raw
            eventually cmp -s wanted.raw piped.raw
        done
    } >text
    wait $!
}

@test "the library speaks as tts-say does, cancels, resets, and runs twice at once" {
    TTS_VOICE=$VOICE "$BUILD/test/unit/library" "$DATA/sentences.txt" >library.raw
    cmp library.raw <(tts-say --raw -f "$DATA/sentences.txt")
}
