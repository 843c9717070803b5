/* Part of vector.h: moving data, and elementary functions good to a few parts in ten million. */

/* For loops of a constant count, over arrays that must become registers. */
#define FOR_UNROLLED _Pragma("GCC unroll 32") for

INLINE vfloat vload(const float *from)
{
    vfloat x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE vint vload_int(const void *from)
{
    vint x;
    memcpy(&x, from, sizeof x);
    return x;
}

INLINE void vstore(float *to, vfloat x)
{
    memcpy(to, &x, sizeof x);
}

INLINE vfloat vset(float x)
{
    return x - (vfloat){};
}

INLINE vfloat vto_float(vint x)
{
    return __builtin_convertvector(x, vfloat);
}

/* 0, 1, 2, ... */
INLINE vint vlanes()
{
    static const int32_t lanes[TTS_PANEL] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return vload_int(lanes);
}

INLINE vfloat vcount_from(size_t first)
{
    return vto_float(vlanes() + (int32_t)first);
}

INLINE vfloat vselect(vint mask, vfloat yes, vfloat no)
{
    return (vfloat)(((vint)yes & mask) | ((vint)no & ~mask));
}

INLINE vfloat vabs(vfloat x)
{
    return (vfloat)((vint)x & INT32_MAX);
}

INLINE vfloat vadd(vfloat a, vfloat b)
{
    return a + b;
}

/* Combines all the lanes, and leaves the result in each. */
INLINE vfloat vacross(vfloat (*combine)(vfloat, vfloat), vfloat x)
{
    FOR_UNROLLED (int step = LANES / 2; step; step /= 2)
        x = combine(x, vpermute(x, vlanes() ^ step));
    return x;
}

/* rows[LANES], as a square of floats. Each round of zips moves one bit of the index. */
INLINE void vtranspose(vfloat *rows)
{
    FOR_UNROLLED (int round = 1; round < LANES; round *= 2) {
        vfloat zipped[LANES];
        FOR_UNROLLED (size_t i = 0; i < LANES / 2; i++)
            vzip(rows[i], rows[i + LANES / 2], &zipped[2 * i], &zipped[2 * i + 1]);
        FOR_UNROLLED (size_t i = 0; i < LANES; i++)
            rows[i] = zipped[i];
    }
}

/* c[0] + c[1] x + c[2] x^2 + ... */
INLINE vfloat vpolynomial(vfloat x, const float *c, size_t count)
{
    vfloat sum = vset(c[count - 1]);
    FOR_UNROLLED (size_t i = 2; i <= count; i++)
        sum = vfma(sum, x, vset(c[count - i]));
    return sum;
}

/* 1 / k!, from k = 0: the series of exp(x), and from k = 1 that of (exp(x) - 1) / x. */
static const float inverse_factorials[] = {1,
                                           1,
                                           1 / 2.f,
                                           1 / 6.f,
                                           1 / 24.f,
                                           1 / 120.f,
                                           1 / 720.f,
                                           1 / 5040.f,
                                           1 / 40320.f,
                                           1 / 362880.f,
                                           1 / 3628800.f,
                                           1 / 39916800.f,
                                           1 / 479001600.f,
                                           1 / 6227020800.f,
                                           1 / 87178291200.f};

/* x is at most 80. Below -60 the result stays put, so its products are never subnormal. */
INLINE vfloat vexp(vfloat x)
{
    x = vmax(x, vset(-60));
    vint twos = vto_int(x * 1.44269504f);
    vfloat rest = vfma(vto_float(twos), vset(-0.693147181f), x);
    return (vfloat)((vuint)vpolynomial(rest, inverse_factorials, 7) + ((vuint)twos << 23));
}

/* sin(pi x), which keeps its relative precision near the zeros. */
INLINE vfloat vsinpi(vfloat x)
{
    static const float series[] = {3.14159265f,   -5.16771278f,    2.55016404f,    -0.599264529f,
                                   0.0821458866f, -0.00737043095f, 0.000466302806f};
    vint whole = vto_int(x);
    vfloat rest = x - vto_float(whole);
    vfloat sine = rest * vpolynomial(rest * rest, series, TTS_COUNT(series));
    return (vfloat)((vuint)sine ^ (vuint)whole << 31);
}
