#include "nn/sequence.h"

#include <string.h>

#include "base/cache.h"

enum { GATHERED_MAX = TTS_NN_MANY_ROWS * TTS_WIDTH_MAX, TILES_IN_PIECE = 4 };

bool tts_sequence_shape(struct tts_nn *nn, struct tts_sequence *x, size_t count, size_t width)
{
    x->count = count;
    x->width = width;
    if (count * width > x->capacity && tts_nn_goes_on(nn)) {
        /* Pages that are not touched cost nothing, and the room saves most later growth. */
        size_t capacity = 2 * count * width;
        tts_nn_free(nn, x->rows, x->capacity * sizeof *x->rows);
        x->rows = tts_nn_alloc(nn, capacity * sizeof *x->rows);
        x->capacity = x->rows ? capacity : 0;
    }
    return tts_nn_goes_on(nn);
}

struct shared_rows {
    struct tts_nn *owner;
    pthread_t owning_thread;
    size_t nrows, piece_rows;
    tts_rows_function *function;
    const void *job;
    atomic_bool failed; /* a helping thread had no memory for its scratch */
};

static bool add_gathered(struct tts_nn *nn)
{
    if (!nn->gathered)
        nn->gathered = tts_nn_alloc(nn, GATHERED_MAX * sizeof(float));
    return nn->gathered;
}

static enum tts_status load_scratch(void *nn, const void *, struct tts_error *err)
{
    TTS_TRY(tts_nn_init(nn, err));
    return add_gathered(nn) ? TTS_OK : TTS_NO_MEMORY(err);
}

static void release_scratch(void *nn)
{
    tts_nn_release(nn);
}

static void do_piece(void *self, size_t piece)
{
    static const struct tts_cache_kind kind = {sizeof(struct tts_nn), load_scratch, release_scratch,
                                               .exclusive = true};
    struct shared_rows *s = self;
    size_t first = piece * s->piece_rows, count = TTS_MIN(s->nrows - first, s->piece_rows);
    if (tts_nn_cancelled(s->owner))
        return;
    if (pthread_equal(pthread_self(), s->owning_thread)) {
        s->function(s->owner, s->job, first, count);
        return;
    }
    struct tts_nn *scratch =
        tts_cache_get(&tts_shared_cache, &kind, "", 0, nullptr, &(struct tts_error){});
    if (!scratch) {
        atomic_store(&s->failed, true);
        return;
    }
    scratch->setup = s->owner->setup;
    s->function(scratch, s->job, first, count);
    tts_cache_put(scratch);
}

void tts_share_rows(struct tts_nn *nn, size_t nrows, size_t piece_rows, tts_rows_function *function,
                    const void *job)
{
    if (!tts_nn_goes_on(nn) || !add_gathered(nn))
        return;
    struct shared_rows shared = {nn, pthread_self(), nrows, piece_rows, function, .job = job};
    size_t npieces = (nrows + piece_rows - 1) / piece_rows;
    if (npieces > 1 && nn->setup->share_work)
        nn->setup->share_work(nn->setup, npieces, do_piece, &shared);
    else
        for (size_t piece = 0; piece < npieces; piece++)
            do_piece(&shared, piece);
    if (atomic_load(&shared.failed))
        nn->failed = true;
}

size_t tts_even_piece(size_t nrows)
{
    enum { PAIR = 2 * TTS_NN_MANY_ROWS, TILE = 8 };
    size_t npieces = 2 * (nrows / PAIR + 1);
    return TTS_ROUND_UP(nrows / npieces + 1, TILE);
}

/* Copies count rows from `first`, modulated, with zeros for those that lie outside. */
static void gather(struct tts_nn *nn, float *y, const struct tts_input *input, ptrdiff_t first,
                   size_t count)
{
    const struct tts_sequence *x = input->x;
    size_t width = x->width, nbefore = first < 0 ? (size_t)-first : 0;
    size_t begin = first < 0 ? 0 : (size_t)first,
           ninside = TTS_MIN(count - nbefore, x->count - begin);
    memset(y, 0, nbefore * width * sizeof *y);
    y += nbefore * width;
    if (input->modulation)
        nn->kernels->modulate(y, tts_sequence_row(x, begin), ninside, width, input->modulation);
    else
        memcpy(y, tts_sequence_row(x, begin), ninside * width * sizeof *y);
    memset(y + ninside * width, 0, (count - nbefore - ninside) * width * sizeof *y);
}

/* The same, at twice the rate. An even row is made of one input row, and an odd one of two. */
static void gather_doubled(struct tts_nn *nn, float *y, const struct tts_input *input,
                           ptrdiff_t first, size_t count)
{
    size_t width = input->x->width;
    const float *taps = input->doubling->taps, *bias = input->doubling->bias;
    const float *restrict here = nn->hidden, *restrict after = here + width;
    for (ptrdiff_t row = first; count--; row++, y += width) {
        if (row < 0 || (size_t)row >= 2 * input->x->count) {
            memset(y, 0, width * sizeof *y);
            continue;
        }
        gather(nn, nn->hidden, input, row / 2, 2);
        for (size_t i = 0; i < width; i++)
            y[i] = bias[i] + (row % 2 ? taps[2 * width + i] * here[i] + taps[i] * after[i]
                                      : taps[width + i] * here[i]);
    }
}

struct layer_job {
    const struct tts_linear *linear;
    const struct tts_dilated *dilated;
    struct tts_input input;
    float *y;
    const float *addend;
    enum tts_store store;
};

static void run_linear(struct tts_nn *nn, const void *self, size_t first, size_t count)
{
    const struct layer_job *job = self;
    const struct tts_input *input = &job->input;
    size_t ntaps = job->linear->ntaps;
    const float *x = nn->gathered;
    if (ntaps == 1 && !input->modulation && !input->doubling)
        x = tts_sequence_row(input->x, first);
    else
        (input->doubling ? gather_doubled : gather)(
            nn, nn->gathered, input, (ptrdiff_t)first - (ptrdiff_t)(ntaps / 2), count + ntaps - 1);
    tts_linear_run(nn, job->linear, job->y + first * job->linear->matrix.nout, x, input->x->width,
                   count, job->store);
}

void tts_sequence_linear(struct tts_nn *nn, const struct tts_linear *layer, struct tts_sequence *y,
                         struct tts_input input, enum tts_store store)
{
    size_t nrows = input.doubling ? 2 * input.x->count : input.x->count;
    if (store != TTS_STORE_ADD)
        tts_sequence_shape(nn, y, nrows, layer->matrix.nout);
    tts_share_rows(nn, nrows, tts_even_piece(nrows), run_linear,
                   &(struct layer_job){layer, .input = input, y->rows, .store = store});
}

static void run_dilated(struct tts_nn *nn, const void *self, size_t first, size_t count)
{
    const struct layer_job *job = self;
    const struct tts_dilated *layer = job->dilated;
    size_t at = first * layer->nout, behind = (layer->span + 1) / 2;
    gather(nn, nn->gathered, &job->input, (ptrdiff_t)first - (ptrdiff_t)behind,
           count + layer->span);
    tts_dilated_run(nn, layer, job->y + at, nn->gathered, count,
                    job->addend ? job->addend + at : nullptr, job->store);
}

void tts_sequence_dilated(struct tts_nn *nn, const struct tts_dilated *layer,
                          struct tts_sequence *y, struct tts_input input,
                          const struct tts_sequence *addend, enum tts_store store)
{
    size_t nsteps = input.x->count + layer->span % 2;
    size_t ntiles_that_fit = (GATHERED_MAX / layer->width - layer->span) / layer->tile_rows;
    if (store != TTS_STORE_ADD)
        tts_sequence_shape(nn, y, nsteps, layer->nout);
    struct layer_job job = {
        .dilated = layer, input, y->rows, addend ? addend->rows : nullptr, store};
    tts_share_rows(nn, nsteps, TTS_MIN(ntiles_that_fit, TILES_IN_PIECE) * layer->tile_rows,
                   run_dilated, &job);
}
