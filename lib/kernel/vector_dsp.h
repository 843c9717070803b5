/* Part of vector.h: the kernels of the vocoder and of the output. */

enum { HALF = TTS_FFT / 2 };

struct vcomplex {
    vfloat re, im;
};

INLINE struct vcomplex rotate(struct vcomplex x, vfloat c, vfloat s)
{
    return (struct vcomplex){vfma(x.re, c, -(x.im * s)), vfma(x.re, s, x.im * c)};
}

/* In place, on x[0], x[stride], x[2 * stride] and x[3 * stride]. */
INLINE void fft4(struct vcomplex *x, size_t stride)
{
    struct vcomplex a = x[0], b = x[stride], c = x[2 * stride], d = x[3 * stride];
    struct vcomplex sum = {a.re + c.re, a.im + c.im}, diff = {a.re - c.re, a.im - c.im};
    struct vcomplex odd_sum = {b.re + d.re, b.im + d.im}, odd_diff = {b.re - d.re, b.im - d.im};
    x[0] = (struct vcomplex){sum.re + odd_sum.re, sum.im + odd_sum.im};
    x[stride] = (struct vcomplex){diff.re + odd_diff.im, diff.im - odd_diff.re};
    x[2 * stride] = (struct vcomplex){sum.re - odd_sum.re, sum.im - odd_sum.im};
    x[3 * stride] = (struct vcomplex){diff.re - odd_diff.im, diff.im + odd_diff.re};
}

/* Transforms LANES columns of a 16 x 16 square in place, and twiddles them if `twiddle`. */
INLINE void fft16(float *re, float *im, size_t column, bool twiddle, const struct tts_fft_tables *t)
{
    struct vcomplex x[16];
    FOR_UNROLLED (size_t i = 0; i < 4; i++) {
        FOR_UNROLLED (size_t row = i; row < 16; row += 4)
            x[row] =
                (struct vcomplex){vload(re + 16 * row + column), vload(im + 16 * row + column)};
        fft4(x + i, 4);
        FOR_UNROLLED (size_t k = 1; k < 4; k++)
            if (i)
                x[i + 4 * k] = rotate(x[i + 4 * k], vset(t->grid_cos[4 * i][4 * k]),
                                      vset(t->grid_sin[4 * i][4 * k]));
    }
    FOR_UNROLLED (size_t i = 0; i < 4; i++) {
        fft4(x + 4 * i, 1);
        FOR_UNROLLED (size_t k = 0; k < 4; k++) {
            size_t row = i + 4 * k;
            struct vcomplex y = x[4 * i + k];
            if (twiddle && row)
                y = rotate(y, vload(t->grid_cos[row] + column), vload(t->grid_sin[row] + column));
            vstore(re + 16 * row + column, y.re);
            vstore(im + 16 * row + column, y.im);
        }
    }
}

INLINE void transpose16(float *y, const float *x)
{
    for (size_t row = 0; row < 16; row += LANES) {
        for (size_t column = 0; column < 16; column += LANES) {
            vfloat square[LANES];
            FOR_UNROLLED (size_t i = 0; i < LANES; i++)
                square[i] = vload(x + 16 * (row + i) + column);
            vtranspose(square);
            FOR_UNROLLED (size_t i = 0; i < LANES; i++)
                vstore(y + 16 * (column + i) + row, square[i]);
        }
    }
}

/* 256 complex points, as a square: columns, twiddle, transpose, columns. Input and output are both
 * in natural order. Overwrites the input. Swapping re and im on both sides gives the inverse. */
static void fft256(float *y_re, float *y_im, float *re, float *im, const struct tts_fft_tables *t)
{
    for (size_t column = 0; column < 16; column += LANES)
        fft16(re, im, column, true, t);
    transpose16(y_re, re);
    transpose16(y_im, im);
    for (size_t column = 0; column < 16; column += LANES)
        fft16(y_re, y_im, column, false, t);
}

/* A real signal is transformed as a complex one of half the length, whose real parts are its even
 * samples. This converts that spectrum to the real signal's (sign 1) or back (sign -1):
 *     y[k] = (a + b) / 2 - i sign w^(sign k) (a - b) / 2,  a = x[k], b = conj x[HALF - k] */
INLINE void convert_real_spectrum(struct tts_spectrum *y, const struct tts_spectrum *x, float sign,
                                  const struct tts_fft_tables *t)
{
    const vint backward = LANES - 1 - vlanes();
    for (size_t k = 0; k < HALF; k += LANES) {
        size_t mirror = HALF - k - (LANES - 1);
        vfloat a_re = vload(x->re + k), b_re = vpermute(vload(x->re + mirror), backward);
        vfloat a_im = vload(x->im + k), b_im = -vpermute(vload(x->im + mirror), backward);
        if (k == 0 && sign < 0) { /* a real signal has no imaginary part at either end */
            a_im = vselect(vlanes() == 0, vset(0), a_im);
            b_im = vselect(vlanes() == 0, vset(0), b_im);
        }
        struct vcomplex odd = rotate((struct vcomplex){a_re - b_re, a_im - b_im}, vload(t->sin + k),
                                     vload(t->cos + k) * -sign);
        vstore(y->re + k, (a_re + b_re + odd.re) * 0.5f);
        vstore(y->im + k, (a_im + b_im + odd.im) * 0.5f);
    }
}

static void analyse(struct tts_spectrum *y, const float *x, const struct tts_fft_tables *t)
{
    alignas(64) struct tts_spectrum packed;
    for (size_t i = 0; i < TTS_FFT; i += (size_t)2 * LANES) {
        vfloat even, odd;
        vunzip(vload(x + i) * vload(t->window + i),
               vload(x + i + LANES) * vload(t->window + i + LANES), &even, &odd);
        vstore(y->re + i / 2, even);
        vstore(y->im + i / 2, odd);
    }
    fft256(packed.re, packed.im, y->re, y->im, t);
    packed.re[HALF] = packed.re[0];
    packed.im[HALF] = packed.im[0];
    convert_real_spectrum(y, &packed, 1, t);
    for (size_t k = HALF; k < TTS_PADDED_BINS; k += LANES) {
        vstore(y->re + k, vset(0));
        vstore(y->im + k, vset(0));
    }
    y->re[HALF] = packed.re[0] - packed.im[0];
}

static void synthesise(float *y, const struct tts_spectrum *x, float gain,
                       const struct tts_fft_tables *t)
{
    alignas(64) struct tts_spectrum packed, samples;
    convert_real_spectrum(&packed, x, -1, t);
    fft256(samples.im, samples.re, packed.im, packed.re, t);
    for (size_t i = 0; i < TTS_FFT; i += (size_t)2 * LANES) {
        vfloat pair[2];
        vzip(vload(samples.re + i / 2), vload(samples.im + i / 2), &pair[0], &pair[1]);
        FOR_UNROLLED (size_t v = 0; v < 2; v++) {
            size_t at = i + v * LANES;
            vstore(y + at, vfma(pair[v], vload(t->window + at) * (gain / HALF), vload(y + at)));
        }
    }
}

/* nterms is a constant after inlining. */
INLINE void excite_with_terms(float *pulses, float *steady, float *pulsed, size_t count,
                              const struct tts_glide *glide, size_t nterms)
{
    /* The phase is a geometric series, so no sample waits for the one before: with g(z) for
     * (exp(z) - 1) / z, the first n steps add up to cycles * n * g(growth * n) / g(-growth). */
    const float *series = inverse_factorials + 1;
    const vfloat start = vset(glide->phase), cycles_before = vset(glide->cycles);
    const vfloat per_step = cycles_before / vpolynomial(vset(-glide->growth), series, 4);
    const float growth = glide->growth;
    const uint32_t noise_at = glide->noise_at;
    for (size_t i = 0; i < count; i += LANES) {
        vfloat n = vcount_from(i + 1), z = n * growth, g = vpolynomial(z, series, nterms);
        vfloat cycles = vfma(z * g, cycles_before, cycles_before);
        vfloat phase = vfma(n * g, per_step, start);
        phase = vmax(vabs(phase - vround(phase)), vset(1e-9f));
        vfloat sine = vsinpi(phase), width = vfma(vfloor(0.5f / cycles), vset(2), vset(1));
        vstore(pulses + i, (vsinpi(width * phase) / sine - 1) * vsqrt(cycles));

        vuint bits = (vuint)vlanes() + (noise_at + (uint32_t)i);
        bits = (bits ^ bits >> 16) * TTS_SCRAMBLE_A;
        bits = (bits ^ bits >> 15) * TTS_SCRAMBLE_B;
        bits ^= bits >> 15;
        vint sums = (vint)((bits & 0x00FF00FF) + (bits >> 8 & 0x00FF00FF));
        vfloat cos_squared = vfma(-sine, sine, vset(1));
        vstore(steady + i, vto_float((sums & 0xFFFF) - 255) * TTS_NOISE_SCALE);
        vstore(pulsed + i,
               vto_float((sums >> 16) - 255) * (2 * TTS_NOISE_SCALE) * (cos_squared * cos_squared));
    }
}

static void excite(float *pulses, float *steady, float *pulsed, size_t count,
                   const struct tts_glide *glide)
{
    /* The pitch seldom moves by a tenth in one stretch, and below that the series is soon exact. */
    if (fabsf(glide->growth) * (float)count < 0.1f)
        excite_with_terms(pulses, steady, pulsed, count, glide, 5);
    else
        excite_with_terms(pulses, steady, pulsed, count, glide, TTS_COUNT(inverse_factorials) - 1);
}

/* A filter need be no more exact than 16-bit samples are. So these two use short minimax
 * polynomials, which are good to a part in 100,000. */

/* Its range is that of vexp. */
INLINE vfloat filter_gain(vfloat nepers)
{
    static const float series[] = {0.999999261f, 0.693121814f, 0.240247449f, 0.0559178639f,
                                   0.00957010188f};
    vfloat octaves = vmax(nepers, vset(-60)) * 1.44269504f;
    vint twos = vto_int(octaves);
    vfloat rest = vpolynomial(octaves - vto_float(twos), series, TTS_COUNT(series));
    return (vfloat)((vuint)rest + ((vuint)twos << 23));
}

INLINE struct vcomplex from_polar(vfloat gain, vfloat radians)
{
    static const float cosine[] = {0.999993303f, -4.93393825f, 4.04128563f, -1.22213107f};
    static const float sine[] = {3.14158202f, -5.16714279f, 2.54189899f, -0.554636078f};
    vfloat half_turns = radians * (float)(1 / TTS_PI);
    vint whole = vto_int(half_turns);
    vfloat rest = half_turns - vto_float(whole), square = rest * rest;
    gain = (vfloat)((vuint)gain ^ (vuint)whole << 31); /* each half turn changes the sign */
    return (struct vcomplex){gain * vpolynomial(square, cosine, TTS_COUNT(cosine)),
                             gain * rest * vpolynomial(square, sine, TTS_COUNT(sine))};
}

/* A vector of bins meets at most LANES knots, so one load holds all that lie below them. */
INLINE vfloat interpolate(const float *curve, vint below, vfloat fraction)
{
    vfloat low = vpermute(vload(curve), below), high = vpermute(vload(curve + 1), below);
    return vfma(fraction, high - low, low);
}

INLINE struct vcomplex load_bins(const struct tts_spectrum *x, size_t k)
{
    return (struct vcomplex){vload(x->re + k), vload(x->im + k)};
}

INLINE struct vcomplex add_scaled(struct vcomplex sum, struct vcomplex x, vfloat gain)
{
    return (struct vcomplex){vfma(x.re, gain, sum.re), vfma(x.im, gain, sum.im)};
}

static void shape(struct tts_spectrum *y, const struct tts_sources *sources,
                  const struct tts_filters *filters, const struct tts_knots *knots)
{
    const struct tts_sources x = *sources;
    const struct tts_filters f = *filters;
    for (size_t k = 0; k < TTS_PADDED_BINS; k += LANES) {
        int32_t first = knots->below[k];
        vint below = vload_int(knots->below + k) - first;
        vfloat fraction = vload(knots->fraction + k);
        vfloat noise = filter_gain(interpolate(f.noise_gain + first, below, fraction));
        struct vcomplex sum = {};
        if (f.voiced != 0) {
            vfloat pulses = filter_gain(interpolate(f.pulse_gain + first, below, fraction));
            vfloat pulsed = filter_gain(interpolate(f.pulsed_noise_gain + first, below, fraction));
            vfloat phase = vload(f.phase + k) + interpolate(f.pulse_phase + first, below, fraction);
            struct vcomplex filter = from_polar(pulses * f.voiced, phase);
            sum = rotate(load_bins(x.pulses, k), filter.re, filter.im);
            sum = add_scaled(sum, load_bins(x.pulsed_noise, k), pulsed * f.voiced);
        }
        sum = add_scaled(sum, load_bins(x.noise, k), noise);
        vstore(y->re + k, sum.re);
        vstore(y->im + k, sum.im);
    }
}

static float peak(const float *x, size_t count)
{
    vfloat top = vset(0);
    for (size_t i = 0; i < count; i += LANES)
        top = vmax(vabs(vload(x + i)), top);
    return vacross(vmax, top)[0];
}

static void to_int16(int16_t *y, const float *x, size_t count, float gain, float slope)
{
    for (size_t i = 0; i < count; i += LANES) {
        vfloat value = vload(x + i) * (gain + vcount_from(i) * slope);
        vfloat held = vmin(vmax(value, vset(-32767)), vset(32767));
        vstore_int16(y + i, vto_int(held) & (vabs(value) <= INFINITY));
    }
}
