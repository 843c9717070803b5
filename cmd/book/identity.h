/* Tells an edited copy of a book from another book, by samples of its phrases. A title cannot: many
 * books have none but the name of their file. See tts-book(5). */
#ifndef TTS_BOOK_IDENTITY_H
#define TTS_BOOK_IDENTITY_H

#include "book/book.h"
#include "book/records.h"

enum { TTS_PHRASES_SAMPLED = 256 };

/* A bottom-k (MinHash) sketch: the lowest hashes of a book's word n-grams, in ascending order. */
struct tts_phrase_sample {
    uint64_t count, hashes[TTS_PHRASES_SAMPLED];
};

/* This struct is also the file format. */
struct tts_identity {
    char magic[16], id[TTS_KEY_SIZE];
    uint64_t source; /* a hash of the path of the book's file */
    struct tts_phrase_sample long_phrases, short_phrases;
};

/* Computes the book's identity. If the records' folder holds the identity of an earlier copy, takes
 * its id and sets *known. Otherwise the id is new. */
enum tts_status tts_identity_find(struct tts_identity *identity, const struct tts_records *records,
                                  const struct tts_book *book, const char *path, bool *known,
                                  struct tts_error *err);
bool tts_identity_is_stored(const struct tts_records *records, const char *id);
enum tts_status tts_identity_store(const struct tts_identity *identity,
                                   const struct tts_records *records, struct tts_error *err);

#endif
