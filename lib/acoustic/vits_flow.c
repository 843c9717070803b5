/* VITS's flow, run backward. Each coupling layer reverses a frame's channels, and subtracts from
 * the second half a WaveNet's output for the first. Frames change in place, in one queue. */
#include <string.h>

#include "acoustic/vits.h"

static void bind_coupling(struct tts_vits_flow *flow, struct tts_weights *w,
                          const struct tts_speakers *speakers, const char *name)
{
    struct tts_coupling *c = &flow->couplings[flow->count++];
    size_t width = flow->width, half = flow->latent / 2;
    TTS_BIND_LINEAR(&c->pre, w, name, "pre", .nin = half, .nout = width, .exact = true);
    c->depth = tts_weights_count(w, TTS_NAME("%senc.in_layers", name), ".bias", TTS_GATES_MAX);
    for (size_t i = 0; i < c->depth; i++) {
        const char *in = TTS_NAME("enc.in_layers.%zu", i),
                   *out = TTS_NAME("enc.res_skip_layers.%zu", i);
        TTS_BIND_LINEAR(&c->in[i], w, name, in, .nin = width, .nout = 2 * width,
                        .convolution = true);
        tts_weights_number(w, name, TTS_NAME("%s.dilation", in), 1);
        TTS_BIND_LINEAR(&c->out[i], w, name, out, .nin = width,
                        .nout = i + 1 < c->depth ? 2 * width : width);
        flow->reach += c->in[i].ntaps / 2;
    }
    tts_speakers_bind_layer(speakers, &c->cond, w, TTS_NAME("%senc.cond_layer", name),
                            2 * width * c->depth);
    TTS_BIND_LINEAR(&c->post, w, name, "post", .nin = width, .nout = half, .exact = true);
}

void tts_vits_flow_bind(struct tts_vits_flow *flow, struct tts_weights *w,
                        const struct tts_speakers *speakers)
{
    flow->latent = w->source->width;
    flow->width = tts_weights_size(w, "flow.flows.0.pre.bias", "", 0);
    flow->count = flow->reach = 0;
    tts_weights_require(w, flow->width && flow->width <= TTS_WIDTH_MAX / 4 && flow->latent % 2 == 0,
                        "flow.flows.0");
    for (size_t i = TTS_COUPLINGS_MAX; i--;) { /* the even modules, last first */
        const char *name = TTS_NAME("flow.flows.%zu.", 2 * i);
        if (tts_weights_size(w, name, "pre.bias", 0))
            bind_coupling(flow, w, speakers, name);
    }
}

void tts_vits_flow_new(struct tts_vits_flow_state *s, struct tts_nn *nn,
                       const struct tts_vits_flow *flow)
{
    size_t nrows = TTS_STEPS_MAX + flow->reach, width = TTS_PADDED(flow->width);
    s->z = tts_queue_new(nn, nrows, TTS_PADDED(flow->latent));
    s->rows = tts_nn_rows(nn, nrows, width, flow->reach);
    s->out = tts_nn_rows(nn, nrows, flow->latent, 0);
    for (size_t i = 0; i < flow->count; i++) {
        const struct tts_coupling *c = &flow->couplings[i];
        s->couplings[i].skip = tts_queue_new(nn, nrows, width);
        s->couplings[i].cond = tts_nn_rows(nn, 1, c->cond.matrix.nout + TTS_PANEL, 0);
        for (size_t j = 0; j < c->depth; j++)
            s->couplings[i].histories[j] = tts_history_new(nn, width, c->in[j].ntaps);
    }
}

/* Runs gated WaveNet layer j in place on x, and adds its skip output to the rows at `skip`. */
static void run_gate(struct tts_nn *nn, const struct tts_coupling *c, struct tts_coupling_state *s,
                     size_t j, size_t width, float *skip, struct tts_rows *x)
{
    size_t stride = TTS_PADDED(width), wide = c->in[j].matrix.nout, nout = c->out[j].matrix.nout;
    bool has_residual = j + 1 < c->depth;
    float *at = x->at;
    for (size_t done = 0, count; done < x->count && !tts_nn_cancelled(nn); done += count) {
        count = TTS_MIN(x->count - done, TTS_NN_ROWS);
        tts_linear_run(nn, &c->in[j], nn->hidden, at, stride, count, TTS_STORE);
        tts_add_rows(nn->hidden, wide, s->cond + j * 2 * width, 0, count, 2 * width);
        memset(nn->hidden + count * wide, 0, TTS_PANEL * sizeof(float)); /* gate() reads this far */
        for (size_t i = 0; i < count; i++) {
            float *row = nn->mixed + i * stride;
            nn->kernels->gate(row, nn->hidden + i * wide, nn->hidden + i * wide + width, stride);
            memset(row + width, 0, (stride - width) * sizeof *row);
        }
        tts_linear_run(nn, &c->out[j], nn->hidden, nn->mixed, stride, count, TTS_STORE);
        /* Each row replaces the oldest of its window, which no later row needs. */
        memmove(at, at + c->in[j].ntaps / 2 * stride, count * stride * sizeof *at);
        tts_add_rows(at, stride, nn->hidden, nout, count, has_residual ? width : 0);
        tts_add_rows(skip + done * stride, stride, nn->hidden + (has_residual ? width : 0), nout,
                     count, width);
        at += count * stride;
    }
}

static void reverse(float *row, size_t count)
{
    for (float *other = row + count - 1; row < other; row++, other--) {
        float kept = *row;
        *row = *other;
        *other = kept;
    }
}

static void run_coupling(struct tts_nn *nn, const struct tts_vits_flow *flow,
                         struct tts_vits_flow_state *state, size_t i, struct tts_rows *x)
{
    const struct tts_coupling *c = &flow->couplings[i];
    struct tts_coupling_state *s = &state->couplings[i];
    size_t stride = state->z.width, half = flow->latent / 2, width = s->skip.width;
    if (x->first) {
        s->skip.count = 0;
        memset(s->nmade, 0, sizeof s->nmade);
    }
    size_t ndone = s->nmade[c->depth - 1]; /* later frames are in the skip queue */
    float *z = state->z.rows + (ndone + s->skip.count - state->nout) * stride;
    for (size_t row = 0; row < x->count; row++)
        reverse(z + row * stride, flow->latent);
    x->at = state->rows;
    tts_linear_run(nn, &c->pre, x->at, z, stride, x->count, TTS_STORE);
    memset(tts_queue_add(&s->skip, x->count), 0, x->count * width * sizeof(float));

    for (size_t j = 0; j < c->depth; j++) {
        tts_history_join(&s->histories[j], x);
        run_gate(nn, c, s, j, flow->width, s->skip.rows + (s->nmade[j] - ndone) * width, x);
        s->nmade[j] += x->count;
    }
    z = state->z.rows + (ndone - state->nout) * stride;
    for (size_t done = 0, count; done < x->count; done += count) {
        count = TTS_MIN(x->count - done, TTS_NN_ROWS);
        tts_linear_run(nn, &c->post, nn->hidden, s->skip.rows + done * width, width, count,
                       TTS_STORE);
        for (size_t row = 0; row < count; row++, z += stride)
            for (size_t k = 0; k < half; k++)
                z[half + k] -= nn->hidden[row * c->post.matrix.nout + k];
    }
    tts_queue_drop(&s->skip, x->count);
}

void tts_vits_flow_run(struct tts_nn *nn, const struct tts_vits_flow *flow,
                       struct tts_vits_flow_state *s, struct tts_rows *x)
{
    if (x->first)
        s->nout = 0;
    for (size_t i = 0; i < flow->count; i++)
        run_coupling(nn, flow, s, i, x);
    for (size_t row = 0; row < x->count; row++)
        memcpy(s->out + row * flow->latent, s->z.rows + row * s->z.width,
               flow->latent * sizeof(float));
    tts_queue_drop(&s->z, x->count);
    s->nout += x->count;
    x->at = s->out;
    tts_nn_lap(nn, "flow");
}
