/* Speaks one chapter at a time, with its sentences side by side, and measures its loudness as it
 * comes. Only then is its gain known, so it is read back to be levelled and encoded. */
#include "book/render.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/statvfs.h>

#include "base/utf8.h"
#include "book/encoder.h"
#include "book/narrator.h"
#include "book/readalong/readalong.h"
#include "book/speaker.h"
#include "engine/executor.h"
#include "voice/voice.h"

enum { SRT, VTT, NSUBTITLES };
static const char *const subtitle_extensions[] = {"srt", "vtt"};

/* Where a voice begins to speak. */
struct turn {
    uint64_t sample;
    size_t voice;
};

struct render {
    const struct tts_book *book;
    const struct tts_render_options *options;
    struct tts_setup *setup;
    struct tts_error *err;
    double volume;
    SHA2_CTX voice; /* has been given the voice and the options */
    struct tts_cast cast;
    struct tts_layout layout;
    struct tts_encoder encoder;
    struct tts_track *tracks;
    struct tts_progress progress;

    struct tts_plan plan;
    struct tts_outfile raw;
    struct tts_buffer turns;          /* one for each sentence in `raw` */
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

/* Stored records depend on every byte of this. */
static enum tts_status hash_voice_and_options(struct render *r)
{
    struct tts_options options = r->setup->options;
    struct tts_buffer key = {};
    options.volume = r->volume;
    tts_voice_add_key(&key, r->setup->voice);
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
        double parts = total_s * (e->m4b || e->epub ? e->bytes_per_s : raw_per_s),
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

static enum tts_status take_sentence(void *self, const struct tts_spoken_sentence *sentence,
                                     struct tts_error *err)
{
    struct render *r = self;
    struct turn turn = {r->raw.size / sizeof(int16_t), sentence->voice};
    tts_buffer_add(&r->turns, &turn, sizeof turn);
    TTS_TRY(
        tts_outfile_write(&r->raw, sentence->samples, sentence->nsamples * sizeof(int16_t), err));
    r->progress.done = r->done_before + TTS_MIN(sentence->end_byte, r->chapter_size);
    r->progress.audio_s += (double)sentence->nsamples / r->setup->options.rate_hz;
    meter_tell(r->options->meter, &r->progress);
    return TTS_OK;
}

/* Each voice is brought to the chapter's loudness by a gain of its own. */
static void find_gains(const struct render *r, const struct tts_speaker *speaker,
                       struct tts_buffer *steps)
{
    float gains[TTS_CAST_MAX];
    for (size_t i = 0; i < r->cast.count; i++)
        gains[i] = (float)r->volume * tts_speaker_gain(speaker, i, r->options->loudness_lufs);
    const struct turn *turns = (const struct turn *)r->turns.data;
    for (size_t i = 0; i < r->turns.size / sizeof *turns; i++) {
        struct tts_gain_step step = {turns[i].sample, gains[turns[i].voice]};
        if (!i || turns[i].voice != turns[i - 1].voice)
            tts_buffer_add(steps, &step, sizeof step);
    }
    steps->failed |= r->turns.failed;
}

static enum tts_status record(struct render *r, size_t chapter)
{
    struct tts_spoken_chapter spoken = {&r->layout, .chapter = chapter};
    struct tts_speaker speaker = {r->setup, take_sentence, .self = r};
    struct tts_buffer steps = {};
    TTS_TRY(tts_outfile_open(&r->raw, tts_records_scratch(&r->layout.records, spoken.raw), true,
                             r->err));
    tts_buffer_cut(&r->turns, 0);
    enum tts_status status = tts_speaker_run(&speaker, &r->plan, r->err);
    find_gains(r, &speaker, &steps);
    if (status == TTS_OK && steps.failed)
        status = TTS_NO_MEMORY(r->err);
    r->tracks[chapter].contents.nsamples = speaker.nsamples;
    tts_speaker_free(&speaker);
    status = tts_outfile_end(&r->raw, status, r->err);
    spoken.track = r->tracks[chapter];
    spoken.nsteps = steps.size / sizeof(struct tts_gain_step);
    if (status == TTS_OK)
        status = tts_encoder_add(&r->encoder, &spoken, (const struct tts_gain_step *)steps.data,
                                 &r->plan.times, r->err);
    tts_buffer_free(&steps);
    return status;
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
    TTS_TRY(tts_plan_make(&r->plan, &r->cast, chapter, &hash, r->err));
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
    if (status == TTS_AGAIN || (status == TTS_OK && !fits))
        status = record(r, number);
    else
        r->progress.reused += chapter->nbytes;
    TTS_TRY(status);
    r->progress.done = r->done_before + chapter->nbytes;
    if (e->epub)
        TTS_TRY(tts_clips_find(&track->clips, &r->plan, r->err));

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
    /* These find any fault in the options or the voices, before there is a file. */
    TTS_TRY(tts_speaker_check(r->setup, r->err));
    TTS_TRY(tts_cast_open(&r->cast, r->book, r->setup, r->options->dialogue_voice, r->err));
    TTS_TRY(tts_layout_open(&r->layout, r->book, r->setup, r->options, r->err));
    if (!(r->tracks = calloc(r->book->nchapters, sizeof *r->tracks)))
        return TTS_NO_MEMORY(r->err);
    struct tts_identity identity;
    TTS_TRY(tts_claim_records(&r->layout, &identity, r->options->input, r->err));
    if (!r->options->voice_named)
        TTS_TRY(tts_narrator_recall(r->setup, &r->layout.records, r->err));
    if (r->setup->voice != r->cast.voices[TTS_NARRATOR]) {
        tts_cast_close(&r->cast);
        TTS_TRY(tts_cast_open(&r->cast, r->book, r->setup, r->options->dialogue_voice, r->err));
    }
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
    tts_buffer_free(&r.turns);
    tts_cast_close(&r.cast);
    tts_records_close(&r.layout.records);
    tts_plan_free(&r.plan);
    for (size_t i = 0; i < NSUBTITLES; i++)
        tts_buffer_free(&r.subtitles[i]);
    for (size_t i = 0; r.tracks && i < book->nchapters; i++)
        tts_buffer_free(&r.tracks[i].clips);
    free(r.tracks);
    return status;
}
