#include "serve/stock.h"

#include <stdlib.h>
#include <string.h>

#include "lexicon/lexicon.h"
#include "synth/synth.h"
#include "voice/voice.h"

#define STRINGS(o)                                                                        \
    {                                                                                     \
        &(o).voice, &(o).language, &(o).encoding, &(o).model, &(o).vocoder, &(o).speaker, \
            &(o).lexicon                                                                  \
    }

/* The options with no strings, and then those; and the stamps of the voice and the lexicon. */
void tts_key_of(struct tts_buffer *key, const struct tts_options *o)
{
    struct tts_options plain;
    memset(&plain, 0, sizeof plain); /* its padding too */
#define COPY(field) plain.field = o->field
    COPY(lines), COPY(speed), COPY(words_per_minute), COPY(pitch_semitones), COPY(volume);
    COPY(sentence_pause_s), COPY(rate_hz), COPY(seed), COPY(precision), COPY(noise);
    COPY(duration_noise), COPY(ssml), COPY(inline_ipa), COPY(spell), COPY(capitals);
    COPY(punctuation), COPY(engine);
    plain.threads = 1;
    tts_buffer_add(key, &plain, sizeof plain);
    const char *const *strings[] = STRINGS(*o);
    for (size_t i = 0; i < TTS_COUNT(strings); i++) {
        const char *value = i ? *strings[i] : tts_voice_or_default(o->voice);
        tts_buffer_add(key, value ? value : "", value ? strlen(value) + 1 : 1);
    }
    uint64_t stamps[] = {tts_voice_stamp(o->voice), tts_lexicon_stamp(o->lexicon)};
    tts_buffer_add(key, stamps, sizeof stamps);
}

enum tts_status tts_item_open(struct tts_item *item, struct tts_error *err)
{
    struct tts_options options;
    memcpy(&options, item->key.data, sizeof options);
    const char **strings[] = STRINGS(options), *at = item->key.data + sizeof options;
    for (size_t i = 0; i < TTS_COUNT(strings); i++, at += strlen(at) + 1)
        *strings[i] = *at ? at : NULL;
    return tts_synth_open(&item->synth, &options, true, err);
}

struct tts_item *tts_stock_take(struct tts_stock *stock, const char *key, size_t size)
{
    for (struct tts_item **link = &stock->first, *item; (item = *link); link = &item->next) {
        if (item->key.size == size && memcmp(item->key.data, key, size) == 0) {
            *link = item->next;
            item->next = NULL;
            return item;
        }
    }
    return NULL;
}

struct tts_item *tts_stock_put(struct tts_stock *stock, struct tts_item *item, size_t most_items,
                               size_t most_bytes)
{
    item->next = stock->first;
    stock->first = item;
    struct tts_item **link = &stock->first;
    for (size_t nbytes = 0;
         *link && most_items-- && (nbytes += (*link)->packets.nbytes) <= most_bytes;)
        link = &(*link)->next;
    struct tts_item *rest = *link;
    *link = NULL;
    return rest;
}

void tts_items_free(struct tts_item *item)
{
    for (struct tts_item *next; item; item = next) {
        next = item->next;
        tts_synth_free(item->synth);
        tts_fifo_clear(&item->packets);
        tts_buffer_free(&item->key);
        free(item);
    }
}
