/* Which voice and language SSML's elements ask for. Only installed voices can be named, so a
 * document from elsewhere cannot have a file opened. */
#ifndef TTS_TEXT_SSML_VOICE_H
#define TTS_TEXT_SSML_VOICE_H

#include "base/setup.h"
#include "voice/list.h"

/* The voices to choose from. All zero is a new one. */
struct tts_ssml_voices {
    struct tts_voice_info first;     /* the stream's */
    struct tts_voice_list installed; /* read when it is first needed */
};

/* What holds inside an element. */
struct tts_ssml_voice {
    const struct tts_voice_info *info; /* or null, if none is installed for the language */
    char language[TTS_LANGUAGE_MAX];
    bool own;   /* the markup chose it, and it is not just the stream's */
    bool named; /* by its name, so that it stays for any region of its language */
};

/* An element's attributes. Any may be null. */
struct tts_ssml_voice_request {
    const char *name, *gender, *language, *variant;
    bool any_region; /* a language that differs only in its region is no change */
};

struct tts_ssml_voice tts_ssml_voice_first(struct tts_ssml_voices *voices,
                                           const struct tts_setup *setup, const char *language);
/* With `needs_voice`, a language with no voice keeps the current one. A fault changes nothing. */
enum tts_status tts_ssml_voice_change(struct tts_ssml_voices *voices, struct tts_ssml_voice *voice,
                                      const struct tts_ssml_voice_request *request,
                                      bool needs_voice, struct tts_error *err);
/* What a line's own-voice note is to say; or "", for none. */
const char *tts_ssml_voice_note(const struct tts_ssml_voice *voice);

#endif
