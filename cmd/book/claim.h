/* Stops a run overwriting another book's audio, or replacing a finished book with part of it. */
#ifndef TTS_BOOK_CLAIM_H
#define TTS_BOOK_CLAIM_H

#include "book/identity.h"
#include "book/layout.h"

/* Works out which id this book has among the records, and sets layout->records.book to it. */
enum tts_status tts_claim_records(struct tts_layout *layout, struct tts_identity *identity,
                                  const char *path, struct tts_error *err);
/* Fails if the one file is finished, and has chapters that are not chosen now. */
enum tts_status tts_claim_one_file(struct tts_layout *layout, struct tts_error *err);

#endif
