/* Speaks one chapter at a time, with its sentences side by side, and measures its loudness as it
 * comes. Only then is its gain known, so it is read back to be levelled and encoded. */
#include "book/render.h"

#include <ebur128.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>

#include "acoustic/acoustic.h"
#include "base/utf8.h"
#include "book/encoder.h"
#include "book/narrator.h"
#include "book/plan.h"
#include "engine/speech.h"
#include "vocoder/vocoder.h"
#include "voice/voice.h"

enum { SRT, VTT, NSUBTITLES };
static const char *const subtitle_extensions[] = {"srt", "vtt"};

struct render {
    const struct tts_book *book;
    const struct tts_render_options *options;
    struct tts_setup *setup;
    struct tts_error *err;
    double volume;
    SHA2_CTX voice; /* has been given the voice and the options */
    struct tts_layout layout;
    struct tts_encoder encoder;
    struct tts_track *tracks;
    struct tts_progress progress;

    struct tts_plan plan;
    struct tts_outfile raw;
    ebur128_state *meter;
    struct tts_buffer samples;        /* that are not yet written to `raw` */
    size_t done_before, chapter_size; /* bytes of text: of the earlier chapters, and of this one */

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

/* The voice counts by what it holds and not by where it lies, so that another machine's copy is the
 * same voice. Stored records depend on every byte of this. */
static enum tts_status hash_voice_and_options(struct render *r)
{
    const struct tts_voice *voice = r->setup->voice;
    struct tts_options options = r->setup->options;
    struct tts_buffer key = {};
    options.volume = r->volume;
    for (size_t i = 0; i < voice->nnets; i++)
        tts_buffer_add(&key, &voice->nets[i]->checksum, sizeof voice->nets[i]->checksum);
    for (const struct tts_field *f = voice->fields; f < voice->fields + voice->nfields; f++)
        if (tts_voice_field_matters(voice, f))
            tts_buffer_add(&key, f->value, strlen(f->value) + 1);
    tts_buffer_string(&key, r->layout.extension);
    tts_options_add_key(&key, &options, TTS_ON_SOUND, TTS_STRING, TTS_STRING);
    tts_buffer_add(&key, "", 1);
    tts_options_add_key(&key, &options, TTS_ON_SOUND, TTS_REAL, TTS_REAL);
    tts_buffer_format(&key, "%a", r->options->loudness_lufs);
    tts_options_add_key(&key, &options, TTS_ON_SOUND, TTS_WHOLE, TTS_FLAG);
    tts_buffer_add(&key, "", 1);
    SHA256Init(&r->voice);
    SHA256Update(&r->voice, (const uint8_t *)tts_buffer_text(&key), key.size);
    enum tts_status status = key.failed ? TTS_NO_MEMORY(r->err) : TTS_OK;
    tts_buffer_free(&key);
    return status;
}

static enum tts_status check_names(struct render *r, size_t chapter, bool *done)
{
    char name[TTS_FILE_NAME_SIZE], path[TTS_PATH_MAX];
    for (size_t i = 0; i < NSUBTITLES; i++) {
        if (!r->wanted[i])
            continue;
        /* Subtitles are text, and so could be what is being read. */
        tts_layout_name(&r->layout, chapter, subtitle_extensions[i], name);
        uint64_t stamp = tts_path_stamp(tts_records_path(&r->layout.records, path, name));
        if (stamp && stamp == tts_path_stamp(r->options->input))
            return TTS_FAIL(r->err, "will not write %s, as that is the same file as the book",
                            path);
        TTS_TRY(tts_records_check(&r->layout.records, name, &(bool){}, r->err));
    }
    if (chapter >= r->book->nchapters)
        return tts_records_check(&r->layout.records, r->layout.name, done, r->err);
    tts_layout_name(&r->layout, chapter, r->layout.extension, name);
    return tts_records_check(&r->layout.records, name, done, r->err);
}

/* Before any rendering: that nothing is in the way, and that there is room. */
static enum tts_status check_output(struct render *r)
{
    struct tts_layout *e = &r->layout;
    double total_s = 0, left_s = 0, longest_s = 0, raw_per_s = 2.0 * r->setup->options.rate_hz;
    bool done = false;
    for (size_t i = 0; i < r->book->nchapters; i++) {
        const struct tts_chapter *chapter = &r->book->chapters[i];
        if (!chapter->chosen)
            continue;
        double seconds =
            tts_chapter_seconds(chapter, &r->setup->options, r->setup->voice->words_per_minute);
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
               kept = (double)tts_records_bytes(&e->records, e->extension);
        needed = fmax(parts - kept, 0) + (r->options->shard || done ? 0 : needed * (1 + e->m4b));
        longest_s = kept < parts / 2 ? longest_s : 0;
    } else if (!r->options->shard) {
        TTS_TRY(tts_records_check(&e->records, e->name, &done, r->err));
    }
    needed +=
        fmin(left_s, longest_s * (double)(2 * r->setup->executor->concurrency - 1)) * raw_per_s;
    struct statvfs disk;
    if (statvfs(e->records.folder, &disk) == 0 && disk.f_blocks &&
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

static enum tts_status write_samples(struct render *r)
{
    struct tts_buffer *samples = &r->samples;
    if (samples->failed || !meter(r, (const short *)samples->data, samples->size / 2))
        return TTS_NO_MEMORY(r->err);
    TTS_TRY(tts_outfile_write(&r->raw, samples->data, samples->size, r->err));
    r->progress.audio_s += (double)samples->size / 2 / r->setup->options.rate_hz;
    meter_tell(r->options->meter, &r->progress);
    tts_buffer_cut(samples, 0);
    return TTS_OK;
}

static enum tts_status take_sound(void *self, const struct tts_packet *packet,
                                  struct tts_error *err)
{
    enum { WRITE_BYTES = 1 << 18 };
    (void)err; /* it is r->err */
    struct render *r = self;
    if (packet->kind == TTS_PACKET_WORD) {
        const struct tts_word *word = packet->data;
        time_words(r, word);
        r->progress.done = r->done_before + TTS_MIN((size_t)word->end_byte, r->chapter_size);
    } else if (packet->kind == TTS_PACKET_SAMPLES) {
        tts_buffer_add(&r->samples, packet->data, packet->size);
    }
    return r->samples.size < WRITE_BYTES ? TTS_OK : write_samples(r);
}

static enum tts_status run_route(struct render *r, const struct tts_route *route,
                                 const struct tts_buffer *input, tts_packet_taker *take)
{
    struct tts_stage *stage;
    enum tts_status status = tts_pipeline_new(&stage, nullptr, r->setup, route, r->err);
    if (status == TTS_OK)
        status = tts_stage_run(stage, input->data, input->size, take, r, r->err);
    tts_stage_free(stage);
    return status;
}

static enum tts_status speak(struct render *r)
{
    static const struct tts_route from_phonemes = {
        {&tts_line_reader, &tts_acoustic_loader, &tts_vocoder_loader},
        {&tts_acoustic_runner, &tts_vocoder_runner},
        {&tts_joiner}};
    TTS_TRY(run_route(r, &from_phonemes, &r->plan.lines, take_sound));
    TTS_TRY(write_samples(r));
    time_words(r, nullptr);
    return TTS_OK;
}

static enum tts_status record(struct render *r, size_t chapter)
{
    enum { MOST_DB = 30 };
    struct tts_spoken_chapter spoken = {&r->layout, .chapter = chapter};
    double lufs = 0;
    TTS_TRY(tts_outfile_open(&r->raw, tts_records_scratch(&r->layout.records, spoken.raw), true,
                             r->err));
    r->meter = ebur128_init(1, r->setup->options.rate_hz, EBUR128_MODE_I | EBUR128_MODE_HISTOGRAM);
    enum tts_status status = r->meter ? speak(r) : TTS_NO_MEMORY(r->err);
    if (r->meter) {
        ebur128_loudness_global(r->meter, &lufs);
        ebur128_destroy(&r->meter);
    }
    r->tracks[chapter].contents.nsamples = r->raw.size / 2;
    TTS_TRY(tts_outfile_end(&r->raw, status, r->err));
    spoken.track = r->tracks[chapter];
    spoken.gain =
        (float)(r->volume * pow(10, fmin(r->options->loudness_lufs - lufs, MOST_DB) / 20));
    return tts_encoder_add(&r->encoder, &spoken, &r->plan.times, r->err);
}

static enum tts_status save_subtitles(struct render *r, size_t chapter)
{
    for (size_t i = 0; i < NSUBTITLES; i++) {
        char name[TTS_FILE_NAME_SIZE];
        tts_layout_name(&r->layout, chapter, subtitle_extensions[i], name);
        if (r->wanted[i])
            TTS_TRY(tts_records_save(&r->layout.records, name, &r->subtitles[i], r->err));
        tts_buffer_cut(&r->subtitles[i], r->ncues[i] = 0);
    }
    return TTS_OK;
}

static enum tts_status do_chapter(struct render *r, size_t number)
{
    const struct tts_chapter *chapter = &r->book->chapters[number];
    struct tts_layout *e = &r->layout;
    struct tts_track *track = &r->tracks[number];
    r->done_before = r->progress.done;
    r->chapter_size = chapter->nbytes;
    SHA2_CTX hash = r->voice;
    TTS_TRY(tts_plan_make(&r->plan, r->book, chapter, r->setup, &hash, r->err));
    if (tts_layout_tags_chapters(e)) {
        char tags[4 * TTS_TITLE_MAX];
        snprintf(tags, sizeof tags, "%zu\n%s\n%s\n%s", number, chapter->title, r->book->title,
                 r->book->author);
        SHA256Update(&hash, (const uint8_t *)tags, strlen(tags) + 1);
    }
    SHA256End(&hash, track->contents.key);
    if (e->one_file)
        snprintf(track->name, sizeof track->name, "%.24s.%s", track->contents.key, e->extension);
    else
        tts_layout_name(e, number, e->extension, track->name);

    track->contents.times = &r->plan.times;
    enum tts_status status = tts_records_reuse(&e->records, track->name, &track->contents, r->err);
    bool fits = r->plan.times.size / sizeof(struct tts_word_time) ==
                r->plan.words.size / sizeof(struct tts_planned_word);
    if (status == TTS_AGAIN || (status == TTS_OK && !fits)) {
        tts_buffer_cut(&r->plan.times, 0);
        status = record(r, number);
    } else {
        r->progress.reused += chapter->nbytes;
    }
    TTS_TRY(status);
    r->progress.done = r->done_before + chapter->nbytes;

    uint64_t lead, span = tts_layout_span(e, track->contents.nsamples, &lead);
    for (size_t i = 0; i < NSUBTITLES; i++)
        if (r->wanted[i])
            tts_subtitles_add(&r->subtitles[i], i == VTT, &r->ncues[i], &r->plan,
                              (r->nsamples + lead) * 1000 / r->setup->options.rate_hz);
    r->nsamples += e->one_file ? span : 0;
    return e->one_file ? TTS_OK : save_subtitles(r, number);
}

static enum tts_status begin(struct render *r)
{
    /* Speaking no text finds any fault in the options, before there is a file. */
    TTS_TRY(run_route(r, &tts_speech_route, &(struct tts_buffer){}, nullptr));
    TTS_TRY(tts_layout_open(&r->layout, r->book, r->setup, r->options, r->err));
    if (!(r->tracks = calloc(r->book->nchapters, sizeof *r->tracks)))
        return TTS_NO_MEMORY(r->err);
    struct tts_identity identity;
    TTS_TRY(tts_claim_records(&r->layout, &identity, r->options->input, r->err));
    if (!r->options->voice_named)
        TTS_TRY(tts_narrator_recall(r->setup, &r->layout.records, r->err));
    TTS_TRY(hash_voice_and_options(r));
    TTS_TRY(check_output(r));
    if (r->layout.one_file && !r->options->shard)
        TTS_TRY(tts_claim_one_file(&r->layout, r->err));
    TTS_TRY(tts_narrator_store(r->setup, &r->layout.records, r->err));
    return tts_identity_store(&identity, &r->layout.records, r->err);
}

static enum tts_status end(struct render *r)
{
    struct tts_layout *e = &r->layout;
    if (r->options->shard)
        return TTS_OK;
    r->progress.joining = e->one_file;
    meter_tell(r->options->meter, &r->progress);
    TTS_TRY(tts_layout_finish(e, r->tracks, r->err));
    if (e->one_file)
        TTS_TRY(save_subtitles(r, SIZE_MAX));
    for (size_t i = 0; i < r->book->nchapters; i++)
        if (!r->book->chapters[i].chosen)
            return TTS_OK;
    tts_records_sweep(&e->records, e->extension);
    for (size_t i = 0; i < NSUBTITLES; i++)
        if (r->wanted[i])
            tts_records_sweep(&e->records, subtitle_extensions[i]);
    return TTS_OK;
}

enum tts_status tts_book_render(const struct tts_book *book, struct tts_setup *setup,
                                const struct tts_render_options *options, struct tts_error *err)
{
    struct render r = {
        book, options, setup, err, setup->options.volume, .wanted = {options->srt, options->vtt}};
    setup->options.volume = 1;
    enum tts_status status = begin(&r);
    for (size_t i = 0; status == TTS_OK && i < book->nchapters; i++)
        if (book->chapters[i].chosen && (status = do_chapter(&r, i)) != TTS_OK)
            tts_error_set(err, "chapter %zu: %s", i + 1, err->message);
    struct tts_error late;
    if (tts_encoder_end(&r.encoder, &late) != TTS_OK && status == TTS_OK)
        status = TTS_FAIL(err, "%s", late.message);
    if (status == TTS_OK)
        status = end(&r);
    tts_buffer_free(&r.samples);
    tts_records_close(&r.layout.records);
    tts_plan_free(&r.plan);
    for (size_t i = 0; i < NSUBTITLES; i++)
        tts_buffer_free(&r.subtitles[i]);
    free(r.tracks);
    return status;
}
