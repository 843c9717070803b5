#!/usr/bin/env bats
# What tts-book writes.
# shellcheck disable=SC2016 # dollar signs are money, or a title
load helper

# book COUNT: that many chapters, of three sentences each
book() {
    awk -v count="$1" 'NR <= 3 * count { if (NR % 3 == 1) printf "\nChapter %d\n\n", NR / 3 + 1; print }' "$DATA/sentences.txt" >book.txt
}

# Renders, and prints how many seconds of speech that took.
fresh() {
    tts-book -q --stats "$@" 2>&1 | jq '.audio_seconds | round'
}

probe() {
    ffprobe -v error -show_entries "$2" -of default=nw=1:nk=1 "$1" | paste -sd'|'
}

teardown() {
    [ ! -e sshd.pid ] || kill "$(cat sshd.pid)"
}

@test "each chapter is a numbered file with a harmless name, at any number of jobs" {
    epub
    tts-book book.epub -j 1
    same "$(cd book && echo *)" '001-The-Door.wav 002-The-Key-x.wav 003-The-Road.wav The-Café-a-b-1.m3u8 tts-book.progress'
    same "$(grep -v '^#' book/*.m3u8 | xargs)" '001-The-Door.wav 002-The-Key-x.wav 003-The-Road.wav'
    tts-book book.epub -j 3 -o other/folder
    diff -r book other/folder
    tts-book book.epub -o whole.wav
    agree <(sox whole.wav -t raw -) <(sox book/*.wav -t raw -)
}

@test "each chapter is as loud as asked, and under the ceiling between its samples too" {
    book 2
    for options in '-19 -v lj' '-19 -v john' '-25 --loudness -25'; do
        # shellcheck disable=SC2086
        tts-book book.txt ${options#* }
        for file in book/*.wav; do
            ffmpeg -nostdin -i "$file" -af ebur128=peak=true -f null - 2>meter
            holds "($(awk '$1 == "I:" { print $2 }' meter) - (${options%% *})) ^ 2 < 0.7 ^ 2"
            holds "$(awk '$1 == "Peak:" { print $2 }' meter) <= -2"
        done
    done
}

@test "so is a long chapter, which is metered in part, at any number of jobs" {
    cat "$DATA"/{sentences,prose,sentences}.txt >book.txt
    tts-book book.txt -j 1 -o one.wav && tts-book book.txt -j 3 -o three.wav
    agree one.wav three.wav
    holds "$(soxi -D one.wav) > 120"
    ffmpeg -nostdin -i one.wav -af ebur128 -f null - 2>meter
    holds "($(awk '$1 == "I:" { print $2 }' meter) + 19) ^ 2 < 0.5 ^ 2"
}

@test "subtitles have the book's spelling, and the pauses grow from sentence to scene" {
    printf '# V\n\n“It cost $4.50,” she said. Is a <b> --> c?\n\nYes & no.\n\n***\n\nLater.' >book.txt
    tts-book book.txt --srt --vtt
    same "$(grep -v -e '-->' -e '^[0-9]*$' book/*.vtt | paste -sd'|')" 'WEBVTT|V|“It cost $4.50,” she said.|Is a &lt;b&gt; --&gt; c?|Yes &amp; no.|Later.'
    same "$(grep -c -- '-->' book/*.srt) $(probe book/*.srt packet=size | tr '|' '\n' | wc -l)" '5 5'
    read -r heading sentence paragraph scene < <(awk -F'[: ]' '/ --> / { if (end) printf "%s ", $3 - end; end = $7 } END { print "" }' book/*.vtt)
    holds "$sentence < $paragraph && $paragraph < $heading && $heading < $scene"
    begin=$(awk -F'[: ]' '/ --> / { begin = $3 } END { print begin }' book/*.vtt)
    holds "$(level book/*.wav RMS.*amp trim "$(awk "BEGIN { print $begin - 1 }")" 0.95) == 0 && $(level book/*.wav RMS.*amp trim "$begin" 0.3) > 0.03"
}

@test "ffprobe reads the tags of every format, and an M4B's chapters and cover" {
    epub
    tts-book book.epub -o wav
    for format in flac ogg opus mp3; do
        tts-book book.epub --format $format
        same "$(probe book/002*.$format format_tags=title,artist,track:stream_tags=title,artist,track)" '../../The "Key" --> $(x)|Anonymous|2'
        [[ $(probe book/002*.$format format_tags=album:stream_tags=album) == 'The Café; a=b #1'?* ]]
        holds "($(probe book/002*.$format format=duration) - $(soxi -D wav/002*)) ^ 2 < 0.1 ^ 2"
    done
    agree <(sox book/002*.flac -t raw -) <(sox wav/002* -t raw -)
    tts-book book.epub -o ./-a:b.m4b --srt
    same "$(probe file:-a:b.m4b chapter_tags=title)" 'The Door|../../The "Key" --> $(x)|The Road'
    [[ $(probe file:-a:b.m4b format_tags=title,artist) == 'The Café; a=b #1'*'|Anonymous' ]]
    [[ $(probe file:-a:b.m4b stream=codec_name) == aac*png ]]
    holds "($(probe file:-a:b.m4b chapter=end_time | sed 's/.*|//') - $(probe file:-a:b.m4b format=duration)) ^ 2 < 0.01 ^ 2"
    grep -q 'The road ran north' ./-a:b.srt
    fails 1 'needs the program ffmpeg' env PATH="$BUILD/bin" tts-book book.epub -o none.m4b
    [ ! -e none.m4b.progress ]
}

@test "after an edit, only what has changed in sound is rendered again" {
    book 3
    for output in book one.flac; do
        holds "$(fresh book.txt -o $output) > 25"
        same "$(fresh book.txt -o $output)" 0
    done
    cp -r book before
    fmt -w 60 book.txt | sed '$s/$/ The end./' >edited && mv edited book.txt
    same "$(fresh book.txt)" "$(soxi -D book/003*.wav | jq round)"
    same "$(fresh book.txt -o one.flac)" "$(soxi -D book/003*.wav | jq round)"
    agree <(sox one.flac -t raw -) <(sox book/*.wav -t raw -)
    sed -i '1i Prologue\n\nFirst.' book.txt
    same "$(fresh book.txt)" "$(soxi -D book/001*.wav | jq round)"
    same "$(cd book && echo *.wav)" '001-Prologue.wav 002-Chapter-1.wav 003-Chapter-2.wav 004-Chapter-3.wav'
    agree before/001*.wav book/002*.wav
    echo 'first = last' >lexicon
    same "$(fresh book.txt --lexicon lexicon --chapters 1,3)" "$(soxi -D book/001*.wav | jq round)"
    holds "$(fresh book.txt --speed 2) > 15"
}

@test "after a kill, a full disk or a cut file, the same command gives the same files" {
    book 10
    tts-book book.txt -o wanted --srt
    tts-book book.txt --srt --vocoder melgan 3>&- &
    eventually [ -e book/002-Chapter-2.wav ]
    kill -9 $! || true
    fails 1 'File too large' bash -c 'ulimit -f 100 && tts-book book.txt --srt'
    tts-book book.txt --srt
    diff -r wanted book
    truncate -s 50000 book/005*.wav && rm book/007*.wav
    tts-book book.txt --srt
    diff -r wanted book
}

@test "it never overwrites a file that it did not write, and checks for room first" {
    book 2
    mkdir book && echo mine | tee book/002-Chapter-2.wav >mine.wav
    fails 1 '002-Chapter-2.wav is in the way' tts-book book.txt
    fails 1 'mine.wav is in the way' tts-book book.txt -o mine.wav
    [ ! -e book/001-Chapter-1.wav ]
    mv book/002* book/notes.wav && tts-book book.txt
    echo mine >book/001-Chapter-1.wav
    fails 1 '001-Chapter-1.wav has been changed' tts-book book.txt
    same "$(cat mine.wav book/notes.wav book/001*)" $'mine\nmine\nmine'
    # At this pace it would take over 20 terabytes.
    yes 'A word.' | head -c 60000000 >long.txt || true
    fails 1 'not enough free space' tts-book long.txt --speed 0.25 --sample-rate 192000 --sentence-pause 60
}

@test "another book's audio is refused, and an edited copy goes on" {
    mkdir one two three
    book 3 && cp book.txt one
    sed '$s/$/ The end./' book.txt >three/book.txt
    { printf 'Chapter 1\n\n' && tail -n 3 "$DATA/sentences.txt"; } >two/book.txt
    for output in book whole.flac; do
        tts-book one/book.txt -o $output
        rm -rf before && cp -r $output before
        fails 1 'belongs to another book: choose another output' tts-book two/book.txt -o $output
        diff -r before $output
        same "$(fresh three/book.txt -o $output)" "$(soxi -D book/003*.wav | jq round)"
    done
    cp two/book.txt three
    fails 1 'belongs to another book' tts-book three/book.txt
    rm whole.flac && tts-book two/book.txt -o whole.flac
    echo 'The red door.' >short.txt && tts-book short.txt
    echo 'The blue door.' >short.txt && tts-book short.txt
}

@test "an audiobook with records of version 1 and no identity goes on, for its own book only" {
    cp -r "$DATA"/audiobook-1/* .
    mkdir other && printf 'Chapter 1\n\nA dog barked at the moon all night.\n' >other/book.txt
    fails 1 'belongs to another book' tts-book other/book.txt --format opus
    diff -r -x '*.lock' book "$DATA/audiobook-1/book"
    sed -i '$d' book.txt && sed -i '/Chapter 2/d' book.txt
    tts-book book.txt --format opus
    same "$(cd book && echo *.opus)" 001-Chapter-1.opus
}

@test "chapters that were finished with records of version 1 are not rendered again" {
    cp -r "$DATA"/version-1/book* .
    same "$(tts-book -v cori --speed 1.5 --seed 3 book.txt --format opus --stats 2>&1 | jq .audio_seconds)" 0
}

@test "some chapters do not take the place of a finished book" {
    book 3
    tts-book book.txt -o one.flac && cp one.flac whole.flac
    fails 1 'one.flac has chapters that --chapters would take out' tts-book book.txt -o one.flac --chapters 2
    agree one.flac whole.flac
    for chapters in 2 2 2- 1-; do tts-book book.txt -o part.flac --chapters $chapters; done
    tts-book book.txt && cp book/book.m3u8 whole.m3u8
    tts-book book.txt --chapters 2
    agree book/book.m3u8 whole.m3u8
}

@test "an extension that it does not write is an error, and a book of dots has a folder of its own" {
    mkdir inner && cd inner
    echo Hello. | tee ...txt >..txt
    for output in x.m4a x.AAC x.raw; do
        fails 1 'wav, rf64, flac, ogg, opus, mp3, m4b or epub' tts-book ..txt -o $output
    done
    for output in 'Vol. 2' x.m4a/; do tts-book ..txt -o "$output"; done
    tts-book ...txt && tts-book ..txt
    ls 'Vol. 2'/*.wav x.m4a/*.wav ...txt-audio/*.wav ..txt-audio/*.wav
    same "$(ls ..)" inner
}

@test "a cover with bad EXIF is used, and one that is cut short is refused before any rendering" {
    book 1
    tts-book book.txt --cover "$DATA/books/cover-bad-exif.jpg" -o good.m4b
    [[ $(probe good.m4b stream=codec_name) == aac*mjpeg ]]
    head -c 100 "$DATA/books/cover-bad-exif.jpg" >cut.jpg
    fails 1 'the cover is damaged' tts-book book.txt --cover cut.jpg -o bad.m4b
    is_empty "$(find bad.m4b.progress -name '*.aac')"
}

@test "on a terminal there is a bar" {
    book 2
    TERM=xterm script -qec 'tts-book book.txt' /dev/null </dev/null >screen
    grep -q '\[#*-*\] .*times real time.* left' screen
}

@test "the manual's way to use many machines works, over ssh" {
    [ -d /run/sshd ] || [ "$(id -u)" -ne 0 ] || mkdir /run/sshd
    book 5
    tts-book book.txt -o wanted.flac
    ssh-keygen -q -t ed25519 -N '' -f key && mkdir remote
    port=$((20000 + RANDOM % 10000))
    /usr/sbin/sshd -f /dev/null -h "$PWD/key" -o "ListenAddress=127.0.0.1:$port" -o "PidFile=$PWD/sshd.pid" -o StrictModes=no \
        -o "AuthorizedKeysFile=$PWD/key.pub" -o "SetEnv=PATH=$PATH HOME=$PWD/remote" -o UsePAM=no \
        -o 'ForceCommand=cd && eval "$SSH_ORIGINAL_COMMAND"' 3>&-
    printf '%s\n' 'HostName 127.0.0.1' "Port $port" "IdentityFile $PWD/key" 'IdentitiesOnly yes' 'StrictHostKeyChecking no' \
        'UserKnownHostsFile /dev/null' 'LogLevel error' 'BatchMode yes' >config
    eventually ssh -F config one true
    PARALLEL_SSH="ssh -F $PWD/config" parallel --will-cite -j1 --sshlogin 1/one,1/two --workdir ... --transferfile book.txt \
        --return book.flac.progress --cleanup tts-book book.txt -o book.flac --shard {}/2 ::: 1 2
    same "$(fresh book.txt -o book.flac)" 0
    agree wanted.flac book.flac
}
