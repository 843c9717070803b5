#include "book/reports.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "book/render.h"
#include "book/words.h"
#include "voice/voice.h"

/* For the lengths of a book whose language has no voice yet. */
enum { USUAL_WORDS_PER_MINUTE = 175 };

void tts_report_chapters(const struct tts_book *book, const struct tts_setup *setup)
{
    static const char *const omissions[TTS_OMISSIONS] = {"Project Gutenberg's header",
                                                         "Project Gutenberg's licence",
                                                         "tables of contents",
                                                         "page numbers",
                                                         "note markers",
                                                         "notes",
                                                         "line and verse numbers",
                                                         "front matter",
                                                         "hidden text",
                                                         "descriptions of pictures",
                                                         "other forms of the text",
                                                         "scripts, styles and comments",
                                                         "running heads",
                                                         "menus and notices around the article",
                                                         "pages with no text",
                                                         "chapters with no text"};
    double words_per_minute =
        setup->voice ? setup->voice->words_per_minute : USUAL_WORDS_PER_MINUTE;
    char length[32];
    for (size_t i = 0; i < book->nchapters; i++) {
        const struct tts_chapter *chapter = &book->chapters[i];
        if (chapter->chosen)
            printf("%zu\t%s\t%zu words\t%s\n", i + 1,
                   meter_duration(length,
                                  tts_chapter_seconds(chapter, &setup->options, words_per_minute)),
                   chapter->nwords, chapter->title);
    }
    for (size_t i = 0; i < TTS_OMISSIONS; i++)
        if (book->omitted[i].count)
            printf("# left out: %s (%zu, with %zu words)\n", omissions[i], book->omitted[i].count,
                   book->omitted[i].nwords);
}

enum tts_status tts_report_export(const struct tts_book *book, const char *path,
                                  struct tts_error *err)
{
    struct stat about;
    if (tts_outfile_is_regular(path) && stat(path, &about) == 0)
        return TTS_FAIL(err, "%s is in the way: move it, or choose another name", path);
    struct tts_outfile file;
    struct tts_buffer text = {};
    TTS_TRY(tts_outfile_open(&file, path, false, err));
    tts_book_export(book, &text);
    enum tts_status status =
        text.failed ? TTS_NO_MEMORY(err) : tts_outfile_write(&file, text.data, text.size, err);
    tts_buffer_free(&text);
    return tts_outfile_end(&file, status, err);
}

enum tts_status tts_report_words(const struct tts_book *book, const struct tts_setup *setup,
                                 struct tts_error *err)
{
    struct tts_buffer lexicon = {};
    enum tts_status status = tts_words_list(&lexicon, book, setup, err);
    if (status == TTS_OK)
        fputs(tts_buffer_text(&lexicon), stdout);
    tts_buffer_free(&lexicon);
    return status;
}
