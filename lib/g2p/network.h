/* A network that is built into the library, as it serves every voice. */
#ifndef TTS_G2P_NETWORK_H
#define TTS_G2P_NETWORK_H

#include "nn/nn.h"

/* The files in voices/english, which make turns into C. */
extern const uint64_t tts_homographs_net[], tts_letters_net[];

/* All zero is a closed one. */
struct tts_network {
    struct tts_voice holder; /* with no card */
    struct tts_weights weights;
    struct tts_nn nn;
};

enum tts_status tts_network_open(struct tts_network *network, const uint64_t *file,
                                 const struct tts_setup *setup,
                                 void (*bind)(void *model, struct tts_weights *), void *model,
                                 struct tts_error *err);
void tts_network_close(struct tts_network *network);

#endif
