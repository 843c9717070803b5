#include <libxml/xmlmemory.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/utf8.h"
#include "book/layout.h"
#include "book/meter.h"
#include "book/readers.h"
#include "book/reports.h"
#include "book/words.h"
#include "common/command.h"
#include "voice/voice.h"

static bool is_preview(const struct command *command)
{
    return command->book.play || (command->output && strcmp(command->output, "-") == 0);
}

static bool writes_epub(const struct command *command)
{
    const struct book_options *o = &command->book;
    const char *dot = command->output ? strrchr(command->output, '.') : nullptr;
    const char *format = command->format || !dot ? command->format : dot + 1;
    return format && strcasecmp(format, "epub") == 0 && !o->list && !o->words && !o->export;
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
    *book = (struct tts_book){command->setup.options.encoding, o->keep_all, o->skip_notes,
                              .keeps_source = writes_epub(command)};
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
    struct meter meter = meter_new(o->quiet || is_preview(command));
    const char *output = command->output ? command->output : folder;
    struct tts_render_options options = {
        command->input,    output,           command->format, o->shard ? shard : nullptr,
        o->dialogue_voice, o->loudness_lufs, o->srt,          o->vtt,
        o->play,           command->device,  voice_named,     &meter};
    struct tts_setup *setup = &command->setup;
    const struct tts_lexicon *whole_lexicon = setup->lexicon;
    struct tts_lexicon lexicon;
    enum tts_status status = tts_words_drop_unedited(&lexicon, book, setup, &command->error);
    setup->lexicon = &lexicon;
    if (status == TTS_OK && is_preview(command))
        status = tts_book_preview(book, setup, &options, &command->error);
    else if (status == TTS_OK)
        status = tts_book_render(book, setup, &options, &command->error);
    setup->lexicon = whole_lexicon;
    free(lexicon.entries);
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
        return tts_report_export(book, command->book.export, &command->error);
    command->needs = command->book.list ? TTS_NEEDS_VOICE : TTS_NEEDS_ALL;
    command->setup.formulas_only = true;
    TTS_TRY(tts_setup_open(&command->setup, command->needs, &command->error));
    const struct tts_voice *voice = command->setup.voice;
    if (command->book.list) {
        tts_report_chapters(book, &command->setup);
        return TTS_OK;
    }
    /* A book may declare the wrong language, so naming a voice overrules that. */
    if (!chosen)
        TTS_TRY(tts_book_check_language(book, voice->asked, voice->language, &command->error));
    if (!options->language)
        TTS_TRY(tts_book_check_script(book, voice->asked, voice->language, &command->error));
    if (command->book.words)
        return tts_report_words(book, &command->setup, &command->error);
    return render(command, book, voice_named);
}

static char *copy_string(const char *text)
{
    return memcpy(command_malloc(strlen(text) + 1), text, strlen(text) + 1);
}

static void check_usage(const struct command *command)
{
    const struct book_options *o = &command->book;
    if (o->list && o->export)
        command_misused(command, "give --list or --export, not both");
    if (o->words && (o->list || o->export))
        command_misused(command, "give --words without --list or --export");
    if (o->play && (command->output || command->format))
        command_misused(command, "--play writes nothing, so give it without --output or --format");
    if (command->device && !o->play)
        command_misused(command, "--device needs --play");
    if (is_preview(command) && (o->srt || o->vtt || o->shard))
        command_misused(command, "--srt, --vtt and --shard need a folder or a file as the output");
}

int main(int argc, char **argv)
{
    struct command command = {
        "tts-book", "BOOK",
        "Turn an EPUB, PDF, DOCX, Markdown, HTML or text file into an audiobook.", .user = FOR_BOOK,
        .book = {.loudness_lufs = -19}};
    command_parse(&command, argc, argv);
    xmlMemSetup(free, command_malloc, command_realloc, copy_string);
    if (!command.input)
        command_misused(&command, "name a book, or - for standard input");
    check_usage(&command);
    struct tts_book book = {};
    enum tts_status status = run(&command, &book);
    tts_book_free(&book);
    return command_end(&command, status);
}
