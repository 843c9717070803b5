#include "g2p/network.h"

#include <stdio.h>

enum tts_status tts_network_open(struct tts_network *n, const uint64_t *file,
                                 const struct tts_setup *setup,
                                 void (*bind)(void *model, struct tts_weights *), void *model,
                                 struct tts_error *err)
{
    const struct tts_net *net = (const struct tts_net *)file;
    snprintf(n->holder.asked, sizeof n->holder.asked, "%s", net->name);
    n->holder.file = (struct tts_mapping){(const uint8_t *)net, net->size, net->checksum};
    /* In float, so that phonemes do not change with --precision. */
    TTS_TRY(tts_weights_load(&n->weights, &n->holder, net, TTS_PRECISION_FLOAT, bind, model, err));
    return tts_nn_init(&n->nn, setup, err);
}

void tts_network_close(struct tts_network *n)
{
    tts_nn_release(&n->nn);
    tts_weights_free(&n->weights);
}
