#include "voice/blend.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "voice/import/builder.h"
#include "voice/styles.h"

enum { WEIGHT_MAX = 1000000 };

bool tts_is_blend(const char *name)
{
    return (strchr(name, '+') || tts_ends_with(name, ")")) && !tts_voice_is_path(name);
}

/* Cuts a weight in brackets off the end of a name. Gives 1 if there is none, or -1 for a bad one.
 */
static double take_weight(char *name)
{
    char *bracket = strrchr(name, '(');
    if (!bracket)
        return 1;
    if (!tts_ends_with(bracket, ")"))
        return -1;
    bracket[strlen(bracket) - 1] = '\0';
    *bracket = '\0';
    return tts_card_number(bracket + 1);
}

enum tts_status tts_blend_parse(struct tts_blend *blend, const char *text, struct tts_error *err)
{
    blend->count = 0;
    const char *at = text;
    do {
        if (blend->count == TTS_BLEND_MAX)
            return TTS_FAIL(err, "a blend may have up to %d voices", TTS_BLEND_MAX);
        char *name = blend->parts[blend->count].name;
        size_t length = strcspn(at, "+");
        snprintf(name, TTS_NAME_MAX, "%.*s", (int)TTS_MIN(length, TTS_NAME_MAX), at);
        at += length;
        double weight = blend->parts[blend->count++].weight = take_weight(name);
        if (!(weight > 0 && weight <= WEIGHT_MAX))
            return TTS_FAIL(
                err,
                "in the blend '%s', a weight must be a number in brackets, above 0 and up to %d",
                text, WEIGHT_MAX);
        if (!*name || tts_voice_is_path(name))
            return TTS_FAIL(
                err, "in the blend '%s', each part must be the name of an installed voice", text);
    } while (tts_skip(&at, "+"));
    return TTS_OK;
}

/* `first` is the blend's first voice, and may be the part itself. */
static enum tts_status add_part(double *sums, const struct tts_voice *part, double weight,
                                const struct tts_voice *first, struct tts_error *err)
{
    if (!part->styles)
        return TTS_FAIL(err, "the voice %s cannot be blended, as it is not one of Kokoro's",
                        part->asked);
    if (strcmp(part->space, first->space) != 0)
        return TTS_FAIL(err,
                        "the voices %s and %s cannot be blended, as they have different models",
                        first->asked, part->asked);
    TTS_TRY(tts_styles_verify(part, err));
    const float *values = (const float *)part->styles;
    for (size_t i = 0; i < TTS_STYLE_VALUES; i++)
        sums[i] += weight * values[i];
    return TTS_OK;
}

/* Leaves the first voice open, even after a failure. */
static enum tts_status find_mean(double *mean, struct tts_voice *first,
                                 const struct tts_blend *blend, struct tts_error *err)
{
    double total = 0;
    for (size_t i = 0; i < blend->count; i++)
        total += blend->parts[i].weight;
    for (size_t i = 0; i < blend->count; i++) {
        struct tts_voice other = {}, *part = i ? &other : first;
        TTS_TRY(tts_voice_open_file(part, blend->parts[i].name, err));
        enum tts_status status = add_part(mean, part, blend->parts[i].weight / total, first, err);
        tts_voice_close(&other);
        TTS_TRY(status);
    }
    return TTS_OK;
}

/* The mean becomes a whole network, so that whatever knows a voice by its networks' checksums can
 * tell one blend from another. */
static enum tts_status replace_styles(struct tts_voice *voice, const double *mean,
                                      struct tts_error *err)
{
    struct tts_builder builder = {};
    float *values =
        tts_builder_add(&builder, "styles", nullptr, TTS_KOKORO_STYLE_ROWS, TTS_STYLE_WIDTH, 1);
    struct tts_net *net =
        tts_builder_failed(&builder) ? nullptr : tts_pages_new(tts_builder_size(&builder));
    if (net) {
        for (size_t i = 0; i < TTS_STYLE_VALUES; i++)
            values[i] = (float)mean[i];
        tts_builder_write(&builder, net, voice->style_net->name);
    }
    tts_builder_free(&builder);
    if (!net)
        return TTS_NO_MEMORY(err);
    voice->blended = (struct tts_mapping){(const uint8_t *)net, net->size, net->checksum};
    voice->stamp += net->checksum;
    for (size_t i = 0; i < voice->nnets; i++)
        if (voice->nets[i] == voice->style_net)
            voice->nets[i] = net;
    return tts_styles_bind(voice, net, err);
}

enum tts_status tts_blend_open(struct tts_voice *voice, const char *text, struct tts_error *err)
{
    struct tts_blend blend;
    TTS_TRY(tts_blend_parse(&blend, text, err));
    double *mean = calloc(TTS_STYLE_VALUES, sizeof *mean);
    if (!mean)
        return TTS_NO_MEMORY(err);
    enum tts_status status = find_mean(mean, voice, &blend, err);
    if (status == TTS_OK)
        status = replace_styles(voice, mean, err);
    if (status != TTS_OK)
        tts_voice_close(voice);
    snprintf(voice->asked, sizeof voice->asked, "%s", text);
    free(mean);
    return status;
}
