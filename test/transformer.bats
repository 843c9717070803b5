#!/usr/bin/env bats
# What is particular to the Transformer. models.bats has what it shares with FastSpeech.
load helper
export TTS_VOICE=lj

# words OPTION...: for the text on standard input, a line of FIRST-FRAME END-FRAME BYTES SPELLING for each
words() {
    tts-normalize --lines | tts-g2p | tts-acoustic "$@" | tts-dump |
        awk '/^# word/ { sub("-", " ", $4); print $4, $6, $7 }'
}

@test "on hard inputs it says every word once, in order, at about FastSpeech's length" {
    same "$(wc -l <"$DATA/hard.txt")" 50
    words --model fastspeech <"$DATA/hard.txt" >wanted
    words --model transformer <"$DATA/hard.txt" >got
    agree <(cut -d ' ' -f 3- got) <(cut -d ' ' -f 3- wanted)
    # Either may put a pause of up to 40 frames in a word where the other has none.
    paste -d ' ' got wanted | awk '{ print $2 - $1, $6 - $5, $4 }' >lengths
    is_empty "$(awk '$1 < 4 || $1 < 0.7 * ($2 - 40) || $1 > 1.3 * $2 + 40' lengths)"
    holds "$(awk '{ off += $1 > $2 ? $1 - $2 : $2 - $1; all += $2 } END { print off / all }' lengths) < 0.15"
}

@test "its pace is within 5% of FastSpeech's" {
    seconds() {
        tts-say --model "$1" --sentence-pause 0 --stats -o /dev/null -f "$DATA/sentences.txt" 2>&1 | jq .audio_seconds
    }
    holds "($(seconds transformer) / $(seconds fastspeech) - 1) ^ 2 < 0.05 ^ 2"
}

@test "its pitch moves as far as FastSpeech's" {
    # The deviation of each frame's first peak, in semitones. Down there the bands are evenly spaced.
    deviation() {
        frames --model "$1" <"$DATA/sentences.txt" | tts-dump | awk '!/^#/ { for (i = 2; i < 15; i++)
            if ($i > -3 && $i > $(i + 1)) { x = 12 * log(i) / log(2); sum += x; squares += x * x; n++; break } }
            END { print sqrt(squares / n - (sum / n) ^ 2) }'
    }
    holds "$(deviation transformer) > 0.8 * $(deviation fastspeech)"
}

@test "each step is a record of its own, and each word follows its frames closely" {
    echo 'Seven green bottles.' | frames --model transformer >said.mel
    # The type and size of each record, which are the first two of its 32-bit words.
    at=16 sizes=
    while read -r type size < <(od -An -tu4 -j"$at" -N8 said.mel) && [ "$type" != 6 ]; do
        [ "$type" != 2 ] || sizes+="$size"$'\n'
        at=$((at + 8 + size))
    done
    same "$(sort -u <<<"${sizes%$'\n'}")" $((2 * 80 * 4))
    same "$(tts-dump said.mel | awk '!/^#/ { n++ } /^# word/ { split($4, at, "-"); print at[2] - n }' | xargs)" '2 2 2'
}

@test "word times follow the speed, and end with the audio" {
    for speed in 1 2; do
        tts-say --model transformer --speed $speed --timings $speed.json -o $speed.wav 'One. Two three, four five.'
    done
    same "$(jq -r .word 2.json | xargs)" 'One Two three four five'
    same "$(jq -s '[range(1; length) as $i | select(.[$i].start < .[$i - 1].end)] | length' 2.json)" 0
    length() {
        jq -s '.[-1].end - .[1].start' "$1"
    }
    holds "($(length 1.json) / 2 - $(length 2.json)) ^ 2 < 0.02 ^ 2"
    holds "$(jq -s '.[-1].end' 2.json) <= $(soxi -D 2.wav)"
}

@test "it ends even with untrained weights" {
    echo 'həlˈəʊ' | tts-acoustic -v "$BUILD/test/tiny.voice" --model transformer | tts-dump >text
    count=$(grep -vc '^#' text)
    holds "$count >= 8 * 2 && $count <= 8 * 64"
}
