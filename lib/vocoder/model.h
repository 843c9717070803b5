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

/* A piece of a sentence, of at most TTS_FRAMES_MAX frames; or for `begin`, all of one. */
struct tts_frames {
    const float *at; /* [count][the voice's width] */
    size_t count;
    bool first, last;
    const float *contour; /* the pitch of the sentence's frames, not to be tracked; or null */
    const struct tts_teacher_forcing *forcing; /* or null */
    size_t speaker;
    const float *source; /* likewise, istftnet's harmonic source, as [nsteps][22]; or null */
};

struct tts_samples {
    const float *at;
    size_t count;
    bool last;
};

struct tts_vocoder {
    /* One that has no weights suits any voice whose frames are those of dsp/mel.h. */
    struct tts_architecture architecture;
    /* Returns how many samples it made, which last until the next call. They lag the frames, and
     * the last piece catches up: a sentence has a hop of samples for each frame. */
    size_t (*run)(void *state, const struct tts_frames *frames, const float **samples);
    /* Its frames may claim a rate up to an octave from the voice's, which shifts their pitch. */
    bool pitch_by_rate;

    /* One that needs a whole sentence has these in place of `run`. It borrows the frames until it
     * has given its last samples, which it does a few at a time. */
    void (*begin)(void *state, const struct tts_frames *frames);
    struct tts_samples (*next)(void *state);
    size_t max_frames;
    const char *space; /* the first word of the only space that it takes; or null */
};

extern const struct tts_vocoder tts_source_filter, tts_melgan, tts_wavernn, tts_wavernn_small,
    tts_hifigan, tts_griffin_lim, tts_kokoro_source_filter, tts_istftnet;

/* Finds the one of that name for a space of frames. Null if there is none, or name is null. */
const struct tts_vocoder *tts_vocoder_find(const char *name, const char *space);

/* All that a sentence's frames need to become samples. */
struct tts_vocoder_choice {
    const struct tts_vocoder *vocoder;
    const struct tts_network *network;
    size_t width, hop, speaker;
    uint32_t frames_hz, output_hz; /* the rate that the frames claim, and that of the result */
    float gain;
};

#endif
