#!/usr/bin/env bats
# Who reads each part of a book, and how.
# shellcheck disable=SC1112 # the curly quotes are text
load helper

# sound FILE [OPTION...]: the samples of a whole book
sound() {
    rm -rf out.wav*
    tts-book -q -o out.wav "$@" && sox out.wav -t raw -
}

# speech TEXT [OPTION...]: in TEXT, { and } enclose what the dialogue voice is to say. The book that
# is left to find that sounds the same as one in which comments say it.
speech() {
    printf '%b\n' "$1" | tr -d '{}' >found.md
    printf '%b\n' "$1" | sed 's/{/<!-- voice: michael -->/g; s/}/<!-- voice: -->/g' >told.md
    agree <(sound found.md --dialogue-voice michael "${@:2}") <(mkdir -p told && cd told && sound ../told.md "${@:2}")
}

fresh() {
    tts-book -q --stats "$@" 2>&1 | jq '.audio_seconds | round'
}

@test "quoted speech goes to the dialogue voice, in each style of quoting" {
    speech '{“Come in,”} she said. {"Sit down."} He sat.'
    speech "{‘It’s the dogs’ dinner,’} she said. {'I was goin' home.'} 'Tis the boys' turn."
    speech '{„Komm“}, sagte sie. {»Nein!«} Er ging. {« Oui »}, dit-il. {„Tak”}, rzekł.'
    speech '{“He said ‘no’ and «go» to me.”} So it was.'
    differ <(sound found.md) <(cd told && sound ../told.md)
}

@test "an inch mark is no quote, and a quoted term stays with the narrator" {
    speech 'It was 12" wide and 3" deep. {"Is it 5" long?"} he asked. It was marked "poison" in red.'
    speech '# “The Key”\n\nShe said {“yes”} at once.'
}

@test "a speech may run over paragraphs, and a quote that is never closed spoils only its own" {
    speech '{“It began at dawn.}\n\n{“It ended at dusk.”} He stopped.'
    speech '{„Es begann.}\n\n{Es ging weiter.}\n\n{Es endete.“} Er schwieg.'
    speech '{"It began. He stopped.}\n\nNobody spoke.\n\n{"Go on,"} she said.'
}

@test "in other languages a dash opens speech" {
    variant es.voice 's/^language:.*/language: es-ES/; s/^accent:.*/accent: es/'
    mkdir -p data/tts/voices && export XDG_DATA_HOME=$PWD/data
    variant data/tts/voices/otra.voice 's/^name:.*/name: otra/; s/^language:.*/language: es-ES/; s/^accent:.*/accent: es/; s/^gain:.*/gain: 1/'
    printf '%s\n' '—Hola —dijo ella—. Pasa.' '' 'Era tarde — muy tarde.' >found.md
    printf '%s\n' '<!-- voice: otra -->—Hola <!-- voice: -->—dijo ella<!-- voice: otra -->—. Pasa.' '' 'Era tarde — muy tarde.' >told.md
    sound found.md -v ./es.voice --dialogue-voice otra >found.raw
    agree found.raw <(sound told.md -v ./es.voice)
    fails 1 'the dialogue voice otra speaks es-ES, and the book is read in en-US' tts-book found.md --dialogue-voice otra
}

@test "a comment sets the voice until the next, or the end of its chapter, and the export keeps it" {
    printf '%s\n' '<!-- voice: emma -->' '' '# One' '' 'Red door.' '' '# Two' '' 'Blue door.' '' '<!-- voice: emma -->' '' 'Green door.' '' \
        '<!-- voice: -->' '' 'A <!-- voice: lj -->*grey* door.' '' 'Last.' >book.md
    tts-book -q book.md -o cast && tts-book -q book.md --export again.md && tts-book -q again.md -o again
    agree <(cat cast/*.wav) <(cat again/*.wav)
    grep -v voice: book.md >plain.md
    tts-book -q plain.md -v emma -o emma --chapters 1
    agree cast/001* emma/001*
    printf '%s\n' '# One' '' 'Red.' '' '# Two' '' 'Blue door.' >short.md
    tts-book -q short.md -o short && sed -i '1i <!-- voice: emma -->\n' short.md && tts-book -q short.md -o short-cast
    agree short/002* short-cast/002*
    differ short/001* short-cast/001*
}

@test "a voice that is missing, or a file, is an error before anything is written" {
    printf '# One\n\nRed.\n\n# Two\n\n<!-- voice: nobody -->\n\nBlue.\n' >book.md
    fails 1 'chapter 2: .*nobody' tts-book book.md
    sed -i "s|nobody|$VOICE|" book.md
    fails 1 'can name a voice, but not a file' tts-book book.md
    fails 1 nobody tts-book book.md --chapters 1 --dialogue-voice nobody
    [ ! -e book ]
}

@test "the voices are matched in loudness" {
    sed 's/^gain:.*/gain: 0.1/' "$ROOT/voices/michael/card" >quiet.voice
    truncate -s 1024 quiet.voice && cat "$ROOT"/voices/michael/*.net >>quiet.voice
    { head -n 4 "$DATA/sentences.txt" && printf '\n“%s”\n' "$(sed -n 5,8p "$DATA/sentences.txt" | xargs -d'\n')"; } >book.txt
    tts-book -q book.txt --dialogue-voice ./quiet.voice -o book.wav --vtt
    change=$(grep -B1 '^“' book.vtt | awk -F'[: ]' '/-->/ { print 60 * $2 + $3 - 0.1 }')
    for part in "-t $change" "-ss $change"; do
        # shellcheck disable=SC2086
        ffmpeg -nostdin $part -i book.wav -af ebur128 -f null - 2>meter
        holds "($(awk '$1 == "I:" { print $2 }' meter) + 19) ^ 2 < 0.7 ^ 2"
    done
}

@test "shards and a second run agree with one run, and a new cast renders only its own chapters" {
    printf '# One\n\n“Red,” she said.\n\n# Two\n\nBlue door.\n\n# Three\n\n“Green.”\n' >book.md
    tts-book -q book.md --dialogue-voice emma -o whole
    for shard in 1 2; do tts-book -q book.md --dialogue-voice emma -o parts --shard $shard/2; done
    cp "$BUILD/share/tts/voices/emma.voice" copy.voice
    same "$(fresh book.md --dialogue-voice ./copy.voice -o parts)" 0
    agree <(cat whole/*.wav) <(cat parts/*.wav)
    before=$(stat -c %i parts/002*)
    tts-book -q book.md --dialogue-voice michael -o parts
    same "$(stat -c %i parts/002*)" "$before"
    differ whole/001* parts/001*
}

@test "short italics and bold are emphasis, from tags, styles and Markdown" {
    echo 'I am *going* home.' | tee typed.txt >book.md
    echo '<p>I am <b>going</b> home.' >bold.html
    echo '<style>.x { font-style: italic }</style><p>I am <span class=x>going</span> home.' >styled.html
    sound typed.txt >wanted
    for book in book.md bold.html styled.html; do sound $book | agree - wanted; done
    echo 'I am going home.' >plain.txt
    sound plain.txt | differ - wanted
    echo '<p><b>T</b>he end. <i>All of these words are a quotation.</i> <em>“So,”</em> he said.' >long.html
    same "$(text long.html)" 'The end. All of these words are a quotation. “*So*,” he said.'
}

@test "an aside is lower and quicker" {
    echo 'The door (which nobody had opened for many long years) was red.' >book.txt
    tts-book -q book.txt -v lj -o book.wav && tts-say -v lj -f book.txt -o said.wav
    holds "$(soxi -D book.wav) - 2.5 < $(soxi -D said.wav) - 0.12"
    pitch() { sox "$1" -t wav - trim "$2" 1.5 | tts-mel | lowest_harmonic | grep -vx 0 | median; }
    holds "$(pitch book.wav 1.4) < 0.97 * $(pitch said.wav 0.9)"
}

@test "a passage in another language goes to a voice for it, if one is installed" {
    echo '<html lang=en><p>She said <span lang=es>buenos días</span> to me.' >book.html
    echo 'She said buenos días to me.' >plain.txt
    sound plain.txt >plain.raw
    sound book.html | agree - plain.raw
    install_tiny_kokoro
    echo 'She said <!-- voice: ef_test -->buenos días<!-- voice: --> to me.' >told.md
    sound told.md >told.raw
    sound book.html | agree - told.raw
    tts-book book.html --export again.md
    sound again.md | agree - told.raw
}

@test "--words is a lexicon of the unknown words, and only the lines that are edited render again" {
    printf '# One\n\nMr. Bildad met Queequeg in 1851.\n\n# Two\n\nQueequeg’s QUEEQUEG was harpooning.\n' >book.md
    tts-book --words book.md >names
    same "$(paste -sd'|' names)" 'Queequeg = KWEE-kweg|Bildad = BIL-dad'
    tts-book -q book.md
    same "$(fresh book.md --lexicon names)" 0
    cp -r book before
    sed -i 's/BIL-dad/bil-DAHD/' names
    tts-book -q book.md --lexicon names
    differ before/001* book/001*
    agree before/002* book/002*
    is_empty "$(tts-book --words book.md --lexicon names)"
    sed -i 1d names
    same "$(tts-book --words book.md --lexicon names)" 'Queequeg = KWEE-kweg'
}

@test "-o - and --play speak at once, and write no files" {
    { printf 'Chapter 1\n\nRed.\n\nChapter 2\n\n' && cat "$DATA/prose.txt"; } >book.txt
    tts-book book.txt --chapters 2 -o - >heard.wav
    tts-book book.txt --chapters 1 --play --device null
    tts-book book.txt --chapters 1 -o - --format opus >heard.opus
    ffprobe -v error heard.opus
    same "$(echo *)" 'book.txt heard.opus heard.wav'
    tts-book -q book.txt --chapters 2 -o whole.wav
    same "$(soxi -s heard.wav)" "$(soxi -s whole.wav)"
    holds "($(level heard.wav RMS.*amp) / $(level whole.wav RMS.*amp) - 1) ^ 2 < 0.1 ^ 2"
    fails 1 'm4b cannot go to standard output' tts-book book.txt -o - --format m4b
    fails 2 'need a folder or a file' tts-book book.txt -o - --srt
}
