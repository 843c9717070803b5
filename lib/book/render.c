/* Speaks one chapter at a time, with its sentences side by side, and measures its loudness as it
 * comes. Only then is its gain known, so the crew reads it back to level and encode it. */
#include "book/render.h"

#include <ebur128.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>

#include "acoustic/acoustic.h"
#include "base/utf8.h"
#include "book/claim.h"
#include "book/crew.h"
#include "book/plan.h"
#include "g2p/g2p.h"
#include "text/normalize.h"
#include "vocoder/vocoder.h"

enum { SRT, VTT, NSUBTITLES };
static const char *const subtitle_extensions[] = {"srt", "vtt"};

struct render {
    const struct tts_book *book;
    const struct tts_render_options *options;
    struct tts_setup *setup;
    struct tts_error *err;
    double volume, words_per_minute;
    SHA2_CTX voice; /* has been given the voice and the options */
    struct tts_stage *phonemes, *sound;
    struct tts_edition edition;
    struct tts_crew crew;
    struct tts_track *tracks;
    struct tts_progress progress;

    struct tts_plan plan;
    struct tts_outfile raw;
    ebur128_state *meter;

    bool wanted[NSUBTITLES];
    struct tts_buffer subtitles[NSUBTITLES];
    size_t ncues[NSUBTITLES];
    uint64_t nsamples; /* of the one file so far */
};

double tts_chapter_seconds(const struct tts_chapter *chapter, const struct tts_options *options,
                           double words_per_minute)
{
    enum { BYTES_A_WORD = 6, WORDS_A_PAUSE = 14 };
    double nwords = (double)chapter->nbytes / BYTES_A_WORD;
    double pace = options->words_per_minute != 0 ? options->words_per_minute
                                                 : words_per_minute * options->speed;
    return 2.5 + nwords * (60 / pace + options->sentence_pause_s / WORDS_A_PAUSE);
}

/* By what it holds and not by where it lies, so that another machine's copy is the same voice. */
static enum tts_status know_voice(struct render *r, unsigned *rate_hz)
{
    const struct tts_options *o = &r->setup->options;
    struct tts_voice voice = {0};
    TTS_TRY(tts_voice_open(&voice, o->voice, r->err));
    SHA256Init(&r->voice);
    for (size_t i = 0; i < voice.nnets; i++)
        SHA256Update(&r->voice, (const uint8_t *)&voice.nets[i]->checksum,
                     sizeof voice.nets[i]->checksum);
    for (size_t i = 0; i < voice.nfields; i++)
        if (strcmp(voice.fields[i].key, "gender") != 0) /* which only serves to choose a voice */
            SHA256Update(&r->voice, (const uint8_t *)voice.fields[i].value,
                         strlen(voice.fields[i].value) + 1);
    *rate_hz = voice.rate_hz;
    r->words_per_minute = voice.words_per_minute;
    tts_voice_close(&voice);
    return TTS_OK;
}

static void hash_format(SHA2_CTX *hash, const char *format, ...) TTS_PRINTF(2, 3);
static void hash_format(SHA2_CTX *hash, const char *format, ...)
{
    char text[4 * TTS_TITLE_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    SHA256Update(hash, (const uint8_t *)text, strlen(text) + 1);
}

static void hash_options(struct render *r)
{
    const struct tts_options *o = &r->setup->options;
    hash_format(&r->voice, "%s\n%s\n%s\n%s", r->edition.extension, o->model ? o->model : "",
                o->vocoder ? o->vocoder : "", o->speaker ? o->speaker : "");
    hash_format(&r->voice, "%a %a %a %a %a %a %a %a %u %u %d", o->speed, o->words_per_minute,
                o->pitch_semitones, o->sentence_pause_s, o->noise, o->duration_noise, r->volume,
                r->options->loudness_lufs, o->rate_hz, o->seed, o->precision);
}

/* Of a chapter's file in a folder; or with `chapter` past the last, of a file beside the one. */
static const char *name_of(const struct render *r, size_t chapter, const char *extension,
                           char name[TTS_FILE_NAME_SIZE])
{
    if (chapter < r->book->nchapters)
        tts_edition_stem(&r->edition, chapter, name);
    else
        snprintf(name, TTS_FILE_NAME_SIZE, "%.*s",
                 (int)(strrchr(r->edition.name, '.') - r->edition.name), r->edition.name);
    snprintf(name + strlen(name), 8, ".%s", extension);
    return name;
}

/* Subtitles are text, and so could be what is being read. */
static enum tts_status check_subtitles(struct render *r, const char *name)
{
    char path[TTS_PATH_MAX];
    uint64_t stamp = tts_path_stamp(tts_ledger_path(&r->edition.ledger, path, name));
    if (stamp && stamp == tts_path_stamp(r->options->input))
        return TTS_FAIL(r->err, "will not write %s, as that is the same file as the book", path);
    return tts_ledger_check(&r->edition.ledger, name, &(bool){0}, r->err);
}

static enum tts_status check_names(struct render *r, size_t chapter, bool *done)
{
    char name[TTS_FILE_NAME_SIZE];
    for (size_t i = 0; i < NSUBTITLES; i++)
        if (r->wanted[i])
            TTS_TRY(check_subtitles(r, name_of(r, chapter, subtitle_extensions[i], name)));
    return tts_ledger_check(&r->edition.ledger,
                            chapter < r->book->nchapters
                                ? name_of(r, chapter, r->edition.extension, name)
                                : r->edition.name,
                            done, r->err);
}

/* Before any rendering: that nothing is in the way, and that there is room. */
static enum tts_status check_output(struct render *r)
{
    struct tts_edition *e = &r->edition;
    double total_s = 0, left_s = 0, longest_s = 0, raw_per_s = 2.0 * r->setup->options.rate_hz;
    bool done = false;
    for (size_t i = 0; i < r->book->nchapters; i++) {
        const struct tts_chapter *chapter = &r->book->chapters[i];
        if (!chapter->chosen)
            continue;
        double seconds = tts_chapter_seconds(chapter, &r->setup->options, r->words_per_minute);
        if (!e->one_file)
            TTS_TRY(check_names(r, i, &done));
        total_s += seconds;
        left_s += done ? 0 : seconds;
        longest_s = fmax(longest_s, done ? 0 : seconds);
        r->progress.total += chapter->nbytes;
    }
    double needed = left_s * e->bytes_per_s;
    if (e->one_file) {
        TTS_TRY(check_names(r, SIZE_MAX, &done));
        double parts = total_s * (e->m4b ? e->bytes_per_s : raw_per_s),
               kept = (double)tts_ledger_bytes(&e->ledger, e->extension);
        needed = fmax(parts - kept, 0) + (r->options->shard || done ? 0 : needed * (1 + e->m4b));
        longest_s = kept < parts / 2 ? longest_s : 0;
    } else if (!r->options->shard) {
        TTS_TRY(tts_ledger_check(&e->ledger, e->name, &done, r->err));
    }
    needed += fmin(left_s, longest_s * (double)r->crew.size) * raw_per_s;
    struct statvfs disk;
    if (statvfs(e->ledger.folder, &disk) == 0 && disk.f_blocks &&
        (double)disk.f_bavail * (double)disk.f_frsize < needed)
        return TTS_FAIL(
            r->err,
            "there is not enough free space for %s: it needs about %.0f MB, and there are %.0f",
            r->options->output, ceil(needed / 1e6),
            (double)disk.f_bavail * (double)disk.f_frsize / 1e6);
    return TTS_OK;
}

/* A word with no sound has no time of its own, and takes the end of the one before. */
static void time_words(struct render *r, const struct tts_word *word)
{
    const struct tts_planned_word *words = (const void *)r->plan.words.data;
    uint64_t rate_hz = r->setup->options.rate_hz, begin = word ? word->begin : r->raw.size / 2;
    struct tts_word_time time = {(uint32_t)(begin * 1000 / rate_hz),
                                 (uint32_t)(begin * 1000 / rate_hz)};
    for (size_t i = r->plan.times.size / sizeof time;
         i < r->plan.words.size / sizeof *words && !r->plan.times.failed; i++) {
        bool found = word && words[i].begin >= word->begin_byte;
        time.end_ms = found ? (uint32_t)(word->end * 1000 / rate_hz) : time.begin_ms;
        tts_buffer_add(&r->plan.times, &time, sizeof time);
        if (found)
            break;
    }
}

/* Metering all would add a sixth to the time, and a voice keeps its level. So past a chapter's
 * first stretches, of some seconds each, one in four is metered. */
static bool meter(struct render *r, const short *samples, size_t count)
{
    enum { STRETCH = 1 << 17, OPENING = 8, EVERY = 4 };
    for (size_t done = 0, part; done < count; done += part) {
        uint64_t at = r->raw.size / 2 + done;
        part = TTS_MIN(count - done, (size_t)(STRETCH - at % STRETCH));
        if ((at / STRETCH < OPENING || at / STRETCH % EVERY == 0) &&
            ebur128_add_frames_short(r->meter, samples + done, part) != EBUR128_SUCCESS)
            return false;
    }
    return true;
}

static enum tts_status take_sound(struct render *r, const struct tts_packet *packet,
                                  struct tts_buffer *samples, size_t done_before, size_t nbytes)
{
    enum { WRITE_BYTES = 1 << 18 };
    if (packet && packet->kind == TTS_PACKET_WORD) {
        const struct tts_word *word = packet->data;
        time_words(r, word);
        r->progress.done = done_before + TTS_MIN((size_t)word->end_byte, nbytes);
    } else if (packet && packet->kind == TTS_PACKET_SAMPLES) {
        tts_buffer_add(samples, packet->data, packet->size);
    }
    if (packet && samples->size < WRITE_BYTES)
        return TTS_OK;
    if (samples->failed || !meter(r, (const short *)samples->data, samples->size / 2))
        return TTS_NO_MEMORY(r->err);
    TTS_TRY(tts_outfile_write(&r->raw, samples->data, samples->size, r->err));
    r->progress.audio_s += (double)samples->size / 2 / r->setup->options.rate_hz;
    r->options->tell(r->options->self, &r->progress);
    tts_buffer_cut(samples, 0);
    return TTS_OK;
}

static enum tts_status speak(struct render *r, size_t nbytes)
{
    struct tts_buffer samples = {0};
    const char *line = r->plan.lines.data, *end = line + r->plan.lines.size;
    size_t done_before = r->progress.done;
    enum tts_status status = TTS_OK;
    tts_stage_reset(r->sound);
    for (uint64_t number = 1; status == TTS_OK;) {
        const struct tts_packet *packet;
        if ((status = tts_stage_pull(r->sound, &packet, TTS_IMPATIENT)) == TTS_OK) {
            status = take_sound(r, packet, &samples, done_before, nbytes);
        } else if (status == TTS_AGAIN && line < end) {
            status = tts_stage_push(r->sound, &(struct tts_packet){TTS_PACKET_LINE, line,
                                                                   strlen(line), .line = number++});
            line += strlen(line) + 1;
        } else if (status == TTS_AGAIN) {
            status = tts_stage_finish(r->sound);
        } else if (status == TTS_FAILED) {
            *r->err = r->sound->error;
        }
    }
    if (status == TTS_END)
        status = take_sound(r, NULL, &samples, done_before, nbytes);
    time_words(r, NULL);
    tts_buffer_free(&samples);
    r->progress.done = done_before;
    return status;
}

static enum tts_status record(struct render *r, size_t chapter)
{
    enum { MOST_DB = 30 };
    struct tts_chore chore = {.chapter = chapter};
    double lufs = 0;
    TTS_TRY(
        tts_outfile_open(&r->raw, tts_ledger_scratch(&r->edition.ledger, chore.raw), true, r->err));
    r->meter = ebur128_init(1, r->setup->options.rate_hz, EBUR128_MODE_I | EBUR128_MODE_HISTOGRAM);
    enum tts_status status =
        r->meter ? speak(r, r->book->chapters[chapter].nbytes) : TTS_NO_MEMORY(r->err);
    if (r->meter) {
        ebur128_loudness_global(r->meter, &lufs);
        ebur128_destroy(&r->meter);
    }
    r->tracks[chapter].contents.nsamples = r->raw.size / 2;
    tts_buffer_add(&chore.times, r->plan.times.data, r->plan.times.size);
    if (tts_outfile_end(&r->raw,
                        status == TTS_OK && (chore.times.failed || r->plan.times.failed)
                            ? TTS_NO_MEMORY(r->err)
                            : status,
                        r->err) != TTS_OK) {
        tts_buffer_free(&chore.times);
        return TTS_FAILED;
    }
    chore.track = r->tracks[chapter];
    chore.gain = (float)(r->volume * pow(10, fmin(r->options->loudness_lufs - lufs, MOST_DB) / 20));
    return tts_crew_give(&r->crew, &chore, r->err);
}

static enum tts_status save_subtitles(struct render *r, size_t chapter)
{
    for (size_t i = 0; i < NSUBTITLES; i++) {
        char name[TTS_FILE_NAME_SIZE];
        if (r->wanted[i])
            TTS_TRY(tts_ledger_save(&r->edition.ledger,
                                    name_of(r, chapter, subtitle_extensions[i], name),
                                    &r->subtitles[i], r->err));
        tts_buffer_cut(&r->subtitles[i], r->ncues[i] = 0);
    }
    return TTS_OK;
}

static enum tts_status do_chapter(struct render *r, size_t number)
{
    const struct tts_chapter *chapter = &r->book->chapters[number];
    struct tts_edition *e = &r->edition;
    struct tts_track *track = &r->tracks[number];
    SHA2_CTX hash = r->voice;
    TTS_TRY(tts_plan_make(&r->plan, r->book, chapter, r->phonemes, &hash, r->err));
    if (tts_edition_tags_chapters(e))
        hash_format(&hash, "%zu\n%s\n%s\n%s", number, chapter->title, r->book->title,
                    r->book->author);
    SHA256End(&hash, track->contents.key);
    if (e->one_file)
        snprintf(track->name, sizeof track->name, "%.24s.%s", track->contents.key, e->extension);
    else
        name_of(r, number, e->extension, track->name);

    track->contents.times = &r->plan.times;
    enum tts_status status = tts_ledger_reuse(&e->ledger, track->name, &track->contents, r->err);
    bool fits = r->plan.times.size / sizeof(struct tts_word_time) ==
                r->plan.words.size / sizeof(struct tts_planned_word);
    if (status == TTS_AGAIN || (status == TTS_OK && !fits)) {
        tts_buffer_cut(&r->plan.times, 0);
        status = record(r, number);
    } else {
        r->progress.reused += chapter->nbytes;
    }
    TTS_TRY(status);
    r->progress.done += chapter->nbytes;

    uint64_t lead, span = tts_edition_span(e, track->contents.nsamples, &lead);
    for (size_t i = 0; i < NSUBTITLES; i++)
        if (r->wanted[i])
            tts_subtitles_add(&r->subtitles[i], i == VTT, &r->ncues[i], &r->plan,
                              (r->nsamples + lead) * 1000 / r->setup->options.rate_hz);
    r->nsamples += e->one_file ? span : 0;
    return e->one_file ? TTS_OK : save_subtitles(r, number);
}

static enum tts_status begin(struct render *r)
{
    unsigned voice_hz;
    TTS_TRY(know_voice(r, &voice_hz));
    TTS_TRY(tts_chain_new(&r->phonemes, r->setup,
                          (tts_stage_maker *[]){tts_normalize_new, tts_g2p_new, NULL}, r->err));
    TTS_TRY(tts_chain_new(&r->sound, r->setup,
                          (tts_stage_maker *[]){tts_acoustic_new, tts_vocoder_new, NULL}, r->err));
    TTS_TRY(tts_edition_open(&r->edition, r->book, r->setup, voice_hz, r->options, r->err));
    hash_options(r);
    if (!(r->tracks = calloc(r->book->nchapters, sizeof *r->tracks)))
        return TTS_NO_MEMORY(r->err);
    struct tts_identity identity;
    TTS_TRY(tts_claim_records(&r->edition, &identity, r->options->input, r->phonemes, r->err));
    TTS_TRY(check_output(r));
    if (r->edition.one_file && !r->options->shard)
        TTS_TRY(tts_claim_one_file(&r->edition, r->err));
    return tts_identity_store(&identity, &r->edition.ledger, r->err);
}

static enum tts_status end(struct render *r)
{
    struct tts_edition *e = &r->edition;
    if (r->options->shard)
        return TTS_OK;
    r->progress.joining = e->one_file;
    r->options->tell(r->options->self, &r->progress);
    TTS_TRY(tts_edition_bind(e, r->tracks, r->err));
    if (e->one_file)
        TTS_TRY(save_subtitles(r, SIZE_MAX));
    for (size_t i = 0; i < r->book->nchapters; i++)
        if (!r->book->chapters[i].chosen)
            return TTS_OK;
    tts_ledger_sweep(&e->ledger, e->extension);
    for (size_t i = 0; i < NSUBTITLES; i++)
        if (r->wanted[i])
            tts_ledger_sweep(&e->ledger, subtitle_extensions[i]);
    return TTS_OK;
}

enum tts_status tts_book_render(const struct tts_book *book, struct tts_setup *setup,
                                const struct tts_render_options *options, struct tts_error *err)
{
    struct render r = {
        book, options, setup, err, setup->options.volume, .wanted = {options->srt, options->vtt}};
    r.crew = (struct tts_crew){&r.edition, .size = setup->options.threads ? setup->options.threads
                                                                          : tts_usable_cpus()};
    setup->options.volume = 1;
    enum tts_status status = begin(&r);
    for (size_t i = 0; status == TTS_OK && i < book->nchapters; i++)
        if (book->chapters[i].chosen && (status = do_chapter(&r, i)) != TTS_OK)
            tts_error_set(err, "chapter %zu: %s", i + 1, err->message);
    struct tts_error late;
    if (tts_crew_dismiss(&r.crew, &late) != TTS_OK && status == TTS_OK)
        status = TTS_FAIL(err, "%s", late.message);
    if (status == TTS_OK)
        status = end(&r);
    tts_stage_free(r.sound);
    tts_stage_free(r.phonemes);
    tts_ledger_close(&r.edition.ledger);
    tts_plan_free(&r.plan);
    for (size_t i = 0; i < NSUBTITLES; i++)
        tts_buffer_free(&r.subtitles[i]);
    free(r.tracks);
    return status;
}
