/* The installed voices, and the choice of one by language and gender. */
#ifndef TTS_VOICE_LIST_H
#define TTS_VOICE_LIST_H

#include "voice/voice.h"

/* All zero is an empty one. */
struct tts_voice_list {
    struct tts_voice_info *voices;
    size_t count;
    struct tts_error skipped; /* why a voice was left out; or empty */
    bool prefers_speed;       /* may be set: Kokoro's voices are then ranked below all others */
};

/* Replaces the list. `first` is the name to put first, or null for the default voice's. */
enum tts_status tts_voice_list_read(struct tts_voice_list *list, const char *first,
                                    struct tts_error *err);
void tts_voice_list_clear(struct tts_voice_list *list);
void tts_voice_describe(struct tts_voice_info *info, const struct tts_voice *voice);

/* Null if there is none. */
const struct tts_voice_info *tts_voice_named(const struct tts_voice_list *list, const char *name);
/* The best voice that speaks the language; or null. In order, what counts is the gender, unless
 * that is null; the region; being the first of the list; and the quality. A voice of the other
 * gender is never chosen. `skip` passes over so many of the best, as far as others of their gender
 * remain. */
const struct tts_voice_info *tts_voice_best(const struct tts_voice_list *list, const char *language,
                                            const char *gender, size_t skip);

#endif
