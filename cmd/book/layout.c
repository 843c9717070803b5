#include "book/layout.h"

#include <sha2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audio/audio.h"
#include "base/utf8.h"
#include "book/readalong/readalong.h"
#include "voice/voice.h"

enum { STEM_MAX = 80 };

/* Appends a title's letters and digits, which are safe in a shell, a playlist or a file system. */
static void add_title(char *name, const char *title)
{
    size_t size = strlen(name);
    for (bool after_gap = true; *title && size < STEM_MAX;) {
        int32_t c = tts_utf8_next(&title);
        if (tts_is_alnum(c) && after_gap && size)
            name[size++] = '-';
        if (tts_is_alnum(c))
            size += (size_t)utf8proc_encode_char(c, (uint8_t *)name + size);
        after_gap = !tts_is_alnum(c) && (after_gap || (c != '\'' && c != 0x2019));
    }
    snprintf(name + size, 8, "%s", size ? "" : "book");
}

const char *tts_layout_name(const struct tts_layout *layout, size_t chapter, const char *extension,
                            char name[TTS_FILE_NAME_SIZE])
{
    const struct tts_book *book = layout->book;
    if (chapter < book->nchapters) {
        snprintf(name, TTS_FILE_NAME_SIZE, "%0*zu", book->nchapters > 999 ? 4 : 3, chapter + 1);
        add_title(name, book->chapters[chapter].title);
    } else {
        snprintf(name, TTS_FILE_NAME_SIZE, "%.*s", (int)(strrchr(layout->name, '.') - layout->name),
                 layout->name);
    }
    snprintf(name + strlen(name), 8, ".%s", extension);
    return name;
}

bool tts_layout_tags_chapters(const struct tts_layout *layout)
{
    return !layout->one_file && !tts_word_in(layout->format->name, " wav rf ");
}

uint64_t tts_layout_span(const struct tts_layout *layout, uint64_t nsamples, uint64_t *lead)
{
    *lead = layout->m4b ? TTS_AAC_FRAME : 0;
    return layout->m4b ? TTS_ROUND_UP(nsamples, TTS_AAC_FRAME) + *lead : nsamples;
}

/* An extension is alphanumeric and has a letter, so "Vol. 2" and "notes.2024" have none. */
static bool is_extension(const char *text)
{
    const char *end = text;
    while (*end > 0 && tts_is_alnum(*end))
        end++;
    return !*end && text[strspn(text, "0123456789")];
}

/* The output is one file if it has an extension, and is otherwise a folder. */
static enum tts_status choose_paths(struct tts_layout *layout,
                                    const struct tts_render_options *options, char *base,
                                    char *folder, struct tts_error *err)
{
    const char *output = options->output, *file = tts_base_name(output), *dot = strrchr(file, '.');
    struct stat info;
    char names[TTS_FORMAT_NAMES_SIZE];
    bool names_file = dot && is_extension(dot + 1) &&
                      (dot > file || tts_file_format_find(dot + 1, FOR_BOOK)) &&
                      (stat(output, &info) != 0 || !S_ISDIR(info.st_mode));
    if (names_file && !tts_file_format_find(dot + 1, FOR_BOOK))
        return TTS_FAIL(
            err,
            "there is no format '%s' for a book: end %s with %s; or with a slash, for a folder",
            dot + 1, output, tts_file_format_names(names, FOR_BOOK));
    const char *name = names_file ? dot + 1 : "wav";
    layout->format = tts_file_format_find(options->format ? options->format : name, FOR_BOOK);
    if (!layout->format)
        return TTS_FAIL(err, "there is no format '%s' for a book: give --format %s",
                        options->format, tts_file_format_names(names, FOR_BOOK));
    if (strlen(output) > TTS_PATH_MAX / 2 || (names_file && strlen(file) > 240))
        return TTS_FAIL(err, "a book goes to a folder or a file, whose name is of up to 240 bytes");
    layout->m4b = strcmp(layout->format->name, "m4b") == 0;
    layout->epub = strcmp(layout->format->name, "epub") == 0;
    layout->one_file = names_file || layout->m4b || layout->epub;
    layout->extension = layout->one_file ? "raw" : layout->format->name;
    if (layout->m4b || layout->epub)
        layout->extension = layout->m4b ? "aac" : "mp3";
    int length = (int)strlen(output);
    while (length > 1 && output[length - 1] == '/')
        length--;
    char title[TTS_FILE_NAME_SIZE] = "";
    add_title(title, layout->book->title);
    if (names_file) {
        snprintf(layout->name, sizeof layout->name, "../%.250s", file);
        snprintf(folder, TTS_PATH_MAX, "%.*s.progress", length, output);
    } else if (layout->one_file) {
        snprintf(layout->name, sizeof layout->name, "../%.250s.%.4s", title, layout->format->name);
        snprintf(folder, TTS_PATH_MAX, "%.*s/%s.progress", length, output,
                 tts_base_name(layout->name));
    } else {
        snprintf(layout->name, sizeof layout->name, "%.250s.m3u8", title);
        snprintf(folder, TTS_PATH_MAX, "%.*s/tts-book.progress", length, output);
    }
    snprintf(base, TTS_PATH_MAX, "%.*s", layout->one_file ? TTS_PATH_MAX - 1 : length,
             layout->one_file ? folder : output);
    return TTS_OK;
}

enum tts_status tts_layout_choose_rate(struct tts_setup *setup,
                                       const struct tts_file_format *format, struct tts_error *err)
{
    unsigned *rate_hz = &setup->options.rate_hz, voice_hz = setup->voice->rate_hz;
    if (!*rate_hz && tts_file_format_fit(format, &voice_hz, err) == TTS_OK)
        *rate_hz = voice_hz;
    return tts_file_format_fit(format, rate_hz, err);
}

enum tts_status tts_layout_open(struct tts_layout *layout, const struct tts_book *book,
                                struct tts_setup *setup, const struct tts_render_options *options,
                                struct tts_error *err)
{
    char base[TTS_PATH_MAX], folder[TTS_PATH_MAX];
    layout->book = book;
    layout->setup = setup;
    TTS_TRY(choose_paths(layout, options, base, folder, err));
    TTS_TRY(tts_layout_choose_rate(setup, layout->format, err));
    layout->bytes_per_s =
        layout->format->bytes_per_s + layout->format->bytes_per_sample * setup->options.rate_hz;
    if (layout->epub)
        TTS_TRY(tts_readalong_check(book, err));
    if (layout->m4b)
        TTS_TRY(tts_ffmpeg_check(err));
    TTS_TRY(tts_records_open(&layout->records, base, folder,
                             options->shard ? options->shard : "book", err));
    return layout->m4b && !options->shard ? tts_m4b_check_cover(layout, err) : TTS_OK;
}

static enum tts_status open_writer(struct tts_book_writer *writer, const struct tts_layout *layout,
                                   const char *path, const char *name, uint64_t nsamples,
                                   const struct tts_tags *tags, struct tts_error *err)
{
    bool needs_rf64 = strcmp(name, "wav") == 0 && 2 * nsamples > UINT32_MAX - 4096;
    const struct tts_file_format *format =
        tts_file_format_find(needs_rf64 ? "rf64" : name, FOR_SAY);
    TTS_TRY(tts_audio_file_new(&writer->sink, layout->setup, path, format, tags, err));
    return tts_book_writer_start(writer, err);
}

enum tts_status tts_layout_store(struct tts_layout *layout, size_t chapter,
                                 const struct tts_track *track, const char *raw,
                                 const struct tts_gain_step *steps, size_t nsteps,
                                 struct tts_error *err)
{
    char path[TTS_PATH_MAX], number[24];
    snprintf(number, sizeof number, "%zu", chapter + 1);
    struct tts_tags tags = {{layout->book->chapters[chapter].title, layout->book->author,
                             layout->book->title, number, TTS_GENRE}};
    if (layout->epub)
        tags = (struct tts_tags){{"", "", "", "", TTS_GENRE}};
    struct tts_book_writer writer = {nullptr, steps, .steps_end = steps + nsteps};
    enum tts_status status =
        open_writer(&writer, layout, tts_records_scratch(&layout->records, path),
                    layout->m4b ? "raw" : layout->extension, track->contents.nsamples,
                    tts_layout_tags_chapters(layout) || layout->epub ? &tags : nullptr, err);
    if (status == TTS_OK)
        status = tts_file_scan(raw, tts_book_writer_take, &writer, err);
    TTS_TRY(tts_book_writer_end(&writer, status, err));
    if (layout->m4b) { /* the AAC overwrites `raw`, which is no longer needed */
        status = tts_aac_encode(layout, path, raw, err);
        unlink(path);
        TTS_TRY(status);
    }
    return tts_records_commit(&layout->records, layout->m4b ? raw : path, track->name,
                              &track->contents, err);
}

static enum tts_status write_playlist(struct tts_layout *layout, const struct tts_track *tracks,
                                      struct tts_error *err)
{
    struct tts_buffer list = {};
    tts_buffer_format(&list, "#EXTM3U\n#PLAYLIST:%s\n", layout->book->title);
    for (size_t i = 0; i < layout->book->nchapters; i++) {
        struct tts_track track = tracks[i];
        if (!track.name[0]) { /* it was not chosen, but an earlier run may have made it */
            tts_layout_name(layout, i, layout->extension, track.name);
            if (tts_records_recall(&layout->records, track.name, &track.contents, err) != TTS_OK)
                continue;
        }
        tts_buffer_format(&list, "#EXTINF:%.0f,%s\n%s\n",
                          (double)track.contents.nsamples / layout->setup->options.rate_hz,
                          layout->book->chapters[i].title, track.name);
    }
    enum tts_status status = tts_records_save(&layout->records, layout->name, &list, err);
    tts_buffer_free(&list);
    return status;
}

enum tts_status tts_layout_scan(const struct tts_layout *layout, const struct tts_track *tracks,
                                tts_taker *take, void *self, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    for (size_t i = 0; i < layout->book->nchapters; i++)
        if (tracks[i].name[0])
            TTS_TRY(tts_file_scan(tts_records_path(&layout->records, path, tracks[i].name), take,
                                  self, err));
    return TTS_OK;
}

static void hash_string(SHA2_CTX *hash, const char *text)
{
    SHA256Update(hash, (const uint8_t *)text, strlen(text) + 1);
}

enum tts_status tts_layout_finish(struct tts_layout *layout, const struct tts_track *tracks,
                                  struct tts_error *err)
{
    const struct tts_book *book = layout->book;
    if (!layout->one_file)
        return write_playlist(layout, tracks, err);
    struct tts_contents contents = {};
    SHA2_CTX hash;
    SHA256Init(&hash);
    hash_string(&hash, layout->format->name);
    hash_string(&hash, book->title);
    hash_string(&hash, book->author);
    SHA256Update(&hash, (const uint8_t *)tts_buffer_text(&book->cover), book->cover.size);
    if (layout->epub)
        SHA256Update(&hash, (const uint8_t *)book->source->bytes.data, book->source->bytes.size);
    for (size_t i = 0; i < book->nchapters; i++) {
        hash_string(&hash, tracks[i].name);
        hash_string(&hash, book->chapters[i].title);
        contents.nsamples += tracks[i].contents.nsamples;
    }
    SHA256End(&hash, contents.key);
    enum tts_status status = tts_records_reuse(&layout->records, layout->name, &contents, err);
    if (status != TTS_AGAIN)
        return status;

    char path[TTS_PATH_MAX];
    tts_records_scratch(&layout->records, path);
    if (layout->m4b) {
        TTS_TRY(tts_m4b_write(layout, tracks, path, err));
    } else if (layout->epub) {
        TTS_TRY(tts_readalong_write(layout, tracks, path, err));
    } else {
        struct tts_book_writer writer = {};
        struct tts_tags tags = {{book->title, book->author, book->title, "", TTS_GENRE}};
        status =
            open_writer(&writer, layout, path, layout->format->name, contents.nsamples, &tags, err);
        if (status == TTS_OK)
            status = tts_layout_scan(layout, tracks, tts_book_writer_take, &writer, err);
        TTS_TRY(tts_book_writer_end(&writer, status, err));
    }
    struct tts_buffer numbers = {};
    for (uint32_t number = 1; number <= book->nchapters; number++)
        if (tracks[number - 1].name[0])
            tts_buffer_add(&numbers, &number, sizeof number);
    contents.times = &numbers;
    status = numbers.failed
                 ? TTS_NO_MEMORY(err)
                 : tts_records_commit(&layout->records, path, layout->name, &contents, err);
    tts_buffer_free(&numbers);
    return status;
}
