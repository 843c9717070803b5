/* Keeps a run from writing over another book's audio, or a finished book's with a part of it. */
#ifndef TTS_BOOK_CLAIM_H
#define TTS_BOOK_CLAIM_H

#include "book/identity.h"
#include "book/layout.h"

/* Settles which of the records's records are this book's, and gives the records that id. */
enum tts_status tts_claim_records(struct tts_layout *layout, struct tts_identity *identity,
                                  const char *path, struct tts_error *err);
/* Fails if the one file is finished, and has chapters that are not chosen now. */
enum tts_status tts_claim_one_file(struct tts_layout *layout, struct tts_error *err);

#endif
