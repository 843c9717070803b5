/* What the scheduler keeps from one utterance to the next: synthesisers with their voices open, and
 * the speech of short texts. It has no lock of its own. */
#ifndef TTS_SERVE_STOCK_H
#define TTS_SERVE_STOCK_H

#include "base/buffer.h"
#include "stream/packet.h"

enum { TTS_CACHED_TEXT_MAX = 256, TTS_CACHED_BYTES_MAX = 1 << 18 };

/* Adds all that the sound depends on, but for the text. */
void tts_key_of(struct tts_buffer *key, const struct tts_options *options);

struct tts_item {
    struct tts_item *next;
    struct tts_buffer key;
    struct tts_synth *synth; /* whose options' strings lie in the key */
    struct tts_fifo packets;
};

/* All zero is an empty one. The newest is first. */
struct tts_stock {
    struct tts_item *first;
};

/* Takes it out; or returns NULL. */
struct tts_item *tts_stock_take(struct tts_stock *stock, const char *key, size_t size);
/* Puts it in, and returns a list of the oldest, which no longer fit. */
struct tts_item *tts_stock_put(struct tts_stock *stock, struct tts_item *item, size_t most_items,
                               size_t most_bytes);
/* Frees a list. */
void tts_items_free(struct tts_item *item);

/* Gives an item, whose key begins with tts_key_of's, a live synthesiser. */
enum tts_status tts_item_open(struct tts_item *item, struct tts_error *err);

#endif
