/* Compares the float path with what the PyTorch definitions gave, and checks that at each precision
 * the output is the same, bit for bit, at any chunk size.
 *
 *     models REFERENCE.net NETWORK...
 *
 * voices/train/reference.py makes the first.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "acoustic/model.h"
#include "vocoder/model.h"
#include "voice/voice.h"

static struct tts_setup setup;
static struct tts_voice voice;
static const struct tts_net *reference;
static struct tts_error err;
static int nfailed;

static void must(bool holds)
{
    if (!holds) {
        fprintf(stderr, "models: cannot set up: %s\n", err.message);
        exit(2);
    }
}

static void report(bool good, const char *what, double value)
{
    printf("%s %s: %g\n", good ? "ok" : "FAILED", what, value);
    nfailed += !good;
}

struct values {
    const float *at;
    size_t count;
};

static struct values stored(const char *name, const char *suffix)
{
    char whole[64];
    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    const struct tts_tensor *tensor = tts_net_find(reference, whole);
    must(tensor && tensor->value_size == sizeof(float));
    return (struct values){(const float *)((const char *)reference + tensor->offset),
                           tts_tensor_count(tensor)};
}

static struct values values_of(const struct tts_buffer *buffer)
{
    return (struct values){(const float *)buffer->data, buffer->size / sizeof(float)};
}

/* Infinite if the lengths differ, or for a NaN. */
static double worst_gap(struct values a, struct values b)
{
    double worst = a.count == b.count ? 0 : INFINITY;
    for (size_t i = 0; i < TTS_MIN(a.count, b.count); i++)
        worst = isnan(a.at[i] - b.at[i]) ? INFINITY : fmax(worst, fabsf(a.at[i] - b.at[i]));
    return worst;
}

static double snr_db(struct values signal, struct values copy)
{
    double power = 0, noise = signal.count == copy.count ? 0 : INFINITY;
    for (size_t i = 0; i < TTS_MIN(signal.count, copy.count); i++) {
        power += signal.at[i] * signal.at[i];
        noise += pow(signal.at[i] - copy.at[i], 2);
    }
    return 10 * log10(power / noise);
}

struct bench {
    struct tts_nn *nn;
    const struct tts_model *model;
    const struct tts_vocoder *vocoder;
    void *state;
    struct tts_sentence sentence;
    struct values mel;
    const struct tts_teacher_forcing *forcing;
};

/* Both leave their output in `out`. contour may be null. */
typedef void network(struct bench *b, struct tts_buffer *out, size_t chunk, const float *contour);

static void make_mel(struct bench *b, struct tts_buffer *out, size_t chunk, const float *contour)
{
    tts_buffer_cut(out, 0);
    b->sentence.contour = contour;
    b->model->begin(b->state, &b->sentence);
    for (struct tts_rows rows = {}; !rows.last;) {
        rows = b->model->next(b->state, chunk);
        tts_buffer_add(out, rows.at, rows.count * voice.width * sizeof(float));
    }
}

static void make_audio(struct bench *b, struct tts_buffer *out, size_t chunk, const float *contour)
{
    tts_buffer_cut(out, 0);
    size_t left = b->mel.count / voice.width;
    for (struct tts_frames f = {b->mel.at, .first = true, .contour = contour, b->forcing}; !f.last;
         f.first = false) {
        f.count = TTS_MIN(chunk, left);
        f.last = left < chunk; /* so the last piece is sometimes empty */
        const float *samples;
        size_t count = b->vocoder->run(b->state, &f, &samples);
        tts_buffer_add(out, samples, count * sizeof *samples);
        f.at += f.count * voice.width;
        left -= f.count;
    }
}

static void check_chunks(struct bench *b, network *run)
{
    static const size_t chunks[] = {1, 7, 33};
    struct tts_buffer whole = {}, pieces = {};
    double worst = 0;
    run(b, &whole, TTS_STEPS_MAX, nullptr);
    for (size_t i = 0; i < TTS_COUNT(chunks); i++) {
        run(b, &pieces, chunks[i], nullptr);
        worst = fmax(worst, worst_gap(values_of(&whole), values_of(&pieces)));
    }
    report(whole.size && worst == 0, "in chunks, worst gap", worst);
    tts_buffer_free(&whole);
    tts_buffer_free(&pieces);
}

static void check_mel(struct bench *b)
{
    const char *name = b->model->architecture.name;
    struct tts_buffer out = {};
    make_mel(b, &out, TTS_STEPS_MAX, stored(name, ".pitch").at);
    float ends[TTS_SENTENCE_MAX];
    for (size_t i = 0; i < b->sentence.nids; i++)
        ends[i] = (float)b->sentence.ends[i];
    double gap = worst_gap(stored(name, ".ends"), (struct values){ends, b->sentence.nids});
    report(gap == 0, "durations, worst gap in frames", gap);
    gap = worst_gap(stored(name, ".mel"), values_of(&out));
    report(gap <= 0.001, "mel given the pitch, worst gap", gap);
    /* A predicted pitch may fall on the other side of a row of the comb's table. */
    make_mel(b, &out, TTS_STEPS_MAX, nullptr);
    double snr = snr_db(stored(name, ".mel"), values_of(&out));
    report(snr >= 55, "mel with its own pitch, SNR in dB", snr);

    tts_buffer_free(&out);
}

static void check_audio(struct bench *b)
{
    struct tts_buffer out = {};
    struct values audio = stored(b->vocoder->architecture.name, ".audio");
    make_audio(b, &out, TTS_STEPS_MAX, stored(b->vocoder->architecture.name, ".tracked").at);
    double snr = snr_db(audio, values_of(&out));
    report(snr >= 50, "audio given the pitch, SNR in dB", snr);
    /* A gap of 0.00001 octave in the tracked pitch shifts the phase enough to cost this much. */
    make_audio(b, &out, TTS_STEPS_MAX, nullptr);
    snr = snr_db(audio, values_of(&out));
    report(snr >= 30, "audio with its own pitch, SNR in dB", snr);
    tts_buffer_free(&out);
}

/* Given the same past samples. The distance is half the sum of the differences, from 0 to 1. */
static void check_probabilities(struct bench *b, enum tts_precision precision)
{
    enum { STRIDE = 63 };
    struct values codes = stored("codes", ""),
                  wanted = stored(b->vocoder->architecture.name, ".probabilities");
    struct tts_teacher_forcing forcing = {codes.at, tts_nn_rows(b->nn, codes.count, TTS_CODES, 0)};
    struct tts_buffer out = {};
    must(forcing.logits);
    b->mel.count = codes.count / voice.hop * voice.width;
    b->forcing = &forcing;
    make_audio(b, &out, TTS_STEPS_MAX, nullptr);
    b->forcing = nullptr;
    size_t count = wanted.count / TTS_CODES;
    double worst = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        float *got = forcing.logits + i * STRIDE * TTS_CODES;
        double distance = 0;
        tts_kernels_scalar.softmax(got, TTS_CODES, 1, 0, 0);
        for (size_t code = 0; code < TTS_CODES; code++)
            distance += fabsf(got[code] - wanted.at[i * TTS_CODES + code]) / 2;
        worst = fmax(worst, distance);
        total += distance;
    }
    if (precision == TTS_PRECISION_FLOAT)
        report(total > 0 && worst <= 0.002, "probabilities, worst distance", worst);
    else
        report(total <= 0.1 * (double)count, "probabilities, mean distance", total / (double)count);
    tts_buffer_free(&out);
}

static void check(const char *name, enum tts_precision precision)
{
    struct bench b = {.model = tts_model_find(name),
                      tts_vocoder_find(name, ""),
                      .mel = stored("fastspeech", ".mel")};
    must(b.model || b.vocoder);
    const struct tts_architecture *architecture =
        b.model ? &b.model->architecture : &b.vocoder->architecture;
    const struct tts_net *net = nullptr;
    must(!architecture->bind || tts_voice_net(&voice, b.model ? voice.models : voice.vocoders, name,
                                              &net, &err) == TTS_OK);
    struct tts_net_source source = tts_voice_source(&voice, net);
    const struct tts_network *loaded;
    struct tts_instance *instance = nullptr;
    must(tts_network_get(&loaded, architecture, &source, precision, &err) == TTS_OK &&
         tts_instance_get(&instance, loaded, &setup, &err) == TTS_OK);
    b.nn = &instance->nn;
    b.state = instance->state;
    struct values given = stored("ids", "");
    must(given.count <= TTS_SENTENCE_MAX);
    uint16_t ids[TTS_SENTENCE_MAX];
    for (size_t i = 0; i < given.count; i++)
        ids[i] = (uint16_t)given.at[i];
    b.sentence = (struct tts_sentence){ids, given.count, .speed = 1};

    bool piper = b.model == &tts_vits || b.vocoder == &tts_hifigan; /* piper.bats compares those */
    printf("# %s, %s, %s\n", name, b.nn->kernels->name,
           precision == TTS_PRECISION_FLOAT ? "float" : "int8");
    if (b.vocoder == &tts_wavernn || b.vocoder == &tts_wavernn_small)
        check_probabilities(&b, precision);
    else if (net && !piper && precision == TTS_PRECISION_FLOAT)
        (b.model ? check_mel : check_audio)(&b);
    check_chunks(&b, b.model ? make_mel : make_audio);
    tts_cache_put(instance);
    tts_cache_put(loaded);
}

int main(int argc, char **argv)
{
    struct tts_mapping file;
    must(argc > 2 && tts_mapping_open(&file, argv[1], &err) == TTS_OK &&
         !tts_net_check(file.data, file.size) && tts_voice_open(&voice, nullptr, &err) == TTS_OK);
    reference = (const struct tts_net *)file.data;
    for (int i = 2; i < argc; i++) {
        check(argv[i], TTS_PRECISION_FLOAT);
        check(argv[i], TTS_PRECISION_INT8);
    }
    return nfailed > 0;
}
