#!/usr/bin/env bats
# Books that tts-book reads through poppler and pandoc, and pages that were saved from the web.
# shellcheck disable=SC1112 # the curly quotes are text
load helper

# pdf TITLE... <LINES writes book.pdf. Each line is a page's number, x, y, a font size and the text,
# which is in italics if it begins with /. Each title is a page's number and an entry of the outline.
pdf() {
    awk -v titles="$(printf '%s|' "$@")" '
        function object(body) { offsets[++count] = size; put(count " 0 obj\n" body "\nendobj\n") }
        function put(text) { printf "%s", text; size += length(text) }
        { text = $0; sub(/^[^ ]+ +[^ ]+ +[^ ]+ +[^ ]+ */, "", text); font = sub(/^\//, "", text) ? "I" : "R"
          drawn[npages = $1] = drawn[$1] "BT /" font " " $4 " Tf " $2 " " 800 - $3 " Td (" text ") Tj ET\n" }
        END {
            ntitles = split(titles, entries, "|") - 1; if (entries[1] == "") ntitles = 0
            first = 4 + 2 * npages
            for (i = 1; i <= npages; i++) kids = kids 2 + 2 * i " 0 R "
            put("%PDF-1.4\n")
            object("<< /Type /Catalog /Pages 2 0 R " (ntitles ? "/Outlines 3 0 R" : "") " >>")
            object("<< /Type /Pages /Count " npages " /Kids [" kids "] /MediaBox [0 0 600 800] /Resources << /Font << " \
                "/R << /Subtype /Type1 /Type /Font /BaseFont /Courier >> " \
                "/I << /Subtype /Type1 /Type /Font /BaseFont /Courier-Oblique >> >> >> >>")
            object("<< /First " first " 0 R /Last " first + ntitles - 1 " 0 R /Count " ntitles " >>")
            for (i = 1; i <= npages; i++) {
                object("<< /Type /Page /Parent 2 0 R /Contents " count + 2 " 0 R >>")
                object("<< /Length " length(drawn[i]) " >>\nstream\n" drawn[i] "endstream")
            }
            for (i = 1; i <= ntitles; i++)
                object("<< /Parent 3 0 R /Title (" substr(entries[i], 3) ") /Dest [" 2 + 2 * entries[i] " 0 R /Fit]" \
                    (i < ntitles ? " /Next " count + 2 " 0 R" : "") " >>")
            table = size
            put("xref\n0 " count + 1 "\n0000000000 65535 f \n")
            for (i = 1; i <= count; i++) put(sprintf("%010d 00000 n \n", offsets[i]))
            put("trailer\n<< /Size " count + 1 " /Root 1 0 R >>\nstartxref\n" table "\n%%EOF\n")
        }' >book.pdf
}

pages() {
    cat <<'END'
1 100 100 16 The Door
1 120 130 10 The door at the end of the hall was un-
1 100 142 10 doubtedly red, and had a well-worn han-
1 100 154 10 dle.
1 120 166 10 Nobody knew who had made the well-
1 100 178 10 worn path that led up to it from all of
1 300 700 10 1
2 100 50 10 2   A BOOK OF DOORS
2 100 100 10 the fields. It was
2 214 100 10 /always
2 256 100 10 shut & barred.
2 100 140 16 The Key
2 120 170 10 It lay under a stone by the garden gate,
2 100 182 10 where it had been for years. Its number
2 100 194 10 was
3 100 50 10 THE KEY   3
3 100 100 10 3
3 100 112 10 and it was made of brass.
4 100 50 10 4   A BOOK OF DOORS
4 100 100 10 That is all.
END
}

@test "a PDF's lines and broken words are joined, its margins left out, and its outline followed" {
    pages | pdf '1 The Door' '2 The Key'
    same "$(text book.pdf --chapters 1)" '# The Door|The door at the end of the hall was undoubtedly red, and had a well-worn handle.|Nobody knew who had made the well-worn path that led up to it from all of the fields. It was *always* shut & barred.'
    [[ $(text book.pdf --chapters 2) == '# The Key|It lay '*' Its number was 3 and it was made of brass.'?'That is all.' ]]
    same "$(tts-book --list book.pdf | sed -n 's/^# left out: \(.*\), with.*/\1/p' | paste -sd'|')" 'page numbers (1|running heads (3'
    [[ $(text book.pdf --keep-all) == *'BOOK OF DOORS'* ]]
    same "$(text - <book.pdf)" "$(text book.pdf)"
    pages | pdf
    same "$(titles book.pdf)" 'The Door|The Key'
}

@test "a scan, and a PDF or DOCX that is damaged or encrypted, is named for what it is" {
    echo '2 0 0 10' | pdf
    fails 1 'no text layer, as a scan' tts-book book.pdf
    pages | pdf
    head -c 900 book.pdf >short.pdf
    fails 1 'the PDF is damaged: it is cut short' tts-book short.pdf
    sed 's|/Root 1|/Root 99|' book.pdf >rootless.pdf
    fails 1 'the PDF is damaged' tts-book rootless.pdf
    key=$(printf '%064d' 1)
    sed "s|/Root|/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <$key> /U <$key> >> &|" book.pdf >locked.pdf
    fails 1 'the PDF is encrypted' tts-book locked.pdf
    echo Red. | pandoc -o whole.docx && head -c 3000 whole.docx >short.docx
    fails 1 'the DOCX is damaged' tts-book short.docx
    { printf '\xd0\xcf\x11\xe0' && printf EncryptedPackage | iconv -t UTF-16LE; } >locked.docx
    fails 1 'the DOCX is encrypted' tts-book locked.docx
}

@test "DOCX, ODT, FB2 and RTF give the same text, whatever the file is called" {
    printf '# One\n\nIt *was* a café, “Привет”.\n\n# Two\n\nA \\<b> & c.\n' >book.md
    for format in docx odt fb2 rtf; do
        pandoc -s -f commonmark-raw_html book.md -o book.$format --quiet
        cp book.$format ./--lua-filter=x
        [[ $(text ./--lua-filter=x) == *'# One|It *was* a café, “Привет”.|# Two|A <b> & c.' ]]
    done
    sed 's/UTF-8/windows-1251/; s/é/e/' book.fb2 | iconv -t CP1251 >old.fb2
    [[ $(text old.fb2) == *Привет* ]]
    printf '%s' "{\\rtf1\\ansi\\ansicpg1251 Chapter 1\\par \\'c4\\'e0, it\\u8217\\'92s red.\\par Chapter 2\\par {\\uc2\\u233 ee}clair}" >old.rtf
    same "$(text old.rtf)" '# Chapter 1|Да, it’s red.|# Chapter 2|éclair'
}

@test "a program that is missing is named" {
    pages | pdf
    printf '%s' '{\rtf1 Red.}' >book.rtf
    fails 1 'PDF needs the program pdftohtml, which cannot be run' env PATH="$BUILD/bin" tts-book book.pdf
    fails 1 'RTF needs the program pandoc, which cannot be run' env PATH="$BUILD/bin" tts-book book.rtf
}

@test "a saved web page gives its article, without menus and notices" {
    page() { echo "<title>T</title><div id=cookie-banner>We use cookies.</div><header>Home</header>$1<footer>Contact</footer>" >page.html; }
    page '<h1>Baking</h1><div><main><p>Mix it.<div class="cookie-recipe">Bake it.</div><div class="cc CookieNotice">Accept</div></main>Ads</div>'
    same "$(text page.html)" '# Baking|Mix it.|Bake it.'
    tts-book --list page.html | grep -q '^# left out: menus and notices around the article'
    [[ $(text page.html --keep-all) == *Home*Contact ]]
    page '<article>The whole of the long story is here.</article><article>More.</article>'
    same "$(text page.html)" 'The whole of the long story is here.'
    page '<div><article>The first tale.</article><article>The second tale.</article></div>'
    same "$(text page.html)" 'The first tale.|The second tale.'
}
