#!/usr/bin/env bats
# Markdown, HTML and TeX in the text that tts-normalize reads. markup.bats is for tts-book's readers.
# shellcheck disable=SC2016 # dollar signs and backticks are text
load helper

# reads TEXT [OPTION]...: what it comes to, with | between the sentences
reads() {
    printf '%s' "$1" | tts-normalize --plain "${@:2}" | paste -sd'|'
}

@test "a link or a picture is its label" {
    same "$(reads 'See [the guide](https://example.org/a_(b) "Title") or [![a chart](c.png)](/c).')" 'See the guide or a chart.'
    same "$(reads $'See [the notes][1].\n\n[1]: https://example.org/notes')" 'See the notes.'
    same "$(reads 'Mail <ann@example.org>.')" 'Mail ann at example dot org.'
    same "$(reads 'It is so [2](https://example.org). It is so.[3] Or so.[^a]')" 'It is so.|It is so.|Or so.'
}

@test "what only looks like markup loses no word" {
    same "$(reads 'Call run[i](now) on grid[row][col].')" 'Call run i, now, on grid row, col.'
    same "$(reads $'[Alice]: Hello there.\n\n[sic] (really)')" 'Alice: Hello there.|sic, really,'
    same "$(reads 'Use the <b> tag, List<String> or <Enter>.' | grep -o 'less than' | wc -l)" 3
    same "$(reads 'Type `<b>x</b>` there.' | grep -o 'less than' | wc -l)" 2
    same "$(reads 'From $5 to $6, or $7-$8.')" 'From five dollars to six dollars, or seven to eight dollars.'
    same "$(reads 'Set $HOME/$USER now.')" 'Set dollar HOME slash dollar USER now.'
    same "$(reads $'One.\n~~~\nTwo. The <think> tag is one.' --markdown)" 'One.|Two.|The less than think greater than tag is one.'
}

@test "tags, entities, escapes and strike-through are read as they are seen" {
    same "$(reads '<p>A <a href="x">caf&eacute;</a> &amp; bar<br>&#8364;5<!-- no --></p><p>x<sup>2</sup></p>')" 'A café and bar|five euros|x squared'
    same "$(reads 'It is ~~slow~~ fast at 50\% in my\_file.')" 'It is slow fast at fifty percent in my underscore file.'
    same "$(reads 'No &#0; or &#xD800; or &nosuch;' | grep -o and | wc -l)" 3
}

@test "TeX is read as mathematics" {
    same "$(reads 'So $\frac{-b \pm \sqrt{b^2-4c}}{2a}$ is it.')" 'So, minus B plus or minus square root of, B squared minus four C, over, two A, is it.'
    same "$(reads $'$$\n\\sum_{i=1}^{n} |x_i| \\leq \\frac12\n$$')" 'sum from I equals one to N of the absolute value of X sub I, is less than or equal to one half'
    same "$(reads 'Let \(2m = 5\,\text{m}\) at \[90^\circ\], so \boxed{\sqrt[3]{8}}.')" 'Let two M equals five meters at ninety degrees, so cube root of eight.'
}

@test "markup is read in the words of the language" {
    same "$(reads $'## Titel\n\nLies [die Hilfe](/h): $3 \\cdot 4^2$\n```c\nx\n```' --language de --markdown)" 'Titel|Lies die Hilfe: drei mal vier hoch zwei|Codeblock übersprungen.'
}

@test "--markdown takes the blocks, and a .md file implies it" {
    cp "$DATA/answer.md" .
    said='Quick answer|See doctor Lee'\''s guide.|It costs five dollars, not ten dollars.|Plan, Price|Free, for ever, zero dollars|Pro, twelve dollars per month|one. Install it:|Code block skipped.|Done: Solve A over B equals two|A note.'
    same "$(tts-normalize --plain answer.md | paste -sd'|')" "$said"
    same "$(reads "$(cat answer.md)" --markdown)" "$said"
    agree <(tts-normalize --no-markdown answer.md) <(tts-normalize <answer.md)
    same "$(tts-normalize --plain --no-markdown answer.md | grep -c '^pip install x')" 1
    fails 2 'not both' tts-normalize --markdown --ssml answer.md
}

@test "Markdown as people save it, or as a model sends it, reads the same" {
    cp "$DATA/answer.md" .
    tts-normalize --plain answer.md >clean
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' answer.md; } | tts-normalize --plain --markdown | agree clean -
    tr '\n' '\r' <answer.md | tts-normalize --plain --markdown | agree clean -
    iconv -t UTF-16 answer.md | tts-normalize --plain --markdown | agree clean -
    dd if=answer.md bs=1 status=none | tts-normalize --plain --markdown | agree clean -
    same "$(tts-normalize --plain --lines answer.md | wc -l)" "$(wc -l <answer.md)"
}

@test "--punctuation all and --spell stay literal" {
    same "$(reads '[a](b) &lt;' --punctuation all --markdown)" 'left bracket A right bracket left paren b right paren ampersand L T semicolon;'
    same "$(reads '<i>' --spell)" 'less than I greater than'
}

@test "a word in a link keeps its place in the source" {
    same "$(printf 'Go [up](/a) &amp; on' | tts-normalize | cut -f3)" 'words=0-2:Go 4-6:up 12-17:& 18-20:on'
}

@test "a price or a bracket does not hold a sentence back" {
    mkfifo text
    tts-normalize --plain --markdown text >out 3>&- &
    {
        printf 'It is $5 [or so]. Then [a li'
        eventually grep -qx 'It is five dollars, or so.' out
        printf 'nk](/a). Go'
        printf ' on'
        eventually grep -qx 'Then a link.' out
    } >text
    wait $!
}

@test "markup that is never closed, or nests too deep, is text" {
    for opener in '[' '[a](' '<a href=' '<!--' '\(' '$$' '\frac{' '${'; do
        for _ in {1..3000}; do printf '%s word ' "$opener"; done >text
        same "$(tts-normalize --plain text | grep -o word | wc -l)" 3000
    done
    reads "\$$(printf '{%.0s' {1..500})x^2$(printf '}%.0s' {1..500})\$" >said
    grep -q '^dollar' said
}
