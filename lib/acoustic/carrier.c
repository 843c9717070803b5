#include "acoustic/carrier.h"

#include "base/utf8.h"

struct tts_carrier tts_carrier_read(const struct tts_alphabet *alphabet, const char *ipa)
{
    struct tts_carrier carrier = {};
    while (*ipa)
        if (carrier.count == TTS_CARRIER_MAX - 1 ||
            !tts_alphabet_find(alphabet, tts_utf8_next(&ipa), &carrier.ids[carrier.count++]))
            return (struct tts_carrier){};
    if (carrier.count)
        carrier.ids[carrier.count++] = alphabet->space;
    return carrier;
}

bool tts_carrier_join(struct tts_carried *out, const struct tts_carrier *carrier,
                      const struct tts_alphabet *alphabet, const uint16_t *ids, size_t nids)
{
    uint16_t stop;
    if (!carrier->count || nids > TTS_LONE_WORD_MAX || !tts_alphabet_find(alphabet, '.', &stop))
        return false;
    size_t count = 0;
    out->ids[count++] = alphabet->start;
    for (size_t i = 0; i < carrier->count; i++)
        out->ids[count++] = carrier->ids[i];
    for (size_t i = 1; i < nids - 1; i++) {
        if (ids[i] == alphabet->space)
            return false;
        out->ids[count++] = ids[i];
    }
    /* A word with no punctuation gets a stop, which then stands for its end mark. */
    if (!tts_is_any((int32_t)alphabet->points[ids[nids - 2]], TTS_PUNCTUATION_SYMBOLS))
        out->ids[count++] = stop;
    out->ids[count++] = alphabet->end;
    out->nids = count;
    out->nskipped = carrier->count;
    return true;
}
