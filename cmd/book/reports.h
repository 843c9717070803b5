/* What --list, --export and --words write, in place of audio. */
#ifndef TTS_BOOK_REPORTS_H
#define TTS_BOOK_REPORTS_H

#include "base/setup.h"
#include "book/book.h"

void tts_report_chapters(const struct tts_book *book, const struct tts_setup *setup);
enum tts_status tts_report_export(const struct tts_book *book, const char *path,
                                  struct tts_error *err);
enum tts_status tts_report_words(const struct tts_book *book, const struct tts_setup *setup,
                                 struct tts_error *err);

#endif
