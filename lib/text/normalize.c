/* Decodes the text, and hands its characters to the reader of markup. */
#include "text/normalize.h"

#include <errno.h>

#include "base/encoding.h"
#include "stream/parser.h"
#include "text/markup/markup.h"
#include "text/ssml.h"
#include "voice/voice.h"

struct normalizer {
    struct tts_parser base;
    const char *encoding; /* as named, or as a byte-order mark says; or null, for UTF-8 */
    iconv_t decoder;
    bool finishing;
    struct tts_ssml *ssml; /* or null */
    struct tts_gatherer gatherer;
    struct tts_markup markup;
};

static enum tts_status bad_text(struct normalizer *n, uint64_t offset, bool nul)
{
    TTS_TRY(tts_markup_drain(&n->markup, true));
    return TTS_FAIL(
        &n->base.stage.error,
        "the input is not %s%s, at byte %llu on line %llu; name its encoding with --encoding",
        n->encoding ? n->encoding : "UTF-8", nul ? " text: it has a NUL" : "",
        (unsigned long long)offset + 1, (unsigned long long)n->gatherer.nlines_read + 1);
}

enum { NO_CHARACTER = -1, BAD_CHARACTER = -2 };

/* Returns the number of bytes that it used for *c, which is 0 if it needs more. */
static size_t decode(struct normalizer *n, const char *bytes, size_t size, int32_t *c)
{
    if (n->decoder) {
        char *in = (char *)bytes, *out = (char *)c;
        /* iconv converts all that it is given before it finds that there is room for one. */
        size_t left = TTS_MIN(size, 8), room = sizeof *c;
        bool bad = iconv(n->decoder, &in, &left, &out, &room) == (size_t)-1 && errno == EILSEQ;
        if (room)
            *c = bad ? BAD_CHARACTER : NO_CHARACTER;
        return (size_t)(in - bytes);
    }
    if ((*c = (unsigned char)*bytes) < 0x80)
        return 1;
    utf8proc_ssize_t used = utf8proc_iterate((const uint8_t *)bytes, (utf8proc_ssize_t)size, c);
    if (used < 0)
        *c = size < (size_t)utf8proc_utf8class[(uint8_t)*bytes] ? NO_CHARACTER : BAD_CHARACTER;
    return used < 0 ? 0 : (size_t)used;
}

static enum tts_status set_encoding(struct normalizer *n, const char *encoding,
                                    struct tts_error *err)
{
    if (encoding)
        TTS_TRY(tts_decoder_open(&n->decoder, "UTF-32LE", encoding, err));
    n->encoding = encoding;
    return TTS_OK;
}

static enum tts_status read_characters(struct tts_parser *parser, const char *at, size_t size,
                                       size_t *done)
{
    struct normalizer *n = (struct normalizer *)parser;
    if (!parser->offset && !n->encoding) {
        static const char rtf[] = "{\\rtf1";
        bool may_be_rtf = memcmp(at, rtf, TTS_MIN(size, strlen(rtf))) == 0;
        if (may_be_rtf && size >= strlen(rtf))
            return TTS_FAIL(&parser->stage.error,
                            "the input is RTF, which cannot be read; save it as plain text");
        if ((may_be_rtf || tts_byte_order_mark_is_cut(at, size)) && !n->finishing)
            return TTS_OK;
        TTS_TRY(set_encoding(n, tts_marked_encoding(at, size), &parser->stage.error));
    }
    for (size_t used = 1; used && *done < size; *done += used) {
        int32_t c;
        uint64_t offset = parser->offset + *done;
        used = decode(n, at + *done, size - *done, &c);
        if (c == BAD_CHARACTER || c == 0) /* no text has NUL, but UTF-16 read as UTF-8 does */
            return bad_text(n, offset, c == 0);
        if (c != NO_CHARACTER)
            TTS_TRY(tts_markup_add(&n->markup, c, offset, offset + used));
        if (!n->decoder && tts_is_lower(c | 0x20))
            used += tts_markup_add_letters(&n->markup, at + *done + used, size - *done - used,
                                           offset + used);
    }
    return tts_markup_drain(&n->markup, false);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct normalizer *n = (struct normalizer *)stage;
    if (packet->kind == TTS_PACKET_LULL)
        return tts_gatherer_lull(&n->gatherer);
    if (packet->kind == TTS_PACKET_DELIVERY) {
        tts_buffer_add(&n->gatherer.deliveries, packet->data, packet->size);
        return n->gatherer.deliveries.failed ? TTS_NO_MEMORY(&stage->error) : TTS_OK;
    }
    return n->ssml ? tts_ssml_push(n->ssml, packet->data, packet->size)
                   : tts_parser_push(stage, packet, read_characters);
}

static enum tts_status finish(struct tts_stage *stage)
{
    struct normalizer *n = (struct normalizer *)stage;
    if (n->ssml)
        return tts_ssml_finish(n->ssml);
    n->finishing = true;
    TTS_TRY(
        tts_parser_push(stage, &(struct tts_packet){.kind = TTS_PACKET_BYTES}, read_characters));
    if (n->base.bytes.size)
        return bad_text(n, n->base.offset, false);
    /* Some decoders hold a letter back, in case an accent follows. */
    int32_t held;
    size_t room = sizeof held;
    if (n->decoder && iconv(n->decoder, nullptr, nullptr, &(char *){(char *)&held}, &room) == 0 &&
        !room)
        TTS_TRY(tts_markup_add(&n->markup, held, n->base.offset - 1, n->base.offset));
    TTS_TRY(tts_markup_drain(&n->markup, true));
    return tts_gatherer_finish(&n->gatherer,
                               n->gatherer.tokenizer.column || n->markup.line_has_text);
}

static void release(struct tts_stage *stage)
{
    struct normalizer *n = (struct normalizer *)stage;
    tts_parser_release(stage);
    if (n->decoder)
        iconv_close(n->decoder);
    tts_ssml_free(n->ssml);
    tts_markup_release(&n->markup);
    tts_gatherer_release(&n->gatherer);
}

static enum tts_status open_stage(struct tts_stage *stage, struct tts_error *err)
{
    const struct tts_setup *setup = stage->setup;
    const struct tts_options *options = &setup->options;
    struct normalizer *n = (struct normalizer *)stage;
    const char *language = options->language ? options->language : setup->voice->language;
    TTS_TRY(tts_language_check(language, err));
    if (setup->voice)
        TTS_TRY(tts_lexicon_check(setup->lexicon, language, setup->voice->marks, err));
    tts_gatherer_init(&n->gatherer, stage, language);
    tts_markup_init(&n->markup, &n->gatherer);
    TTS_TRY(set_encoding(n, options->encoding, err));
    return options->ssml ? tts_ssml_new(&n->ssml, &n->gatherer, err) : TTS_OK;
}

const struct tts_stage_ops tts_normalizer = {
    sizeof(struct normalizer), push, nullptr, finish, release, .open = open_stage};
