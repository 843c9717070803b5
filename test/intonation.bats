#!/usr/bin/env bats
# shellcheck disable=SC2030,SC2031 # each test sets its own voice
# Questions and emphasis.
load helper

# Each frame's pitch in semitones, from any origin, for the frames that have one.
pitch() {
    frames "${@:2}" <<<"$1" | lowest_harmonic | awk '$1 { print 12 * log($1) / log(2) }'
}

# How far the end lies above the median.
ending() {
    pitch "$@" >curve
    awk "BEGIN { print $(tail -n 10 curve | median) - $(median <curve) }"
}

# The words that have emphasis.
emphasised() {
    tts-normalize "${@:2}" <<<"$1" | sed 's/.*words=//' | tr ' ' '\n' |
        awk -F'[:,]' '$1 == "prosody" { on = NF == 5; next } on { print $2 }' | xargs
}

@test "the questions that ask for yes or no are redrawn, and no other sentence is" {
    while read -r tune text; do
        tts-normalize <<<"$text" | tts-g2p >phonemes
        tts-acoustic phonemes | tts-dump | grep -v '^#' >drawn
        cut -f1 phonemes | tts-acoustic | tts-dump | grep -v '^#' >predicted
        echo "$tune: $text"
        if [ "$tune" = rise ]; then differ drawn predicted; else agree drawn predicted; fi
    done < <(grep -v '^#' "$DATA/questions.txt")
}

@test "a question ends high, and its statement low" {
    for voice in heart emma lj cori; do
        for text in 'Were you all alone' 'You know the way to Rome' 'Is it really mine'; do
            holds "$(ending "$text?" -v $voice) > 2 && $(ending "$text." -v $voice) < 2"
        done
    done
    holds "$(ending 'Were you all alone?' --speed 2) > $(ending 'Were you all alone.' --speed 2) + 2"
    holds "$(ending 'Why were you all alone?') < 0"
}

@test "each question of a line is judged by its own words, whatever marks lie among them" {
    same "$(tts-normalize --lines <<<'Why me? Is it mine? Who knows?' | wc -l)" 1
    agree <(tts-say --raw --lines 'Why me? Is it mine? Who knows?') <(tts-say --raw 'Why me? Is it mine? Who knows?')
    agree <(tts-say --raw --ssml '<speak><mark name="is"/>Why <mark name="it"/>me?</speak>') <(tts-say --raw 'Why me?')
}

@test "questions and emphasis are the same through the pipes" {
    install_tiny_kokoro
    text='Is it mine? It is *not* yours. Did _you_ take it?'
    for voice in heart af_test; do
        agree <(tts-normalize -v $voice <<<"$text" | tts-g2p | tts-acoustic | tts-vocode --raw) <(tts-say -v $voice --raw "$text")
    done
}

@test "asterisks and underscores give emphasis to the few words that they enclose" {
    same "$(emphasised 'I am *going* home.')" going
    same "$(emphasised 'It is **very good**, and _mine_.')" 'very good mine'
    same "$(emphasised 'She said "*no*!" and (_really_) left.')" 'no really'
    same "$(emphasised '<speak>A <emphasis>big</emphasis> <emphasis level="reduced">one</emphasis></speak>' --ssml)" big
    for text in 'See the *note below.' 'It is 2 * 3 * 4.' 'Call my_own_name or _exit now.' 'Terms* apply* here.' \
        '*This whole line is in italics.*' '*One kind of_ mark.'; do
        is_empty "$(emphasised "$text")"
    done
}

@test "emphasis raises its word, and lowers the rest of the clause" {
    export TTS_VOICE=lj
    pitch 'We were all alone in the morning.' >plain
    pitch 'We were *all* alone in the morning.' >early
    # Those frames are the vowel of "all".
    holds "$(sed -n 34,44p early | median) > $(sed -n 34,44p plain | median) + 3"
    holds "$(tail -n 70 early | median) < $(tail -n 70 plain | median) - 0.5"
}

@test "a weak word gains a stress from emphasis of its own" {
    export TTS_VOICE=lj
    symbols() {
        tts-normalize <<<"$1" | tts-g2p | tts-acoustic --symbols "${@:2}"
    }
    same "$(symbols 'It *is* going.')" 'ɪt ˈɪz ɡˈəʊɪŋ.'
    same "$(symbols 'Give it to *him* now.')" 'ɡˈɪv ɪt tə hˈɪm nˈaʊ.'
    same "$(symbols '*Give it* now.')" "$(symbols 'Give it now.')"
    # A model that has no curve of pitch keeps the sentence whole.
    same "$(symbols 'It *is* going.' --model transformer)" 'ɪt ˈɪz ɡˈəʊɪŋ.'
}

@test "a cue's emphasis has a limit" {
    printf 'ə\twords=prosody:100,0,100,300 0-1:a\n' | tts-acoustic >/dev/null
    fails 1 'line 1' tts-acoustic <(printf 'ə\twords=prosody:100,0,100,301 0-1:a\n')
    fails 1 'line 1' tts-acoustic <(printf 'ə\twords=prosody:100,0,100, 0-1:a\n')
}
