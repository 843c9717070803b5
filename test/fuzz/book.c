/* Any bytes as a book, in each format. Its export must read back with as many chapters. They are
 * also taken as what poppler writes, and as text in which to find speech. */
#include "book/book.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "book/dialogue.h"
#include "book/pdf/pdf.h"
#include "book/words.h"
#include "fuzz.h"

static void read_in_each_format(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"b.txt", "b.md", "b.html", "b.xhtml"};
    for (size_t i = 0; i < TTS_COUNT(names); i++) {
        struct tts_book book = {.skip_notes = size % 2, .keep_all = size % 3 == 0}, again = {};
        struct tts_buffer bytes = {};
        struct tts_error err;
        tts_buffer_add(&bytes, data, size);
        if (tts_book_parse(&book, &bytes, names[i], &err) == TTS_OK) {
            tts_buffer_cut(&bytes, 0);
            tts_book_export(&book, &bytes);
            require(tts_book_parse(&again, &bytes, "b.txt", &err) == TTS_OK &&
                    again.nchapters == book.nchapters);
        }
        tts_book_free(&book);
        tts_book_free(&again);
        tts_buffer_free(&bytes);
    }
}

static void read_as_text(const struct tts_buffer *text)
{
    struct tts_book book = {};
    tts_read_pdf_xml(&book, text->data, &(struct tts_error){});
    tts_book_free(&book);
    uint8_t *roles = calloc(text->size, 1);
    tts_find_speech(roles, text->data, text->size % 2 ? "en" : "ru");
    tts_find_asides(roles, text->data);
    free(roles);
    struct tts_buffer respelling = {};
    tts_respell(&respelling, text->data);
    tts_buffer_free(&respelling);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    setenv("PATH", "/dev/null", 1); /* so that pandoc and poppler are not run */
    read_in_each_format(data, size);
    struct tts_buffer text = {};
    tts_buffer_add(&text, data, size);
    tts_buffer_cut(&text, tts_utf8_span(text.data));
    if (text.size)
        read_as_text(&text);
    tts_buffer_free(&text);
    return 0;
}
