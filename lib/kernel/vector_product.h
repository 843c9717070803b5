/* Part of vector.h: products with a matrix. */

/* A lone row takes this many vectors at once, so that no sum waits for the one before. */
enum { ROW_VECS = 8 };

/* The arguments of one matrix product, which all its tiles share. */
struct product {
    float *y;
    const char *x; /* cells, like the matrix's: a float or four bytes */
    size_t y_stride, x_stride, nsteps;
    const struct tts_range *ranges; /* null if the matrix's scale and bias suffice */
    const struct tts_matrix *matrix;
    enum tts_store store;
    size_t ntaps, dilation;
    const float *addend; /* laid out as y is; or null */
};

/* In what follows, the counts of rows and vectors and `int8` are constants after inlining, so that
 * the sums stay in registers. */

INLINE vint vbroadcast(const char *cell)
{
    int32_t bits;
    memcpy(&bits, cell, sizeof bits);
    return bits + (vint){};
}

/* Each of these adds the products of the cells at x, in rows x_bytes apart, and at w[v] + at. */

INLINE void add_floats(vfloat sums[][ROW_VECS], const char *x, size_t x_bytes, const float **w,
                       size_t at, size_t nrows, size_t nvecs)
{
    vfloat weights[ROW_VECS];
    FOR_UNROLLED (size_t v = 0; v < nvecs; v++)
        weights[v] = vload(w[v] + at);
    FOR_UNROLLED (size_t r = 0; r < nrows; r++)
        FOR_UNROLLED (size_t v = 0; v < nvecs; v++)
            sums[r][v] = vfma((vfloat)vbroadcast(x + r * x_bytes), weights[v], sums[r][v]);
}

#if DOT_IS_GROUPED
enum { STEPS_AT_ONCE = TTS_GROUP };

INLINE void add_bytes(vint dots[][ROW_VECS], [[maybe_unused]] vint *totals, const char *x,
                      size_t x_bytes, const float **w, size_t at, size_t nrows, size_t nvecs)
{
    vshort parts[TILE_ROWS][ROW_VECS];
    FOR_UNROLLED (size_t step = 0; step < TTS_GROUP; step++, x += 4, at += TTS_PANEL) {
        vint weights[ROW_VECS];
        FOR_UNROLLED (size_t v = 0; v < nvecs; v++)
            weights[v] = vload_int(w[v] + at);
        FOR_UNROLLED (size_t r = 0; r < nrows; r++) {
            vint cell = vbroadcast(x + r * x_bytes);
            FOR_UNROLLED (size_t v = 0; v < nvecs; v++) {
                parts[r][v] = vpairs(cell, weights[v]) + (step ? parts[r][v] : (vshort){});
                /* Without this, GCC does all the multiplying first and spills the products. */
                __asm__ volatile("" : "+x"(parts[r][v]));
            }
        }
    }
    FOR_UNROLLED (size_t v = 0; v < nvecs; v++)
        FOR_UNROLLED (size_t r = 0; r < nrows; r++)
            dots[r][v] += vwiden(parts[r][v], vload_int(w[v] + at));
}
#else
enum { STEPS_AT_ONCE = 1 };

/* With `totals`, 128 is subtracted from each input, and the weights are summed there to undo it. */
INLINE void add_bytes(vint dots[][ROW_VECS], vint *totals, const char *x, size_t x_bytes,
                      const float **w, size_t at, size_t nrows, size_t nvecs)
{
    vint weights[ROW_VECS];
    FOR_UNROLLED (size_t v = 0; v < nvecs; v++) {
        weights[v] = vload_int(w[v] + at);
        if (totals)
            totals[v] = vdot(totals[v], 0x01010101 + (vint){}, weights[v]);
    }
    FOR_UNROLLED (size_t r = 0; r < nrows; r++) {
        vint cell = vbroadcast(x + r * x_bytes) ^ (totals ? ~0x7F7F7F7F : 0);
        FOR_UNROLLED (size_t v = 0; v < nvecs; v++)
            dots[r][v] = vdot(dots[r][v], cell, weights[v]);
    }
}
#endif

/* Makes nrows rows of nvecs vectors of outputs. */
INLINE void tile(const struct product *p, size_t row, size_t out, size_t nrows, size_t nvecs,
                 bool int8)
{
    const struct tts_matrix *m = p->matrix;
    const float *w[ROW_VECS];
    vfloat sums[TILE_ROWS][ROW_VECS];
    vint dots[TILE_ROWS][ROW_VECS], totals[ROW_VECS];
    /* A signed product cannot take inputs of eight bits as they are. */
    const bool recentred = DOT_IS_SIGNED && int8 && !p->ranges;
    FOR_UNROLLED (size_t v = 0; v < nvecs; v++) {
        size_t j = out + v * LANES;
        w[v] = (const float *)m->cells + j / TTS_PANEL * m->panel_stride + j % TTS_PANEL;
        totals[v] = (vint){};
        FOR_UNROLLED (size_t r = 0; r < nrows; r++) {
            sums[r][v] = vset(0);
            dots[r][v] = (vint){};
        }
    }
    const size_t x_bytes = 4 * p->x_stride;
    const size_t stride =
        int8 ? (size_t)(STEPS_AT_ONCE + DOT_IS_GROUPED) * TTS_PANEL : m->step_stride;
    size_t at = 0, tap = 0;
    /* Large weights come from far memory, which the first tile of each strip would wait for. So the
     * tiles of a strip take turns to fetch the panels after it, a cache line at each step. */
    const bool prefetches = int8 && p->ranges && nrows > 1;
    const size_t panel_bytes = 4 * m->panel_stride;
    uintptr_t ahead = (uintptr_t)w[nvecs - 1] + panel_bytes +
                      row / TILE_ROWS * (panel_bytes / (STEPS_AT_ONCE + DOT_IS_GROUPED));
    do {
        const char *x = p->x + (row + tap * p->dilation) * x_bytes, *end = x + 4 * p->nsteps;
        do {
            if (int8)
                add_bytes(dots, recentred ? totals : nullptr, x, x_bytes, w, at, nrows, nvecs);
            else
                add_floats(sums, x, x_bytes, w, at, nrows, nvecs);
            at += stride;
            if (prefetches) {
                __builtin_prefetch((const void *)ahead, 0, 2); // NOLINT(performance-no-int-to-ptr)
                ahead += 64;
            }
        } while ((x += int8 ? 4 * STEPS_AT_ONCE : 4) < end);
    } while (++tap < p->ntaps);
    FOR_UNROLLED (size_t i = 0; i < nrows * nvecs; i++)
        if (recentred)
            dots[i / nvecs][i % nvecs] += 128 * totals[i % nvecs];

    const enum tts_store store = p->store;
    const size_t y_stride = p->y_stride;
    const struct tts_range *ranges = int8 && p->ranges ? p->ranges + row : nullptr;
    float *y = p->y + row * y_stride + out;
    FOR_UNROLLED (size_t v = 0; v < nvecs; v++) {
        size_t j = out + v * LANES;
        vfloat bias = int8 || m->bias ? vload(m->bias + j) : vset(0);
        vfloat scale = int8 ? vload(m->scale + j) : bias, total = ranges ? vload(m->sum + j) : bias;
        FOR_UNROLLED (size_t r = 0; r < nrows; r++)
            sums[r][v] = ranges ? vfma(vto_float(dots[r][v]), scale * ranges[r].step,
                                       vfma(total, vset(ranges[r].low), bias))
                         : int8 ? vfma(vto_float(dots[r][v]), scale, bias)
                                : sums[r][v] + bias;
    }
    if (p->addend) {
        const float *addend = p->addend + row * y_stride + out;
        FOR_UNROLLED (size_t i = 0; i < nrows * nvecs; i++)
            sums[i / nvecs][i % nvecs] += vload(addend + i / nvecs * y_stride + i % nvecs * LANES);
    }
    if (store == TTS_STORE_ADD) {
        FOR_UNROLLED (size_t i = 0; i < nrows * nvecs; i++) {
            float *to = y + i / nvecs * y_stride + i % nvecs * LANES;
            vstore(to, sums[i / nvecs][i % nvecs] + vload(to));
        }
    } else {
        vfloat least = vset(store == TTS_STORE_RELU ? 0 : -INFINITY);
        FOR_UNROLLED (size_t i = 0; i < nrows * nvecs; i++)
            vstore(y + i / nvecs * y_stride + i % nvecs * LANES,
                   vmax(sums[i / nvecs][i % nvecs], least));
    }
}

/* One strip of the weights stays in the L1 cache while it is applied to all the rows. */
INLINE void strip(const struct product *p, size_t nrows, size_t out, size_t nvecs, bool int8)
{
    size_t row = 0;
    for (; row + TILE_ROWS <= nrows; row += TILE_ROWS)
        tile(p, row, out, TILE_ROWS, nvecs, int8);
    FOR_UNROLLED (size_t count = 4; count; count /= 2) {
        if (count < TILE_ROWS && row + count <= nrows) {
            tile(p, row, out, count, nvecs, int8);
            row += count;
        }
    }
}

INLINE void strips(const struct product *p, size_t nrows, bool int8)
{
    static_assert(TILE_ROWS <= 8 && TILE_VECS <= 3, "the leftovers below cover no more");
    size_t out = 0, left = p->matrix->nout / LANES;
    for (; nrows == 1 && left >= ROW_VECS; left -= ROW_VECS, out += (size_t)ROW_VECS * LANES)
        tile(p, 0, out, 1, ROW_VECS, int8);
    /* A strip of one vector is slow, so the last four go as two and two. */
    for (; left >= TILE_VECS && left != 4; left -= TILE_VECS, out += (size_t)TILE_VECS * LANES)
        strip(p, nrows, out, TILE_VECS, int8);
    for (; left >= 2; left -= 2, out += (size_t)2 * LANES)
        strip(p, nrows, out, 2, int8);
    if (left)
        strip(p, nrows, out, 1, int8);
}

static void multiply(float *y, size_t y_stride, const float *x, size_t x_stride, size_t nrows,
                     const struct tts_matrix *m, enum tts_store store)
{
    struct product p = {y, (const char *)x, y_stride,  x_stride, m->nin, nullptr,
                        m, store,           .ntaps = 1};
    strips(&p, nrows, false);
}

[[gnu::nonnull]] static void multiply_int8(float *y, size_t y_stride, const uint8_t *x,
                                           const struct tts_range *ranges, size_t nrows,
                                           const struct tts_matrix *m, enum tts_store store)
{
    struct product p = {y, (const char *)x, y_stride,  m->nin / 4, m->nin / 4, ranges,
                        m, store,           .ntaps = 1};
    strips(&p, nrows, true);
}

static void convolve(float *y, const void *x, size_t nrows, const struct tts_convolution *layer,
                     const float *addend, enum tts_store store)
{
    const struct tts_matrix *m = &layer->matrix;
    size_t ncells = m->nin / layer->ntaps / (layer->int8 ? 4 : 1);
    struct product p = {y, x,     m->nout,      ncells,          ncells, nullptr,
                        m, store, layer->ntaps, layer->dilation, addend};
    if (layer->int8)
        strips(&p, nrows, true);
    else
        strips(&p, nrows, false);
}

static void form_terms(uint8_t *y, const uint8_t *x, size_t width, const size_t *firsts,
                       size_t count, const struct tts_term *terms, size_t nterms)
{
    /* No byte carries into the next; and 128 - b is 127 - b, which flips its bits, and one more. */
    for (size_t t = 0; t < nterms; t++) {
        const uint8_t *a = x + terms[t].a * width, *b = x + terms[t].b * width;
        const uint32_t ones = terms[t].minus ? 0x01010101 : 0;
        for (size_t i = 0; i < width; i += sizeof(vuint)) {
            for (size_t pair = 0; pair < count; pair++) {
                size_t at = firsts[pair] * width + i;
                vuint sum = (vuint)vload_int(a + at) + ((vuint)vload_int(b + at) ^ 127 * ones);
                sum += ones;
                memcpy(y + (pair * nterms + t) * width + i, &sum, sizeof sum);
            }
        }
    }
}

static void join_pairs(const struct tts_pairs *to, const float *parts, const size_t *firsts,
                       size_t count)
{
    const struct tts_pairs p = *to;
    const size_t stride = count * p.width;
    for (size_t pair = 0; pair < count; pair++, parts += p.width) {
        const size_t first = firsts[pair], nrows = first + p.apart < p.nrows ? 2 : 1;
        for (size_t i = 0; i < p.width; i += LANES) {
            vfloat shared = vload(parts + TTS_SHARED_PART * stride + i), bias = vload(p.bias + i);
            vfloat opposed = vload(parts + TTS_OPPOSED_PART * stride + i);
            FOR_UNROLLED (size_t r = 0; r < 2; r++) {
                if (r == nrows)
                    break;
                size_t at = (first + r * p.apart) * p.width + i;
                vfloat sum =
                    vload(parts + r * stride + i) + (r ? shared - opposed : shared + opposed);
                sum = vfma(sum, vset(p.step), p.addend ? bias + vload(p.addend + at) : bias);
                vstore(p.y + at, p.store == TTS_STORE_ADD ? sum + vload(p.y + at) : sum);
            }
        }
    }
}

static void add_units(float *y, const float *x, const struct tts_units *units,
                      const uint16_t *chosen, size_t count)
{
    enum { AT_ONCE = 4 }; /* so that no sum waits for the one before */
    const size_t nin = units->nin, nout = units->nout;
    for (size_t first = 0; first < count; first += AT_ONCE) {
        const float *rows[AT_ONCE];
        vfloat sums[AT_ONCE];
        FOR_UNROLLED (size_t u = 0; u < AT_ONCE; u++) {
            rows[u] = units->rows + chosen[TTS_MIN(first + u, count - 1)] * (nin + nout);
            sums[u] = vset(0);
        }
        for (size_t i = 0; i < nin; i += LANES)
            FOR_UNROLLED (size_t u = 0; u < AT_ONCE; u++)
                sums[u] = vfma(vload(x + i), vload(rows[u] + i), sums[u]);
        for (size_t u = 0; u < TTS_MIN(count - first, AT_ONCE); u++) {
            vfloat value = vacross(vadd, sums[u]) + units->bias[chosen[first + u]];
            for (size_t i = 0, end = value[0] > 0 ? nout : 0; i < end; i += LANES)
                vstore(y + i, vfma(value, vload(rows[u] + nin + i), vload(y + i)));
        }
    }
}
