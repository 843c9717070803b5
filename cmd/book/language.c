/* Whether a voice can read a book, by the language that the book declares and by its script. */
#include <stdio.h>

#include "base/icu.h"
#include "base/utf8.h"
#include "book/book.h"
#include "stream/line.h"

#define ADVICE "shows the voices for it: install one with tts-voice get, and name it with -v"

static bool is_latin(int32_t c)
{
    return c < 0x370 || (c >= 0x1E00 && c < 0x1F00);
}

/* Counts the letters of the chosen chapters. With no ICU, all but Latin are of one script. */
static void count_scripts(const struct tts_book *book, const struct tts_icu *icu, size_t *counts,
                          size_t nscripts)
{
    for (const struct tts_chapter *c = book->chapters; c < book->chapters + book->nchapters; c++) {
        for (const struct tts_block_of_text *block = c->blocks; c->chosen && block < c->end;
             block++) {
            const char *at = block->kind < TTS_BLOCK_SCENE ? tts_block_text(book, block) : "";
            for (int32_t letter; (letter = tts_utf8_next(&at));) {
                if (!tts_is_letter(letter))
                    continue;
                UScriptCode script = is_latin(letter) ? USCRIPT_LATIN : USCRIPT_UNKNOWN;
                if (icu && script != USCRIPT_LATIN)
                    script = icu->uscript_getScript(letter, &(UErrorCode){});
                if (script > USCRIPT_INHERITED && (size_t)script < nscripts)
                    counts[script]++;
            }
        }
    }
}

enum tts_status tts_book_check_script(const struct tts_book *book, const char *voice,
                                      const char *language, struct tts_error *err)
{
    enum { NSCRIPTS = 256, OWN_MAX = 8 };
    size_t counts[NSCRIPTS] = {};
    count_scripts(book, nullptr, counts, NSCRIPTS);
    if (counts[USCRIPT_UNKNOWN] <= counts[USCRIPT_LATIN] / 2) /* the usual case needs no ICU */
        return TTS_OK;
    const struct tts_icu *icu;
    TTS_TRY(tts_icu(&icu, err));
    UScriptCode own[OWN_MAX] = {USCRIPT_LATIN};
    int32_t nown = tts_language_same(language, "en") ? 1 : 0;
    if (icu) {
        memset(counts, 0, sizeof counts);
        count_scripts(book, icu, counts, NSCRIPTS);
        nown = icu->uscript_getCode(language, own, OWN_MAX, &(UErrorCode){});
    }
    /* espeak-ng reads Latin letters in any accent. A Chinese character is worth several of them. */
    counts[USCRIPT_HAN] *= 3;
    size_t nreadable = counts[USCRIPT_LATIN], nother = 0, commonest = 0;
    counts[USCRIPT_LATIN] = 0;
    for (int32_t i = 0; i < TTS_MIN(nown, OWN_MAX); i++) {
        nreadable += counts[(size_t)own[i] % NSCRIPTS];
        counts[(size_t)own[i] % NSCRIPTS] = 0;
    }
    for (size_t script = 0; script < NSCRIPTS; script++) {
        nother += counts[script];
        if (counts[script] > counts[commonest])
            commonest = script;
    }
    if (!nown || nother <= nreadable)
        return TTS_OK;
    const char *name = icu ? icu->uscript_getName((UScriptCode)commonest) : "another";
    if (commonest == USCRIPT_HAN)
        name = "Chinese (Han)";
    return TTS_FAIL(err,
                    "the book is in %s script, and the voice %s speaks %s; tts-voice list " ADVICE,
                    name, voice, language);
}

enum tts_status tts_book_check_language(const struct tts_book *book, const char *voice,
                                        const char *language, struct tts_error *err)
{
    char tag[8], name[80] = "";
    size_t size = strcspn(book->language, "-_");
    snprintf(tag, sizeof tag, "%.*s", (int)size, book->language);
    if (size < 2 || size > 3 || tts_language_same(tag, language))
        return TTS_OK;
    const struct tts_icu *icu;
    TTS_TRY(tts_icu(&icu, err));
    if (icu) { /* which knows that "deu" is "de" */
        UChar wide[sizeof name];
        UErrorCode code = U_ZERO_ERROR;
        icu->uloc_getLanguage(book->language, tag, sizeof tag - 1, &code);
        int32_t length = icu->uloc_getDisplayLanguage(tag, "en", wide, sizeof name, &code);
        icu->u_strToUTF8(name, sizeof name - 1, nullptr, wide, length, &code);
    }
    /* Other tags of three letters are such as "und", for a language that is not known. */
    if (strlen(tag) != 2 || tts_language_same(tag, language))
        return TTS_OK;
    return TTS_FAIL(
        err, "the book is in %s, %s%s%sand the voice %s speaks %s; tts-voice list %s " ADVICE,
        book->language, *name ? "which is " : "", name, *name ? ", " : "", voice, language, tag);
}
