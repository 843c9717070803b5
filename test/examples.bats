#!/usr/bin/env bats
# The examples in the README and the manual, as they are written. Those that download, train, listen
# on a network or need other machines have tests of their own, and install.bats builds the C one.
load helper

# The commands that a page's EXAMPLES section begins with.
examples() {
    sed -n '/^\.Sh EXAMPLES/,/^\.S[hs] /{s/^\.Dl //; /^\(tts-\|echo \|tail \|curl \)/p}' "$ROOT/man/$1"
}

# Runs those on standard input, with no speakers and no log that grows for ever.
follow() {
    grep -v -e '^tts-serve' -e thorsten -e af_heart >script
    sed -i 's/tail -f/tail/; s/| tts-play/& --device null/; /-o /!s/tts-say /&--device null /' script
    cat script
    bash -eo pipefail script </dev/null
}

props() {
    needs BOOKS
    epub && cp book.epub moby-dick.epub
    echo 'A short chapter.' | tee messages >chapter.txt
    tts-say -o recording.flac Recorded.
}

@test "the README's" {
    props
    sed -n 's/^    \(tts-\|echo \)/\1/p' "$ROOT/README.md" | follow
    holds "$(wc -l <script) >= 7"
    ls chapter.opus chapter.json moby-dick.m4b
}

@test "the manual's" {
    props
    for page in tts-{acoustic,g2p,vocode,play,dump,mel,say,book,voice}.1 tts-ssml.5; do
        examples "$page" | follow
    done
    ls hello.{mel,flac,json,png,wav} copy.wav recording.png chapter.opus moby/*.wav moby.m4b moby/*.opus
}

@test "tts-normalize's, with what it prints" {
    grep -A1 '^\$ ' "$ROOT/man/tts-normalize.1" >shown
    same "$(sed -n 's/^\$ //p' shown | bash)" "$(tail -n 1 shown)"
}

@test "tts-serve's" {
    serve
    examples tts-serve.1 | sed "s|localhost:8880/v1|$URL|" | no_proxy='*' follow
    holds "$(ffprobe -v error -show_entries format=duration -of csv=p=0 hello.mp3) > 0.3"
}

@test "each of the README's links is to a file, and each built-in voice has a sample" {
    cd "$ROOT"
    grep -o '](\([^):]*\))' README.md | tr -d ']()' | xargs ls
    for card in voices/*/card; do
        grep -qF "(${card%card}sample.opus)" README.md
    done
}
