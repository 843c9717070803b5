/* Any bytes as a book, in each format. Its export must read back with as many chapters. */
#include "book/book.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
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
    return 0;
}
