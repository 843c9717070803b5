/* The reference: each kernel in its plainest form, sharing no code with the vector ones. */
#include <math.h>
#include <string.h>

#include "kernel/kernel.h"

static void put(float *y, float value, enum tts_store store)
{
    if (store == TTS_STORE_ADD)
        *y += value;
    else
        *y = store == TTS_STORE_RELU && value < 0 ? 0 : value;
}

static void multiply(float *y, size_t y_stride, const float *x, size_t x_stride, size_t nrows,
                     const struct tts_matrix *m, enum tts_store store)
{
    for (size_t out = 0; out < m->nout; out += TTS_PANEL) {
        const float *panel = (const float *)m->cells + out / TTS_PANEL * m->panel_stride;
        for (size_t row = 0; row < nrows; row++) {
            float sums[TTS_PANEL] = {};
            for (size_t k = 0; k < m->nin; k++)
                for (size_t j = 0; j < TTS_PANEL; j++)
                    sums[j] += x[row * x_stride + k] * panel[k * m->step_stride + j];
            for (size_t j = out; j < out + TTS_PANEL; j++)
                put(&y[row * y_stride + j], sums[j - out] + (m->bias ? m->bias[j] : 0), store);
        }
    }
}

/* One output's weights as a row, since a plain dot product is what compilers vectorise. */
static void gather(int16_t *weights, const struct tts_matrix *m, size_t ntaps, size_t out)
{
    const size_t step_bytes = (size_t)4 * TTS_PANEL, nsteps = m->nin / ntaps / 4;
    const size_t group = m->grouped ? TTS_GROUP : nsteps;
    const int8_t *cells =
        (const int8_t *)m->cells + 4 * (out / TTS_PANEL * m->panel_stride + out % TTS_PANEL);
    for (size_t tap = 0; tap < ntaps; tap++) {
        for (size_t first = 0; first < nsteps; first += group) {
            int16_t factors[2] = {1, 1};
            if (m->grouped)
                memcpy(factors, cells + group * step_bytes, sizeof factors);
            for (size_t step = 0; step < TTS_MIN(group, nsteps - first); step++)
                for (size_t i = 0; i < 4; i++)
                    *weights++ = (int16_t)(cells[step * step_bytes + i] * factors[i / 2]);
            cells += (group + m->grouped) * step_bytes;
        }
    }
}

/* A row of x holds all the taps. */
static void multiply_taps(float *y, size_t y_stride, const uint8_t *x,
                          const struct tts_range *ranges, size_t nrows, const struct tts_matrix *m,
                          size_t ntaps, enum tts_store store)
{
    int16_t weights[TTS_WIDTH_MAX] = {};
    for (size_t j = 0; j < m->nout; j++) {
        gather(weights, m, ntaps, j);
        for (size_t row = 0; row < nrows; row++) {
            int32_t sum = 0;
            for (size_t k = 0; k < m->nin; k++)
                sum += weights[k] * (int16_t)x[row * m->nin + k];
            float product = (float)sum * m->scale[j] * ranges[row].step;
            put(&y[row * y_stride + j], product + ranges[row].low * m->sum[j] + m->bias[j], store);
        }
    }
}

static void multiply_int8(float *y, size_t y_stride, const uint8_t *x,
                          const struct tts_range *ranges, size_t nrows, const struct tts_matrix *m,
                          enum tts_store store)
{
    multiply_taps(y, y_stride, x, ranges, nrows, m, 1, store);
}

static void convolve(float *y, const void *x, size_t nrows, const struct tts_convolution *layer,
                     const float *addend, enum tts_store store)
{
    const struct tts_matrix *m = &layer->matrix;
    size_t width = m->nin / layer->ntaps, size = width * (layer->int8 ? 1 : sizeof(float));
    enum { ROWS = 8 };
    static const struct tts_range units[ROWS] = {{0, 1}, {0, 1}, {0, 1}, {0, 1},
                                                 {0, 1}, {0, 1}, {0, 1}, {0, 1}};
    float windows[ROWS * TTS_WIDTH_MAX];
    memset(windows, 0, ROWS * m->nin * sizeof *windows);
    struct tts_matrix plain = *m;
    plain.sum = m->bias; /* any finite values will do, since they are multiplied by 0 */
    for (size_t row = 0, count; row < nrows; row += count) {
        count = TTS_MIN(nrows - row, ROWS);
        for (size_t i = 0; i < count * layer->ntaps; i++) {
            size_t from = row + i / layer->ntaps + i % layer->ntaps * layer->dilation;
            memcpy((char *)windows + i * size, (const char *)x + from * size, size);
        }
        if (layer->int8)
            multiply_taps(y + row * m->nout, m->nout, (uint8_t *)windows, units, count, &plain,
                          layer->ntaps, store);
        else
            multiply(y + row * m->nout, m->nout, windows, m->nin, count, m, store);
    }
    for (size_t i = 0; addend && i < nrows * m->nout; i++)
        y[i] += addend[i];
}

static void form_terms(uint8_t *y, const uint8_t *x, size_t width, const size_t *firsts,
                       size_t count, const struct tts_term *terms, size_t nterms)
{
    for (size_t pair = 0; pair < count; pair++) {
        for (const struct tts_term *term = terms; term < terms + nterms; term++, y += width) {
            const uint8_t *a = x + (firsts[pair] + term->a) * width;
            const uint8_t *b = x + (firsts[pair] + term->b) * width;
            for (size_t i = 0; i < width; i++)
                y[i] = (uint8_t)(a[i] + (term->minus ? 128 - b[i] : b[i]));
        }
    }
}

static void join_pairs(const struct tts_pairs *to, const float *parts, const size_t *firsts,
                       size_t count)
{
    size_t stride = count * to->width;
    for (size_t i = 0; i < 2 * stride; i++) {
        size_t second = i / stride, row = firsts[i % stride / to->width] + second * to->apart;
        size_t column = i % to->width, at = row * to->width + column;
        float sum = parts[i] + parts[TTS_SHARED_PART * stride + i % stride] +
                    parts[TTS_OPPOSED_PART * stride + i % stride] * (second ? -1.0f : 1);
        if (row < to->nrows)
            put(to->y + at, sum * to->step + to->bias[column] + (to->addend ? to->addend[at] : 0),
                to->store);
    }
}

static void add_units(float *y, const float *x, const struct tts_units *units,
                      const uint16_t *chosen, size_t count)
{
    for (; count--; chosen++) {
        const float *row = units->rows + *chosen * (units->nin + units->nout);
        float value = units->bias[*chosen];
        for (size_t i = 0; i < units->nin; i++)
            value += x[i] * row[i];
        for (size_t i = 0; value > 0 && i < units->nout; i++)
            y[i] += value * row[units->nin + i];
    }
}

static void survey(float *low, float *high, const float *x, size_t nrows, size_t width)
{
    for (size_t row = 0; row < nrows; row++, x += width) {
        for (size_t i = 0; i < width; i++) {
            low[i] = row ? TTS_MIN(low[i], x[i]) : x[i];
            high[i] = row ? TTS_MAX(high[i], x[i]) : x[i];
        }
    }
}

static void quantize_columns(uint8_t *y, const float *x, size_t nrows, size_t width, float slope,
                             const float *gain, const float *offset)
{
    for (; nrows--; x += width, y += width)
        for (size_t i = 0; i < width; i++)
            y[i] = (uint8_t)lrintf(fmaf(x[i] > 0 ? x[i] : x[i] * slope, gain[i], offset[i]));
}

static void gate(float *y, const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        y[i] = tanhf(a[i]) / (b ? 1 + expf(-b[i]) : 1);
}

static float sigmoid(float x)
{
    return 1 / (1 + expf(-x));
}

static void gelu_tanh(float *x, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x[i] *= (1 + tanhf(0.797884561f * (x[i] + 0.044715f * x[i] * x[i] * x[i]))) / 2;
}

static void column_moments(float *means, float *squares, const float *x, size_t nrows, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        float sum = 0;
        for (size_t row = 0; row < nrows; row++)
            sum += x[row * width + i];
        means[i] = sum / (float)nrows;
        squares[i] = 0;
        for (size_t row = 0; row < nrows; row++)
            squares[i] += (x[row * width + i] - means[i]) * (x[row * width + i] - means[i]);
    }
}

static void modulate(float *y, const float *x, size_t nrows, size_t width,
                     const struct tts_modulation *how)
{
    for (; nrows--; x += width, y += width) {
        for (size_t i = 0; i < width; i++) {
            float value = fmaf(x[i], how->gain[i], how->bias[i]);
            if (how->alpha) {
                float sine = sinf(how->alpha[i] * value);
                y[i] = value + sine * sine * how->inverse_alpha[i];
            } else {
                y[i] = value > 0 ? value : value * how->slope;
            }
        }
    }
}

static void lstm_update(float *hidden, float *cell, const float *gates, size_t width)
{
    const float *input = gates, *output = input + width, *forget = output + width,
                *candidate = forget + width;
    for (size_t i = 0; i < width; i++) {
        cell[i] = sigmoid(forget[i]) * cell[i] + sigmoid(input[i]) * tanhf(candidate[i]);
        hidden[i] = sigmoid(output[i]) * tanhf(cell[i]);
    }
}

/* Returns 1 / the deviation. */
static float moments(const float *x, size_t width, float *mean)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < width; i++)
        sum += x[i];
    *mean = (float)(sum / (double)width);
    for (size_t i = 0; i < width; i++)
        squares += (x[i] - *mean) * (x[i] - *mean);
    return (float)(1 / sqrt(squares / (double)width + TTS_NORM_EPSILON));
}

static void normalize(float *y, const float *x, size_t x_stride, size_t nrows, size_t width)
{
    for (; nrows--; x += x_stride, y += width) {
        float mean, gain = moments(x, width, &mean);
        for (size_t i = 0; i < width; i++)
            y[i] = (x[i] - mean) * gain;
    }
}

static void layer_norm(float *x, size_t nrows, size_t width, const float *gain, const float *bias,
                       bool gelu)
{
    for (; nrows--; x += TTS_ROUND_UP(width, TTS_PANEL)) {
        float mean, scale = moments(x, width, &mean);
        for (size_t i = 0; i < width; i++) {
            float y = (x[i] - mean) * scale * gain[i] + bias[i];
            x[i] = gelu ? y * (1 + erff(y / sqrtf(2))) / 2 : y;
        }
    }
}

static void quantize(uint8_t *y, struct tts_range *ranges, const float *x, size_t x_stride,
                     size_t nrows, size_t width, bool normalized)
{
    for (; nrows--; x += x_stride, y += width) {
        float low = x[0], high = x[0], mean = 0, gain = normalized ? moments(x, width, &mean) : 1;
        for (size_t i = 0; i < width; i++) {
            low = TTS_MIN(low, x[i]);
            high = TTS_MAX(high, x[i]);
        }
        float span = TTS_MAX(high - low, 1e-20f), per_unit = TTS_LEVELS / span;
        for (size_t i = 0; i < width; i++)
            y[i] = (uint8_t)lrintf((x[i] - low) * per_unit);
        *ranges++ = (struct tts_range){(low - mean) * gain, span / TTS_LEVELS * gain};
    }
}

static void depthwise(float *y, const float *x, size_t nrows, size_t width, const float *taps,
                      size_t ntaps, const float *bias)
{
    for (; nrows--; x += width, y += width) {
        for (size_t i = 0; i < width; i++)
            y[i] = bias[i];
        for (size_t tap = 0; tap < ntaps; tap++)
            for (size_t i = 0; i < width; i++)
                y[i] += x[tap * width + i] * taps[tap * width + i];
    }
}

static void leaky(float *y, size_t y_stride, const float *x, size_t nrows, size_t width,
                  float slope)
{
    for (; nrows--; x += width, y += y_stride)
        for (size_t i = 0; i < width; i++)
            y[i] = x[i] > 0 ? x[i] : x[i] * slope;
}

static void softmax(float *x, size_t count, float scale, float slope, size_t centre)
{
    float top = -INFINITY, sum = 0;
    for (size_t i = 0; i < count; i++) {
        x[i] = x[i] * scale - slope * fabsf((float)i - (float)centre);
        top = TTS_MAX(top, x[i]);
    }
    for (size_t i = 0; i < count; i++) {
        x[i] = expf(TTS_MAX(x[i] - top, -60));
        sum += x[i];
    }
    for (size_t i = 0; i < count; i++)
        x[i] /= sum;
}

static void multiply_sparse(float *y, const uint8_t *x, const struct tts_sparse *m)
{
    const int8_t *cells = m->cells;
    const uint8_t *step = m->steps;
    for (size_t out = 0; out < m->nout; out += TTS_BLOCK) {
        int32_t sums[TTS_BLOCK] = {};
        for (size_t left = (size_t)TTS_RUN * m->nruns[out / TTS_BLOCK]; left; left--, step++)
            for (size_t j = 0; j < TTS_BLOCK; j++)
                for (size_t i = 0; i < 4; i++)
                    sums[j] += *cells++ * x[(size_t)4 * *step + i];
        for (size_t j = out; j < out + TTS_BLOCK; j++)
            y[j] = (float)sums[j - out] * m->scale[j] + m->bias[j];
    }
}

/* tanh, and -1 for NaN. */
static float clamped_tanh(float x)
{
    return 1 - 2 / (expf(2 * (x > -20 ? TTS_MIN(x, 20) : -20)) + 1);
}

static void gru_update(float *state, uint8_t *levels, size_t width, const struct tts_gates *g)
{
    for (size_t i = 0; i < width; i++) {
        float in[3];
        for (size_t gate = 0, j = i; gate < 3; gate++, j += width)
            in[gate] = g->from[j] + g->fraction * (g->to[j] - g->from[j]) + g->feedback[0][j] +
                       g->feedback[1][j];
        float reset = (1 + clamped_tanh((in[0] + g->recurrent[i]) / 2)) / 2;
        float update = (1 + clamped_tanh((in[1] + g->recurrent[width + i]) / 2)) / 2;
        float candidate = clamped_tanh(in[2] + reset * g->recurrent[2 * width + i]);
        state[i] = candidate + update * (state[i] - candidate);
        levels[i] = (uint8_t)lrintf((state[i] + 1) * (TTS_LEVELS / 2.0f));
    }
}

static size_t sample_code(const float *logits, float floor, float quantile)
{
    float top = -INFINITY, sum = 0, total = 0, weights[TTS_CODES];
    for (size_t i = 0; i < TTS_CODES; i++)
        top = logits[i] > top ? logits[i] : top;
    for (size_t i = 0; i < TTS_CODES; i++) {
        weights[i] = logits[i] - top > -60 ? expf(logits[i] - top) : 0;
        sum += weights[i];
    }
    for (size_t i = 0; i < TTS_CODES; i++) {
        total += TTS_MAX(weights[i] - TTS_MIN(floor * sum, 0.5f), 0);
        weights[i] = total; /* now cumulative */
    }
    size_t code = 0;
    while (code < TTS_CODES - 1 && weights[code] <= quantile * total)
        code++;
    return code;
}

static void excite(float *pulses, float *steady, float *pulsed, size_t count,
                   const struct tts_glide *glide)
{
    double phase = glide->phase, cycles = glide->cycles, ratio = exp((double)glide->growth);
    for (size_t i = 0; i < count; i++) {
        cycles *= ratio;
        phase += cycles;
        double angle = TTS_PI * (phase - rint(phase)), nterms = 2 * floor(0.5 / cycles) + 1;
        double sine = sin(angle), cos_squared = 1 - sine * sine;
        pulses[i] = (float)(((sine != 0 ? sin(nterms * angle) / sine : nterms) - 1) * sqrt(cycles));
        uint32_t bits = tts_scramble(glide->noise_at + (uint32_t)i);
        int first = (uint8_t)bits + (uint8_t)(bits >> 8) - 255;
        int second = (uint8_t)(bits >> 16) + (uint8_t)(bits >> 24) - 255;
        steady[i] = (float)first * TTS_NOISE_SCALE;
        pulsed[i] = (float)second * TTS_NOISE_SCALE * (float)(2 * cos_squared * cos_squared);
    }
}

/* The forward transform of x[0], x[stride], ... by decimation in time. */
static void fft(float (*y)[2], float (*x)[2], size_t stride, const struct tts_fft_tables *tables)
{
    size_t half = TTS_FFT / stride / 2;
    if (!half) {
        y[0][0] = x[0][0];
        y[0][1] = x[0][1];
        return;
    }
    fft(y, x, 2 * stride, tables);
    fft(y + half, x + stride, 2 * stride, tables);
    for (size_t k = 0; k < half; k++) {
        float c = tables->cos[k * stride], s = tables->sin[k * stride], *odd = y[k + half];
        float rotated[2] = {odd[0] * c - odd[1] * s, odd[0] * s + odd[1] * c};
        for (size_t i = 0; i < 2; i++) {
            odd[i] = y[k][i] - rotated[i];
            y[k][i] += rotated[i];
        }
    }
}

static void analyse(struct tts_spectrum *y, const float *x, const struct tts_fft_tables *tables)
{
    float in[TTS_FFT][2] = {{}}, out[TTS_FFT][2];
    for (size_t i = 0; i < TTS_FFT; i++)
        in[i][0] = x[i] * tables->window[i];
    fft(out, in, 1, tables);
    for (size_t k = 0; k < TTS_PADDED_BINS; k++) {
        y->re[k] = k < TTS_BINS ? out[k][0] : 0;
        y->im[k] = k < TTS_BINS ? out[k][1] : 0;
    }
}

static void synthesise(float *y, const struct tts_spectrum *x, float gain,
                       const struct tts_fft_tables *tables)
{
    /* A real signal is the forward transform of its conjugate spectrum. */
    float in[TTS_FFT][2], out[TTS_FFT][2];
    for (size_t k = 0; k < TTS_FFT; k++) {
        in[k][0] = x->re[k < TTS_BINS ? k : TTS_FFT - k];
        in[k][1] = k < TTS_BINS ? -x->im[k] : x->im[TTS_FFT - k];
    }
    fft(out, in, 1, tables);
    for (size_t i = 0; i < TTS_FFT; i++)
        y[i] += out[i][0] * tables->window[i] * (gain / TTS_FFT);
}

static float interpolate(const float *curve, const struct tts_knots *knots, size_t bin)
{
    const float *at = curve + knots->below[bin];
    return at[0] + knots->fraction[bin] * (at[1] - at[0]);
}

static void shape(struct tts_spectrum *y, const struct tts_sources *x, const struct tts_filters *f,
                  const struct tts_knots *knots)
{
    for (size_t k = 0; k < TTS_PADDED_BINS; k++) {
        float pulses = expf(interpolate(f->pulse_gain, knots, k)) * f->voiced;
        float noise = expf(interpolate(f->noise_gain, knots, k));
        float pulsed = expf(interpolate(f->pulsed_noise_gain, knots, k)) * f->voiced;
        float phase = f->phase[k] + interpolate(f->pulse_phase, knots, k);
        float c = pulses * cosf(phase), s = pulses * sinf(phase);
        y->re[k] = x->pulses->re[k] * c - x->pulses->im[k] * s + x->noise->re[k] * noise +
                   x->pulsed_noise->re[k] * pulsed;
        y->im[k] = x->pulses->re[k] * s + x->pulses->im[k] * c + x->noise->im[k] * noise +
                   x->pulsed_noise->im[k] * pulsed;
    }
}

static float peak(const float *x, size_t count)
{
    float top = 0;
    for (size_t i = 0; i < count; i++)
        top = TTS_MAX(fabsf(x[i]), top);
    return top;
}

static void to_int16(int16_t *y, const float *x, size_t count, float gain, float slope)
{
    for (size_t i = 0; i < count; i++) {
        float value = x[i] * (gain + slope * (float)i);
        y[i] = isnan(value) ? 0 : (int16_t)lrintf(TTS_MAX(-32767, TTS_MIN(32767, value)));
    }
}

const struct tts_kernels tts_kernels_scalar = {
    "scalar",       false,
    multiply,       multiply_int8,
    convolve,       form_terms,
    join_pairs,     add_units,
    survey,         quantize_columns,
    layer_norm,     gate,
    normalize,      quantize,
    depthwise,      leaky,
    softmax,        gelu_tanh,
    column_moments, modulate,
    lstm_update,    multiply_sparse,
    gru_update,     sample_code,
    excite,         analyse,
    synthesise,     shape,
    peak,           to_int16,
};
