#include "acoustic/alphabet.h"

bool tts_alphabet_find(const struct tts_alphabet *alphabet, int32_t c, uint16_t *id)
{
    for (*id = 0; *id < alphabet->count; ++*id)
        if (alphabet->points[*id] == (float)c)
            return true;
    return false;
}

void tts_alphabet_bind(struct tts_alphabet *alphabet, struct tts_weights *weights)
{
    alphabet->count = tts_weights_size(weights, "symbols", "", 0);
    alphabet->points = tts_weights_table(weights, "symbols", "", alphabet->count, 1, 1);
    if (!alphabet->points) /* the pack is only being measured */
        return;
    bool complete = tts_alphabet_find(alphabet, '^', &alphabet->start) &&
                    tts_alphabet_find(alphabet, '$', &alphabet->end) &&
                    tts_alphabet_find(alphabet, ' ', &alphabet->space);
    tts_weights_require(weights, complete, "symbols");
}
