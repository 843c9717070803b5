/* The words of an English book that the dictionary lacks, and how each will be said. */
#ifndef TTS_BOOK_WORDS_H
#define TTS_BOOK_WORDS_H

#include "base/setup.h"
#include "book/book.h"
#include "text/lexicon.h"

/* Adds those of the chosen chapters that the setup's lexicon lacks too, as a lexicon, with the
 * commonest first. */
enum tts_status tts_words_list(struct tts_buffer *out, const struct tts_book *book,
                               const struct tts_setup *setup, struct tts_error *err);

/* A respelling is only near to the sounds that it stands for. So that the lines of that list which
 * the user has left alone change nothing, this copies the setup's lexicon without them. The copy
 * borrows the strings, and its entries are to be freed. */
enum tts_status tts_words_drop_unedited(struct tts_lexicon *out, const struct tts_book *book,
                                        const struct tts_setup *setup, struct tts_error *err);

/* respelling.c: adds a word of IPA as tts-lexicon(5) would have it, such as KWEE-kweg. */
void tts_respell(struct tts_buffer *out, const char *ipa);

#endif
