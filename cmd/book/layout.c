#include "book/layout.h"

#include <sha2.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "audio/audio.h"
#include "base/file.h"
#include "base/utf8.h"
#include "dsp/limiter.h"

#define CEILING 0.74f /* -2.6 dB, so that a finer meter than ours still finds under -2 dBTP */
enum { STEM_MAX = 80 };

/* Only its letters and digits, so that it means nothing to a shell, a playlist or a file system. */
static void add_title(char *name, const char *title)
{
    size_t size = strlen(name);
    for (bool parted = true; *title && size < STEM_MAX;) {
        int32_t c = tts_utf8_next(&title);
        if (tts_is_alnum(c) && parted && size)
            name[size++] = '-';
        if (tts_is_alnum(c))
            size += (size_t)utf8proc_encode_char(c, (uint8_t *)name + size);
        parted = !tts_is_alnum(c) && (parted || (c != '\'' && c != 0x2019));
    }
    snprintf(name + size, 8, "%s", size ? "" : "book");
}

void tts_layout_stem(const struct tts_layout *e, size_t chapter, char stem[TTS_FILE_NAME_SIZE])
{
    snprintf(stem, TTS_FILE_NAME_SIZE, "%0*zu", e->book->nchapters > 999 ? 4 : 3, chapter + 1);
    add_title(stem, e->book->chapters[chapter].title);
}

bool tts_layout_tags_chapters(const struct tts_layout *e)
{
    return !e->one_file && !tts_word_in(e->format->name, " wav rf ");
}

uint64_t tts_layout_span(const struct tts_layout *e, uint64_t nsamples, uint64_t *lead)
{
    *lead = e->m4b ? TTS_AAC_FRAME : 0;
    return e->m4b ? TTS_ROUND_UP(nsamples, TTS_AAC_FRAME) + *lead : nsamples;
}

/* "Vol. 2" and "notes.2024" have none. */
static bool is_extension(const char *text)
{
    bool has_letter = false;
    for (; *text > 0 && tts_is_alnum(*text); text++)
        has_letter |= !tts_is_digit(*text);
    return has_letter && !*text;
}

/* The output is one file if it has an extension, and is otherwise a folder. */
static enum tts_status place(struct tts_layout *e, const struct tts_render_options *options,
                             char *base, char *folder, struct tts_error *err)
{
    const char *output = options->output, *file = tts_base_name(output), *dot = strrchr(file, '.');
    struct stat about;
    char names[TTS_FORMAT_NAMES_SIZE];
    bool named = dot && is_extension(dot + 1) &&
                 (dot > file || tts_file_format_find(dot + 1, FOR_BOOK)) &&
                 (stat(output, &about) != 0 || !S_ISDIR(about.st_mode));
    if (named && !tts_file_format_find(dot + 1, FOR_BOOK))
        return TTS_FAIL(
            err,
            "there is no format '%s' for a book: end %s with %s; or with a slash, for a folder",
            dot + 1, output, tts_file_format_names(names, FOR_BOOK));
    const char *name = named ? dot + 1 : "wav";
    if (!(e->format = tts_file_format_find(options->format ? options->format : name, FOR_BOOK)))
        return TTS_FAIL(err, "there is no format '%s' for a book: give --format %s",
                        options->format, tts_file_format_names(names, FOR_BOOK));
    if (strcmp(output, "-") == 0 || strlen(output) > TTS_PATH_MAX / 2 ||
        (named && strlen(file) > 240))
        return TTS_FAIL(err, "a book goes to a folder or a file, whose name is of up to 240 bytes");
    e->m4b = strcmp(e->format->name, "m4b") == 0;
    e->one_file = named || e->m4b;
    e->extension = e->m4b ? "aac" : e->one_file ? "raw" : e->format->name;
    int length = (int)strlen(output);
    while (length > 1 && output[length - 1] == '/')
        length--;
    char title[TTS_FILE_NAME_SIZE] = "";
    add_title(title, e->book->title);
    snprintf(e->name, sizeof e->name, "%s%.250s%s", e->one_file ? "../" : "", named ? file : title,
             named    ? ""
             : e->m4b ? ".m4b"
                      : ".m3u8");
    snprintf(folder, TTS_PATH_MAX, "%.*s%s%s.progress", length, output, named ? "" : "/",
             named    ? ""
             : e->m4b ? e->name + 3
                      : "tts-book");
    snprintf(base, TTS_PATH_MAX, "%.*s", e->one_file ? TTS_PATH_MAX - 1 : length,
             e->one_file ? folder : output);
    e->bytes_per_s =
        e->format->bytes_per_s + e->format->bytes_per_sample * e->setup->options.rate_hz;
    return TTS_OK;
}

enum tts_status tts_layout_open(struct tts_layout *e, const struct tts_book *book,
                                struct tts_setup *setup, unsigned voice_hz,
                                const struct tts_render_options *options, struct tts_error *err)
{
    char base[TTS_PATH_MAX], folder[TTS_PATH_MAX];
    unsigned asked_hz = setup->options.rate_hz;
    e->book = book;
    e->setup = setup;
    setup->options.rate_hz = asked_hz ? asked_hz : voice_hz;
    TTS_TRY(place(e, options, base, folder, err));
    if (tts_file_format_fit(e->format, &setup->options.rate_hz, err) != TTS_OK) {
        setup->options.rate_hz = asked_hz;
        TTS_TRY(tts_file_format_fit(e->format, &setup->options.rate_hz, err));
    }
    if (e->m4b)
        TTS_TRY(tts_ffmpeg_check(err));
    TTS_TRY(
        tts_records_open(&e->records, base, folder, options->shard ? options->shard : "book", err));
    return e->m4b && !options->shard ? tts_m4b_check_cover(e, err) : TTS_OK;
}

/* A file of audio, fed with bare samples. */
struct outlet {
    struct tts_stage *file;
    struct tts_limiter *limiter; /* or NULL */
    struct tts_buffer floats, samples;
};

static enum tts_status outlet_open(struct outlet *o, const struct tts_layout *e, const char *path,
                                   const char *name, uint64_t nsamples, const struct tts_tags *tags,
                                   struct tts_error *err)
{
    struct tts_audio_format audio = {e->setup->options.rate_hz, 1};
    bool huge = strcmp(name, "wav") == 0 && 2 * nsamples > UINT32_MAX - 4096;
    const struct tts_file_format *format = tts_file_format_find(huge ? "rf64" : name, FOR_SAY);
    TTS_TRY(tts_audio_file_new(&o->file, e->setup, path, format, tags, err));
    tts_stage_push(o->file, &(struct tts_packet){TTS_PACKET_FORMAT, &audio, .size = sizeof audio});
    return TTS_OK;
}

/* A size of 0 is the end. */
static enum tts_status outlet_take(void *self, const void *data, size_t size, struct tts_error *err)
{
    struct outlet *o = self;
    if (atomic_load(&o->file->setup->cancel))
        return TTS_CANCELLED;
    if (o->limiter) {
        tts_buffer_cut(&o->floats, 0);
        tts_buffer_cut(&o->samples, 0);
        const int16_t *in = data;
        float *floats = tts_buffer_grow(&o->floats, 2 * size);
        for (size_t i = 0; floats && i < size / 2; i++)
            floats[i] = (float)in[i] * (1.0f / INT16_MAX);
        size_t count = floats ? tts_limiter_add(o->limiter, floats, size / 2, !size) : 0;
        if (!floats || o->limiter->held.failed || !tts_buffer_grow(&o->samples, 2 * count))
            return TTS_NO_MEMORY(err);
        tts_limiter_take(o->limiter, (int16_t *)o->samples.data, count, !size);
        data = o->samples.data;
        size = o->samples.size;
    }
    if (!size || tts_stage_push(o->file, &(struct tts_packet){TTS_PACKET_SAMPLES, data,
                                                              .size = size}) == TTS_OK)
        return TTS_OK;
    *err = o->file->error;
    return TTS_FAILED;
}

static enum tts_status outlet_close(struct outlet *o, enum tts_status status, struct tts_error *err)
{
    if (status == TTS_OK && (status = outlet_take(o, "", 0, err)) == TTS_OK &&
        (status = tts_stage_finish(o->file)) != TTS_OK)
        *err = o->file->error;
    tts_stage_free(o->file);
    tts_buffer_free(&o->floats);
    tts_buffer_free(&o->samples);
    if (o->limiter)
        tts_buffer_free(&o->limiter->held);
    return status;
}

enum tts_status tts_layout_store(struct tts_layout *e, size_t chapter,
                                 const struct tts_track *track, const char *raw, float gain,
                                 struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    struct tts_limiter limiter = {.gain = gain, .true_peak_ceiling = CEILING};
    struct outlet outlet = {.limiter = &limiter};
    char number[24];
    snprintf(number, sizeof number, "%zu", chapter + 1);
    struct tts_tags tags = {
        {e->book->chapters[chapter].title, e->book->author, e->book->title, number, TTS_GENRE}};
    TTS_TRY(tts_kernels_choose(&limiter.kernels, err));
    enum tts_status status = outlet_open(
        &outlet, e, tts_records_scratch(&e->records, path), e->one_file ? "raw" : e->format->name,
        track->contents.nsamples, tts_layout_tags_chapters(e) ? &tags : NULL, err);
    TTS_TRY(outlet_close(
        &outlet, status == TTS_OK ? tts_file_scan(raw, outlet_take, &outlet, err) : status, err));
    if (e->m4b) { /* the samples as they were spoken are needed no more */
        status = tts_aac_encode(e, path, raw, err);
        unlink(path);
        TTS_TRY(status);
    }
    return tts_records_commit(&e->records, e->m4b ? raw : path, track->name, &track->contents, err);
}

static enum tts_status write_playlist(struct tts_layout *e, const struct tts_track *tracks,
                                      struct tts_error *err)
{
    struct tts_buffer list = {0};
    tts_buffer_format(&list, "#EXTM3U\n#PLAYLIST:%s\n", e->book->title);
    for (size_t i = 0; i < e->book->nchapters; i++) {
        struct tts_track track = tracks[i];
        if (!track.name[0]) { /* it was not chosen, but an earlier run may have made it */
            tts_layout_stem(e, i, track.name);
            snprintf(track.name + strlen(track.name), 8, ".%s", e->extension);
            if (tts_records_recall(&e->records, track.name, &track.contents, err) != TTS_OK)
                continue;
        }
        tts_buffer_format(&list, "#EXTINF:%.0f,%s\n%s\n",
                          (double)track.contents.nsamples / e->setup->options.rate_hz,
                          e->book->chapters[i].title, track.name);
    }
    enum tts_status status = tts_records_save(&e->records, e->name, &list, err);
    tts_buffer_free(&list);
    return status;
}

enum tts_status tts_layout_scan(const struct tts_layout *e, const struct tts_track *tracks,
                                tts_taker *take, void *self, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    for (size_t i = 0; i < e->book->nchapters; i++)
        if (tracks[i].name[0])
            TTS_TRY(tts_file_scan(tts_records_path(&e->records, path, tracks[i].name), take, self,
                                  err));
    return TTS_OK;
}

static void hash_string(SHA2_CTX *hash, const char *text)
{
    SHA256Update(hash, (const uint8_t *)text, strlen(text) + 1);
}

enum tts_status tts_layout_finish(struct tts_layout *e, const struct tts_track *tracks,
                                  struct tts_error *err)
{
    const struct tts_book *book = e->book;
    if (!e->one_file)
        return write_playlist(e, tracks, err);
    struct tts_contents contents = {0};
    SHA2_CTX hash;
    SHA256Init(&hash);
    hash_string(&hash, e->format->name);
    hash_string(&hash, book->title);
    hash_string(&hash, book->author);
    SHA256Update(&hash, (const uint8_t *)tts_buffer_text(&book->cover), book->cover.size);
    for (size_t i = 0; i < book->nchapters; i++) {
        hash_string(&hash, tracks[i].name);
        hash_string(&hash, book->chapters[i].title);
        contents.nsamples += tracks[i].contents.nsamples;
    }
    SHA256End(&hash, contents.key);
    enum tts_status status = tts_records_reuse(&e->records, e->name, &contents, err);
    if (status != TTS_AGAIN)
        return status;

    char path[TTS_PATH_MAX];
    tts_records_scratch(&e->records, path);
    if (e->m4b) {
        TTS_TRY(tts_m4b_write(e, tracks, path, err));
    } else {
        struct outlet outlet = {0};
        struct tts_tags tags = {{book->title, book->author, book->title, "", TTS_GENRE}};
        status = outlet_open(&outlet, e, path, e->format->name, contents.nsamples, &tags, err);
        TTS_TRY(outlet_close(
            &outlet,
            status == TTS_OK ? tts_layout_scan(e, tracks, outlet_take, &outlet, err) : status,
            err));
    }
    struct tts_buffer numbers = {0};
    for (uint32_t number = 1; number <= book->nchapters; number++)
        if (tracks[number - 1].name[0])
            tts_buffer_add(&numbers, &number, sizeof number);
    contents.times = &numbers;
    status = numbers.failed ? TTS_NO_MEMORY(err)
                            : tts_records_commit(&e->records, path, e->name, &contents, err);
    tts_buffer_free(&numbers);
    return status;
}
