/* A line of IPA may have been made for a voice of the other English accent. An American voice would
 * read a British "part" as "pot", and a British voice would read an American "pot" as "part". The
 * word as it was written settles both. */
#ifndef TTS_VOICE_EN_ACCENTS_H
#define TTS_VOICE_EN_ACCENTS_H

#include "stream/line.h"

/* A short line may have no sound that tells. */
enum tts_line_accent { TTS_EITHER_ACCENT, TTS_AMERICAN_ACCENT, TTS_BRITISH_ACCENT };

enum tts_line_accent tts_line_accent(const struct tts_line *line);

/* In both of these, `ipa` is the one word that `source` is spoken as. */

/* Puts back the r after a vowel. */
void tts_restore_r(struct tts_buffer *ipa, const struct tts_source *source);
/* Writes the word with British symbols into `out`. It leaves a British word as it is, unless
 * `source` is null. */
void tts_make_british(struct tts_buffer *out, const char *ipa, const struct tts_source *source);

#endif
