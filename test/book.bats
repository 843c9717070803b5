#!/usr/bin/env bats
# What tts-book reads. What it writes is in audiobook.bats.
# shellcheck disable=SC2016 # dollar signs are money, or a title
load helper

@test "an EPUB's chapters follow its contents, wherever its files break" {
    epub
    same "$(titles book.epub)" 'The Door|../../The "Key" --> $(x)|The Road'
    same "$(text book.epub --chapters 2)" '## The Key|It lay under a stone|Nobody had seen it.'
    same "$(text book.epub --chapters 3-)" 'The road ran north for 10^2 miles.'
    epub 's/ properties="nav"//' OPS/book.opf
    same "$(titles book.epub)" 'One|Two'
    epub 's/ properties="nav"//; s/ toc="ncx"//' OPS/book.opf
    same "$(titles book.epub)" I
}

@test "page numbers, note markers and the contents are left out, and --list says so" {
    epub
    same "$(text book.epub --chapters 1)" '## I|The red door cost $4.50,|and the café was shut.|***|“Is 2 < 3?” she asked.|A note on doors.'
    same "$(tts-book --list book.epub | sed -n 's/^# left out: \(.*\), with.*/\1/p' | paste -sd'|')" \
        'tables of contents (1|page numbers (1|note markers (2|descriptions of pictures (1|chapters with no text (1'
    [[ $(text book.epub --skip-notes) != *'A note'* ]]
    [[ $(text book.epub --keep-all) == *Plate*17* ]]
}

@test "plain text has chapters at its headings, and loses Project Gutenberg's header and licence" {
    printf '%s\r\n' 'The Project Gutenberg EBook of Doors' '' 'Title: Doors' '' '*** START OF THE PROJECT GUTENBERG EBOOK DOORS ***' '' \
        'Produced by volunteers' 'at home' '' 'CONTENTS' '' 'Chapter I. Red' 'Chapter II. Blue' '' 'CHAPTER I. Red' '' \
        'Chapter 2 says that [Pg 3] it is red.[1]' '' 'II.' '' 'Still red.' '' '* * *' '' 'Chapter Two' 'It is blue.' '' 'Epilogue' '' 'Shut.' '' \
        'End of the Project Gutenberg EBook of Doors' '' 'The licence.' >book.txt
    same "$(titles book.txt)" 'CONTENTS|CHAPTER I. Red|Chapter Two|Epilogue'
    same "$(text book.txt --chapters 2-)" '# CHAPTER I. Red|Chapter 2 says that it is red.|## II.|Still red.|***|# Chapter Two|It is blue.|# Epilogue|Shut.'
    [[ $(tts-book --export - book.txt) == '<!-- title: Doors -->'* ]]
    [[ $(text book.txt) != *volunteers* ]]
    same "$(iconv -t UTF-16 book.txt | text - --encoding UTF-16)" "$(text book.txt)"
}

@test "Markdown and HTML have chapters at the highest heading that comes twice" {
    printf '%s\n' '---' 'title: "Doors"' '---' '# Doors' '## Red' 'It is **very** [red](http://x.org)[^a].' '### Hinge' '- one' '- `a[1]`' '' \
        '[^a]: Crimson' '' '## Blue' 'a < b &amp; c' >book.md
    same "$(text book.md)" '# Doors|# Red|It is *very* red.|## Hinge|one|a[1]|Crimson|# Blue|a < b & c'
    printf '<meta charset=windows-1252><title>T</title><h2>Caf\xe9</h2>one<br>two<table><tr><td>a<td>b</table><h2>End</h2><p>a < b</p></html>more' >book.html
    same "$(text book.html)" '# Café|one|two|a|b|# End|a < b|more'
}

@test "a terminal's colours are left out of plain text and Markdown" {
    printf 'The \e[1;32mred\e[0m d\e[31mo\e[Kor.\e[m\n' | tee log.md >log.txt
    same "$(text log.txt | sed 's/.*|//')" 'The red door.'
    same "$(text log.md | sed 's/.*|//')" 'The red door.'
}

@test "a text that only names Kindle's signature, at its very place, is read" {
    printf '%60sBOOKMOBI is a word.\n' 'The' >book.txt
    tts-book --export - book.txt | grep -q BOOKMOBI
    printf 'Title' | dd of=book.mobi ibs=60 conv=sync status=none && echo BOOKMOBI >>book.mobi
    fails 1 'is a Kindle book' tts-book book.mobi
}

@test "property: an export reads back as the same book" {
    for seed in 1 2 3; do
        awk -v seed="$seed" 'BEGIN {
            srand(seed); n = split("red|Door|1.|7)|-|+|*|_|#|&|amp;|<b>|>|[x]|(y)|`|\\|=|~|!|:|--| | | | | |\n|\n\n|\n\nChapter 3\n\n", parts, "|")
            for (i = 0; i < 3000; i++) printf "%s", parts[1 + int(rand() * n)] }' >book.txt
        tts-book --export - book.txt >first.txt
        tts-book --export - first.txt | agree - first.txt
        agree <(tr -cd '[:alnum:]' <book.txt) <(grep -v '^<!--' first.txt | tr -cd '[:alnum:]')
    done
    fails 1 'first.txt is in the way' tts-book --export first.txt book.txt
}

@test "shards hold each chapter once, and are about equal" {
    for i in $(seq 40); do printf 'Chapter %s\n\n%s\n\n' "$i" "$(printf 'word %.0s' $(seq $((i * i % 97 + 5))))"; done >book.txt
    for i in 1 2 3; do tts-book --list --shard $i/3 book.txt >$i; done
    same "$(cut -f1 1 2 3 | sort -n | xargs)" "$(seq 40 | xargs)"
    holds "($(awk '{ n += $3 } END { print n }' 1) / $(awk '{ n += $3 } END { print n }' 3) - 1) ^ 2 < 0.03 ^ 2"
    fails 2 'takes I/N' tts-book --shard 4/3 book.txt
    fails 2 'run from 1 to 40' tts-book --chapters 39-41 book.txt
    fails 2 'such as 1,4-6' tts-book --chapters 1,x book.txt
}

@test "a book that cannot be read is named, and nothing is written" {
    epub
    head -c 1500 book.epub >cut.epub
    fails 1 'cut.epub: the EPUB is damaged' tts-book cut.epub
    epub '' OPS/book.opf -0
    sed 's/red door/red doom/' book.epub >flipped.epub
    fails 1 'damaged, in OPS/text/first.xhtml: CRC' tts-book flipped.epub
    epub 's/first.xhtml/lost.xhtml/' OPS/book.opf
    fails 1 'it lacks OPS/text/lost.xhtml' tts-book book.epub
    epub
    echo '<encryption><EncryptedData><EncryptionMethod Algorithm="x#aes128-cbc"/></EncryptedData></encryption>' >tree/META-INF/encryption.xml
    (cd tree && zip -q ../book.epub META-INF/encryption.xml)
    fails 1 'protected by DRM' tts-book book.epub
    epub
    (cd tree && truncate -s 65M OPS/text/first.xhtml && zip -q1 ../book.epub OPS/text/first.xhtml)
    fails 1 'expands past the limit of 64 MiB' tts-book book.epub
    epub 's/>en</>de</' OPS/book.opf
    fails 1 'the book is in de, .* -v' tts-book book.epub
    echo '%!PS-Adobe-3.0' >book.txt
    fails 1 'is PostScript' tts-book book.txt
    echo '* * *' >book.txt
    fails 1 'has no text' tts-book book.txt
    printf 'Hi\ncaf\xe9' >book.txt
    fails 1 'not UTF-8 text, at byte 7 on line 2.*--encoding' tts-book book.txt
    [ ! -e book ] && [ ! -e cut ]
}

@test "no outside entity is loaded" {
    echo swordfish >secret
    epub "s|<html|<!DOCTYPE html [<!ENTITY x SYSTEM \"file://$PWD/secret\">]>&|; s/red door/\&x;/" OPS/text/first.xhtml
    [[ $(text book.epub) == *shut* && $(text book.epub) != *swordfish* ]]
    epub "s|<package|<!DOCTYPE p [<!ENTITY x SYSTEM \"file://$PWD/secret\">]>&|; s/Anonymous/\&x;/" OPS/book.opf
    tts-book --export - book.epub >exported
    [[ $(<exported) == *shut* && $(<exported) != *swordfish* ]]
    echo '<!ENTITY x "swordfish">' >secret.dtd
    epub "s|<html|<!DOCTYPE html [<!ENTITY % p SYSTEM \"file://$PWD/secret.dtd\">%p;]>&|; s/red door/\&x;/" OPS/text/first.xhtml
    fails 1 "first.xhtml: .*'x' not defined" tts-book --list book.epub
}

@test "a book in a language or a script that the voice lacks is refused, with the way to get one" {
    echo '这是一本中文书，它讲的是一扇红色的门。OK' >chinese.txt
    fails 1 'Chinese.*tts-voice get' tts-book chinese.txt
    fails 1 'Chinese.*john' tts-book -v john chinese.txt
    fails 1 'Cyrillic.*tts-voice get' tts-book "$DATA/books/cp1251.epub"
    for tag in de de-AT de_DE deu; do
        echo "<html lang=$tag><p>Guten Tag." >german.html
        fails 1 'German.*tts-voice list de.*tts-voice get' tts-book german.html
    done
    [ ! -e chinese ] && [ ! -e german ]
    echo '<html lang=und><p>The Greek word κῆτος means a whale.' >mixed.html
    tts-book mixed.html
    tts-book -v lj --language ru "$DATA/books/cp1251.epub"
}

@test "UTF-16 with a byte-order mark is read, and other formats are refused by name" {
    for kind in txt md html; do
        printf '\xef\xbb\xbfA “café”.\r\n' | iconv -t UTF-16BE >book.$kind
        same "$(text book.$kind)" 'A “café”.'
    done
    echo '<?xml version="1.0"?><TEI><p>Hello</p></TEI>' >book.xml
    fails 1 'XML of the kind <TEI>' tts-book book.xml
}

@test "brackets after a word are a marker only if the book has that note" {
    printf '%s\n' 'Take array[0], m[1][2] and f(x)[3].' '' 'It is red.[4][5] The door[6] is shut.' '' '[6] A note.' >book.txt
    same "$(text book.txt)" 'Take array[0], m[1][2] and f(x)[3].|It is red. The door is shut.|[6] A note.'
}
