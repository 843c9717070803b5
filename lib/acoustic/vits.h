/* The parts of VITS, the network of a Piper voice, that come before its decoder. Tensors keep the
 * names that Piper gives them. Widths are any number, and rows are padded. */
#ifndef TTS_ACOUSTIC_VITS_H
#define TTS_ACOUSTIC_VITS_H

#include "acoustic/model.h"
#include "nn/sparse_ffn.h"
#include "nn/speakers.h"

/* Piper follows each symbol but the last with a pad. */
enum { TTS_IDS_MAX = 2 * TTS_SENTENCE_MAX };

/* Approximates a standard normal variate by the sum of four random bytes. */
static inline float tts_normal(uint32_t position)
{
    uint32_t bits = tts_scramble(position), pairs = (bits & 0xFF00FF) + (bits >> 8 & 0xFF00FF);
    return (float)((int32_t)((pairs & 0xFFFF) + (pairs >> 16)) - 510) * (1 / 147.8f);
}

/* The text encoder. It and the duration predictor always give float results, because durations are
 * rounded up to whole frames and the smallest error could change one. */
struct tts_vits_text {
    size_t width, nids, depth, head_size;
    size_t noffsets; /* relative positions that have their own key and value */
    size_t nunits;   /* hidden units of the feed-forward layer, padded */
    bool is_sparse;
    const float *embedding;
    struct tts_vits_layer {
        struct tts_linear q, k, v, out, up, down;
        struct tts_sparse_ffn sparse; /* at int8, in place of up and down */
        struct tts_matrix relative_keys, relative_values;
        struct tts_norm norms[2];
    } layers[TTS_DEPTH_MAX];
    struct tts_linear prior; /* each id's mean, and then its log deviation */
};

struct tts_vits_text_state {
    float *hidden, *prior; /* the results: [count][width] and [count][2 * width] */
    float *scratch;
};

void tts_vits_text_bind(struct tts_vits_text *text, struct tts_weights *weights);
struct tts_vits_text_state tts_vits_text_new(struct tts_nn *nn, const struct tts_vits_text *text);
void tts_vits_text_run(struct tts_nn *nn, const struct tts_vits_text *text,
                       struct tts_vits_text_state *state, const uint16_t *ids, size_t count);

/* The stochastic duration predictor: a flow of splines, run backward from noise. */
enum { TTS_SEPARABLE_MAX = 4, TTS_SPLINES_MAX = 8 };

struct tts_separable {
    size_t depth;
    struct tts_linear pre, proj;
    struct {
        const float *taps, *bias; /* [ntaps][width] and [width] */
        size_t ntaps, dilation;
        struct tts_linear mix;
        struct tts_norm norms[2];
    } layers[TTS_SEPARABLE_MAX];
};

struct tts_vits_durations {
    size_t width, nsplines, nbins;
    struct tts_linear cond;
    struct tts_separable conditioner, splines[TTS_SPLINES_MAX];
    const float *shift, *scale;
};

void tts_vits_durations_bind(struct tts_vits_durations *durations, struct tts_weights *weights,
                             const struct tts_speakers *speakers, size_t width);
/* Turns the noise z[count][2] into each id's log duration in z[i][0]. Overwrites text->scratch. */
void tts_vits_durations_run(struct tts_nn *nn, const struct tts_vits_durations *durations,
                            const struct tts_vits_text_state *text, const float *speaker_bias,
                            float *z, size_t count);

/* The flow, run backward from the prior to the latent. It streams. */
enum { TTS_COUPLINGS_MAX = 8, TTS_GATES_MAX = 8 };

struct tts_vits_flow {
    size_t latent, width, count, reach;
    struct tts_coupling {
        struct tts_linear pre, post, cond, in[TTS_GATES_MAX], out[TTS_GATES_MAX];
        size_t depth;
    } couplings[TTS_COUPLINGS_MAX];
};

struct tts_vits_flow_state {
    struct tts_queue z; /* the frames that have not yet come out. The caller adds to it */
    struct tts_coupling_state {
        struct tts_history histories[TTS_GATES_MAX];
        struct tts_queue skip;
        size_t nmade[TTS_GATES_MAX]; /* since the sentence began */
        float *cond;
    } couplings[TTS_COUPLINGS_MAX];
    size_t nout;
    float *rows, *out;
};

void tts_vits_flow_bind(struct tts_vits_flow *flow, struct tts_weights *weights,
                        const struct tts_speakers *speakers);
void tts_vits_flow_new(struct tts_vits_flow_state *state, struct tts_nn *nn,
                       const struct tts_vits_flow *flow);
/* x counts the frames just added to z, and is left with those that have come out. */
void tts_vits_flow_run(struct tts_nn *nn, const struct tts_vits_flow *flow,
                       struct tts_vits_flow_state *state, struct tts_rows *x);

#endif
