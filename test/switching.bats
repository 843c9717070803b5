#!/usr/bin/env bats
# Choosing a voice by language, and voices that change within a text.
load helper

# Installs slow (English, 16 kHz, a latent) and anna (German, three speakers, another latent).
install_two() {
    export XDG_DATA_HOME=$PWD/data
    tts-voice import "$DATA/piper/old.onnx" slow
    tts-voice import "$DATA/piper/speakers.onnx" anna
}

# install NAME SED-SCRIPT: the tiny voice, with its card edited
install() {
    export XDG_DATA_HOME=$PWD/data
    mkdir -p data/tts/voices && variant "data/tts/voices/$1.voice" "$2"
}

# cast SSML [OPTION...]: each line's words, language and own voice
cast() {
    echo "<speak>$1</speak>" | tts-normalize --ssml "${@:2}" |
        sed -E 's/\t(words|pause|voice)=[^\t]*//g; s/\t(language|own-voice)=/ /g' | paste -sd'|'
}

# speaker OPTION...: the voice that a pipeline ends up with
speaker() {
    echo a | tts-normalize "$@" | tts-g2p | tts-acoustic | tts-dump | sed -n 's/^# voice //p'
}

PLAY='<speak>Red door. <voice name="john">Blue <mark name="m"/>sky.</voice> <voice name="slow">Green
<prosody pitch="+2st">field.</prosody></voice> <lang xml:lang="de">Guten Tag, 12.</lang> The end.</speak>'

@test "a passage in another voice sounds as that voice does alone" {
    install_two
    for name in john slow anna; do
        tts-say --raw --sentence-pause 0 --ssml "<speak>Red door. <voice name='$name'>Blue sky.</voice> Go.</speak>" >whole.raw
        agree whole.raw <(tts-say --raw Red door. && tts-say --raw --sample-rate 22050 -v $name Blue sky. && tts-say --raw Go.)
    done
}

@test "the pipes and tts-say agree on voices that change, at any thread count" {
    install_two
    for options in '' '--speed 1.7 --pitch 2' '--model transformer'; do
        [[ $options != --model* ]] || export TTS_VOICE=lj
        read -ra options <<<"$options"
        tts-say --ssml --threads 1 --raw --timings said.json "${options[@]}" "$PLAY" >said.raw
        for threads in 1 2 7; do
            agree said.raw <(tts-say --ssml --threads $threads --raw "${options[@]}" "$PLAY")
            agree said.raw <(tts-normalize --ssml <<<"$PLAY" | tts-g2p | tts-acoustic --threads $threads "${options[@]}" |
                dd bs=997 status=none | tts-vocode --threads $threads --raw --timings piped.json)
            agree said.json piped.json
        done
    done
}

@test "the sample rate, the speaker and the vocoder that were asked for are the stream's voice's" {
    install_two
    tts-say --ssml -o high.wav '<speak><voice name="slow">Go.</voice></speak>'
    tts-say --ssml -v slow -o low.wav '<speak><voice name="john">Go.</voice></speak>'
    same "$(soxi -r high.wav low.wav | xargs)" '22050 16000'
    text='<speak><voice name="john">Go.</voice></speak>'
    agree <(tts-say --ssml --raw --vocoder melgan "$text") <(tts-say --raw -v john Go.)
    agree <(tts-say --ssml --raw -v anna --speaker 2 "$text") <(tts-say --raw -v john Go.)
}

@test "a later stage's -v replaces the stream's voice, and not a passage's own" {
    text='<speak>Red. <voice name="lj">Blue.</voice></speak>'
    agree <(tts-say --ssml --raw -v john "$text") \
        <(tts-normalize --ssml <<<"$text" | tts-g2p -v john | tts-acoustic -v john | tts-vocode -v john --raw)
}

@test "lines that are written by hand may each name a voice" {
    printf 'Red.\tvoice=john\nBlue.\nGreen.\tvoice=cori\n' | tts-g2p | tts-acoustic | tts-dump >dump
    same "$(sed -n 's/^# voice //p; s/^# sentence //p' dump | xargs)" 'john end end cori end'
}

@test "voice chooses by name, gender or language, and lang by language" {
    install_two
    same "$(cast 'A <voice name="nobody john">b</voice>, c')" 'A en-US|b, en-US john|c en-US'
    same "$(cast '<voice gender="male">he <voice gender="female">she</voice></voice>')" 'he en-US michael|she en-US heart'
    same "$(cast '<voice gender="female">she</voice> too')" 'she too en-US'
    same "$(cast '<voice gender="female" variant="2">she</voice>')" 'she en-US lj'
    same "$(cast '<voice xml:lang="en-GB">101</voice>')" 'one hundred and one en-GB emma'
    same "$(cast '<voice languages="de-AT en">12</voice> <voice name="anna">13</voice>')" 'zwölf de-AT anna|dreizehn de-DE anna'
    same "$(cast '1 <lang xml:lang="de">2 <lang xml:lang="en">3</lang> 4</lang> 5' -v john)" \
        'one en-US|zwei de-DE anna|three en-US john|vier de-DE anna|five en-US'
    same "$(cast '<voice name="john"><lang xml:lang="en-GB">101</lang></voice>')" 'one hundred and one en-GB john'
    same "$(cast 'One <voice name="john"> </voice>sentence.')" 'One sentence. en-US'
}

@test "a block's xml:lang changes the voice for another language, but not for another region" {
    install_two
    same "$(cast '<s xml:lang="en-US">1</s><p xml:lang="de">2</p>' -v cori)" 'one en-GB|zwei de-DE anna'
}

@test "a change of voice inside a sentence adds no pause" {
    text='<speak>He said <voice name="john">no</voice>, and <voice name="john">left.</voice> Then.</speak>'
    same "$(tts-normalize --ssml <<<"$text" | cut -f2- | sed -E 's/.*pause=([a-z]*).*/\1/; t; s/.*/usual/' | xargs)" \
        'usual none clause none usual'
}

@test "a voice that is not installed is an error that names it, and a path is not a name" {
    for name in nobody "$VOICE"; do
        fails 1 "line 1, byte 8: there is no voice named '$name'" \
            tts-say --ssml -o out.wav "<speak><voice name='$name'>Go.</voice></speak>"
    done
    fails 1 'no male voice for fr' tts-say --ssml -o out.wav '<speak><voice gender="male" xml:lang="fr">a</voice></speak>'
    fails 1 "gender cannot be 'tall'" tts-say --ssml -o out.wav '<speak><voice gender="tall">a</voice></speak>'
    fails 1 'needs the attribute xml:lang' tts-say --ssml -o out.wav '<speak><lang>a</lang></speak>'
    [ ! -e out.wav ]
}

@test "a language takes its best voice, and a name wins over a tag" {
    same "$(speaker -v en-GB) $(speaker --language en-gb) $(speaker -v en) $(speaker -v en_US)" 'emma emma heart heart'
    same "$(TTS_VOICE=john speaker -v en-US) $(speaker -v john --language en-GB)" 'john john'
    german='s/^language.*/language: de-DE/; s/^accent.*/accent: de/'
    install a "$german; s/^description.*/&, low/"
    install b "$german; s/^description.*/&, medium/"
    install c "${german/DE/AT}; s/^description.*/&, low/"
    same "$(speaker -v de) $(speaker -v de-AT) $(speaker --language de-CH)" 'b c b'
    agree <(tts-say --raw -v b 12) <(tts-say --raw --language de 12)
    agree <(tts-say --raw -v b 12) <(echo zwölf | tts-g2p --language de | tts-acoustic | tts-vocode --raw)
    install de ''
    same "$(speaker -v de)" de
}

@test "with no voice for a language, the text stages work, and the others say what to get" {
    advice='run: tts-voice get de_DE-[a-z_]*-medium$'
    echo Ein Buch. >book.txt
    for option in -v --language; do
        echo 12 | tts-normalize $option de | tts-g2p >phonemes
        same "$(cut -f1 phonemes) $(echo zwölf | tts-g2p $option de --plain)" 'tsvˈœlf tsvˈœlf'
        fails 1 "$advice" tts-acoustic phonemes
        fails 1 "$advice" tts-say $option de -o out.wav 12
        fails 1 "$advice" tts-book $option de book.txt
        tts-book $option de --list book.txt
    done
    echo '<speak>Say <lang xml:lang="de">12</lang></speak>' | tee text | tts-normalize --ssml | tts-g2p >phonemes
    same "$(cut -f1 phonemes | xargs)" 'sˈeɪ tsvˈœlf'
    fails 1 "$advice" tts-acoustic phonemes
    fails 1 "$advice" tts-say --ssml -f text -o out.wav
    fails 1 'get pt_BR-' tts-say -v pt_BR -o out.wav a
    fails 1 "no voice named 'bob'" tts-normalize -v bob book.txt
    fails 1 "no voice named 'en_US-amy-low'" tts-say -v en_US-amy-low -o out.wav a
    [ ! -e out.wav ] && [ ! -e book ]
}

@test "a frame stream is of version 2 only from where its voice changes" {
    version() { od -An -tu4 -j12 -N4 "$1" | xargs; }
    echo Red. | frames >one.mel
    tts-normalize --ssml <<<'<speak>Red. <voice name="john">Blue.</voice></speak>' | tts-g2p >phonemes
    tts-acoustic phonemes >two.mel
    tts-acoustic phonemes | cat >piped.mel
    same "$(version one.mel) $(version two.mel) $(grep -aoc tts-frames piped.mel)" '1 2 2'
    agree <(tts-vocode two.mel) <(tts-vocode piped.mel)
    overwrite piped.mel $(($(wc -c <one.mel) - 8 + 12)) '\1'
    fails 1 'a second header' tts-vocode piped.mel
}

@test "tts-dump refuses to put frames of two widths in one array or picture" {
    install_two
    tts-normalize --ssml <<<"$PLAY" | tts-g2p | tts-acoustic >mixed.mel
    fails 1 'one array cannot hold' tts-dump --npy out.npy mixed.mel
    fails 1 'one picture cannot hold' tts-dump --png out.png mixed.mel
    same "$(tts-dump mixed.mel | sed -n 's/^# voice //p' | xargs)" 'heart john slow anna heart'
}

@test "lines, frames and voices of version 1 still open" {
    old=$DATA/version-1
    same "$(tts-g2p "$old/words" | cut -f2-)" "$(cut -f2- "$old/phonemes")"
    tts-acoustic "$old/phonemes" | tts-vocode >lines.wav
    tts-vocode "$old/frames" >frames.wav
    holds "$(level lines.wav 'RMS *amplitude') > 0.01 && $(level frames.wav 'RMS *amplitude') > 0.01"
    agree "$old/frames.txt" <(tts-dump "$old/frames" | grep '^#')
}

@test "the carrier phrase is the voice's, and an English card with none has the old one" {
    install old ''
    install same '/^gain/i carrier: ɪt ɪz ðə wˈɜːd'
    install other '/^gain/i carrier: sˈeɪ'
    install bare '/^gain/i carrier: none'
    agree <(tts-say --raw -v old Door) <(tts-say --raw -v same Door)
    differ <(tts-say --raw -v old Door) <(tts-say --raw -v other Door)
    differ <(tts-say --raw -v old Door) <(tts-say --raw -v bare Door)
    agree <(tts-say --raw -v old Red door) <(tts-say --raw -v bare Red door)
}
