/* Converts a message from Speech Dispatcher to SSML that the front end is sure to accept. */
#ifndef TTS_SPEECHD_MESSAGE_H
#define TTS_SPEECHD_MESSAGE_H

#include "base/buffer.h"

enum tts_message_kind { TTS_MESSAGE_SPEAK, TTS_MESSAGE_CHAR, TTS_MESSAGE_KEY, TTS_MESSAGE_ICON };

/* Adds well-formed UTF-8 SSML to out. Returns the message if it is one character, or else 0. */
int32_t tts_message_to_ssml(struct tts_buffer *out, enum tts_message_kind kind, const char *body);

#endif
