#!/usr/bin/env bats
# The EPUB that tts-book writes, with Media Overlays.
# shellcheck disable=SC2016 # dollar signs are money
load helper

# edition FOLDER [OPTION...]: makes heard.epub from that folder of test data, and unpacks it in ./heard.
edition() {
    rm -rf book.epub heard*
    (cd "$DATA/$1" && zip -qX0 "$OLDPWD/book.epub" mimetype && zip -qr "$OLDPWD/book.epub" . -x mimetype)
    tts-book -q book.epub -o heard.epub "${@:2}"
    busybox unzip -q heard.epub -d heard
}

@test "each sentence has a span, and the text and its markup stay as they were" {
    edition epub-2 --dialogue-voice michael
    sed 's/<span id="read-aloud-[0-9]*">/{/g; s/<span [^>]*>\(.\)<.span>/\1/; s/<.span>/}/g' heard/Book/Text/page.xhtml >marked
    grep -qF '<p>{The door was <i>very</i> red.[1]} {“Is it shut?” she asked.} {It cost'$'\u00a0''$4 &amp; more.}</p>' marked
    grep -qF '<p>{It began} <i>{here.} {It ended}</i> {there.}</p>' marked
    same "$(text heard.epub)" "$(text book.epub)"
    same "$(titles heard.epub)" "$(titles book.epub)"
}

@test "the clips cover each chapter's audio, and begin where their sentences do" {
    edition epub-2 --vtt
    grep -o 'src="[0-9]*.mp3" [^/]*' heard/Book/read-aloud/1.smil | awk -F'[":]' '{ print $2, $6, $10 }' >clips
    same "$(wc -l <clips)" "$(grep -o '<span id=' heard/Book/Text/page.xhtml | wc -l)"
    is_empty "$(awk '$2 != ($1 == file ? end : 0); { file = $1; end = $3 }' clips)"
    sndfile-convert -pcm16 heard/Book/read-aloud/1.mp3 first.wav
    holds "($(awk '/^1/ { end = $3 } END { print end }' clips) - $(soxi -D first.wav)) ^ 2 < 0.002 ^ 2"
    lead="$(grep -B1 '^It cost' heard.vtt | awk -F'[: ]' '/-->/ { print $3 }') - $(awk 'NR == 4 { print $2 }' clips)"
    holds "$lead >= 0 && $lead < 0.1"
}

@test "epubcheck passes an edition that was made from an EPUB 2" {
    edition epub-2
    java -XX:TieredStopAtLevel=1 -jar /usr/share/java/epubcheck.jar heard.epub | grep '0 errors / 0 warnings'
}

@test "it goes on from shards, and refuses what it cannot be made from" {
    edition epub
    grep -q '<span id="read-aloud-[0-9]*"><span>T</span>he red door<a ' heard/OPS/text/first.xhtml
    for shard in 1 2; do tts-book -q book.epub -o parts.epub --shard $shard/2; done
    same "$(tts-book -q book.epub -o parts.epub --stats 2>&1 | jq .audio_seconds)" 0
    agree parts.epub heard.epub
    fails 1 'has narration already' tts-book heard.epub -o again.epub
    fails 2 'the same file as the input' tts-book book.epub -o book.epub
    echo Red. >book.txt
    fails 1 'is made from an EPUB' tts-book book.txt -o text.epub
}
