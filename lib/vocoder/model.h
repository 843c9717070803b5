/* What a vocoder is. A new one is a file that defines one of these, and a row in the table in
 * vocoder.c. */
#ifndef TTS_VOCODER_MODEL_H
#define TTS_VOCODER_MODEL_H

#include "nn/network.h"

enum { TTS_FRAMES_MAX = 192 };

/* Lets a test compare a vocoder that draws its samples at random with its definition. */
struct tts_teacher_forcing {
    const float *codes; /* of the sentence's samples, to be taken in place of the draws */
    float *logits;      /* out: [nsamples][TTS_CODES] */
};

/* A piece of a sentence, of at most TTS_FRAMES_MAX frames. */
struct tts_frames {
    const float *at; /* [count][the voice's width] */
    size_t count;
    bool first, last;
    const float *contour; /* the pitch of the sentence's frames, not to be tracked; or NULL */
    const struct tts_teacher_forcing *forcing; /* or NULL */
    size_t speaker;
};

struct tts_vocoder {
    /* One that has no weights suits any voice whose frames are those of dsp/mel.h. */
    struct tts_architecture architecture;
    /* Returns how many samples it made, which last until the next call. They lag the frames, and
     * the last piece catches up: a sentence has a hop of samples for each frame. */
    size_t (*run)(void *state, const struct tts_frames *frames, const float **samples);
    /* Its frames may claim a rate up to an octave from the voice's, which shifts their pitch. */
    bool pitch_by_rate;
};

extern const struct tts_vocoder tts_source_filter, tts_melgan, tts_wavernn, tts_wavernn_small,
    tts_hifigan, tts_griffin_lim;

/* NULL if there is none of that name, or name is NULL. */
const struct tts_vocoder *tts_vocoder_find(const char *name);

/* All that a sentence's frames need to become samples. */
struct tts_vocoder_choice {
    const struct tts_vocoder *vocoder;
    const struct tts_network *network;
    size_t width, hop, speaker;
    uint32_t frames_hz, output_hz; /* the rate that the frames claim, and that of the result */
    float gain;
};

#endif
