/* ICU. Loading it takes longer than all the rest of a start, so it waits until a text needs it. */
#ifndef TTS_BASE_ICU_H
#define TTS_BASE_ICU_H

#include <unicode/uchar.h>
#include <unicode/uclean.h>
#include <unicode/uloc.h>
#include <unicode/unum.h>
#include <unicode/upluralrules.h>
#include <unicode/ures.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

#include "base/system.h"

// clang-format off
#define TTS_ICU_FUNCTIONS(X) \
    X(u_setMemoryFunctions) \
    X(u_charName) \
    X(u_strToUTF8) \
    X(u_strFromUTF8) \
    X(uloc_getDisplayCountry) \
    X(uloc_getDisplayLanguage) \
    X(uloc_getLanguage) \
    X(uscript_getCode) \
    X(uscript_getScript) \
    X(uscript_getName) \
    X(uplrules_open) \
    X(uplrules_close) \
    X(uplrules_select) \
    X(ures_openDirect) \
    X(ures_close) \
    X(ures_getByKey) \
    X(ures_getByIndex) \
    X(ures_getString) \
    X(unum_open) \
    X(unum_close) \
    X(unum_formatDouble) \
    X(unum_getSymbol) \
    X(unum_setTextAttribute) \
    X(unum_getLocaleByType)
// clang-format on

struct tts_icu {
    TTS_ICU_FUNCTIONS(TTS_LIBRARY_POINTER)
};

/* Before its first use, a program may give it a function like realloc. */
void tts_icu_allocate_with(void *(*resize)(void *old, size_t size));
/* Sets *icu to null if the system lacks the version that we were built for, as it does after an
 * upgrade. Speech then goes on without it. Fails only for want of memory, or on a failed read. */
enum tts_status tts_icu(const struct tts_icu **icu, struct tts_error *err);

#endif
