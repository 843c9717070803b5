/* Lines of words to audio by espeak-ng's own synthesiser, for when no voice of ours can speak. */
#include "base/utf8.h"
#include "engine/speech.h"
#include "g2p/espeak.h"
#include "stream/ipa.h"
#include "stream/line.h"

struct formant {
    struct tts_stage stage;
    bool announced;
    struct tts_buffer text, samples;
    struct tts_buffer places; /* struct tts_espeak_place, for each word that espeak-ng says */
};

/* Adds a word, and returns how many characters that took. */
static size_t add_word(struct tts_buffer *text, const char *word, const char *end)
{
    size_t before = text->size, count = 0;
    const char *at = word;
    tts_skip(&word, "[[");
    int32_t named = tts_skip(&at, TTS_NAME_OPEN) && at < end ? tts_utf8_next(&at) : 0;
    if (named && tts_skip(&at, TTS_NAME_CLOSE)) {
        tts_espeak_add_name(text, named);
        word = at;
    }
    while (word < end) /* it would say the name of a respelling's stress mark */
        if (!tts_skip(&word, TTS_PRIMARY_STRESS))
            tts_buffer_add(text, word++, 1);
    tts_buffer_string(text, " ");
    for (size_t i = before; i < text->size; i++)
        if (!tts_utf8_continues(text->data[i]))
            count++;
    return count;
}

/* The first sample of the first word that begins at that character or later. */
static uint64_t sample_at(const struct formant *f, size_t *next, size_t character)
{
    const struct tts_espeak_place *places = (const void *)f->places.data;
    size_t count = f->places.size / sizeof *places, nsamples = f->samples.size / sizeof(int16_t);
    while (*next < count && places[*next].character < character)
        ++*next;
    return *next < count ? TTS_MIN(places[*next].sample, nsamples) : nsamples;
}

static enum tts_status send_words(struct formant *f, struct tts_line *line)
{
    const char *at = line->text;
    size_t next = 0, character = 0;
    for (struct tts_source source; tts_line_next_source(line, &source);) {
        struct tts_word span = {source.begin_byte, source.end_byte,
                                .begin = sample_at(f, &next, character)};
        for (const char *word; source.nwords-- && (word = tts_line_next_word(&at, line->text_end));)
            character += add_word(&f->text, word, at);
        span.end = TTS_MAX(span.begin, sample_at(f, &next, character));
        if (source.kind != TTS_SOURCE_PROSODY)
            TTS_TRY(tts_stage_emit_source(&f->stage, &span, &source));
    }
    return TTS_OK;
}

static enum tts_status announce(struct tts_stage *stage)
{
    struct formant *f = (struct formant *)stage;
    struct tts_audio_format format = {TTS_ESPEAK_RATE_HZ, 1};
    bool first = !f->announced;
    f->announced = true;
    return first ? tts_stage_emit(stage, TTS_PACKET_FORMAT, &format, sizeof format) : TTS_OK;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct formant *f = (struct formant *)stage;
    struct tts_line line;
    TTS_TRY(tts_line_parse(&line, packet, &stage->error));
    TTS_TRY(announce(stage));
    tts_buffer_cut(&f->text, 0);
    tts_buffer_cut(&f->samples, 0);
    tts_buffer_cut(&f->places, 0);
    for (const char *at = line.text, *word; (word = tts_line_next_word(&at, line.text_end));)
        add_word(&f->text, word, at);
    if (f->text.size)
        TTS_TRY(tts_espeak_speak(&stage->setup->options, line.language, f->text.data, &f->samples,
                                 &f->places, &stage->error));
    if (f->text.failed || f->samples.failed || f->places.failed)
        return TTS_NO_MEMORY(&stage->error);
    TTS_TRY(tts_stage_emit(stage, TTS_PACKET_PAUSE, &line.pause, sizeof line.pause));
    TTS_TRY(send_words(f, &line));
    if (f->samples.size)
        TTS_TRY(tts_stage_emit(stage, TTS_PACKET_SAMPLES, f->samples.data, f->samples.size));
    return tts_stage_emit(stage, TTS_PACKET_SENTENCE, nullptr, 0);
}

static void release(struct tts_stage *stage)
{
    struct formant *f = (struct formant *)stage;
    tts_buffer_free(&f->text);
    tts_buffer_free(&f->samples);
    tts_buffer_free(&f->places);
}

const struct tts_stage_ops tts_formant = {sizeof(struct formant), push, nullptr, announce,
                                          .release = release};
