/* What passes between stages, and a queue of it. */
#ifndef TTS_STREAM_PACKET_H
#define TTS_STREAM_PACKET_H

#include "base/options.h"

enum tts_kind {
    /* These are also the records of tts-frames(5), so their numbers and payloads are fixed. */
    TTS_PACKET_HEADER = 1,   /* struct tts_frames_header */
    TTS_PACKET_FRAMES = 2,   /* float [nframes][width] */
    TTS_PACKET_SENTENCE = 3, /* ends a sentence; among frames, it holds the last of them */
    TTS_PACKET_WORD = 4,     /* struct tts_word, and then its spelling */
    TTS_PACKET_PAUSE = 5,    /* struct tts_pause, for the sentence that follows */
    TTS_PACKET_END = 6,
    TTS_PACKET_MARK = 7, /* a place between words: as a WORD of no length, with its name */
    TTS_PACKET_GAIN = 8, /* struct tts_gain_change */

    TTS_PACKET_BYTES,    /* input, cut anywhere */
    TTS_PACKET_LULL,     /* no input has come for a while */
    TTS_PACKET_DELIVERY, /* struct tts_delivery [], in order, for the whole text that follows */
    TTS_PACKET_LINE,     /* a line of tts-lines(5), without its newline */
    TTS_PACKET_MODEL,    /* struct tts_model_choice, which opens each sentence of symbols */
    TTS_PACKET_VOCODER,  /* struct tts_vocoder_choice, which opens each sentence for a vocoder */
    TTS_PACKET_PROSODY,  /* struct tts_prosody_change, for the SYMBOLS that follow */
    TTS_PACKET_RISE,     /* empty: the SYMBOLS that follow end a question, which is to rise */
    TTS_PACKET_SYMBOLS,  /* uint16_t ids: one sentence, as a model takes it; or none, for silence */
    TTS_PACKET_FORMAT,   /* struct tts_audio_format */
    TTS_PACKET_SAMPLES,  /* int16_t [nsamples][nchannels] */
    TTS_PACKET_TASK      /* a program's own description of work that stands alone */
};

/* In a packet that was pulled, data is aligned for any payload and is followed by a NUL. */
struct tts_packet {
    enum tts_kind kind;
    const void *data;
    size_t size;
    uint64_t line, offset; /* where a LINE was read: its number from 1, and its first byte */
};

enum { TTS_NAME_MAX = 1024, TTS_SPACE_MAX = 256, TTS_SPELLING_MAX = 1024 };

/* Describes the frames that follow, until the next header. */
struct tts_frames_header {
    uint32_t width, rate_hz, hop;
    char space[TTS_SPACE_MAX]; /* what the values mean, in full */
    char voice[TTS_NAME_MAX];
};

/* A sentence's words come in order, anywhere before its end. begin and end count symbols, frames or
 * samples, whichever the stream holds, from the start of the sentence; out of the vocoder stage
 * they count from the start of the audio. */
struct tts_word {
    uint64_t begin_byte, end_byte; /* in the source */
    uint64_t begin, end;
};

/* The silence is seconds + sentences * the listener's sentence pause. */
struct tts_pause {
    float seconds, sentences;
};
#define TTS_NO_PAUSE ((struct tts_pause){})
#define TTS_CLAUSE_PAUSE ((struct tts_pause){.sentences = 0.5f})
#define TTS_USUAL_PAUSE ((struct tts_pause){.sentences = 1})
#define TTS_PARAGRAPH_PAUSE ((struct tts_pause){.sentences = 2.5f})

static inline bool tts_pause_is_usual(struct tts_pause pause)
{
    return pause.seconds == 0 && pause.sentences == 1;
}

/* Relative to what the listener has chosen. Each sentence begins with the usual. */
struct tts_prosody {
    float speed, semitones, volume;
    float emphasis; /* 0 for none, and 1 for the usual amount */
};
#define TTS_USUAL_PROSODY ((struct tts_prosody){.speed = 1, .volume = 1})
enum { TTS_MAX_EMPHASIS = 3 };
/* A longer stretch is in italics for another reason, as a quotation or a heading is. */
enum { TTS_EMPHASIS_WORDS_MAX = 4 };

static inline bool tts_prosody_same(struct tts_prosody a, struct tts_prosody b)
{
    return a.speed == b.speed && a.semitones == b.semitones && a.volume == b.volume &&
           a.emphasis == b.emphasis;
}

/* How the words of a text are spoken, from one byte on. It serves where the markup has been read
 * already. The strings outlast the stage, and an empty voice is the stream's. */
struct tts_delivery {
    uint64_t begin_byte;
    const char *language, *voice;
    struct tts_prosody prosody;
};

/* The prosody from one symbol on. */
struct tts_prosody_change {
    uint32_t symbol;
    struct tts_prosody prosody;
};

/* The vocoder's part of the prosody, from one frame on. A sentence's changes come in order, before
 * its frames. The first one's rate multiplies the header's, for the whole sentence. */
struct tts_gain_change {
    uint32_t frame;
    float volume, rate;
};
enum { TTS_GAIN_CHANGES_MAX = 512 }; /* in a sentence */

struct tts_audio_format {
    uint32_t rate_hz, nchannels;
};

static inline bool tts_is_word_or_mark(enum tts_kind kind)
{
    return kind == TTS_PACKET_WORD || kind == TTS_PACKET_MARK;
}

/* Whether it is the last packet of a sentence, in either form that a sentence takes. */
static inline bool tts_ends_sentence(enum tts_kind kind)
{
    return kind == TTS_PACKET_SYMBOLS || kind == TTS_PACKET_SENTENCE;
}

/* Whether it tells of frames or samples, which are soon to follow. */
static inline bool tts_is_annotation(enum tts_kind kind)
{
    return tts_is_word_or_mark(kind) || kind == TTS_PACKET_PAUSE || kind == TTS_PACKET_GAIN;
}

static inline const char *tts_word_spelling(const struct tts_packet *packet)
{
    return (const char *)packet->data + sizeof(struct tts_word);
}

/* A packet that owns its data. Release it with free(). */
struct tts_node {
    struct tts_node *next;
    struct tts_packet packet;
    uint64_t data[];
};

/* Copies packet; if its data is null, leaves the copy's for the caller to fill. May give null. */
struct tts_node *tts_node_new(const struct tts_packet *packet);

/* All zero is an empty one. */
struct tts_fifo {
    struct tts_node *first, *last;
    size_t nbytes; /* of memory */
};

void tts_fifo_put(struct tts_fifo *fifo, struct tts_node *node);
/* Puts in a copy. False if there is no memory. */
bool tts_fifo_add(struct tts_fifo *fifo, const struct tts_packet *packet);
/* Null if it is empty. */
struct tts_node *tts_fifo_take(struct tts_fifo *fifo);
/* Moves all that `from` holds to the end of `to`. */
void tts_fifo_move(struct tts_fifo *to, struct tts_fifo *from);
void tts_fifo_clear(struct tts_fifo *fifo);

#endif
