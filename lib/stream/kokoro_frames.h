/* The frames that pass from Kokoro's model to its vocoders. See tts-frames(5). */
#ifndef TTS_STREAM_KOKORO_FRAMES_H
#define TTS_STREAM_KOKORO_FRAMES_H

/* The first word of their space. */
#define TTS_KOKORO_SPACE "kokoro"

enum {
    TTS_KOKORO_RATE_HZ = 24000,
    TTS_KOKORO_HOP = 300,
    TTS_KOKORO_FRAMES_MAX = 12000, /* in a sentence: 150 seconds */
    TTS_KOKORO_FEATURES = 512,
    TTS_KOKORO_STYLE = 128,
    TTS_KOKORO_STYLE_ROWS = 510 /* a voice has a row for each length of sentence */
};

/* One row of a voice. */
struct tts_kokoro_style {
    float sound[TTS_KOKORO_STYLE], prosody[TTS_KOKORO_STYLE];
};

struct tts_kokoro_frame {
    float features[TTS_KOKORO_FEATURES];
    float pitch_hz; /* near 0 where the sound is unvoiced */
    float energy;   /* a natural logarithm: about -10 in silence, and 7 in a vowel */
    /* 1; or 0 in the silence at the ends of the sentence. Those frames make no samples and do not
     * count in word times, but the vocoders' statistics of the sentence include them. */
    float heard;
    float style[TTS_KOKORO_STYLE];
};

enum { TTS_KOKORO_WIDTH = sizeof(struct tts_kokoro_frame) / sizeof(float) };

#endif
