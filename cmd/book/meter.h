#ifndef TTS_BOOK_METER_H
#define TTS_BOOK_METER_H

#include "book/render.h"

struct meter {
    bool quiet, terminal;
    double began_s, due_s;
    bool shown;
    double first_output_s, audio_s; /* for --stats */
};

struct meter meter_new(bool quiet);
void meter_tell(void *self, const struct tts_progress *progress);
/* Wipes the bar. */
void meter_end(const struct meter *meter);
/* As H:MM:SS. */
const char *meter_duration(char text[32], double seconds);

#endif
