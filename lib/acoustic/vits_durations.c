/* VITS's stochastic duration predictor: a normalising flow of splines, run backward from noise. */
#include <math.h>
#include <string.h>

#include "acoustic/vits.h"

enum { BINS_MAX = 16, DILATION_MAX = 1024 };
constexpr double BOUND = 5.0;     /* beyond which a spline is the identity */
constexpr double BIN_MIN = 0.001; /* the least share of the range for a bin, and the least slope */

static void bind_separable(struct tts_separable *s, struct tts_weights *w, const char *name,
                           size_t nin, size_t width, size_t nout)
{
    TTS_BIND_LINEAR(&s->pre, w, name, "pre", .nin = nin, .nout = width, .exact = true);
    s->depth =
        tts_weights_count(w, TTS_NAME("%sconvs.convs_sep", name), ".bias", TTS_SEPARABLE_MAX);
    for (size_t i = 0; i < s->depth; i++) {
        const char *sep = TTS_NAME("%sconvs.convs_sep.%zu.", name, i);
        s->layers[i].taps = tts_depthwise_bind(w, sep, width, &s->layers[i].ntaps);
        s->layers[i].bias = tts_weights_table(w, sep, "bias", width, 1, 1);
        s->layers[i].dilation = tts_weights_number(w, sep, "dilation", DILATION_MAX);
        TTS_BIND_LINEAR(&s->layers[i].mix, w, name, TTS_NAME("convs.convs_1x1.%zu", i),
                        .nin = width, .nout = width, .exact = true);
        for (size_t j = 0; j < 2; j++)
            tts_norm_bind(&s->layers[i].norms[j], w,
                          TTS_NAME("%sconvs.norms_%zu.%zu", name, j + 1, i), width);
    }
    TTS_BIND_LINEAR(&s->proj, w, name, "proj", .nin = width, .nout = nout, .exact = true);
}

void tts_vits_durations_bind(struct tts_vits_durations *d, struct tts_weights *w,
                             const struct tts_speakers *speakers, size_t width)
{
    d->width = width;
    bind_separable(&d->conditioner, w, "dp.", width, width, width);
    tts_speakers_bind_layer(speakers, &d->cond, w, "dp.cond", width);
    /* The splines are the odd modules, last first; but module 1 cannot affect the length. */
    d->nsplines = 0;
    d->nbins = (tts_weights_size(w, "dp.flows.3.proj.bias", "", 0) + 1) / 3;
    tts_weights_require(w, d->nbins && d->nbins <= BINS_MAX, "dp.flows.3");
    for (size_t module = 2 * TTS_SPLINES_MAX + 1; module > 1; module -= 2) {
        const char *name = TTS_NAME("dp.flows.%zu.", module);
        if (tts_weights_size(w, name, "pre.bias", 0))
            bind_separable(&d->splines[d->nsplines++], w, name, 1, width, 3 * d->nbins - 1);
    }
    d->shift = tts_weights_table(w, "dp.flows.0.m", "", 2, 1, 1);
    d->scale = tts_weights_table(w, "dp.flows.0.scale", "", 2, 1, 1);
}

static void multiply_add(float *restrict y, const float *restrict x, const float *restrict weights,
                         size_t count)
{
    for (size_t i = 0; i < count; i++)
        y[i] += x[i] * weights[i];
}

/* Runs the layers between pre and proj, in place on x. `scratch` is twice the size of x. */
static void run_layers(struct tts_nn *nn, const struct tts_separable *s, float *x, float *scratch,
                       size_t nrows, size_t width)
{
    float *mixed = scratch + nrows * width;
    for (size_t i = 0; i < s->depth && !tts_nn_cancelled(nn); i++) {
        size_t ntaps = s->layers[i].ntaps, dilation = s->layers[i].dilation;
        for (size_t row = 0; row < nrows; row++) {
            float *y = memcpy(scratch + row * width, s->layers[i].bias, width * sizeof *y);
            size_t at = row - ntaps / 2 * dilation; /* before the first row, it wraps round */
            for (size_t tap = 0; tap < ntaps; tap++, at += dilation)
                if (at < nrows)
                    multiply_add(y, x + at * width, s->layers[i].taps + tap * width, width);
        }
        tts_norm_run(nn, &s->layers[i].norms[0], scratch, nrows, true);
        tts_linear_run(nn, &s->layers[i].mix, mixed, scratch, width, nrows, TTS_STORE);
        tts_norm_run(nn, &s->layers[i].norms[1], mixed, nrows, true);
        tts_add_rows(x, width, mixed, width, nrows, width);
    }
}

/* The edges of nbins bins from -BOUND to BOUND, whose sizes are a softmax. */
static void find_edges(double *edges, const float *logits, size_t nbins, double gain)
{
    double top = -INFINITY;
    for (size_t i = 0; i < nbins; i++)
        top = fmax(top, logits[i]);
    edges[0] = 0;
    for (size_t i = 0; i < nbins; i++)
        edges[i + 1] = edges[i] + exp((logits[i] - top) * gain);
    double share = (1 - BIN_MIN * (double)nbins) / edges[nbins];
    for (size_t i = 0; i <= nbins; i++)
        edges[i] = BOUND * (2 * (BIN_MIN * (double)i + share * edges[i]) - 1);
}

/* The inverse of a monotonic rational-quadratic spline (Durkan and others, 2019). Its parameters
 * are the bins' widths, their heights, and the slopes between them. */
static float invert_spline(float y, const float *parameters, size_t nbins, double gain)
{
    if (!(fabsf(y) <= BOUND))
        return y;
    double xs[BINS_MAX + 1] = {}, ys[BINS_MAX + 1] = {}, slopes[2];
    find_edges(xs, parameters, nbins, gain);
    find_edges(ys, parameters + nbins, nbins, gain);
    size_t bin = 0;
    while (bin + 1 < nbins && y >= ys[bin + 1])
        bin++;
    for (size_t edge = bin; edge <= bin + 1; edge++)
        slopes[edge - bin] = edge && edge < nbins
                                 ? BIN_MIN + log1p(exp((double)parameters[2 * nbins + edge - 1]))
                                 : 1;
    double width = xs[bin + 1] - xs[bin], height = ys[bin + 1] - ys[bin], mean = height / width;
    double rise = y - ys[bin], curvature = rise * (slopes[0] + slopes[1] - 2 * mean);
    double a = height * (mean - slopes[0]) + curvature, b = height * slopes[0] - curvature,
           c = mean * rise;
    return (float)(xs[bin] + width * 2 * c / (b + sqrt(b * b + 4 * a * c)));
}

void tts_vits_durations_run(struct tts_nn *nn, const struct tts_vits_durations *d,
                            const struct tts_vits_text_state *text, const float *speaker_bias,
                            float *z, size_t count)
{
    size_t width = TTS_PADDED(d->width);
    float *x = text->scratch, *condition = x + count * width, *scratch = condition + count * width;
    tts_linear_run(nn, &d->conditioner.pre, x, text->hidden, width, count, TTS_STORE);
    tts_add_rows(x, width, speaker_bias, 0, count, width);
    run_layers(nn, &d->conditioner, x, scratch, count, width);
    tts_linear_run(nn, &d->conditioner.proj, condition, x, width, count, TTS_STORE);

    /* Each spline transforms one channel of z, conditioned on the other, and then they swap. */
    for (const struct tts_separable *s = d->splines; s < d->splines + d->nsplines; s++) {
        memset(scratch, 0, count * TTS_PANEL * sizeof *scratch);
        for (size_t i = 0; i < count; i++)
            scratch[i * TTS_PANEL] = z[2 * i + 1];
        memcpy(x, condition, count * width * sizeof *x);
        tts_linear_run(nn, &s->pre, x, scratch, TTS_PANEL, count, TTS_STORE_ADD);
        run_layers(nn, s, x, scratch, count, width);
        for (size_t i = 0; i < count; i++) {
            tts_linear_run(nn, &s->proj, nn->hidden, x + i * width, 0, 1, TTS_STORE);
            float moved = invert_spline(z[2 * i], nn->hidden, d->nbins, 1 / sqrt((double)d->width));
            z[2 * i] = z[2 * i + 1];
            z[2 * i + 1] = moved;
        }
    }
    for (size_t i = 0; i < count; i++)
        z[2 * i] = (z[2 * i + 1] - *d->shift) * *d->scale;
    tts_nn_lap(nn, "durations");
}
