/* Decodes the text, gathers its tokens into sentences, and writes each as a line. */
#include "text/normalize.h"

#include <errno.h>
#include <iconv.h>
#include <stdio.h>
#include <strings.h>

#include "text/boundary.h"
#include "text/reading.h"
#include "voice/voice.h"

/* A sentence that runs on is cut at its next comma after so many tokens, or anywhere after more. */
enum { LONG_SENTENCE = 120, SENTENCE_MAX = 240 };

struct normalizer {
    struct tts_stage stage;
    char language[TTS_LANGUAGE_MAX];
    iconv_t decoder; /* or NULL, for UTF-8 */
    struct tts_buffer undecoded, sources;
    uint64_t offset, nlines_read, nlines_made;

    struct tts_tokenizer tokenizer;
    struct tts_wrapping wrapping;
    struct tts_reading reading;
    struct tts_pause pause; /* before the sentence being gathered */
    size_t ntokens;
    struct tts_token tokens[SENTENCE_MAX];
};

/* Adds the tokens gathered so far to the line. */
static void read_tokens(struct normalizer *n)
{
    for (size_t i = 0; i < n->ntokens; i++) {
        const struct tts_token *token = &n->tokens[i];
        tts_read_token(&n->reading, n->tokens, n->ntokens, i);
        if (!n->reading.nwords || n->stage.setup->plain)
            continue;
        struct tts_source source = {token->begin_byte, token->end_byte, n->reading.nwords,
                                    token->spelling, token->spelling_size};
        if (!source.size) /* punctuation alone, which is spoken here */
            source = (struct tts_source){source.begin_byte, source.begin_byte, source.nwords,
                                         token->text, token->size};
        tts_line_add_source(&n->sources, &source);
    }
    n->ntokens = 0;
}

/* `pause` goes before the next sentence. One with no words leaves no line, unless `always`. */
static enum tts_status end_sentence(struct normalizer *n, struct tts_pause pause, bool always)
{
    const struct tts_setup *setup = n->stage.setup;
    struct tts_buffer *line = &n->reading.said;
    /* A line of ornaments, such as "***", parts scenes. */
    bool ornament = n->ntokens && n->tokens[0].starts_line && !setup->options.lines;
    read_tokens(n);
    if (!line->size && !always) {
        pause = ornament ? TTS_PARAGRAPH_PAUSE : pause;
        n->pause = pause.sentences > n->pause.sentences ? pause : n->pause;
        return TTS_OK;
    }
    if (!setup->plain) {
        tts_line_add_notes(line, n->language, setup->options.voice,
                           n->nlines_made ? n->pause : TTS_USUAL_PAUSE);
        tts_buffer_add(line, n->sources.data, n->sources.size);
    }
    if (line->failed || n->sources.failed)
        return TTS_NO_MEMORY(&n->stage.error);
    TTS_TRY(
        tts_stage_forward(&n->stage, &(struct tts_packet){TTS_PACKET_LINE, tts_buffer_text(line),
                                                          line->size, .line = ++n->nlines_made}));
    tts_buffer_cut(line, 0);
    tts_buffer_cut(&n->sources, 0);
    n->pause = pause;
    return TTS_OK;
}

static enum tts_status cut_long_sentence(struct normalizer *n)
{
    bool at_comma = n->ntokens >= LONG_SENTENCE && tts_ends_clause(&n->tokens[n->ntokens - 1]);
    if (!at_comma && n->ntokens < SENTENCE_MAX)
        return TTS_OK;
    if (!n->stage.setup->options.lines || !n->stage.setup->plain)
        return end_sentence(n, at_comma ? TTS_CLAUSE_PAUSE : TTS_NO_PAUSE, false);
    read_tokens(n);
    if (n->reading.said.size <= TTS_LINE_MAX)
        return TTS_OK;
    return TTS_FAIL(&n->stage.error,
                    "line %llu comes to over %d MiB; leave out --lines to have it split",
                    (unsigned long long)n->nlines_read + 1, TTS_LINE_MAX >> 20);
}

static enum tts_status take_token(void *self, const struct tts_token *token)
{
    struct normalizer *n = self;
    if (n->ntokens && !n->stage.setup->options.lines) {
        struct tts_token *last = &n->tokens[n->ntokens - 1];
        if (token->starts_line && tts_rejoin(last, token)) {
            n->wrapping.wrapped = TTS_MAX(n->wrapping.wrapped, n->wrapping.width);
            return TTS_OK;
        }
        if ((token->starts_line && tts_line_break_ends(&n->wrapping, last, token)) ||
            tts_sentence_ends(n->tokens, n->ntokens, token, n->reading.english))
            TTS_TRY(end_sentence(n, TTS_USUAL_PAUSE, false));
    }
    TTS_TRY(cut_long_sentence(n));
    n->tokens[n->ntokens++] = *token;
    return TTS_OK;
}

static enum tts_status take_line_end(void *self, size_t width)
{
    struct normalizer *n = self;
    n->nlines_read++;
    n->wrapping.width = width;
    if (n->stage.setup->options.lines)
        return end_sentence(n, TTS_USUAL_PAUSE, n->stage.setup->plain);
    if (width)
        return TTS_OK;
    n->wrapping = (struct tts_wrapping){0};
    return end_sentence(n, TTS_PARAGRAPH_PAUSE, false);
}

static enum tts_status bad_text(struct normalizer *n, bool nul)
{
    const char *encoding = n->stage.setup->options.encoding;
    return TTS_FAIL(
        &n->stage.error,
        "the input is not %s%s, at byte %llu on line %llu; name its encoding with --encoding",
        encoding ? encoding : "UTF-8", nul ? " text: it has a NUL" : "",
        (unsigned long long)n->offset + 1, (unsigned long long)n->nlines_read + 1);
}

enum { NO_CHARACTER = -1, BAD_CHARACTER = -2 };

/* Returns the number of bytes that it used for *c, which is 0 if it needs more. */
static size_t decode(struct normalizer *n, char *bytes, size_t size, int32_t *c)
{
    if (n->decoder) {
        char *out = (char *)c;
        size_t left = size, room = sizeof *c;
        bool bad = iconv(n->decoder, &bytes, &left, &out, &room) == (size_t)-1 && errno == EILSEQ;
        if (room)
            *c = bad ? BAD_CHARACTER : NO_CHARACTER;
        return size - left;
    }
    utf8proc_ssize_t used = utf8proc_iterate((const uint8_t *)bytes, (utf8proc_ssize_t)size, c);
    if (used < 0)
        *c = size < (size_t)utf8proc_utf8class[(uint8_t)*bytes] ? NO_CHARACTER : BAD_CHARACTER;
    return used < 0 ? 0 : (size_t)used;
}

/* When input pauses, a line or a sentence that is complete need not wait to see what follows. */
static enum tts_status take_lull(struct normalizer *n)
{
    bool complete = n->ntokens && !n->tokenizer.token.size && !n->stage.setup->options.lines &&
                    (!n->tokenizer.line_has_token ||
                     tts_sentence_ends(n->tokens, n->ntokens, NULL, n->reading.english));
    return complete ? end_sentence(n, TTS_USUAL_PAUSE, false) : TTS_OK;
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct normalizer *n = (struct normalizer *)stage;
    struct tts_buffer *bytes = &n->undecoded;
    if (packet->kind == TTS_PACKET_LULL)
        return take_lull(n);
    tts_buffer_add(bytes, packet->data, packet->size);
    if (bytes->failed)
        return TTS_NO_MEMORY(&stage->error);
    size_t done = 0;
    for (size_t used = 1; used && done < bytes->size; done += used, n->offset += used) {
        int32_t c;
        /* iconv converts all that it is given before it finds that there is room for one. */
        used = decode(n, bytes->data + done, TTS_MIN(bytes->size - done, 8), &c);
        if (c == BAD_CHARACTER || c == 0) /* no text has NUL, but UTF-16 read as UTF-8 does */
            return bad_text(n, c == 0);
        if (c != NO_CHARACTER)
            TTS_TRY(tts_tokenizer_add(&n->tokenizer, c, n->offset, n->offset + used));
    }
    tts_buffer_drop(bytes, done);
    return TTS_OK;
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct normalizer *n = (struct normalizer *)stage;
    if (n->undecoded.size)
        return bad_text(n, false);
    /* Some decoders hold a letter back, in case an accent follows. */
    int32_t held;
    size_t room = sizeof held;
    if (n->decoder && iconv(n->decoder, NULL, NULL, &(char *){(char *)&held}, &room) == 0 && !room)
        TTS_TRY(tts_tokenizer_add(&n->tokenizer, held, n->offset - 1, n->offset));
    TTS_TRY(tts_tokenizer_flush(&n->tokenizer));
    return end_sentence(n, TTS_USUAL_PAUSE,
                        stage->setup->options.lines && stage->setup->plain && n->tokenizer.column);
}

static void reset(struct tts_stage *stage)
{
    struct normalizer *n = (struct normalizer *)stage;
    tts_buffer_free(&n->undecoded);
    tts_buffer_free(&n->sources);
    tts_buffer_free(&n->reading.said);
    if (n->decoder)
        iconv(n->decoder, NULL, NULL, NULL, NULL);
    n->offset = n->nlines_read = n->nlines_made = n->ntokens = 0;
    n->tokenizer = (struct tts_tokenizer){n, take_token, take_line_end, .place = TTS_IN_TEXT};
    n->wrapping = (struct tts_wrapping){0};
    n->pause = TTS_USUAL_PAUSE;
    bool english = tts_language_same(n->language, "en");
    n->reading = (struct tts_reading){
        english, .british = english && n->language[2] && strncasecmp(n->language, "en-US", 5) != 0};
}

static void release(struct tts_stage *stage)
{
    struct normalizer *n = (struct normalizer *)stage;
    reset(stage);
    if (n->decoder)
        iconv_close(n->decoder);
}

static enum tts_status choose_language(struct normalizer *n, struct tts_error *err)
{
    const struct tts_options *options = &n->stage.setup->options;
    struct tts_voice voice = {0};
    if (options->language)
        TTS_TRY(tts_language_check(options->language, err));
    if (options->voice || !options->language)
        TTS_TRY(tts_voice_open(&voice, options->voice, err));
    snprintf(n->language, sizeof n->language, "%s",
             options->language ? options->language : voice.language);
    tts_voice_close(&voice);
    return TTS_OK;
}

enum tts_status tts_normalize_new(struct tts_stage **out, const struct tts_setup *setup,
                                  struct tts_error *err)
{
    static const struct tts_stage_ops ops = {
        sizeof(struct normalizer), push, NULL, finish, reset, release};
    double began_s = tts_now_s();
    TTS_TRY(tts_stage_new(out, &ops, setup, err));
    struct normalizer *n = (struct normalizer *)*out;
    TTS_TRY(choose_language(n, err));
    if (setup->options.encoding) {
        iconv_t decoder = iconv_open("UTF-32LE", setup->options.encoding);
        if ((intptr_t)decoder == -1)
            return TTS_FAIL(err, "there is no encoding named '%s'; iconv -l lists them",
                            setup->options.encoding);
        n->decoder = decoder;
    }
    reset(*out);
    tts_profile_load(setup->profile, began_s);
    return TTS_OK;
}
