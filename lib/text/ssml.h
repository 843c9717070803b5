/* Reads SSML into a gatherer, through Expat. With --lines, each line is a document. */
#ifndef TTS_TEXT_SSML_H
#define TTS_TEXT_SSML_H

#include "text/gather.h"

struct tts_ssml;

/* Borrows the gatherer, and reports faults to its stage. */
enum tts_status tts_ssml_new(struct tts_ssml **out, struct tts_gatherer *gatherer,
                             struct tts_error *err);
enum tts_status tts_ssml_push(struct tts_ssml *ssml, const char *bytes, size_t size);
enum tts_status tts_ssml_finish(struct tts_ssml *ssml);
/* Accepts null. */
void tts_ssml_free(struct tts_ssml *ssml);

/* ssml_values.c: the values of attributes. Each returns false for one that it cannot read. */

bool tts_ssml_rate(const char *value, struct tts_prosody *prosody);
bool tts_ssml_pitch(const char *value, struct tts_prosody *prosody);
bool tts_ssml_volume(const char *value, struct tts_prosody *prosody);
bool tts_ssml_emphasis(const char *value, struct tts_prosody *prosody);
bool tts_ssml_time(const char *value, struct tts_pause *pause);
bool tts_ssml_strength(const char *value, struct tts_pause *pause);
/* A kind that it does not know is plain text, as the standard asks. `format` may be null. */
enum tts_manner tts_ssml_manner(const char *kind, const char *format);

#endif
