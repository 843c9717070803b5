/* The compute kernels: a table of inner loops for each instruction set, chosen at run time.
 *
 * Strides count elements. Widths are multiples of TTS_PANEL unless noted. Nothing need be aligned,
 * and an output may not overlap an input unless noted. "Levels" are quantised activations, a byte
 * each. A row's result depends on that row alone, bit for bit, so chunk size cannot change it. */
#ifndef TTS_KERNEL_KERNEL_H
#define TTS_KERNEL_KERNEL_H

#include "base/base.h"

enum {
    TTS_PANEL = 16,       /* outputs whose weights are stored side by side */
    TTS_WIDTH_MAX = 4096, /* of any row */
    /* Activations have seven bits, which leaves more of a 16-bit sum to the weights. */
    TTS_LEVELS = 127,
    TTS_GROUP = 8,       /* steps of a grouped matrix */
    TTS_TERM_BYTES = 64, /* Winograd needs widths that are multiples of this */
    TTS_BLOCK = 8,       /* the outputs in a block of a sparse matrix, which has four inputs */
    TTS_RUN = 4,         /* blocks come in runs of this many */
    TTS_CODES = 256,     /* mu-law values of a WaveRNN sample */
    TTS_FFT = 512,
    TTS_BINS = TTS_FFT / 2 + 1,
    TTS_PADDED_BINS = TTS_FFT / 2 + TTS_PANEL
};

constexpr float TTS_NORM_EPSILON = 1e-5f;
#define INLINE [[gnu::always_inline]] static inline

/* Weights lie in panels of TTS_PANEL outputs. A cell is four bytes: one float, or the int8 weights
 * of four inputs in a row. The cell for output j and step k (input k, or inputs 4k to 4k + 3) is
 * at (j / TTS_PANEL) * panel_stride + k * step_stride + j % TTS_PANEL. With int8 cells,
 * step_stride is TTS_PANEL.
 *
 * Where widening a sum costs as much as a product, int8 cells are grouped, to be added up in 16
 * bits. Each TTS_GROUP steps are followed by a cell of two int16 factors, up to 127: the first
 * multiplies the first two weights of the group's cells, and the second the last two. No inputs can
 * take the sum under one factor past 16 bits. A row of inputs is padded to whole groups with
 * weights of zero, and must be readable that far. */
struct tts_matrix {
    const void *cells;
    size_t nin, nout; /* with float cells, nin may be any number */
    size_t step_stride, panel_stride;
    const float *bias;  /* [nout]; with float cells it may be null */
    const float *scale; /* [nout], int8 only: a weight is its integer times this */
    const float *sum;   /* [nout], int8 only: the sum of those weights */
    bool grouped;       /* must match the kernels', but the scalar ones take either */
};

/* A matrix whose inputs are ntaps rows, which lie `dilation` apart. With int8 cells an output is
 * its integer sum * scale + bias. Its inputs may use all eight bits. */
struct tts_convolution {
    struct tts_matrix matrix;
    size_t ntaps, dilation;
    bool int8;
};

/* Hidden ReLU units, in float. Each is a row of nin input weights and then nout output weights. */
struct tts_units {
    const float *rows, *bias;
    size_t nin, nout;
};

/* A gain and a bias for each column, and then an activation. That is max(x, slope * x); or if there
 * is an alpha for each column, Snake: x + sin(alpha * x)^2 * inverse_alpha. */
struct tts_modulation {
    const float *gain, *bias;
    float slope;
    const float *alpha, *inverse_alpha;
};

/* A quantised row's value is low + step * its integer. */
struct tts_range {
    float low, step;
};

/* The range of a recurrent state, which lies from -1 to 1. */
#define TTS_STATE_RANGE ((struct tts_range){-1, 2.0f / TTS_LEVELS})

/* An int8 matrix with most of its blocks left out. A block is TTS_BLOCK cells, and each band of
 * TTS_BLOCK outputs has runs of them, one band after another. */
struct tts_sparse {
    const void *cells;
    const uint8_t *steps;      /* of each block: its inputs begin at four times this */
    const uint8_t *nruns;      /* of each band */
    const float *scale, *bias; /* [nout]: an output is its integer sum * scale + bias */
    size_t nout;
};

/* What a GRU's gates are made of. Each is [3][width]: reset, update and candidate. */
struct tts_gates {
    const float *recurrent;
    const float *feedback[2]; /* added to the input, for the last two samples */
    const float *from, *to;   /* the input is interpolated between these */
    float fraction;
};

enum tts_store { TTS_STORE, TTS_STORE_RELU, TTS_STORE_ADD };

/* A Winograd input term: the sum of two rows of 7-bit levels, or their difference plus 128. */
struct tts_term {
    size_t a, b; /* how far they lie past the first row of a pair */
    bool minus;
};

/* Winograd's products. Output rows are FIRST + SHARED + OPPOSED and SECOND + SHARED - OPPOSED. */
enum { TTS_FIRST_PART, TTS_SECOND_PART, TTS_SHARED_PART, TTS_OPPOSED_PART, TTS_NPARTS };

/* Winograd's output: pairs of rows, `apart` rows apart. Each is parts * step + bias + addend. */
struct tts_pairs {
    float *y;            /* [nrows][width]; a second row past these is left out */
    const float *addend; /* the same, or null */
    const float *bias;   /* [width] */
    float step;
    size_t nrows, width, apart;
    enum tts_store store; /* with no ReLU */
};

/* Bins past TTS_BINS are padding, which is kept finite. */
struct tts_spectrum {
    float re[TTS_PADDED_BINS], im[TTS_PADDED_BINS];
};

struct tts_fft_tables {
    float window[TTS_FFT];                    /* periodic Hann */
    float cos[TTS_FFT / 2], sin[TTS_FFT / 2]; /* of -2 pi k / 512 */
    float grid_cos[16][16], grid_sin[16][16]; /* of -2 pi j k / 256 */
};

/* A stretch over which pitch moves in a straight line. Sample i advances the phase by
 * cycles * exp(growth * (i + 1)), and |growth| * the stretch's length is at most 2.1. */
struct tts_glide {
    float phase; /* in cycles, before the first sample */
    float cycles, growth;
    uint32_t noise_at; /* sample i's noise is tts_scramble(noise_at + i) */
};

/* How to interpolate a curve linearly from its knots, which are at least one bin apart, to bins. */
struct tts_knots {
    int32_t below[TTS_PADDED_BINS];  /* each bin's knot */
    float fraction[TTS_PADDED_BINS]; /* and how far it lies toward the next */
};

/* The spectra of the three signals of excite(), in one STFT frame. */
struct tts_sources {
    const struct tts_spectrum *pulses, *noise, *pulsed_noise;
};

/* One STFT frame's filters. The four curves at the knots must be readable a panel past the end. */
struct tts_filters {
    const float *pulse_gain, *noise_gain, *pulsed_noise_gain; /* natural logarithms */
    const float *pulse_phase;                                 /* in radians, added to `phase` */
    const float *phase; /* the pulses' minimum phase, at each bin */
    float voiced;       /* scales the pulses and the pulsed noise */
};

struct tts_kernels {
    const char *name;
    bool grouped; /* see struct tts_matrix */

    /* y[nrows][nout] from x[nrows][nin]. */
    void (*multiply)(float *y, size_t y_stride, const float *x, size_t x_stride, size_t nrows,
                     const struct tts_matrix *matrix, enum tts_store store);
    void (*multiply_int8)(float *y, size_t y_stride, const uint8_t *x,
                          const struct tts_range *ranges, size_t nrows,
                          const struct tts_matrix *matrix, enum tts_store store);
    /* x is rows of floats or levels. addend[nrows][nout] may be null. `store` cannot be a ReLU. */
    void (*convolve)(float *y, const void *x, size_t nrows, const struct tts_convolution *layer,
                     const float *addend, enum tts_store store);
    /* y[count][nterms][width], for the pairs whose first rows in x are listed. */
    void (*form_terms)(uint8_t *y, const uint8_t *x, size_t width, const size_t *firsts,
                       size_t count, const struct tts_term *terms, size_t nterms);
    /* Makes those pairs from parts[TTS_NPARTS][count][width]. */
    void (*join_pairs)(const struct tts_pairs *to, const float *parts, const size_t *firsts,
                       size_t count);
    /* Runs the chosen units on x[nin], and adds their outputs to y[nout]. */
    void (*add_units)(float *y, const float *x, const struct tts_units *units,
                      const uint16_t *chosen, size_t count);
    /* The least and the greatest value of each column. */
    void (*survey)(float *low, float *high, const float *x, size_t nrows, size_t width);
    /* Rounds max(x, slope * x) * gain + offset, which has to lie from 0 to 255. gain, which is
     * positive, and offset are for each column. */
    void (*quantize_columns)(uint8_t *y, const float *x, size_t nrows, size_t width, float slope,
                             const float *gain, const float *offset);
    /* In-place layer norm, with optional GELU. Any width; x, gain and bias are zero-padded. */
    void (*layer_norm)(float *x, size_t nrows, size_t width, const float *gain, const float *bias,
                       bool gelu);
    /* tanh(a) * sigmoid(b), or with no b just tanh(a). y may be a. */
    void (*gate)(float *y, const float *a, const float *b, size_t count);
    /* Gives each row a mean of 0 and a variance of 1. */
    void (*normalize)(float *y, const float *x, size_t x_stride, size_t nrows, size_t width);
    /* Spreads each row over 0 to TTS_LEVELS. With `normalize`, the ranges describe the normalised
     * row, whose integers are the same. */
    void (*quantize)(uint8_t *y, struct tts_range *ranges, const float *x, size_t x_stride,
                     size_t nrows, size_t width, bool normalize);
    /* y[nrows][width] from x[nrows + ntaps - 1][width]; taps is [ntaps][width]. */
    void (*depthwise)(float *y, const float *x, size_t nrows, size_t width, const float *taps,
                      size_t ntaps, const float *bias);
    /* max(x, slope * x), for a slope below 1. y may be x. */
    void (*leaky)(float *y, size_t y_stride, const float *x, size_t nrows, size_t width,
                  float slope);
    /* In place, the softmax of x[i] * scale - slope * |i - centre|. count is any number above 0,
     * and x is padded to a whole panel. */
    void (*softmax)(float *x, size_t count, float scale, float slope, size_t centre);
    /* In place, GELU in the form that approximates it with tanh. */
    void (*gelu_tanh)(float *x, size_t count);
    /* The mean of each column, and the sum of the squares of its distances from that mean. */
    void (*column_moments)(float *means, float *squares, const float *x, size_t nrows,
                           size_t width);
    void (*modulate)(float *y, const float *x, size_t nrows, size_t width,
                     const struct tts_modulation *how);
    /* One step of an LSTM. gates is [4][width]: input, output, forget and candidate. */
    void (*lstm_update)(float *hidden, float *cell, const float *gates, size_t width);

    void (*multiply_sparse)(float *y, const uint8_t *x, const struct tts_sparse *matrix);
    /* One step of a GRU, in place; `levels` gets the new state in TTS_STATE_RANGE. Its sigmoid and
     * tanh are within 0.0001. Whatever the gates hold, the state stays from -1 to 1. */
    void (*gru_update)(float *state, uint8_t *levels, size_t width, const struct tts_gates *gates);
    /* Samples the softmax of logits[TTS_CODES], less `floor` for each code (but at most half of the
     * largest probability). `quantile` is uniform in [0, 1). Any logits give a valid code. */
    size_t (*sample_code)(const float *logits, float floor, float quantile);

    /* Band-limited pulses, white noise, and white noise that swells with each pulse. */
    void (*excite)(float *pulses, float *steady, float *pulsed, size_t count,
                   const struct tts_glide *glide);
    /* The spectrum of x[TTS_FFT] under the window. */
    void (*analyse)(struct tts_spectrum *y, const float *x, const struct tts_fft_tables *tables);
    /* Adds the inverse transform of x, under the window and times gain, to y[TTS_FFT]. */
    void (*synthesise)(float *y, const struct tts_spectrum *x, float gain,
                       const struct tts_fft_tables *tables);
    /* Filters the three sources, and sums them. */
    void (*shape)(struct tts_spectrum *y, const struct tts_sources *sources,
                  const struct tts_filters *filters, const struct tts_knots *knots);

    float (*peak)(const float *x, size_t count);
    /* y[i] = x[i] * (gain + slope * i), rounded, and saturated. NaN gives 0. */
    void (*to_int16)(int16_t *y, const float *x, size_t count, float gain, float slope);
};

/* The best level that this CPU has and $TTS_CPU allows. */
enum tts_status tts_kernels_choose(const struct tts_kernels **out, struct tts_error *err);
/* Level 0 is the scalar reference. Null past the last that this CPU has. */
const struct tts_kernels *tts_kernels_level(size_t level);

void tts_fft_tables_fill(struct tts_fft_tables *tables);

/* Noise is a hash of its position, so it needs no state. Two bytes of the hash add up to each of
 * the two noises, which TTS_NOISE_SCALE brings to unit power. */
constexpr uint32_t TTS_SCRAMBLE_A = 0x21F0AAADu;
constexpr uint32_t TTS_SCRAMBLE_B = 0x735A2D97u;
constexpr float TTS_NOISE_SCALE = 0.009568392f;

static inline uint32_t tts_scramble(uint32_t x)
{
    x = (x ^ x >> 16) * TTS_SCRAMBLE_A;
    x = (x ^ x >> 15) * TTS_SCRAMBLE_B;
    return x ^ x >> 15;
}

extern const struct tts_kernels tts_kernels_scalar, tts_kernels_avx2, tts_kernels_avx512,
    tts_kernels_neon, tts_kernels_dotprod;

#endif
