#include <libxml/xmlmemory.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/utf8.h"
#include "book/layout.h"
#include "book/meter.h"
#include "book/readers.h"
#include "common/command.h"
#include "voice/voice.h"

/* For the lengths of a book whose language has no voice yet. */
enum { USUAL_WORDS_PER_MINUTE = 175 };

static void list(const struct command *command, const struct tts_book *book,
                 double words_per_minute)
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
                                                         "chapters with no text"};
    char length[32];
    for (size_t i = 0; i < book->nchapters; i++) {
        const struct tts_chapter *chapter = &book->chapters[i];
        if (chapter->chosen)
            printf("%zu\t%s\t%zu words\t%s\n", i + 1,
                   meter_duration(length, tts_chapter_seconds(chapter, &command->setup.options,
                                                              words_per_minute)),
                   chapter->nwords, chapter->title);
    }
    for (size_t i = 0; i < TTS_OMISSIONS; i++)
        if (book->omitted[i].count)
            printf("# left out: %s (%zu, with %zu words)\n", omissions[i], book->omitted[i].count,
                   book->omitted[i].nwords);
}

static enum tts_status write_export(const struct tts_book *book, const char *path,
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

/* What the options say of it overrides what the book does. */
static enum tts_status read_book(struct command *command, struct tts_book *book)
{
    const struct book_options *o = &command->book;
    struct tts_error *err = &command->error;
    char *end = "";
    size_t shard = o->shard ? strtoul(o->shard, &end, 10) : 1,
           nshards = *end == '/' ? strtoul(end + 1, &end, 10) : !o->shard;
    if (*end || !shard || shard > nshards || nshards > TTS_CHAPTERS_MAX)
        command_misused(command, "--shard takes I/N, with I from 1 to N, and not '%s'", o->shard);
    *book = (struct tts_book){command->setup.options.encoding, o->keep_all,
                              .skip_notes = o->skip_notes};
    command->setup.options.encoding = nullptr;
    TTS_TRY(tts_book_read(book, command->input, err));
    if (tts_book_choose(book, o->chapters, err) != TTS_OK)
        command_misused(command, "%s", err->message);
    if (o->title)
        tts_title_set(book->title, o->title, strlen(o->title));
    if (o->author)
        tts_title_set(book->author, o->author, strlen(o->author));
    if (o->cover) {
        tts_buffer_cut(&book->cover, 0);
        int fault = tts_file_read(&book->cover, o->cover, TTS_BOOK_TEXT_MAX);
        if (fault || !tts_picture_format(&book->cover))
            return TTS_FAIL(err, "cannot read the cover %s: %s", o->cover,
                            fault ? strerror(fault) : "it is not JPEG or PNG");
    }
    return tts_book_shard(book, shard - 1, nshards, err);
}

static enum tts_status render(struct command *command, const struct tts_book *book,
                              bool voice_named)
{
    const struct book_options *o = &command->book;
    const char *file = tts_base_name(command->input), *dot = strrchr(file, '.');
    char folder[TTS_PATH_MAX], shard[32];
    /* A stem of dots alone would be this folder, or its parent. */
    if (dot && dot > file + strspn(file, "."))
        snprintf(folder, sizeof folder, "%.*s/", (int)(dot - file), file);
    else
        snprintf(folder, sizeof folder, "%s-audio/", file);
    snprintf(shard, sizeof shard, "shard-%lu", o->shard ? strtoul(o->shard, nullptr, 10) : 0);
    struct meter meter = meter_new(o->quiet);
    const char *output = command->output ? command->output : folder;
    struct tts_render_options options = {command->input,
                                         output,
                                         command->format,
                                         o->shard ? shard : nullptr,
                                         o->loudness_lufs,
                                         o->srt,
                                         o->vtt,
                                         voice_named,
                                         &meter};
    enum tts_status status = tts_book_render(book, &command->setup, &options, &command->error);
    meter_end(&meter);
    if (status == TTS_OK && command->stats)
        command_print_stats(command, meter.first_output_s, 0, meter.audio_s);
    return status;
}

static enum tts_status run(struct command *command, struct tts_book *book)
{
    const struct tts_options *options = &command->setup.options;
    bool chosen = options->voice || options->language;
    bool voice_named = options->voice || tts_voice_of_user();
    TTS_TRY(read_book(command, book));
    if (command->book.export)
        return write_export(book, command->book.export, &command->error);
    command->needs = command->book.list ? TTS_NEEDS_VOICE : TTS_NEEDS_ALL;
    command->setup.formulas_only = true;
    TTS_TRY(tts_setup_open(&command->setup, command->needs, &command->error));
    const struct tts_voice *voice = command->setup.voice;
    if (command->book.list) {
        list(command, book, voice ? voice->words_per_minute : USUAL_WORDS_PER_MINUTE);
        return TTS_OK;
    }
    /* A book may declare the wrong language, so naming a voice overrules that. */
    if (!chosen)
        TTS_TRY(tts_book_check_language(book, voice->asked, voice->language, &command->error));
    if (!options->language)
        TTS_TRY(tts_book_check_script(book, voice->asked, voice->language, &command->error));
    return render(command, book, voice_named);
}

static char *copy_string(const char *text)
{
    return memcpy(command_malloc(strlen(text) + 1), text, strlen(text) + 1);
}

int main(int argc, char **argv)
{
    struct command command = {"tts-book", "BOOK",
                              "Turn an EPUB, Markdown, HTML or text file into an audiobook.",
                              .user = FOR_BOOK, .book = {.loudness_lufs = -19}};
    command_parse(&command, argc, argv);
    xmlMemSetup(free, command_malloc, command_realloc, copy_string);
    if (!command.input)
        command_misused(&command, "name a book, or - for standard input");
    if (command.book.list && command.book.export)
        command_misused(&command, "give --list or --export, not both");
    struct tts_book book = {};
    enum tts_status status = run(&command, &book);
    tts_book_free(&book);
    return command_end(&command, status);
}
