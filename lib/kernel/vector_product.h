/* Part of vector.h: products with a matrix. */

/* A lone row takes this many vectors at once, so that no sum waits for the one before. */
enum { ROW_VECS = 8 };

/* Everything about one product but the place in it. */
struct product {
    float *y;
    const char *x; /* cells, like the matrix's: a float or four bytes */
    size_t y_stride, x_stride, nsteps;
    const struct tts_range *ranges; /* or NULL, if the matrix's scale and bias are all */
    const struct tts_matrix *matrix;
    enum tts_store store;
    size_t ntaps, dilation;
    const float *addend; /* laid out as y is; or NULL */
};

/* The sums of nrows rows and nvecs vectors of outputs. The counts and `int8` are constants after
 * inlining, so that the sums stay in registers. */
INLINE void tile(const struct product *p, size_t row, size_t out, size_t nrows, size_t nvecs,
                 bool int8)
{
    const struct tts_matrix *m = p->matrix;
    const float *w[ROW_VECS];
    vfloat sums[TILE_ROWS][ROW_VECS];
    vint dots[TILE_ROWS][ROW_VECS], totals[ROW_VECS];
    /* A signed product takes inputs of eight bits less 128; the weights' totals make that good. */
    const bool lowered = DOT_IS_SIGNED && int8 && !p->ranges;
    FOR_UNROLLED (size_t v = 0; v < nvecs; v++) {
        size_t j = out + v * LANES;
        w[v] = (const float *)m->cells + j / TTS_PANEL * m->panel_stride + j % TTS_PANEL;
        totals[v] = (vint){0};
        FOR_UNROLLED (size_t r = 0; r < nrows; r++) {
            sums[r][v] = vset(0);
            dots[r][v] = (vint){0};
        }
    }
    const size_t x_bytes = 4 * p->x_stride, step_stride = m->step_stride;
    size_t at = 0, tap = 0;
    do {
        const char *x = p->x + (row + tap * p->dilation) * x_bytes, *end = x + 4 * p->nsteps;
        do {
            vfloat weights[ROW_VECS];
            FOR_UNROLLED (size_t v = 0; v < nvecs; v++)
                weights[v] = vload(w[v] + at);
            FOR_UNROLLED (size_t v = 0; v < nvecs; v++)
                if (lowered)
                    totals[v] = vdot(totals[v], 0x01010101 + (vint){0}, (vint)weights[v]);
            FOR_UNROLLED (size_t r = 0; r < nrows; r++) {
                int32_t bits;
                memcpy(&bits, x + r * x_bytes, sizeof bits);
                vint cell = (bits + (vint){0}) ^ (lowered ? ~0x7F7F7F7F : 0);
                FOR_UNROLLED (size_t v = 0; v < nvecs; v++) {
                    if (int8)
                        dots[r][v] = vdot(dots[r][v], cell, (vint)weights[v]);
                    else
                        sums[r][v] = vfma((vfloat)cell, weights[v], sums[r][v]);
                }
            }
            at += step_stride;
        } while ((x += 4) < end);
    } while (++tap < p->ntaps);
    FOR_UNROLLED (size_t i = 0; i < nrows * nvecs; i++)
        if (lowered)
            dots[i / nvecs][i % nvecs] += 128 * totals[i % nvecs];

    const enum tts_store store = p->store;
    const size_t y_stride = p->y_stride;
    const struct tts_range *ranges = int8 && p->ranges ? p->ranges + row : NULL;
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

/* One strip of the weights stays in the first cache while all the rows pass it. */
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
    _Static_assert(TILE_ROWS <= 8 && TILE_VECS <= 3, "the leftovers below cover no more");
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
    struct product p = {y, (const char *)x, y_stride, x_stride, m->nin, NULL, m, store, .ntaps = 1};
    strips(&p, nrows, false);
}

__attribute__((nonnull)) static void multiply_int8(float *y, size_t y_stride, const uint8_t *x,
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
    struct product p = {y, x,     m->nout,      ncells,          ncells, NULL,
                        m, store, layer->ntaps, layer->dilation, addend};
    if (layer->int8)
        strips(&p, nrows, true);
    else
        strips(&p, nrows, false);
}
