/* What the fuzz targets share. Each is a libFuzzer program; test/fuzz/run runs them. */
#ifndef TTS_TEST_FUZZ_H
#define TTS_TEST_FUZZ_H

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "engine/open.h"
#include "engine/pipeline.h"
#include "stream/line.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

static inline struct tts_setup *fuzz_setup()
{
    static struct tts_setup setup;
    setup.options = tts_options_default();
    setup.options.threads = 1;
    setup.options.speed = TTS_MAX_SPEED;
    setup.options.sentence_pause_s = 0;
    return &setup;
}

/* Runs the route over the data, `step` bytes at a time, and adds the bytes they give to out. */
static inline enum tts_status fuzz_stages(const struct tts_route *route,
                                          const struct tts_setup *setup, const uint8_t *data,
                                          size_t size, size_t step, struct tts_buffer *out)
{
    struct tts_stage *stage;
    struct tts_error err;
    struct tts_setup opened = {setup->options, .plain = setup->plain};
    const unsigned needs = TTS_NEEDS_LEXICON | TTS_NEEDS_VOICE;
    static struct tts_executor *executor; /* it is kept, so that the networks stay loaded */
    require(executor || tts_executor_new(&executor, 1, true, &err) == TTS_OK);
    opened.executor = executor;
    require(tts_setup_open(&opened, needs, &err) == TTS_OK);
    require(tts_pipeline_new(&stage, nullptr, &opened, route, &err) == TTS_OK);
    enum tts_status status = TTS_AGAIN;
    for (size_t at = 0; status == TTS_AGAIN; at += step) {
        if (at < size)
            tts_stage_push(stage, &(struct tts_packet){TTS_PACKET_BYTES, data + at,
                                                       .size = TTS_MIN(step, size - at)});
        else
            tts_stage_finish(stage);
        for (const struct tts_packet *packet;
             (status = tts_stage_pull(stage, &packet, TTS_UNTIL_IDLE)) == TTS_OK;) {
            tts_buffer_add(out, packet->data, packet->size);
            tts_buffer_string(out, packet->kind == TTS_PACKET_LINE ? "\n" : "");
        }
    }
    require(status == TTS_END || stage->error.message[0]);
    tts_stage_free(stage);
    tts_setup_close(&opened, needs);
    return status;
}

/* The same, twice: how the input is cut must change nothing. */
static inline enum tts_status fuzz_twice(const struct tts_route *route,
                                         const struct tts_setup *setup, const uint8_t *data,
                                         size_t size, struct tts_buffer *out)
{
    struct tts_buffer again = {};
    enum tts_status status = fuzz_stages(route, setup, data, size, size + 1, out);
    require(fuzz_stages(route, setup, data, size, 1 + size % 7, &again) == status);
    require(again.size == out->size &&
            memcmp(tts_buffer_text(&again), tts_buffer_text(out), out->size) == 0);
    tts_buffer_free(&again);
    return status;
}

/* What tts-normalize has written of `size` bytes, tts-g2p and tts-acoustic must be able to parse.
 */
static inline void fuzz_check_lines(struct tts_buffer *out, size_t size)
{
    for (char *at = out->data, *end; at && (end = strchr(at, '\n')); at = end + 1) {
        *end = '\0';
        struct tts_line line;
        struct tts_error err;
        require(tts_line_parse(
                    &line, &(struct tts_packet){TTS_PACKET_LINE, at, .size = (size_t)(end - at)},
                    &err) == TTS_OK);
        /* The sources account for every word, and lie in the input. */
        const char *word = line.text;
        for (struct tts_source source; tts_line_next_source(&line, &source);)
            while (source.nwords--)
                require(source.end_byte <= size && tts_line_next_word(&word, line.text_end));
        require(!tts_line_next_word(&word, line.text_end));
    }
}

#endif
