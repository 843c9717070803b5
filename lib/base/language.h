/* Language tags, such as "en" and "en-GB". Case does not count in them. */
#ifndef TTS_BASE_LANGUAGE_H
#define TTS_BASE_LANGUAGE_H

#include "base/base.h"

enum { TTS_LANGUAGE_MAX = 40 };

/* An accent. Under the bare name cmn, espeak-ng 1.51 reads Chinese as if its pinyin were English.
 */
#define TTS_MANDARIN "cmn-latn-pinyin"

/* Whether two tags are of one language, whatever their regions. */
bool tts_language_same(const char *a, const char *b);
/* "en" covers en-GB, and so does Piper's spelling, en_GB. */
bool tts_language_covers(const char *asked, const char *language);
enum tts_status tts_language_check(const char *tag, struct tts_error *err);

#endif
