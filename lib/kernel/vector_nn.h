/* Part of vector.h: normalisation, quantisation, activations and depthwise convolution. */

/* Returns 1 / the deviation. Both results fill all the lanes. */
INLINE vfloat moments(const float *x, size_t width, vfloat *mean)
{
    vfloat sum = vset(0), squares = vset(0);
    for (size_t at = 0; at < width; at += LANES)
        sum += vload(x + at);
    *mean = vacross(vadd, sum) / (float)width;
    size_t i = 0;
    for (; i + LANES <= width; i += LANES) {
        vfloat away = vload(x + i) - *mean;
        squares = vfma(away, away, squares);
    }
    if (i < width) { /* a row's zero padding does not count */
        vfloat away = (vfloat)((vint)(vload(x + i) - *mean) & (vlanes() < (int32_t)(width - i)));
        squares = vfma(away, away, squares);
    }
    return 1 / vsqrt(vacross(vadd, squares) / (float)width + TTS_NORM_EPSILON);
}

static void normalize(float *y, const float *x, size_t x_stride, size_t nrows, size_t width)
{
    for (; nrows--; x += x_stride, y += width) {
        vfloat mean, gain = moments(x, width, &mean);
        for (size_t i = 0; i < width; i += LANES)
            vstore(y + i, (vload(x + i) - mean) * gain);
    }
}

/* Reduces LANES vectors at once: lane i of the result combines the lanes of rows[i]. */
INLINE vfloat across_each(vfloat (*combine)(vfloat, vfloat), vfloat *rows)
{
    FOR_UNROLLED (size_t count = LANES / 2; count; count /= 2) {
        FOR_UNROLLED (size_t i = 0; i < count; i++) {
            vfloat even, odd;
            vunzip(rows[2 * i], rows[2 * i + 1], &even, &odd);
            rows[i] = combine(even, odd);
        }
    }
    return rows[0];
}

/* Up to LANES rows, whose statistics each take a lane, and so share one division and one root. */
INLINE void quantize_group(uint8_t *y, struct tts_range *ranges, const float *x, size_t x_stride,
                           size_t nrows, size_t width, bool normalized)
{
    vfloat lows[LANES], highs[LANES], sums[LANES], squares[LANES];
    for (size_t r = 0; r < LANES; r++) {
        const float *row = x + TTS_MIN(r, nrows - 1) * x_stride;
        vfloat low = vload(row), high = low, sum = low, square = low * low;
        size_t end = r < nrows ? width : 0;
#pragma GCC unroll 4
        for (size_t i = LANES; i < end; i += LANES) {
            vfloat value = vload(row + i);
            low = vmin(low, value);
            high = vmax(high, value);
            sum += value;
            square = vfma(value, value, square);
        }
        lows[r] = low;
        highs[r] = high;
        sums[r] = sum;
        squares[r] = square;
    }
    vfloat low = across_each(vmin, lows), mean = vset(0), gain = vset(1);
    vfloat span = vmax(across_each(vmax, highs) - low, vset(1e-20f)), per_unit = TTS_LEVELS / span;
    if (normalized) {
        mean = across_each(vadd, sums) / (float)width;
        vfloat variance = across_each(vadd, squares) / (float)width - mean * mean;
        gain = 1 / vsqrt(vmax(variance, vset(0)) + TTS_NORM_EPSILON);
    }
    vfloat first = (low - mean) * gain, step = span / TTS_LEVELS * gain;
    for (size_t r = 0; r < nrows; r++, x += x_stride, y += width) {
        ranges[r] = (struct tts_range){first[r], step[r]};
        vfloat base = vset(low[r]), scale = vset(per_unit[r]);
        size_t i = 0;
        for (; i + (size_t)4 * LANES <= width; i += (size_t)4 * LANES) {
            vint levels[4];
            FOR_UNROLLED (size_t v = 0; v < 4; v++)
                levels[v] = vto_int((vload(x + i + v * LANES) - base) * scale);
            vstore_bytes4(y + i, levels);
        }
        for (; i < width; i += LANES)
            vstore_bytes(y + i, vto_int((vload(x + i) - base) * scale));
    }
}

static void quantize(uint8_t *y, struct tts_range *ranges, const float *x, size_t x_stride,
                     size_t nrows, size_t width, bool normalized)
{
    for (size_t r = 0; r < nrows; r += LANES, x += LANES * x_stride, y += LANES * width) {
        if (normalized)
            quantize_group(y, ranges + r, x, x_stride, TTS_MIN(nrows - r, LANES), width, true);
        else
            quantize_group(y, ranges + r, x, x_stride, TTS_MIN(nrows - r, LANES), width, false);
    }
}

/* nrows rows of one vector of channels; each input is loaded once for all the rows it reaches. */
INLINE void depthwise_tile(float *y, const float *x, size_t nrows, size_t width, const float *taps,
                           size_t ntaps, const float *bias)
{
    vfloat sums[TILE_ROWS], window[TILE_ROWS];
    FOR_UNROLLED (size_t r = 0; r < nrows; r++) {
        sums[r] = vload(bias);
        window[r] = vload(x + (r ? r - 1 : 0) * width);
    }
    for (size_t tap = 0; tap < ntaps; tap++) {
        vfloat weight = vload(taps + tap * width);
        FOR_UNROLLED (size_t r = 0; r < nrows; r++) {
            window[r] = r + 1 < nrows ? window[r + 1] : vload(x + (r + tap) * width);
            sums[r] = vfma(window[r], weight, sums[r]);
        }
    }
    FOR_UNROLLED (size_t r = 0; r < nrows; r++)
        vstore(y + r * width, sums[r]);
}

static void depthwise(float *y, const float *x, size_t nrows, size_t width, const float *taps,
                      size_t ntaps, const float *bias)
{
    size_t at = 0;
    for (; nrows >= TILE_ROWS; nrows -= TILE_ROWS, at += TILE_ROWS * width)
        for (size_t i = 0; i < width; i += LANES)
            depthwise_tile(y + at + i, x + at + i, TILE_ROWS, width, taps + i, ntaps, bias + i);
    for (; nrows; nrows--, at += width)
        for (size_t i = 0; i < width; i += LANES)
            depthwise_tile(y + at + i, x + at + i, 1, width, taps + i, ntaps, bias + i);
}

static void leaky(float *y, size_t y_stride, const float *x, size_t nrows, size_t width,
                  float slope)
{
    for (; nrows--; x += width, y += y_stride)
        for (size_t i = 0; i < width; i += LANES)
            vstore(y + i, vmax(vload(x + i), vload(x + i) * slope));
}

static void softmax(float *x, size_t count, float scale, float slope, size_t centre)
{
    vfloat top = vset(-INFINITY), sum = vset(0);
    for (size_t i = 0; i < count; i += LANES) {
        vfloat at = vcount_from(i);
        vfloat score = vfma(vload(x + i), vset(scale), vabs(at - (float)centre) * -slope);
        score = vselect(at < (float)count, score, vset(-INFINITY));
        vstore(x + i, score);
        top = vmax(top, score);
    }
    top = vacross(vmax, top);
    for (size_t i = 0; i < count; i += LANES) {
        vfloat weight = vexp(vload(x + i) - top);
        vstore(x + i, weight);
        sum += weight;
    }
    vfloat share = 1 / vacross(vadd, sum);
    for (size_t i = 0; i < count; i += LANES)
        vstore(x + i, vload(x + i) * share);
}

static void survey(float *low, float *high, const float *x, size_t nrows, size_t width)
{
    for (size_t i = 0; i < width; i += LANES) {
        const float *at = x + i, *last = at + (nrows - 1) * width;
        vfloat lows[] = {vload(last), vload(last)}, highs[] = {lows[0], lows[0]};
        for (; at < last; at += 2 * width) {
            FOR_UNROLLED (size_t r = 0; r < 2; r++) {
                lows[r] = vmin(vload(at + r * width), lows[r]);
                highs[r] = vmax(vload(at + r * width), highs[r]);
            }
        }
        vstore(low + i, vmin(lows[0], lows[1]));
        vstore(high + i, vmax(highs[0], highs[1]));
    }
}

static void quantize_columns(uint8_t *y, const float *x, size_t nrows, size_t width, float slope,
                             const float *gain, const float *offset)
{
    /* The rows are taken as one long one, since they may be narrower than four vectors. */
    size_t count = nrows * width, i = 0, column = 0;
    for (; i < count; i += (size_t)4 * LANES) {
        vint levels[4];
        FOR_UNROLLED (size_t v = 0; v < 4; v++) {
            vfloat value = vload(x + TTS_MIN(i + v * LANES, count - LANES));
            levels[v] = vto_int(
                vfma(vmax(value, value * slope), vload(gain + column), vload(offset + column)));
            column = column + LANES < width ? column + LANES : 0;
        }
        if (i + (size_t)4 * LANES <= count)
            vstore_bytes4(y + i, levels);
        else
            FOR_UNROLLED (size_t v = 0; v < 3; v++)
                if (i + v * LANES < count)
                    vstore_bytes(y + i + v * LANES, levels[v]);
    }
}

/* With erfc from Abramowitz and Stegun's 7.1.26, which is within 1.5e-7. */
INLINE vfloat vgelu(vfloat x)
{
    static const float series[] = {
        0, 0.254829592f, -0.284496736f, 1.421413741f, -1.453152027f, 1.061405429f};
    vfloat z = vabs(x) * 0.707106781f;
    vfloat tail = vpolynomial(1 / (1 + 0.3275911f * z), series, TTS_COUNT(series)) * vexp(-z * z);
    return vmax(x, vset(0)) - 0.5f * vabs(x) * tail;
}

static void layer_norm(float *x, size_t nrows, size_t width, const float *gain, const float *bias,
                       bool gelu)
{
    for (; nrows--; x += TTS_ROUND_UP(width, TTS_PANEL)) {
        vfloat mean, scale = moments(x, width, &mean);
        for (size_t i = 0; i < width; i += LANES) {
            vfloat y = vfma((vload(x + i) - mean) * scale, vload(gain + i), vload(bias + i));
            vstore(x + i, gelu ? vgelu(y) : y);
        }
    }
}

/* The logistic function of x is 1 over this. */
INLINE vfloat vinverse_sigmoid(vfloat x)
{
    return vexp(vmin(-x, vset(30))) + 1;
}

/* tanh(x) / divisor, with one division. */
INLINE vfloat vtanh_over(vfloat x, vfloat divisor)
{
    vfloat rise = vexp(vmin(2 * x, vset(30)));
    return (rise - 1) / ((rise + 1) * divisor);
}

static void gate(float *y, const float *a, const float *b, size_t count)
{
    for (size_t i = 0; i < count; i += LANES)
        vstore(y + i, vtanh_over(vload(a + i), b ? vinverse_sigmoid(vload(b + i)) : vset(1)));
}

static void lstm_update(float *hidden, float *cell, const float *gates, size_t width)
{
    const float *input = gates, *output = input + width, *forget = output + width,
                *candidate = forget + width;
    for (size_t i = 0; i < width; i += LANES) {
        vfloat kept = vload(cell + i) / vinverse_sigmoid(vload(forget + i));
        vfloat added = vtanh_over(vload(candidate + i), vinverse_sigmoid(vload(input + i)));
        vstore(cell + i, kept + added);
    }
    gate(hidden, cell, output, width);
}

/* (1 + tanh(u)) / 2 is the logistic function of 2 u. */
static void gelu_tanh(float *x, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        vfloat value = vload(x + i);
        vfloat twice_u = value * vfma(value * value, vset(0.0713548163f), vset(1.59576912f));
        vstore(x + i, value / vinverse_sigmoid(twice_u));
    }
}

/* The rows are read in order, and the sums stay in the L1 cache. */
static void column_moments(float *means, float *squares, const float *x, size_t nrows, size_t width)
{
    const float *end = x + nrows * width;
    memset(means, 0, width * sizeof *means);
    memset(squares, 0, width * sizeof *squares);
    for (const float *row = x; row < end; row += width)
        for (size_t i = 0; i < width; i += LANES)
            vstore(means + i, vload(means + i) + vload(row + i));
    for (size_t i = 0; i < width; i += LANES)
        vstore(means + i, vload(means + i) / (float)nrows);
    for (const float *row = x; row < end; row += width) {
        for (size_t i = 0; i < width; i += LANES) {
            vfloat away = vload(row + i) - vload(means + i);
            vstore(squares + i, vfma(away, away, vload(squares + i)));
        }
    }
}

static void modulate(float *y, const float *x, size_t nrows, size_t width,
                     const struct tts_modulation *how)
{
    const struct tts_modulation m = *how;
    for (; nrows--; x += width, y += width) {
        for (size_t i = 0; i < width; i += LANES) {
            vfloat value = vfma(vload(x + i), vload(m.gain + i), vload(m.bias + i));
            if (m.alpha) {
                vfloat sine = vsinpi(value * vload(m.alpha + i) * (float)(1 / TTS_PI));
                vstore(y + i, vfma(sine * sine, vload(m.inverse_alpha + i), value));
            } else {
                vstore(y + i, vmax(value, value * m.slope));
            }
        }
    }
}
