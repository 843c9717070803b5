/* VITS, up to its decoder. The encoder reads the whole sentence and gives each id a duration and a
 * Gaussian prior. Frames sampled from the priors stream through the flow, and become the latent
 * frames that HiFi-GAN decodes. */
#include "acoustic/vits.h"

#include <math.h>
#include <string.h>

enum { ID_FRAMES_MAX = 400 }; /* over four seconds */

struct net {
    struct tts_alphabet alphabet;
    /* ids[nsymbols + 1] is Piper's id for each symbol, and then for its pad. clusters[nclusters][3]
     * lists pairs of symbols, each with the one id that replaces the pair. */
    const float *ids, *clusters;
    size_t nsymbols, nclusters;
    const float *scales; /* the default noise, length and duration-noise scales */
    struct tts_speakers speakers;
    struct tts_vits_text text;
    struct tts_vits_durations durations;
    struct tts_vits_flow flow;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    struct tts_vits_text_state text;
    struct tts_vits_flow_state flow;
    float *duration_bias;
    size_t speaker; /* whose biases have been made */

    size_t count, id, nsampled; /* the number of ids, the current id, and the frames sampled */
    uint32_t noise_key;
    uint16_t ids[TTS_IDS_MAX];
    uint32_t ends[TTS_IDS_MAX];
    float z[TTS_IDS_MAX][2];
};

static void bind(void *model, struct tts_weights *w)
{
    struct net *net = model;
    tts_alphabet_bind(&net->alphabet, w);
    net->nsymbols = tts_weights_size(w, "symbols", "", 0);
    net->ids = tts_weights_table(w, "ids", "", net->nsymbols + 1, 1, 1);
    net->nclusters = tts_weights_size(w, "clusters", "", 0);
    if (net->nclusters)
        net->clusters = tts_weights_table(w, "clusters", "", net->nclusters, 3, 3);
    net->scales = tts_weights_table(w, "scales", "", 3, 1, 1);
    tts_speakers_bind(&net->speakers, w);
    tts_vits_text_bind(&net->text, w);
    tts_vits_durations_bind(&net->durations, w, &net->speakers, net->text.width);
    tts_vits_flow_bind(&net->flow, w, &net->speakers);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *net = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (!s)
        return nullptr;
    s->net = net;
    s->nn = nn;
    s->text = tts_vits_text_new(nn, &net->text);
    tts_vits_flow_new(&s->flow, nn, &net->flow);
    s->duration_bias = tts_nn_rows(nn, 1, net->durations.cond.matrix.nout, 0);
    s->speaker = SIZE_MAX;
    return s;
}

static void add_id(struct state *s, float id)
{
    s->ids[s->count++] = (uint16_t)(id >= 0 && id < (float)s->net->text.nids ? id : 0);
}

/* Converts symbols to Piper's ids. For now, sentence->ends counts ids instead of frames. */
static void map_ids(struct state *s, struct tts_sentence *sentence)
{
    const struct net *net = s->net;
    const uint16_t *symbols = sentence->ids;
    s->count = 0;
    for (size_t i = 0; i < sentence->nids; i++) {
        float id = net->ids[symbols[i]];
        for (size_t k = 0; k < net->nclusters && i + 1 < sentence->nids; k++) {
            const float *cluster = net->clusters + 3 * k;
            if (cluster[0] == (float)symbols[i] && cluster[1] == (float)symbols[i + 1]) {
                id = cluster[2];
                sentence->ends[i++] = (uint32_t)s->count + 1;
                break;
            }
        }
        add_id(s, id);
        if (i + 1 < sentence->nids)
            add_id(s, net->ids[net->nsymbols]);
        sentence->ends[i] = (uint32_t)s->count;
    }
}

static void choose_speaker(struct state *s, size_t speaker)
{
    const struct net *net = s->net;
    tts_speakers_run(s->nn, &net->speakers, &net->durations.cond, s->duration_bias, speaker);
    for (size_t i = 0; i < net->flow.count; i++)
        tts_speakers_run(s->nn, &net->speakers, &net->flow.couplings[i].cond,
                         s->flow.couplings[i].cond, speaker);
    s->speaker = speaker;
}

static void begin(void *state, struct tts_sentence *sentence)
{
    struct state *s = state;
    const struct net *net = s->net;
    const struct tts_options *options = &s->nn->setup->options;
    if (s->speaker != sentence->speaker)
        choose_speaker(s, sentence->speaker);
    map_ids(s, sentence);
    tts_vits_text_run(s->nn, &net->text, &s->text, s->ids, s->count);

    /* The ids are hashed in, or else every sentence would begin with the same noise. */
    s->noise_key = tts_scramble(options->seed);
    for (size_t i = 0; i < s->count; i++)
        s->noise_key = tts_scramble(s->noise_key + s->ids[i]);
    float noise = options->duration_noise < 0 ? net->scales[2] : (float)options->duration_noise;
    for (size_t i = 0; i < 2 * s->count; i++)
        s->z[i / 2][i % 2] = noise * tts_normal(s->noise_key - 1 - (uint32_t)i);
    tts_vits_durations_run(s->nn, &net->durations, &s->text, s->duration_bias, s->z[0], s->count);
    /* Speed is applied after rounding up. Piper scales first, so its 2 gives only about 1.7. */
    double end = 0;
    for (size_t i = 0; i < s->count; i++) {
        end += fmaxf(ceilf(fminf(expf(s->z[i][0]) * net->scales[1], ID_FRAMES_MAX)), 1);
        s->ends[i] = (uint32_t)lrint(end / sentence->speed);
    }
    for (size_t i = 0; i < sentence->nids; i++)
        sentence->ends[i] = s->ends[sentence->ends[i] - 1];
    sentence->nended = sentence->nids;

    noise = options->noise < 0 ? net->scales[0] : (float)options->noise;
    for (size_t i = 0; i < s->count; i++) {
        float *deviation = s->text.prior + i * net->text.prior.matrix.nout + net->flow.latent;
        for (size_t j = 0; j < net->flow.latent; j++)
            deviation[j] = noise * expf(fminf(deviation[j], 5));
    }
    s->id = s->nsampled = s->flow.z.count = 0;
}

static struct tts_rows next(void *state, size_t nsteps)
{
    struct state *s = state;
    const struct net *net = s->net;
    size_t left = s->ends[s->count - 1] - s->nsampled, latent = net->flow.latent;
    struct tts_rows x = {nullptr, TTS_MIN(nsteps, left), s->nsampled == 0, left <= nsteps};
    for (size_t i = 0; i < x.count; i++, s->nsampled++) {
        while (s->ends[s->id] <= s->nsampled)
            s->id++;
        const float *mean = s->text.prior + s->id * net->text.prior.matrix.nout,
                    *deviation = mean + latent;
        float *z = memset(tts_queue_add(&s->flow.z, 1), 0, s->flow.z.width * sizeof *z);
        uint32_t position = s->noise_key + (uint32_t)(s->nsampled * latent);
        for (size_t j = 0; j < latent; j++)
            z[j] = mean[j] + deviation[j] * tts_normal(position + (uint32_t)j);
    }
    tts_vits_flow_run(s->nn, &net->flow, &s->flow, &x);
    return x;
}

const struct tts_model tts_vits = {
    {"vits", sizeof(struct net), bind, new_state}, begin, next, .pitch_by_rate = true};
