/* Settles the voice and the prosody of each part of a chapter, from its markup and its punctuation.
 */
#include <stdlib.h>

#include "book/dialogue.h"
#include "book/plan.h"

constexpr float ASIDE_SPEED = 1.08f;
constexpr float ASIDE_SEMITONES = -1.5f;

static enum tts_status add_delivery(struct tts_plan *plan, struct tts_cast *cast, size_t begin,
                                    struct tts_text_style style, unsigned roles,
                                    struct tts_error *err)
{
    size_t voice;
    TTS_TRY(tts_cast_choose(cast, style, roles & TTS_ROLE_SPEECH, &voice, err));
    struct tts_delivery delivery = {begin, tts_cast_language(cast, voice),
                                    voice == TTS_NARRATOR ? "" : cast->voices[voice]->asked,
                                    TTS_USUAL_PROSODY};
    if (style.emphasis)
        delivery.prosody.emphasis = 1;
    if (roles & TTS_ROLE_ASIDE) {
        delivery.prosody.speed = ASIDE_SPEED;
        delivery.prosody.semitones = ASIDE_SEMITONES;
    }
    tts_buffer_add(&plan->deliveries, &delivery, sizeof delivery);
    return plan->deliveries.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}

static enum tts_status add_deliveries(struct tts_plan *plan, struct tts_cast *cast,
                                      const uint8_t *roles, struct tts_error *err)
{
    const struct tts_planned_stretch *stretches = (const void *)plan->stretches.data;
    size_t count = plan->stretches.size / sizeof *stretches;
    struct tts_text_style style = {};
    unsigned last_roles = 0;
    TTS_TRY(add_delivery(plan, cast, 0, style, last_roles, err));
    for (size_t i = 0; i < count; i++) {
        bool changes = !tts_text_style_same(stretches[i].run.style, style);
        style = stretches[i].run.style;
        size_t end = i + 1 < count ? stretches[i + 1].begin : plan->text.size;
        for (size_t at = stretches[i].begin; at < end; at++, changes = false) {
            unsigned own_roles = stretches[i].is_prose ? roles[at] : 0;
            if (changes || own_roles != last_roles)
                TTS_TRY(add_delivery(plan, cast, at, style, own_roles, err));
            last_roles = own_roles;
        }
    }
    return TTS_OK;
}

enum tts_status tts_plan_deliveries(struct tts_plan *plan, struct tts_cast *cast,
                                    struct tts_error *err)
{
    const char *text = tts_buffer_text(&plan->text);
    uint8_t *roles = calloc(plan->text.size + 1, 1);
    if (!roles)
        return TTS_NO_MEMORY(err);
    if (cast->has_dialogue)
        tts_find_speech(roles, text, tts_cast_language(cast, TTS_NARRATOR));
    tts_find_asides(roles, text);
    enum tts_status status = add_deliveries(plan, cast, roles, err);
    free(roles);
    return status;
}
