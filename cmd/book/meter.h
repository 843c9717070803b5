#ifndef TTS_BOOK_METER_H
#define TTS_BOOK_METER_H

#include "base/base.h"

struct tts_progress {
    size_t total, done, reused; /* bytes of the chosen chapters' text; `done` includes `reused` */
    double audio_s;             /* made in this run */
    bool joining;               /* all are done, and are being made into one file */
};

struct meter {
    bool quiet, terminal;
    double began_s, due_s;
    bool shown;
    double first_output_s, audio_s; /* for --stats */
};

struct meter meter_new(bool quiet);
void meter_tell(struct meter *meter, const struct tts_progress *progress);
/* Wipes the bar. */
void meter_end(const struct meter *meter);
/* As H:MM:SS. */
const char *meter_duration(char text[32], double seconds);

#endif
