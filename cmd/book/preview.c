/* Speaks a book straight to a player or a pipe, and keeps no records. A chapter's loudness is not
 * known until it ends, so each sentence is levelled by all that its voice has said so far. */
#include "audio/audio.h"
#include "book/layout.h"
#include "book/speaker.h"

struct preview {
    const struct tts_render_options *options;
    double volume;
    struct tts_cast cast;
    struct tts_plan plan;
    struct tts_speaker speaker;
    struct tts_book_writer writer;
    struct tts_gain_step step;
    struct tts_progress progress;
};

static enum tts_status take_sentence(void *self, const struct tts_spoken_sentence *sentence,
                                     struct tts_error *err)
{
    struct preview *p = self;
    p->step.gain = (float)p->volume *
                   tts_speaker_gain(&p->speaker, sentence->voice, p->options->loudness_lufs);
    p->writer.steps = &p->step;
    p->progress.audio_s += (double)sentence->nsamples / p->speaker.setup->options.rate_hz;
    meter_tell(p->options->meter, &p->progress);
    return tts_book_writer_take(&p->writer, sentence->samples,
                                sentence->nsamples * sizeof *sentence->samples, err);
}

static enum tts_status open_sink(struct preview *p, struct tts_setup *setup, struct tts_error *err)
{
    const char *name = p->options->format ? p->options->format : "wav";
    const struct tts_file_format *format = tts_file_format_find(name, FOR_SAY);
    if (!format)
        return TTS_FAIL(err, "%s cannot go to standard output: give --format %s", name,
                        tts_file_format_names((char[TTS_FORMAT_NAMES_SIZE]){}, FOR_SAY));
    TTS_TRY(tts_layout_choose_rate(setup, format, err));
    TTS_TRY(p->options->plays
                ? tts_player_new(&p->writer.sink, setup, p->options->device, err)
                : tts_audio_file_new(&p->writer.sink, setup, "-", format, nullptr, err));
    p->writer.steps = &p->step;
    p->writer.steps_end = &p->step + 1;
    return tts_book_writer_start(&p->writer, err);
}

static enum tts_status speak_chapters(struct preview *p, const struct tts_book *book,
                                      struct tts_error *err)
{
    for (size_t i = 0; i < book->nchapters; i++) {
        if (!book->chapters[i].chosen)
            continue;
        if (tts_plan_make(&p->plan, &p->cast, &book->chapters[i], nullptr, err) != TTS_OK ||
            tts_speaker_run(&p->speaker, &p->plan, err) != TTS_OK)
            return TTS_FAIL(err, "chapter %zu: %s", i + 1, err->message);
    }
    return TTS_OK;
}

enum tts_status tts_book_preview(const struct tts_book *book, struct tts_setup *setup,
                                 const struct tts_render_options *options, struct tts_error *err)
{
    struct preview p = {options, setup->options.volume,
                        .speaker = {setup, take_sentence, .self = &p}};
    setup->options.volume = 1;
    enum tts_status status = tts_speaker_check(setup, err);
    if (status == TTS_OK)
        status = tts_cast_open(&p.cast, book, setup, options->dialogue_voice, err);
    if (status == TTS_OK)
        status = open_sink(&p, setup, err);
    if (status == TTS_OK)
        status = speak_chapters(&p, book, err);
    status = tts_book_writer_end(&p.writer, status, err);
    tts_speaker_free(&p.speaker);
    tts_plan_free(&p.plan);
    tts_cast_close(&p.cast);
    return status;
}
