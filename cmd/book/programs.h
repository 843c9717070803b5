/* Runs the other programs that some formats need. No text from a book is ever among the arguments.
 */
#ifndef TTS_BOOK_PROGRAMS_H
#define TTS_BOOK_PROGRAMS_H

#include "base/buffer.h"

struct tts_program_run {
    const char *const *arguments;   /* they end with null */
    const char *needed_for;         /* such as "M4B", for the message if it is missing */
    const struct tts_buffer *input; /* or null, for none */

    struct tts_buffer output, messages;
    bool succeeded; /* it exited with 0 */
};

/* Fails only if it could not be run, or wrote too much. Free it even then. */
enum tts_status tts_program_run(struct tts_program_run *run, struct tts_error *err);
void tts_program_free(struct tts_program_run *run);

#endif
