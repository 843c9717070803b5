/* A book for which no voice is named goes on in the default voice that it was begun with, though
 * the program's default may have changed since. See tts-book(5). */
#ifndef TTS_BOOK_NARRATOR_H
#define TTS_BOOK_NARRATOR_H

#include "base/setup.h"
#include "book/records.h"

/* Both need the records to have their book's id. */

/* Gives the setup the book's own default voice, if it has been begun. */
enum tts_status tts_narrator_recall(struct tts_setup *setup, const struct tts_records *records,
                                    struct tts_error *err);
/* Makes today's default the book's own, if the book is new or is now to be read in that voice. */
enum tts_status tts_narrator_store(const struct tts_setup *setup, const struct tts_records *records,
                                   struct tts_error *err);

#endif
