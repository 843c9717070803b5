/* What Speech Dispatcher sends, made into something that is sure to be spoken. */
#ifndef TTS_SPEECHD_MESSAGE_H
#define TTS_SPEECHD_MESSAGE_H

#include "base/buffer.h"

enum tts_message_kind { TTS_MESSAGE_SPEAK, TTS_MESSAGE_CHAR, TTS_MESSAGE_KEY, TTS_MESSAGE_ICON };

/* Adds well-formed SSML in UTF-8 to out, whatever the body is. Returns the character, if the
 * message is of one alone; or 0. */
int32_t tts_message_to_ssml(struct tts_buffer *out, enum tts_message_kind kind, const char *body);

#endif
