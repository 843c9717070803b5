/* What an acoustic model is. A new one is a file that defines one of these, and a row in the table
 * in acoustic.c. */
#ifndef TTS_ACOUSTIC_MODEL_H
#define TTS_ACOUSTIC_MODEL_H

#include "acoustic/alphabet.h"
#include "acoustic/carrier.h"
#include "nn/network.h"
#include "stream/kokoro_frames.h"
#include "stream/packet.h"

/* Attention is quadratic, so longer sentences are cut to this many symbols. */
enum { TTS_SENTENCE_MAX = 400 };

struct tts_sentence {
    const uint16_t *ids; /* rows of the network's "symbols", from the start mark to the end mark */
    size_t nids;
    float speed, pitch_octaves;
    const struct tts_prosody *prosody; /* each symbol's, on top of those; or null */
    bool rises;                        /* at its end, as a question */
    const struct tts_carried *carried; /* what to encode in place of the ids; or null */
    size_t speaker;
    const struct tts_kokoro_style *styles; /* the voice's; or null */
    const float *contour; /* a pitch for each frame, in place of the predicted one; or null */
    uint32_t ends[TTS_SENTENCE_MAX]; /* out: the frame at which each symbol ends, */
    size_t nended;                   /* as far as is known; by the last frames, all are */
    /* Out: frames to send before and after the rest, which take no time. Most models have none. */
    struct tts_rows lead, trail;
};

struct tts_model {
    /* Its struct of layers begins with a struct tts_alphabet. */
    struct tts_architecture architecture;
    /* The state borrows the sentence, but not its ids, until its last frames have been made. */
    void (*begin)(void *state, struct tts_sentence *sentence);
    /* The next frames, [count][the voice's width], after at most `nsteps` more steps of time. */
    struct tts_rows (*next)(void *state, size_t nsteps);
    /* It has no pitch to shift. So it speaks slower, and its frames are played faster. */
    bool pitch_by_rate;
    /* It follows each symbol's prosody, and has a pitch curve for intonation.h to redraw. For any
     * other, a sentence is cut where the prosody changes. */
    bool varies_prosody;
    /* It knows its lengths only as it goes, and sees to its own speed. Any other is only ever asked
     * to be slower, and has all of `ends` ready after begin. */
    bool paces_itself;
    /* It reads a word that is alone after the voice's carrier phrase. */
    bool uses_carrier;
    bool needs_styles;
};

enum { TTS_STEPS_MAX = 64 };

extern const struct tts_model tts_fastspeech, tts_transformer, tts_vits, tts_kokoro;

/* Null if there is none of that name. */
const struct tts_model *tts_model_find(const char *name);

/* All that a sentence's symbols need to become frames. */
struct tts_model_choice {
    const struct tts_model *model;
    const struct tts_network *network;
    size_t width, speaker;
    const struct tts_kokoro_style *styles;
    float speed; /* the listener's */
    struct tts_carrier carrier;
};

#endif
