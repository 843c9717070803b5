/* Part of vector.h: the kernels of a network that makes one sample at a time. Each waits for the
 * one before, so it is latency that counts. */

static void multiply_sparse(float *y, const uint8_t *x, const struct tts_sparse *m)
{
    const char *cells = m->cells;
    const uint8_t *steps = m->steps, *nruns = m->nruns;
    size_t nout = m->nout;
    for (size_t out = 0; out < nout; out += TTS_BLOCK) {
        vblock sums[TTS_RUN] = {};
        for (size_t left = *nruns++; left; left--, steps += TTS_RUN) {
            FOR_UNROLLED (size_t i = 0; i < TTS_RUN; i++, cells += sizeof(vblock)) {
                int32_t inputs;
                vblock weights;
                memcpy(&inputs, x + (size_t)4 * steps[i], sizeof inputs);
                memcpy(&weights, cells, sizeof weights);
                sums[i] = vdot_block(sums[i], inputs + (vblock){}, weights);
            }
        }
        FOR_UNROLLED (size_t i = 1; i < TTS_RUN; i++)
            sums[0] += sums[i];
        memcpy(y + out, sums, sizeof *sums);
    }
    const float *scale = m->scale, *bias = m->bias;
    for (size_t i = 0; i < nout; i += LANES)
        vstore(y + i, vfma(vto_float(vload_int(y + i)), vload(scale + i), vload(bias + i)));
}

/* Lambert's continued fraction to seven terms, held just before it would pass 1. NaN gives -1. */
INLINE vfloat vtanh(vfloat x)
{
    static const float above[] = {135135, 17325, 378, 1}, below[] = {135135, 62370, 3150, 28};
    x = vmin(vmax(x, vset(-4.97f)), vset(4.97f));
    return x * vpolynomial(x * x, above, 4) / vpolynomial(x * x, below, 4);
}

INLINE vfloat vsigmoid(vfloat x)
{
    return vfma(vtanh(x * 0.5f), vset(0.5f), vset(0.5f));
}

INLINE vfloat gate_input(const struct tts_gates *g, size_t at)
{
    vfloat from = vload(g->from + at),
           feedback = vload(g->feedback[0] + at) + vload(g->feedback[1] + at);
    return vfma(vload(g->to + at) - from, vset(g->fraction), from) + feedback;
}

static void gru_update(float *state, uint8_t *levels, size_t width, const struct tts_gates *gates)
{
    /* In two passes, whose chains are short enough for the processor to overlap many. */
    const struct tts_gates g = *gates;
    alignas(vfloat) float open[TTS_WIDTH_MAX];
    for (size_t i = 0; i < 2 * width; i += LANES)
        vstore(open + i, vsigmoid(gate_input(&g, i) + vload(g.recurrent + i)));
    for (size_t i = 0, at = 2 * width; i < width; i += LANES, at += LANES) {
        vfloat candidate =
            vtanh(vfma(vload(open + i), vload(g.recurrent + at), gate_input(&g, at)));
        vfloat next = vfma(vload(open + width + i), vload(state + i) - candidate, candidate);
        vstore(state + i, next);
        vstore_bytes(levels + i, vto_int((next + 1) * (TTS_LEVELS / 2.0f)));
    }
}

/* Each lane becomes the sum of itself and those before it. */
INLINE vfloat vprefix_sum(vfloat x)
{
    FOR_UNROLLED (int step = 1; step < LANES; step *= 2)
        x += (vfloat)((vint)vpermute(x, vlanes() - step) & (vlanes() >= step));
    return x;
}

INLINE vfloat vlast(vfloat x)
{
    return vpermute(x, (vint){} + (LANES - 1));
}

/* Counts the prefix sums in x[count] that are at most `target`, capped at the last index. */
INLINE size_t count_at_most(const vfloat *x, size_t count, vfloat target)
{
    vint minus = {};
    FOR_UNROLLED (size_t i = 0; i < count; i++)
        minus += x[i] <= target;
    FOR_UNROLLED (int step = LANES / 2; step; step /= 2)
        minus += (vint)vpermute((vfloat)minus, vlanes() ^ step);
    return TTS_MIN((size_t)-minus[0], count * LANES - 1);
}

/* Combines x[count] in four chains, and then all the lanes. */
INLINE vfloat over_all(vfloat (*combine)(vfloat, vfloat), const vfloat *x, size_t count)
{
    vfloat chains[4];
    FOR_UNROLLED (size_t i = 0; i < count; i++)
        chains[i % 4] = i < 4 ? x[i] : combine(chains[i % 4], x[i]);
    return vacross(combine, combine(combine(chains[0], chains[1]), combine(chains[2], chains[3])));
}

/* Finds the vector by the running sums of the vectors, and then the lane. Nothing branches. */
static size_t sample_code(const float *logits, float floor, float quantile)
{
    enum { NVECS = TTS_CODES / LANES, NGROUPS = NVECS / LANES };
    vfloat weights[NVECS], rows[NVECS], ends[NGROUPS], total = vset(0);
    FOR_UNROLLED (size_t i = 0; i < NVECS; i++)
        weights[i] = vload(logits + i * LANES);
    vfloat top = over_all(vmax, weights, NVECS);
    FOR_UNROLLED (size_t i = 0; i < NVECS; i++)
        weights[i] = vexp(weights[i] - top);
    vfloat cut = vmin(over_all(vadd, weights, NVECS) * floor, vset(0.5f));
    FOR_UNROLLED (size_t i = 0; i < NVECS; i++)
        rows[i] = weights[i] = vmax(weights[i] - cut, vset(0));

    float begins[NVECS + 1];
    begins[0] = 0;
    FOR_UNROLLED (size_t i = 0; i < NGROUPS; i++) {
        ends[i] = total + vprefix_sum(across_each(vadd, rows + i * LANES));
        total = vlast(ends[i]);
        vstore(begins + 1 + i * LANES, ends[i]);
    }
    size_t vector = count_at_most(ends, NGROUPS, total * quantile);
    vfloat within = vprefix_sum(weights[vector]);
    return vector * LANES + count_at_most(&within, 1, total * quantile - begins[vector]);
}
