/* Lines that were made for a British accent lack the r after a vowel. An American voice would read
 * their "part" as "pot", so the r is put back from the word as it was written. */
#ifndef TTS_VOICE_EN_RHOTIC_H
#define TTS_VOICE_EN_RHOTIC_H

#include "stream/line.h"

/* Whether the line has a sound that only an American accent has. */
bool tts_line_is_american(const struct tts_line *line);
/* `ipa` is the one word that `source` is spoken as. */
void tts_restore_r(struct tts_buffer *ipa, const struct tts_source *source);

#endif
