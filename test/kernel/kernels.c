/* Checks every level of the kernels against the scalar reference, or with --bench times them.
 *
 *     kernels [--bench] [SEED]
 *
 * Each case fills the inputs, and runs one kernel into `out`. The whole of `out` is compared, so a
 * write past the end shows too. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"
#include "kernel/kernel.h"
#include "peak.h"

enum {
    ROWS_MAX = 35,
    WIDTH_MAX = 640,
    SIZE = WIDTH_MAX * WIDTH_MAX,
    OUT_SIZE = (ROWS_MAX + 1) * WIDTH_MAX
};

static struct inputs {
    alignas(64) float x[SIZE], w[SIZE], before[OUT_SIZE];
    alignas(64) uint8_t levels[OUT_SIZE];
    alignas(64) int8_t bytes[SIZE], groups[2][2 * SIZE]; /* for inputs of 7 bits, and of 8 */
    alignas(64) uint8_t whole_bytes[2 * OUT_SIZE];
    alignas(64) struct tts_fft_tables tables;
    alignas(64) float special[4 * WIDTH_MAX];
    struct tts_range ranges[ROWS_MAX];
    struct tts_knots knots;
    struct tts_glide glide;
    size_t nrows, nin, nout, ntaps;
    float gains[WIDTH_MAX + 1];
    enum tts_store store;
    uint8_t steps[SIZE / 32], nruns[WIDTH_MAX / TTS_BLOCK];
    bool normalize, grouped;
} in;

static uint32_t state;
static int nwrong; /* results that a case has found wrong by itself */

static size_t pick(size_t count)
{
    return tts_scramble(state++) % count;
}

static float uniform(float least, float most)
{
    return least + (most - least) * (float)pick(1 << 24) / (1 << 24);
}

static void fill(float *x, size_t count, float size)
{
    for (size_t i = 0; i < count; i++)
        x[i] = uniform(-size, size);
}

static size_t groups_in(size_t width)
{
    return (width / 4 + TTS_GROUP - 1) / TTS_GROUP;
}

static void fill_groups(int8_t *cells, size_t width, int budget, bool extreme)
{
    int most = budget / (2 * TTS_GROUP);
    for (size_t i = 0; width && i < TTS_MIN(3 * in.nin * in.nout, 2 * (size_t)SIZE); i++) {
        size_t step = i / 4 / TTS_PANEL % (TTS_GROUP + 1);
        size_t group = i / 4 / TTS_PANEL / (TTS_GROUP + 1) % groups_in(width);
        if (step == TTS_GROUP)
            cells[i] = (int8_t)(i % 2 ? 0 : pick(128));
        else if (4 * (group * TTS_GROUP + step) >= width)
            cells[i] = 0;
        else
            cells[i] = (int8_t)(extreme ? most : (int)pick(2 * (size_t)most + 1) - most);
    }
}

/* A convolution has one tap or three, and this many inputs for each. */
static size_t tap_width()
{
    return in.nin / TTS_PANEL / (in.ntaps % 4) * TTS_PANEL;
}

/* An int8 matrix in the form that the level under test takes. */
static struct tts_matrix int8_matrix(size_t ntaps, size_t width, bool whole_bytes)
{
    size_t nsteps = ntaps * (in.grouped ? groups_in(width) * (TTS_GROUP + 1) : width / 4);
    const void *cells = in.grouped ? in.groups[whole_bytes] : in.bytes;
    return (struct tts_matrix){cells,     ntaps * width, in.nout,   TTS_PANEL, nsteps * TTS_PANEL,
                               in.before, in.w,          in.before, in.grouped};
}

/* For a benchmark, the sizes are those of the built-in voice's commonest layer. */
static void prepare(bool timing)
{
    in.nrows = timing ? 32 : 1 + pick(ROWS_MAX);
    in.nin = timing ? 192 : TTS_PANEL * (1 + pick(WIDTH_MAX / TTS_PANEL));
    in.nout = timing ? 576 : TTS_PANEL * (1 + pick(WIDTH_MAX / TTS_PANEL));
    in.ntaps = timing ? 7 : 1 + 2 * pick(8);
    in.store = timing ? TTS_STORE_RELU : (enum tts_store)pick(3);
    in.normalize = timing || pick(2);
    fill(in.x, (size_t)2 * OUT_SIZE, timing ? 1 : powf(10, uniform(-2, 2)));
    fill(in.w, TTS_MAX(in.nin * in.nout, OUT_SIZE), 1);
    fill(in.before, OUT_SIZE, 1);
    /* The largest products, which would saturate a sum of pairs if anything could; a flat row. */
    bool extreme = !timing && pick(4) == 0;
    for (size_t i = 0; i < in.nrows * in.nin; i++)
        in.levels[i] = extreme ? TTS_LEVELS : (uint8_t)pick(TTS_LEVELS + 1);
    for (size_t i = 0; i < in.nin * in.nout; i++)
        in.bytes[i] = (int8_t)(extreme ? -127 : (int)pick(255) - 127);
    fill_groups(in.groups[0], in.nin, INT16_MAX / TTS_LEVELS, extreme);
    fill_groups(in.groups[1], tap_width(), INT16_MAX / UINT8_MAX, extreme);
    for (size_t i = 0; i < TTS_COUNT(in.whole_bytes); i++)
        in.whole_bytes[i] = extreme ? 255 : (uint8_t)pick(256);
    for (size_t i = 0; i < TTS_COUNT(in.gains); i++)
        in.gains[i] = uniform(20, 127);
    if (extreme)
        memset(in.x, 0, in.nin * sizeof *in.x);
    for (size_t i = 0; i < ROWS_MAX; i++)
        in.ranges[i] = (struct tts_range){uniform(-2, 0), uniform(0, 0.05f)};
    for (size_t band = 0; band < in.nout / TTS_BLOCK; band++)
        in.nruns[band] = (uint8_t)pick(1 + in.nin / 4 / TTS_RUN);
    for (size_t i = 0; i < in.nin * in.nout / 32; i++)
        in.steps[i] = (uint8_t)pick(in.nin / 4);
    static const float special[] = {NAN, INFINITY, -INFINITY, 3e38f, -3e38f, 1e-40f, 0, 90, -90};
    for (size_t i = 0, first = pick(9), count = 1 + pick(9); i < TTS_COUNT(in.special); i++)
        in.special[i] = special[(first + pick(count)) % TTS_COUNT(special)];
    for (size_t k = 0, below = 0; k < TTS_PADDED_BINS; k++) {
        in.knots.below[k] = (int32_t)below;
        in.knots.fraction[k] = uniform(0, 1);
        if (k < 40 || pick(4) == 0)
            below++;
    }
    /* The count of harmonics is a step, where two roundings may differ: so glide between steps. */
    float harmonics = floorf(uniform(20, 157));
    in.glide = (struct tts_glide){uniform(-0.5f, 0.5f), 0.5f / (harmonics + 0.5f),
                                  uniform(-0.4f, 0.4f) / harmonics / 256, tts_scramble(state++)};
}

/* Each returns its multiply-adds, or 0 if they are not counted. Any other operation on a float is
 * half of one; and a transform of n points has the customary 2.5 n log2 n of those. */
enum { FFT_MACS = TTS_FFT * 9 * 5 / 4 + TTS_FFT / 2 };
typedef size_t test_case(const struct tts_kernels *k, float *out);

static size_t multiply(const struct tts_kernels *k, float *out)
{
    size_t nin = in.nin - (in.normalize ? 0 : 5);
    struct tts_matrix m = {
        in.w, nin, in.nout, TTS_PANEL, nin * TTS_PANEL, .bias = in.normalize ? in.before : nullptr};
    k->multiply(out, WIDTH_MAX, in.x, in.nin, in.nrows, &m, in.store);
    return in.nrows * nin * in.nout;
}

static size_t run_int8(const struct tts_kernels *k, float *out, const float *bias,
                       const float *scale, const struct tts_range *ranges)
{
    struct tts_matrix m = int8_matrix(1, in.nin, false);
    m.bias = m.sum = bias;
    m.scale = scale;
    k->multiply_int8(out, in.nout, in.levels, ranges, in.nrows, &m, in.store);
    return in.nrows * in.nin * in.nout;
}

static size_t multiply_int8(const struct tts_kernels *k, float *out)
{
    return run_int8(k, out, in.before, in.w, in.ranges);
}

/* With scales of 1 the sums are integers, and must match exactly. */
static size_t integer_sums(const struct tts_kernels *k, float *out)
{
    static float zeros[WIDTH_MAX], ones[WIDTH_MAX];
    struct tts_range units[ROWS_MAX];
    for (size_t i = 0; i < WIDTH_MAX; i++) {
        ones[i] = 1;
        units[i % ROWS_MAX] = (struct tts_range){0, 1};
    }
    return run_int8(k, out, zeros, ones, units);
}

static size_t run_convolution(const struct tts_kernels *k, float *out, bool int8)
{
    size_t ntaps = in.ntaps % 4, nin = ntaps * tap_width(), dilation = 1 + in.ntaps / 4;
    struct tts_matrix floats = {in.w, nin, in.nout, TTS_PANEL, nin * TTS_PANEL, .bias = in.before};
    struct tts_convolution layer = {int8 ? int8_matrix(ntaps, nin / ntaps, true) : floats, ntaps,
                                    dilation, int8};
    if (nin)
        k->convolve(out, int8 ? (const void *)in.whole_bytes : in.x, in.nrows, &layer,
                    in.normalize ? in.w : nullptr,
                    in.store == TTS_STORE_ADD ? TTS_STORE_ADD : TTS_STORE);
    return in.nrows * nin * in.nout;
}

static size_t convolve(const struct tts_kernels *k, float *out)
{
    return run_convolution(k, out, false);
}

static size_t convolve_int8(const struct tts_kernels *k, float *out)
{
    return run_convolution(k, out, true);
}

static const size_t firsts[] = {0, 1, 2, 6, 7, 8, 12, 13, 14, 18, 19, 20, 24, 25, 26, 30};

static size_t form_terms(const struct tts_kernels *k, float *out)
{
    static const struct tts_term terms[] = {{0, 2, true}, {4, 1, false}, {3, 3, false}};
    size_t count = in.nrows / 2, width = in.nin / TTS_TERM_BYTES * TTS_TERM_BYTES;
    k->form_terms((uint8_t *)out, in.levels, width, firsts, TTS_MIN(count, TTS_COUNT(firsts)),
                  terms, TTS_COUNT(terms));
    return 0;
}

static size_t join_pairs(const struct tts_kernels *k, float *out)
{
    size_t count = 0;
    while (count < TTS_COUNT(firsts) && firsts[count] < in.nrows)
        count++;
    const float *addend = in.normalize ? in.w : nullptr;
    enum tts_store store = in.store == TTS_STORE_ADD ? TTS_STORE_ADD : TTS_STORE;
    struct tts_pairs to = {out, addend, in.before, 0.3f, in.nrows, in.nin, 3, store};
    k->join_pairs(&to, in.x, firsts, count);
    return in.nrows * in.nin * 5 / 2;
}

static size_t add_units(const struct tts_kernels *k, float *out)
{
    uint16_t chosen[ROWS_MAX];
    size_t nunits = in.nin * in.nout / (in.nin + in.nout);
    for (size_t i = 0; i < in.nrows; i++)
        chosen[i] = (uint16_t)(in.steps[i % 8] * i % nunits);
    k->add_units(out, in.x, &(struct tts_units){in.w, in.before, in.nin, in.nout}, chosen,
                 in.nrows);
    return 0;
}

static size_t survey(const struct tts_kernels *k, float *out)
{
    k->survey(out, out + WIDTH_MAX, in.x, in.nrows, in.nin);
    return in.nrows * in.nin;
}

static size_t quantize_columns(const struct tts_kernels *k, float *out)
{
    k->quantize_columns((uint8_t *)out, in.w, in.nrows, in.nin, 0.1f, in.gains, in.gains + 1);
    return in.nrows * in.nin * 5 / 2;
}

static size_t layer_norm(const struct tts_kernels *k, float *out)
{
    size_t width = in.nin - in.nrows % TTS_PANEL;
    float gain[WIDTH_MAX] = {}, bias[WIDTH_MAX] = {};
    for (size_t i = 0; i < width; i++) {
        gain[i] = 3 * in.w[i];
        bias[i] = in.before[i];
    }
    for (size_t row = 0; row < in.nrows; row++)
        memset(out + row * in.nin + width, 0, (in.nin - width) * sizeof *out);
    k->layer_norm(out, in.nrows, width, gain, bias, in.normalize);
    return 0;
}

static size_t gate(const struct tts_kernels *k, float *out)
{
    k->gate(out, in.x, in.normalize ? in.x + WIDTH_MAX : nullptr, in.nin);
    return 0;
}

static size_t normalize(const struct tts_kernels *k, float *out)
{
    k->normalize(out, in.x, in.nin + TTS_PANEL, in.nrows, in.nin);
    return 0;
}

static size_t quantize_levels(const struct tts_kernels *k, float *out)
{
    struct tts_range ranges[ROWS_MAX];
    k->quantize((uint8_t *)out, ranges, in.x, in.nin, in.nrows, in.nin, in.normalize);
    return in.nrows * in.nin * 4;
}

static size_t quantize_ranges(const struct tts_kernels *k, float *out)
{
    static uint8_t levels[OUT_SIZE];
    k->quantize(levels, (struct tts_range *)out, in.x, in.nin, in.nrows, in.nin, in.normalize);
    return 0;
}

static size_t depthwise(const struct tts_kernels *k, float *out)
{
    k->depthwise(out, in.x, in.nrows, in.nin, in.w, in.ntaps, in.before);
    return in.nrows * in.nin * in.ntaps;
}

static size_t leaky(const struct tts_kernels *k, float *out)
{
    k->leaky(out, WIDTH_MAX, in.x, in.nrows, in.nin, 0.2f);
    return 0;
}

static size_t softmax(const struct tts_kernels *k, float *out)
{
    size_t count = in.nin - in.nrows % TTS_PANEL;
    memcpy(out, in.x, in.nin * sizeof *out);
    k->softmax(out, count, 0.125f, 0.25f, in.nrows % count);
    memset(out + count, 0, (in.nin - count) * sizeof *out);
    return 0;
}

static size_t gelu_tanh(const struct tts_kernels *k, float *out)
{
    k->gelu_tanh(memcpy(out, in.x, in.nin * sizeof *out), in.nin);
    return 0;
}

static size_t column_moments(const struct tts_kernels *k, float *out)
{
    k->column_moments(out, out + WIDTH_MAX, in.x, in.nrows, in.nin);
    return 0;
}

static size_t modulate(const struct tts_kernels *k, float *out)
{
    const float *alpha = in.normalize ? in.w + WIDTH_MAX : nullptr;
    struct tts_modulation how = {in.w, in.before, 0.2f, alpha, in.before + WIDTH_MAX};
    k->modulate(out, in.x, in.nrows, in.nin, &how);
    return 0;
}

static size_t lstm_update(const struct tts_kernels *k, float *out)
{
    k->lstm_update(out, out + WIDTH_MAX, in.x, in.nin);
    return 0;
}

static size_t multiply_sparse(const struct tts_kernels *k, float *out)
{
    struct tts_sparse m = {in.bytes, in.steps, in.nruns, in.w, in.before, in.nout};
    k->multiply_sparse(out, in.levels, &m);
    size_t nruns = 0;
    for (size_t band = 0; band < in.nout / TTS_BLOCK; band++)
        nruns += in.nruns[band];
    return nruns * TTS_RUN * TTS_BLOCK * 4;
}

static size_t gru_update(const struct tts_kernels *k, float *out)
{
    uint8_t levels[WIDTH_MAX];
    struct tts_gates gates = {in.w + 4000, {in.w, in.w + 2000}, in.x, in.x + 2000, 0.3f};
    k->gru_update(out, levels, in.nin, &gates);
    return 0;
}

/* Rounding may differ at a boundary between codes, so each quantile aims at a code's middle. */
static size_t sample_code(const struct tts_kernels *k, float *out)
{
    float floor = in.normalize ? 0.002f : 0.9f, weights[TTS_CODES];
    memcpy(weights, in.x, sizeof weights);
    tts_kernels_scalar.softmax(weights, TTS_CODES, 1, 0, 0);
    float cut = fminf(floor, tts_kernels_scalar.peak(weights, TTS_CODES) / 2), total = 0,
          before = 0;
    for (size_t i = 0; i < TTS_CODES; i++) {
        weights[i] = fmaxf(weights[i] - cut, 0);
        total += weights[i];
    }
    for (size_t i = 0; i < TTS_CODES; before += weights[i++])
        if (weights[i] > 1e-3f * total &&
            k->sample_code(in.x, floor, (before + weights[i] / 2) / total) != i)
            nwrong++;
    *out = 0;
    return 0;
}

/* Infinities and NaN leave the state in its range, with levels to match, and still give a code. */
static size_t special_values(const struct tts_kernels *k, float *out)
{
    float values[WIDTH_MAX];
    uint8_t levels[WIDTH_MAX];
    struct tts_gates gates = {
        in.special, {in.special + 1, in.x}, in.special + 2, in.special + 3, 0.3f};
    k->gru_update(memcpy(values, out, sizeof values), levels, in.nin, &gates);
    for (size_t i = 0; i < in.nin; i++) {
        float level = TTS_STATE_RANGE.low + TTS_STATE_RANGE.step * (float)levels[i];
        bool in_range = fabsf(values[i]) <= 1.000001f && fabsf(level - values[i]) < 0.00788f;
        if (!in_range || k->sample_code(in.special + i, 0.002f, fabsf(out[i])) >= TTS_CODES)
            nwrong++;
    }
    return 0;
}

static size_t excite(const struct tts_kernels *k, float *out)
{
    k->excite(out, out + 256, out + 512, 256, &in.glide);
    return (size_t)256 * 39;
}

static size_t analyse(const struct tts_kernels *k, float *out)
{
    k->analyse((struct tts_spectrum *)out, in.x + in.nrows, &in.tables);
    return FFT_MACS;
}

static size_t synthesise(const struct tts_kernels *k, float *out)
{
    k->synthesise(out + in.nrows, (const struct tts_spectrum *)in.x, 3, &in.tables);
    return FFT_MACS;
}

static size_t shape(const struct tts_kernels *k, float *out)
{
    struct tts_filters filters = {in.w,       in.w + 300, in.w + 600,
                                  in.w + 900, in.x,       in.nrows % 4 == 1 ? 0 : 0.7f};
    const struct tts_spectrum *x = (const struct tts_spectrum *)in.before;
    k->shape((struct tts_spectrum *)out, &(struct tts_sources){x, x + 1, x + 2}, &filters,
             &in.knots);
    return (size_t)TTS_PADDED_BINS * 54;
}

static size_t peak(const struct tts_kernels *k, float *out)
{
    *out = k->peak(in.x, in.nin);
    return 0;
}

static size_t to_int16(const struct tts_kernels *k, float *out)
{
    float kept[] = {in.x[1], in.x[2]};
    in.x[1] = NAN;
    in.x[2] = -INFINITY;
    k->to_int16((int16_t *)out, in.x, in.nin, 20000, -3);
    memcpy(in.x + 1, kept, sizeof kept);
    return 0;
}

static const struct {
    const char *name;
    test_case *run;
    float tolerance; /* of the largest value; 0 compares the bytes */
} cases[] = {
#define CASE(name) #name, name
    {CASE(multiply), 1e-5f},    {CASE(multiply_int8), 1e-5f},
    {CASE(convolve), 1e-5f},    {CASE(convolve_int8), 1e-5f},
    {CASE(survey), 0},          {CASE(quantize_columns), 0},
    {CASE(layer_norm), 1e-5f},  {CASE(gate), 1e-5f},
    {CASE(integer_sums), 0},    {CASE(normalize), 1e-5f},
    {CASE(quantize_levels), 0}, {CASE(quantize_ranges), 1e-5f},
    {CASE(depthwise), 1e-5f},   {CASE(leaky), 0},
    {CASE(softmax), 1e-5f},     {CASE(multiply_sparse), 1e-5f},
    {CASE(gru_update), 3e-4f},  {CASE(sample_code), 0},
    {CASE(special_values), 0},  {CASE(excite), 3e-4f},
    {CASE(analyse), 1e-5f},     {CASE(synthesise), 1e-5f},
    {CASE(shape), 1e-4f},       {CASE(peak), 0},
    {CASE(to_int16), 0},        {CASE(add_units), 1e-5f},
    {CASE(form_terms), 0},      {CASE(join_pairs), 1e-5f},
    {CASE(gelu_tanh), 1e-5f},   {CASE(column_moments), 1e-5f},
    {CASE(modulate), 1e-5f},    {CASE(lstm_update), 1e-5f},
};

static alignas(64) float want[OUT_SIZE], got[OUT_SIZE];

static bool agree(float tolerance)
{
    float top = 0;
    for (size_t i = 0; i < OUT_SIZE; i++)
        top = fmaxf(top, fabsf(want[i]));
    for (size_t i = 0; tolerance > 0 && i < OUT_SIZE; i++)
        if (!(fabsf(got[i] - want[i]) <= tolerance * top))
            return false;
    return tolerance > 0 || memcmp((const char *)want, (const char *)got, sizeof want) == 0;
}

static int check()
{
    int nfailed = 0, nchecked = 0;
    const struct tts_kernels *kernels;
    for (int round = 0; round < 100; round++) {
        prepare(false);
        for (size_t i = 0; i < TTS_COUNT(cases); i++) {
            for (size_t level = 1; (kernels = tts_kernels_level(level)); level++, nchecked++) {
                in.grouped = kernels->grouped;
                cases[i].run(&tts_kernels_scalar, memcpy(want, in.before, sizeof want));
                cases[i].run(kernels, memcpy(got, in.before, sizeof got));
                if (agree(cases[i].tolerance))
                    continue;
                nfailed++;
                printf("%s at %s differs, with %zu rows of %zu to %zu\n", cases[i].name,
                       kernels->name, in.nrows, in.nin, in.nout);
            }
        }
    }
    printf("%d of %d comparisons differ, and %d other results are wrong\n", nfailed, nchecked,
           nwrong);
    return nfailed + nwrong > 0;
}

static size_t float_peak(const struct tts_kernels *k, float *out)
{
    *out = 0;
    return spin(k->name, false);
}

static size_t int8_peak(const struct tts_kernels *k, float *out)
{
    *out = 0;
    return spin(k->name, true);
}

/* Prints a row, with each level's share of the peak. */
static void time_case(const char *name, test_case *run, test_case *ceiling)
{
    const struct tts_kernels *kernels;
    printf("%-17s", name);
    for (size_t level = 0; (kernels = tts_kernels_level(level)); level++) {
        double best_s[2] = {INFINITY, INFINITY}, macs[2] = {};
        in.grouped = kernels->grouped;
        /* The two take turns, so that they meet the same clock. */
        for (double end_s = tts_now_s() + 0.1; tts_now_s() < end_s;) {
            for (size_t i = 0; i < 2; i++) {
                double began_s = tts_now_s();
                for (int repeat = 0; repeat < 16; repeat++)
                    macs[i] = (double)(i ? ceiling : run)(kernels, got);
                best_s[i] = fmin(best_s[i], (tts_now_s() - began_s) / 16);
            }
        }
        printf("  %s %6.0f ns", kernels->name, best_s[0] * 1e9);
        printf(macs[0] > 0 ? " %4.0f GMAC/s" : "            ", macs[0] * 1e-9 / best_s[0]);
        printf(macs[0] * macs[1] > 0 ? " %3.0f%%" : "     ",
               100 * macs[0] * best_s[1] / (best_s[0] * macs[1]));
    }
    putchar('\n');
}

static int bench()
{
    prepare(true);
    time_case("float peak", float_peak, float_peak);
    time_case("int8 peak", int8_peak, int8_peak);
    for (size_t i = 0; i < TTS_COUNT(cases); i++) {
        test_case *run = cases[i].run;
        bool int8 = run == multiply_int8 || run == convolve_int8 || run == multiply_sparse;
        if (run != integer_sums && run != quantize_ranges && run != sample_code &&
            run != special_values)
            time_case(cases[i].name, run, int8 ? int8_peak : float_peak);
    }
    return 0;
}

int main(int argc, char **argv)
{
    bool timing = argc > 1 && strcmp(argv[1], "--bench") == 0;
    state = argc > 1 + timing ? (uint32_t)strtoul(argv[1 + timing], nullptr, 10) : 1;
    printf("seed %u\n", state);
    state = tts_scramble(state);
    tts_fft_tables_fill(&in.tables);
    return timing ? bench() : check();
}
