#!/usr/bin/env bats
# What tts-book makes of Markdown, HTML and XHTML.
# shellcheck disable=SC2016,SC1112 # backquotes are Markdown's, and curly quotes are text
load helper

# reads EXTENSION SOURCE WANTED, with printf's escapes in the source
reads() {
    printf '%b' "$2" >"book.$1"
    same "$(text "book.$1")" "$3"
}

@test "words in angle brackets are text in Markdown, and HTML is still markup" {
    for tag in script style title textarea template plaintext select Enter String table; do
        reads md "<$tag> opens it.\n\nUse <$tag> or List<$tag>.\n\n# End" "<$tag> opens it.|Use <$tag> or List<$tag>.|# End"
    done
    reads md 'Write <title>Home</title> or `<b>`, <?php and <!-- this.' 'Write <title>Home</title> or <b>, <?php and <!-- this.'
    reads md '<script> opens.\n\nSo does </script>' '<script> opens.|So does </script>'
    reads md '<!-- open\n\n# Still here' '<!-- open|# Still here'
    reads md '<div align="center">\n\nA <b>b</b><br>c <kbd>Del</kbd> <https://x.org>\n\n</div>' 'A *b*|c Del https://x.org'
    reads md '<style>\np { color: red }\n</style>\n\n<!-- a\n\nb -->\nText' Text
}

@test "Markdown keeps a cell past the last column, and prose that has the form of a link's definition" {
    reads md '| a | b |\n|---|:-:|\n| c | d | e |\nf | `g`' 'a|b|c|d e|f|g'
    reads md '[Alice]: Hello.\n\n[A link][x]\n\n[x]: https://x.org' '[Alice]: Hello.|A link'
    reads md '```\n[^a]: b\n```' '[^a]: b'
}

@test "front matter is YAML, with any line ends, and prose between two rules is not" {
    for end in '\n' '\r\n' '\r'; do
        reads md "---${end}title: Doors${end}tags:${end}- a${end}${end}note: >${end}  b c${end}...${end}Text" Text
        same "$(titles book.md)" Doors
    done
    reads md '---\nnote: x\n\nIt was red.\n\n---\nText' '***|note: x|It was red.|***|Text'
    reads md '---\nnote: x\nIt was: red\n---\nText' '***|## note: x It was: red|Text'
}

@test "an ordered list has its numbers" {
    reads md '3. a\n3. b\n   1. c\n\n- d' '3. a|4. b|1. c|d'
    reads html '<ol reversed><li>a<li><p>b</ol><ol type=a><li>c</ol><ol style="list-style: none"><li>d</ol>' '2. a|1. b|A) c|d'
}

@test "a power is read, and a note's marker is not" {
    reads html 'sin<sup>2</sup> x, (a+b)<sup>2</sup>, radius<sup>3</sup>, 2<sup>n+1</sup>, s<sup>−1</sup>, 1<sup>st</sup>, 1<sup>1</sup>/<sub>2</sub>' \
        'sin^2 x, (a+b)^2, radius^3, 2^(n+1), s^-1, 1st, 1 1/2'
    reads html 'A door<sup>1</sup> and key<sup>2</sup>, so.<sup>3</sup> x<sup><a href="#n">4</a></sup>' 'A door and key, so. x'
}

@test "HTML is in the encoding that a browser takes, and a stray byte is an error with its place" {
    for name in declared-latin1 undeclared-1252; do
        same "$(text "$DATA/books/$name.html" --chapters 1)" '# One|It cost €4.50. She didn’t — “café” mind.'
    done
    reads html '<meta http-equiv=Content-Type content="text/html; charset=Shift_JIS">\x87\x40\x82\xa0' ①あ
    reads html '<?xml version="1.0" encoding="KOI8-R"?><p>\xc4\xc1' да
    reads html '&#146;&colon;&nbsp &amp<textarea><b></textarea>' '’: &|<b>'
    for head in '' '<meta charset=utf-8>'; do
        printf '%s\n<p>café\nb\xe9d' "$head" >book.html
        fails 1 'not UTF-8 text, at byte .* on line 3' tts-book --list book.html
    done
}

@test "an EPUB's pages are XML, with its encodings, entities, fallbacks and mathematics" {
    usual='Café “one” is here.|Second para.'
    while IFS=: read -r name wanted; do
        same "$(text "$DATA/books/$name.epub")" "$wanted"
    done <<END
cdata:if a<b then stop. More text. Tail.|$usual
cp1251:Привет, мир.
cp1252:$usual
dropcap:The cat sat.|1|2
entity-nbsp:One two.
entity-two:One two.
fallback:$usual
imgfallback:$usual|Other.
math:So 1/2 of 10^3 men.
nonav:$usual
opfentity:$usual
switch:DEFAULT
END
    same "$(titles "$DATA/books/utf16nav.epub")" 'First|Second'
    same "$(text "$DATA/books/math.epub" | tts-normalize --plain)" 'So one half of ten cubed men.'
    epub 's/<hr\/>/<hr>/' OPS/text/first.xhtml
    fails 1 'first.xhtml: its XML cannot be read, on line 9' tts-book --list book.epub
    epub 's/red door/r\xe9d/' OPS/text/first.xhtml
    fails 1 'first.xhtml: its XML cannot be read' tts-book --list book.epub
}

@test "styles hide text and part lines, and formulas and SVG are read" {
    same "$(text "$DATA/awkward.xhtml")" 'The *door*—shut.|One|two|3. Three|7. Seven|(a minus 1) over (√(x sub n))|Up|down|out'
    epub 's|<style>|<link rel="stylesheet" href="../s.css"/>&|; s/<p>It lay/<p class="x">It lay/' OPS/text/first.xhtml
    echo '.x { display: none }' >tree/OPS/s.css
    echo '<svg xmlns="http://www.w3.org/2000/svg"><text>A</text><text>plate</text></svg>' >tree/OPS/text/picture.xhtml
    sed -i '/id="picture"/s|application/xhtml|image/svg|' tree/OPS/book.opf
    (cd tree && zip -qr ../book.epub OPS)
    same "$(text book.epub --chapters 1,3)" 'A|plate|## The Key|Nobody had seen it.'
}

@test "markup that nests or expands without end is refused" {
    for piece in '<div><font size=2>words</p>' '<font>word </b>' '<table><td>a' '<b>a<div>'; do
        awk -v piece="$piece" 'BEGIN { printf "<table>"; for (i = 0; i < 200000; i++) printf "%s", piece }' >book.html
        fails 1 'nested over 512 deep' tts-book --list book.html
    done
    {
        echo '<!DOCTYPE html [<!ENTITY e0 "word ">'
        for i in $(seq 30); do echo "<!ENTITY e$i \"&e$((i - 1));&e$((i - 1));&e$((i - 1));\">"; done
        echo ']><html>&e30;</html>'
    } >book.xhtml
    fails 1 'XML cannot be read.*entit' tts-book --list book.xhtml
}

# Writes a book of random pieces. Each @S becomes a word that must be spoken, and each @H one that
# must be left out.
compose() {
    awk -v seed="$1" -v pieces="$2" 'BEGIN {
        srand(seed); n = split(pieces, parts, "|")
        for (i = 0; i < 300; i++) {
            piece = parts[1 + int(rand() * n)]
            while (sub(/@S/, "said" ++count "x", piece) + sub(/@H/, "held" ++count "x", piece));
            printf "%s%s", piece, rand() < 0.3 ? "\n\n" : " "
        } }'
}

words() {
    grep -o "\($1\)[0-9]*x"
}

@test "property: every word is spoken in order, or else is listed and comes back with --keep-all" {
    both='@S|@S.|<b>@S</b>|<span hidden="">@H</span>|<span style="display:none">@H @H</span>|<!-- @H -->|<img alt="@H"/>|@S<br/>@S'
    both+='|sin<sup>2</sup> @S|array[0] @S|<ruby>@S<rt>@H</rt></ruby>|<span class="lnum">@H</span>|<span class="pagenum">@H</span>'
    both+='|<math><mfrac><mi>@S</mi><mi>@S</mi></mfrac></math>|<svg><text>@S</text><desc>@H</desc></svg>|@S &lt; @S'
    blocks='|<ol><li>@S</li></ol>|<nav>@H</nav>|<h2>@S</h2>|<script>@H</script>|<p class="x">@H</p>|<table><tr><td>@S</td></tr></table>'
    markdown='|List<@S> @S|<title> @S|a <script> @S|a <style> @S|`<@S>`|\n\n1. @S\n\n|\n\n# @S\n\n|\n\n---\n\n|<?@S'
    for seed in 1 2 3 4 5; do
        { printf -- '---\nnote: held0x\n---\n' && compose $seed "$both$markdown"; } >book.md
        { echo '<style>.x{display:none}</style><body>' && compose $seed "$both$blocks|<p>@S|<i>@S</p>|a < @S"; } >book.html
        { echo '<html><head><style>.x{display:none}</style></head><body>' &&
            compose $seed "$both$blocks|<![CDATA[<@S]]>|<switch><case>@H</case><default>@S</default></switch>" &&
            echo '</body></html>'; } >book.xhtml
        for book in book.{md,html,xhtml}; do
            agree <(text "$book" | words 'said\|held') <(words said <"$book")
            agree <(text "$book" --keep-all | words 'said\|held') <(words 'said\|held' <"$book")
            nlisted=$(tts-book --list "$book" | awk '/^# left out/ { n += $(NF - 1) } END { print n }')
            holds "($nlisted - $(words held <"$book" | wc -l)) ^ 2 <= 1" # the front matter has its key too
            is_empty "$(tts-book --list --keep-all "$book" | sed -n '/^#/p')"
        done
    done
}
