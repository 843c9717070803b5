/* The network predicts three slots for each letter, and each slot holds a sound or none. As in CTC
 * decoding, the same sound in two consecutive slots counts once. */
#include "g2p/en/cnn.h"

#include <math.h>
#include <strings.h>

#include "base/utf8.h"
#include "g2p/espeak.h"

static const char letters[] = " '-ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { NLETTERS = sizeof letters - 1, NACCENTS = 2, NSLOTS = 3 };
enum { NO_SOUND, SPACE, TIE, FIRST_SOUND };

alignas(TTS_NET_ALIGNMENT) static const unsigned char network_file[] = {
#embed "english/letters.net"
};

struct net {
    const float *embedding, *accents; /* [NLETTERS][width] and [NACCENTS][width] */
    const float *sounds;              /* each one's code point */
    size_t nsounds;
    struct tts_stack blocks;
    struct tts_linear head; /* to [NSLOTS][nsounds] */
};

struct state {
    struct tts_history *histories;
    float *rows, *scores;
};

static void bind(void *model, struct tts_weights *w)
{
    struct net *cnn = model;
    tts_stack_bind(&cnn->blocks, w, "blocks");
    size_t width = cnn->blocks.width;
    cnn->nsounds = tts_weights_size(w, "sounds", "", 0);
    tts_weights_require(w, cnn->nsounds > FIRST_SOUND, "sounds");
    cnn->sounds = tts_weights_table(w, "sounds", "", cnn->nsounds, 1, 1);
    cnn->embedding = tts_weights_table(w, "embedding.weight", "", NLETTERS, width, width);
    cnn->accents = tts_weights_table(w, "accent.weight", "", NACCENTS, width, width);
    tts_head_bind(&cnn->head, w, "head.", width, NSLOTS * cnn->nsounds, true);
}

static void *new_state(const void *model, struct tts_nn *nn)
{
    const struct net *cnn = model;
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (s)
        *s = (struct state){tts_stack_histories(nn, &cnn->blocks),
                            tts_nn_rows(nn, TTS_CNN_TEXT_MAX, cnn->blocks.width, cnn->blocks.reach),
                            tts_nn_rows(nn, TTS_CNN_TEXT_MAX, cnn->head.matrix.nout, 0)};
    return s;
}

enum tts_status tts_cnn_get(struct tts_instance **out, const struct tts_setup *setup,
                            struct tts_error *err)
{
    static const struct tts_architecture architecture = {"letters", sizeof(struct net), bind,
                                                         new_state};
    return tts_built_in_get(out, &architecture, network_file, setup, err);
}

bool tts_cnn_knows(const char *word, size_t size)
{
    bool vowel = false;
    for (size_t i = 0; i < size; i++) {
        bool joins = tts_is_any(word[i], "'-") && i && i + 1 < size && tts_is_letter(word[i - 1]);
        if (word[i] & 0x80 || !(joins || tts_is_lower(i ? word[i] : word[i] | 0x20)))
            return false;
        vowel |= tts_is_any(word[i] | 0x20, "aeiouy");
    }
    return vowel && size <= TTS_CNN_WORD_MAX && (size > 1 || tts_is_any(*word, "AIa"));
}

static size_t best_of(const float *scores, size_t best, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        best = scores[i] > scores[best] ? i : best;
    return best;
}

float tts_cnn_least_margin(const struct tts_instance *instance, size_t size)
{
    const struct net *cnn = instance->network->layers;
    const struct state *s = instance->state;
    float least = INFINITY;
    for (size_t slot = 0; slot < size * NSLOTS; slot++) {
        const float *scores =
            s->scores + slot / NSLOTS * cnn->head.matrix.nout + slot % NSLOTS * cnn->nsounds;
        size_t best = best_of(scores, NO_SOUND, FIRST_SOUND, cnn->nsounds);
        for (size_t i = 0; i < cnn->nsounds; i++)
            if (i != best && i != SPACE && i != TIE)
                least = fminf(least, scores[best] - scores[i]);
    }
    return least;
}

enum tts_status tts_cnn_phonemes(struct tts_instance *instance, const char *accent,
                                 const char *text, size_t size, struct tts_buffer *out,
                                 struct tts_error *err)
{
    bool american = strcasecmp(accent, "en-us") == 0;
    bool british = strcasecmp(accent, "en") == 0 || strcasecmp(accent, "en-gb") == 0 ||
                   strcmp(accent, TTS_AMERICAN_WORDS) == 0 ||
                   strcmp(accent, TTS_RECEIVED_PRONUNCIATION) == 0;
    if (!american && !british)
        return TTS_FAIL(err, "the cnn engine has the accents en and en-us, and not %s", accent);
    const struct net *cnn = instance->network->layers;
    struct state *s = instance->state;
    struct tts_nn *nn = &instance->nn;
    size_t width = cnn->blocks.width;
    struct tts_rows x = {s->rows, size, true, true};
    for (size_t i = 0; i < size; i++)
        memcpy(x.at + i * width,
               cnn->embedding + (size_t)(strchr(letters, text[i]) - letters) * width,
               width * sizeof *x.at);
    tts_nn_lap(nn, nullptr);
    tts_add_rows(x.at, width, cnn->accents + (american ? width : 0), 0, size, width);
    tts_stack_run(nn, &cnn->blocks, s->histories, &x);
    tts_linear_run(nn, &cnn->head, s->scores, x.at, width, size, TTS_STORE);
    tts_nn_lap(nn, "letters");

    for (size_t i = 0, last = NO_SOUND; i < size; i++) {
        const float *scores = s->scores + i * cnn->head.matrix.nout;
        size_t nslots = text[i] == ' ' ? 1 : NSLOTS;
        for (size_t slot = 0; slot < nslots; slot++, scores += cnn->nsounds) {
            size_t sound = text[i] == ' ' ? best_of(scores, SPACE, TIE, FIRST_SOUND)
                                          : best_of(scores, NO_SOUND, FIRST_SOUND, cnn->nsounds);
            if (sound != NO_SOUND && (sound != last || text[i] == ' '))
                tts_buffer_char(out, (int32_t)cnn->sounds[sound]);
            last = sound;
        }
    }
    return TTS_OK;
}
