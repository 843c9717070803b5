/* Writes M4B audiobooks by running ffmpeg. */
#include <stdio.h>
#include <unistd.h>

#include "base/utf8.h"
#include "book/layout.h"
#include "book/programs.h"
#include "book/readers.h"

#define FFMPEG "ffmpeg", "-nostdin", "-v", "error", "-y"
/* So that no path is taken for an option or a protocol. */
#define FILE_ARGUMENT(path) as_argument((char[TTS_PATH_MAX + 8]){}, path)

static const char *as_argument(char *argument, const char *path)
{
    snprintf(argument, TTS_PATH_MAX + 8, "file:%s", path);
    return argument;
}

/* The first line that is not from the decoder of a picture, which complains of such things as bad
 * EXIF. The cover is only copied, so if it is unusable the muxer says so too. */
static const char *first_error(const char *line)
{
    const char *at = line;
    while (tts_skip(&at, "[mjpeg @") || tts_skip(&at, "[png @") ||
           tts_skip(&at, "    Last message repeated"))
        at = line = tts_next_line(line);
    return line;
}

static enum tts_status run(const char *const *arguments, struct tts_error *err)
{
    struct tts_program_run ffmpeg = {arguments, .needed_for = "M4B"};
    enum tts_status status = tts_program_run(&ffmpeg, err);
    /* ffmpeg can exit with 0 after a failed write, so any message counts as a failure too. */
    const char *message = first_error(tts_buffer_text(&ffmpeg.messages));
    if (status == TTS_OK && *message)
        status = TTS_FAIL(err, "ffmpeg failed: %.*s", (int)strcspn(message, "\n"), message);
    else if (status == TTS_OK && !ffmpeg.succeeded)
        status = TTS_FAIL(err, "ffmpeg failed: it gave no reason, as when the disk is full");
    tts_program_free(&ffmpeg);
    return status;
}

enum tts_status tts_ffmpeg_check(struct tts_error *err)
{
    struct tts_program_run ffmpeg = {(const char *[]){"ffmpeg", "-version", nullptr},
                                     .needed_for = "M4B"};
    enum tts_status status = tts_program_run(&ffmpeg, err);
    tts_program_free(&ffmpeg);
    return status;
}

enum tts_status tts_aac_encode(struct tts_layout *layout, const char *raw, const char *path,
                               struct tts_error *err)
{
    char rate[16];
    snprintf(rate, sizeof rate, "%u", layout->setup->options.rate_hz);
    const char *arguments[] = {
        FFMPEG, "-f",  "s16le",      "-ar",  rate,   "-ac", "1",  "-i",   FILE_ARGUMENT(raw),
        "-c:a", "aac", "-aac_coder", "fast", "-b:a", "48k", "-f", "adts", FILE_ARGUMENT(path),
        nullptr};
    return run(arguments, err);
}

static void add_field(struct tts_buffer *out, const char *key, const char *value)
{
    tts_buffer_format(out, "%s=", key);
    for (; *value; value++)
        tts_buffer_format(out, tts_is_any(*value, "=;#\\") ? "\\%c" : "%c", *value);
    /* ffmpeg takes a backslash at the end for an escape, even one that has been escaped. */
    tts_buffer_string(out, tts_buffer_ends_with(out, "\\") ? " \n" : "\n");
}

static void write_metadata(const struct tts_layout *layout, const struct tts_track *tracks,
                           struct tts_buffer *out)
{
    tts_buffer_string(out, ";FFMETADATA1\ngenre=" TTS_GENRE "\nmedia_type=2\n");
    add_field(out, "title", layout->book->title);
    add_field(out, "album", layout->book->title);
    add_field(out, "artist", layout->book->author);
    uint64_t begin = 0, lead;
    for (size_t i = 0; i < layout->book->nchapters; i++) {
        if (!tracks[i].name[0])
            continue;
        uint64_t end = begin + tts_layout_span(layout, tracks[i].contents.nsamples, &lead);
        tts_buffer_format(out, "[CHAPTER]\nTIMEBASE=1/%u\nSTART=%llu\nEND=%llu\n",
                          layout->setup->options.rate_hz, (unsigned long long)begin,
                          (unsigned long long)end);
        add_field(out, "title", layout->book->chapters[i].title);
        begin = end;
    }
}

struct inputs {
    char audio[TTS_PATH_MAX], metadata[TTS_PATH_MAX], cover[TTS_PATH_MAX];
    struct tts_buffer text;
};

static enum tts_status mux(struct tts_layout *layout, const struct tts_track *tracks,
                           struct inputs *in, const char *path, struct tts_error *err)
{
    const struct tts_buffer *cover = &layout->book->cover;
    const char *picture = tts_picture_format(cover);
    struct tts_outfile file;
    TTS_TRY(tts_outfile_open(&file, in->audio, true, err));
    TTS_TRY(
        tts_outfile_end(&file, tts_layout_scan(layout, tracks, tts_outfile_take, &file, err), err));
    write_metadata(layout, tracks, &in->text);
    TTS_TRY(in->text.failed ? TTS_NO_MEMORY(err)
                            : tts_file_save(in->metadata, in->text.data, in->text.size, err));
    if (picture)
        TTS_TRY(tts_file_save(in->cover, cover->data, cover->size, err));

    const char *audio = FILE_ARGUMENT(in->audio), *metadata = FILE_ARGUMENT(in->metadata);
    const char *first[] = {FFMPEG, "-f", "aac", "-i", audio, "-f", "ffmetadata", "-i", metadata};
    const char *of_cover[] = {
        "-f", picture,          "-i",          FILE_ARGUMENT(in->cover), "-map",
        "2",  "-disposition:v", "attached_pic"};
    const char *last[] = {
        "-map", "0",    "-map_metadata",     "1",          "-map_chapters", "1",
        "-c",   "copy", "-movflags",         "+faststart", "-brand",        "M4B ",
        "-f",   "ipod", FILE_ARGUMENT(path), nullptr};
    const char *arguments[TTS_COUNT(first) + TTS_COUNT(of_cover) + TTS_COUNT(last)];
    memcpy(arguments, first, sizeof first);
    memcpy(arguments + TTS_COUNT(first), of_cover, sizeof of_cover);
    memcpy(arguments + TTS_COUNT(first) + (picture ? TTS_COUNT(of_cover) : 0), last, sizeof last);
    return run(arguments, err);
}

const char *tts_picture_format(const struct tts_buffer *bytes)
{
    const char *at = tts_buffer_text(bytes);
    if (tts_skip(&at, "\xFF\xD8\xFF"))
        return "jpeg_pipe";
    return tts_skip(&at, "\x89PNG") ? "png_pipe" : nullptr;
}

enum tts_status tts_m4b_check_cover(struct tts_layout *layout, struct tts_error *err)
{
    const struct tts_buffer *cover = &layout->book->cover;
    const char *picture = tts_picture_format(cover);
    char path[TTS_PATH_MAX];
    if (!picture)
        return TTS_OK;
    TTS_TRY(
        tts_file_save(tts_records_scratch(&layout->records, path), cover->data, cover->size, err));
    const char *arguments[] = {
        FFMPEG,           "-f",           picture, "-i",   FILE_ARGUMENT(path), "-c",   "copy",
        "-disposition:v", "attached_pic", "-f",    "ipod", "/dev/null",         nullptr};
    enum tts_status status = run(arguments, err);
    unlink(path);
    return status == TTS_OK ? TTS_OK
                            : TTS_FAIL(err, "the cover is damaged; give another with --cover (%s)",
                                       err->message);
}

enum tts_status tts_m4b_write(struct tts_layout *layout, const struct tts_track *tracks,
                              const char *path, struct tts_error *err)
{
    struct inputs in = {};
    char *paths[] = {in.audio, in.metadata, in.cover};
    for (size_t i = 0; i < TTS_COUNT(paths); i++)
        tts_records_scratch(&layout->records, paths[i]);
    enum tts_status status = mux(layout, tracks, &in, path, err);
    for (size_t i = 0; i < TTS_COUNT(paths); i++)
        unlink(paths[i]);
    tts_buffer_free(&in.text);
    return status;
}
