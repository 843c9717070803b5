/* Versions 1.51 and 1.52 have faults that we must keep from users:
 *
 * - Some characters, and some pairs of them, crash it, and which they are differs by accent. So it
 *   translates only English in Latin letters in this process. All else, and all synthesis, is done
 *   in a sandbox. A text that crashes it there is done again in halves, until the one character at
 *   fault is left out.
 * - Its buffers for a clause and for a word are fixed, and what overflows them is dropped. A result
 *   that comes near those sizes is thrown away, and that text too is done again in halves.
 * - The letters of some scripts leave it with another language's table of phonemes. Each character
 *   beyond ASCII is first tried alone, and then a known phrase. If the phrase has changed, the
 *   accent is loaded again, and that character is never shown to it.
 * - It can use freed memory where it changes language in the middle of a text. So each word that it
 *   would read in another language, as that same trial shows, is given to it alone.
 * - It says a lone letter three times in a row at most. So the text is cut before a fourth.
 * - Each loading of an accent queues a kilobyte for the synthesiser. So now and then the
 *   synthesiser is run on no text, which frees them.
 * - As it starts, it sets the locale of the whole process, which it has no need of. So for that one
 *   call its import of setlocale leads to a function that does nothing. Where that cannot be
 *   arranged, the locale is put back afterwards.
 * - It connects to the sound server even when it is only to hand its samples over. The same means
 *   keeps it from that. */
#include "g2p/espeak.h"

#include <dirent.h>
#include <errno.h>
#include <espeak-ng/espeak_ng.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/imports.h"
#include "base/language.h"
#include "base/sandbox.h"
#include "base/system.h"
#include "base/utf8.h"
#include "g2p/espeak_limits.h"
#include "stream/ipa.h"

#define SHARED_ESPEAK "/libespeak-ng.so"

enum { FOREIGN_TEXT_MAX = 36 }; /* twelve letters */
enum { LOADS_QUEUED_MAX = 32 };
/* A sandbox holds on to every page that the program has rewritten since the fork, so it is ended
 * after this many texts in a row have had no need of it. */
enum { SANDBOX_IDLE_MAX = 16 };

enum verdict { UNTRIED, HARMLESS, FOREIGN, CONFUSING };

static struct {
    pthread_mutex_t lock;
    bool started, has_output;
    unsigned nloads; /* that are queued */
    char accent[TTS_LANGUAGE_MAX];
    const char *known_phrase;
    struct tts_buffer known, trial; /* the known phrase: as it should come out, and as it did */
    uint8_t *verdicts;              /* two bits for each code point, under this accent */

    /* For phonemes, and for speech. Each is a copy of this process with this accent loaded. */
    struct tts_sandbox sandbox, speaker;
    int parameters[3]; /* the rate, pitch and volume that the speaker has */
    unsigned sandbox_idle;

    /* These last for one call. */
    bool in_sandbox;
    struct tts_notation notation;
    struct tts_buffer written; /* by espeak-ng, for the last text */
    struct tts_error fault;    /* empty unless the sandbox could not be run */
} espeak = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* So that the sandbox's time is counted as the program's. */
static void stop_at_exit()
{
    if (pthread_mutex_trylock(&espeak.lock) != 0)
        return;
    tts_sandbox_stop(&espeak.sandbox);
    tts_sandbox_stop(&espeak.speaker);
    pthread_mutex_unlock(&espeak.lock);
}

static char *keep_locale([[maybe_unused]] int category, const char *locale)
{
    return (char *)locale;
}

static espeak_ng_STATUS initialize()
{
    tts_function *real =
        tts_import_replace(SHARED_ESPEAK, "setlocale", (tts_function *)keep_locale);
    char *saved_locale = nullptr;
    if (!real && !(saved_locale = strdup(setlocale(LC_CTYPE, nullptr))))
        return ENOMEM;
    espeak_ng_ERROR_CONTEXT context = nullptr;
    espeak_ng_InitializePath(nullptr);
    espeak_ng_STATUS status = espeak_ng_Initialize(&context);
    espeak_ng_ClearErrorContext(&context);
    tts_import_replace(SHARED_ESPEAK, "setlocale", real);
    if (saved_locale)
        setlocale(LC_CTYPE, saved_locale);
    free(saved_locale);
    return status;
}

static enum tts_status start(struct tts_error *err)
{
    espeak_ng_STATUS status = initialize();
    if (status == ENOMEM)
        return TTS_NO_MEMORY(err);
    espeak.started = status == ENS_OK;
    if (espeak.started) {
        atexit(stop_at_exit);
        return TTS_OK;
    }
    char cause[256];
    const char *folder;
    espeak_ng_GetStatusCodeMessage(status, cause, sizeof cause);
    espeak_Info(&folder);
    return TTS_FAIL(err, "espeak-ng cannot read its data in %s: %s", folder, cause);
}

/* Leaves the reply empty if it fails, and otherwise puts a space after each clause. */
static void write_in_mode(int mode, const void *text, size_t size, struct tts_buffer *reply)
{
    /* espeak-ng reads a little before and after some words. */
    char copy[TTS_ESPEAK_TEXT_MAX + 8] = {};
    memcpy(copy, text, size);
    for (const void *at = copy; at;) {
        const char *ipa = espeak_TextToPhonemes(&at, espeakCHARS_UTF8, mode);
        if (!ipa) { /* and it has not moved on */
            tts_buffer_cut(reply, 0);
            return;
        }
        tts_buffer_string(reply, ipa);
        tts_buffer_string(reply, " ");
    }
}

static void write_phonemes(const void *text, size_t size, struct tts_buffer *reply)
{
    write_in_mode(espeakPHONEMES_IPA, text, size, reply);
}

/* The upper bits of the mode are a character to put between phonemes. */
static void write_parted_phonemes(const void *text, size_t size, struct tts_buffer *reply)
{
    write_in_mode(espeakPHONEMES_IPA | TTS_PHONEME_BREAK_POINT << 8, text, size, reply);
}

/* False if it crashed. */
static bool call_in(struct tts_sandbox *sandbox, tts_sandbox_function *function,
                    const void *request, size_t size)
{
    bool crashed = false;
    if (!espeak.fault.message[0])
        tts_sandbox_call(sandbox, function, request, size, &espeak.written, &crashed,
                         &espeak.fault);
    return !crashed;
}

/* False if the result may not be whole. `begin` is where the clause's IPA began in out. */
static bool translate(struct tts_buffer *out, size_t begin, const char *text, size_t size)
{
    if (!size)
        return true;
    tts_buffer_cut(&espeak.written, 0);
    struct tts_notation notation = out == &espeak.trial ? (struct tts_notation){} : espeak.notation;
    tts_sandbox_function *function =
        notation.parts_phonemes ? write_parted_phonemes : write_phonemes;
    if (espeak.in_sandbox)
        call_in(&espeak.sandbox, function, text, size);
    else
        function(text, size, &espeak.written);
    const char *ipa = tts_buffer_text(&espeak.written);
    tts_espeak_add_ipa(out, begin, ipa, espeak.accent, notation);
    return *ipa && tts_espeak_ipa_fits(ipa);
}

static void try_known_phrase(struct tts_buffer *out)
{
    tts_buffer_cut(out, 0);
    translate(out, 0, espeak.known_phrase, strlen(espeak.known_phrase));
}

static bool is_confused()
{
    try_known_phrase(&espeak.trial);
    return strcmp(tts_buffer_text(&espeak.trial), tts_buffer_text(&espeak.known)) != 0;
}

/* The accent's voice file lies in the folder of its family of languages. Returns -1 if none is
 * named so, with its region in capitals. */
static int open_voice_file(const char *accent)
{
    char name[TTS_LANGUAGE_MAX], path[TTS_PATH_MAX];
    snprintf(name, sizeof name, "%s", accent);
    char *region = strchr(name, '-');
    if (region && strcspn(++region, "-") == 2)
        for (size_t i = 0; i < 2; i++)
            region[i] = (char)utf8proc_toupper(region[i]);
    const char *folder;
    espeak_Info(&folder);
    snprintf(path, sizeof path, "%s/lang", folder);
    DIR *families = opendir(path);
    if (!families)
        return -1;
    int fd = -1;
    for (const struct dirent *family; fd < 0 && (family = readdir(families));) {
        snprintf(path, sizeof path, "%s/%s", family->d_name, name);
        if (*family->d_name != '.')
            fd = openat(dirfd(families), path, O_RDONLY | O_CLOEXEC);
    }
    closedir(families);
    return fd;
}

/* Closes the file. espeak-ng puts a path in lower case, so it is given a descriptor's. */
static bool load_voice_file(int fd)
{
    if (fd < 0)
        return false;
    char path[32];
    tts_descriptor_path(path, fd);
    bool loaded = espeak_ng_SetVoiceByFile(path) == ENS_OK;
    close(fd);
    return loaded;
}

/* Adds the samples, and the places of words, to the two buffers that came with the text. */
static int take_sound(short *samples, int count, espeak_EVENT *event)
{
    struct tts_buffer *outs = event->user_data;
    tts_buffer_add(&outs[0], samples, samples ? (size_t)count * sizeof *samples : 0);
    for (; event->type != espeakEVENT_LIST_TERMINATED; event++) {
        struct tts_espeak_place place = {(size_t)TTS_MAX(event->text_position - 1, 0),
                                         (size_t)event->audio_position * TTS_ESPEAK_RATE_HZ / 1000};
        if (event->type == espeakEVENT_WORD)
            tts_buffer_add(&outs[1], &place, sizeof place);
    }
    return 0;
}

static void *open_no_device(const char *device, const char *program, const char *description)
{
    (void)device, (void)program, (void)description;
    return nullptr;
}

static bool open_output()
{
    if (!espeak.has_output) {
        const char *name = "create_audio_device_object";
        tts_function *real =
            tts_import_replace(SHARED_ESPEAK, name, (tts_function *)open_no_device);
        espeak.has_output =
            espeak_ng_InitializeOutput(ENOUTPUT_MODE_SYNCHRONOUS, 0, nullptr) == ENS_OK;
        tts_import_replace(SHARED_ESPEAK, name, real);
    }
    espeak_SetSynthCallback(take_sound);
    return espeak.has_output;
}

static bool synthesize(const char *text, struct tts_buffer outs[2])
{
    return espeak_ng_Synthesize(text, strlen(text) + 1, 0, POS_CHARACTER, 0, espeakCHARS_UTF8,
                                nullptr, outs) == ENS_OK;
}

static void free_queued_loads()
{
    struct tts_buffer unused[2] = {};
    if (open_output())
        synthesize("", unused);
    tts_buffer_free(&unused[0]);
    tts_buffer_free(&unused[1]);
    espeak.nloads = 0;
}

static bool load_accent(const char *accent)
{
    tts_sandbox_stop(&espeak.sandbox);
    tts_sandbox_stop(&espeak.speaker);
    espeak.nloads++;
    if (strcmp(accent, TTS_AMERICAN_WORDS) == 0) {
        /* Only a voice file can pair one accent's sounds with another's words, which are those
         * that its dictionary marks with the number 3. */
        static const char voice[] = "name us-words\nlanguage en\ndictrules 3\n";
        if (load_voice_file(tts_memory_file(voice, strlen(voice))))
            return true;
        accent = "en"; /* as in a chroot with no /proc */
    }
    /* Given a name, espeak-ng reads all of its 300 voice files to find it. Some, such as en-gb and
     * fr-fr, are not the name of any voice, but only a language of one. */
    return load_voice_file(open_voice_file(accent)) || espeak_ng_SetVoiceByName(accent) == ENS_OK ||
           espeak_ng_SetVoiceByProperties(&(espeak_VOICE){.languages = accent}) == ENS_OK;
}

/* After a fault a verdict may be wrong, so the next call starts afresh. */
static enum tts_status end_call(bool starved, struct tts_error *err)
{
    espeak.notation = (struct tts_notation){};
    if (starved || espeak.trial.failed || espeak.written.failed)
        tts_error_set(&espeak.fault, "out of memory");
    if (!espeak.fault.message[0])
        return TTS_OK;
    *err = espeak.fault;
    espeak.fault.message[0] = espeak.accent[0] = '\0';
    return TTS_FAILED;
}

static enum tts_status load_and_try(const char *accent, struct tts_error *err)
{
    TTS_TRY(tts_language_check(accent, err));
    free(espeak.verdicts);
    if (!(espeak.verdicts = calloc(0x110000 / 4, 1)))
        return TTS_NO_MEMORY(err);
    errno = 0;
    if (!load_accent(accent))
        return TTS_FAIL(err, "espeak-ng has no accent '%s'; espeak-ng --voices lists them", accent);
    /* An accent loads even if its dictionary was read in part; or not at all, and then it says
     * nothing. Some have no numbers, or crash on them. */
    const char *name = strcmp(accent, TTS_AMERICAN_WORDS) == 0 ? "en" : accent;
    if (errno == EIO)
        return TTS_FAIL(err, "espeak-ng cannot read its files for '%s': %s", name, strerror(EIO));
    tts_buffer_free(&espeak.known); /* which forgets any want of memory */
    tts_buffer_free(&espeak.trial);
    tts_buffer_free(&espeak.written);
    espeak.in_sandbox = !tts_language_same(accent, "en");
    espeak.known_phrase = "0 4 9";
    try_known_phrase(&espeak.known);
    if (!espeak.known.size) {
        espeak.known_phrase = "a";
        try_known_phrase(&espeak.known);
    }
    TTS_TRY(end_call(espeak.known.failed, err));
    return espeak.known.size ? TTS_OK
                             : TTS_FAIL(err, "espeak-ng cannot read its dictionary for '%s'", name);
}

static enum tts_status choose(const char *accent, struct tts_error *err)
{
    if (!espeak.started)
        TTS_TRY(start(err));
    if (!accent || (espeak.accent[0] && strcmp(accent, espeak.accent) == 0))
        return TTS_OK;
    if (espeak.accent[0] && espeak.nloads >= LOADS_QUEUED_MAX)
        free_queued_loads();
    snprintf(espeak.accent, sizeof espeak.accent, "%s", accent);
    enum tts_status status = load_and_try(accent, err);
    if (status != TTS_OK)
        espeak.accent[0] = '\0';
    return status;
}

/* When it has changed language for one of these, finds no name for it there, and changes back to
 * look in English, it goes on using the language that it freed. The old Georgian capitals, among
 * them here, fail in another way. What it then gives depends on what came before, so none is even
 * tried. Each comes with an ordinary letter of its script. */
static const struct {
    int32_t first, last;
    const char *letter;
} unnamed[] = {
    {0x55A, 0x55A, "ա"},    {0x58D, 0x58F, "ա"},    {0x970, 0x970, "क"},   {0x9E6, 0x9FF, "ক"},
    {0xA66, 0xA6F, "ਕ"},    {0xA76, 0xA7F, "ਕ"},    {0xAE6, 0xAFF, "ક"},   {0xBE6, 0xBEF, "க"},
    {0xC80, 0xC81, "ಕ"},    {0xC84, 0xC84, "ಕ"},    {0xC8C, 0xC8D, "ಕ"},   {0xCDD, 0xCDD, "ಕ"},
    {0xCE1, 0xCFF, "ಕ"},    {0xD00, 0xD01, "ക"},    {0xD04, 0xD04, "ക"},   {0xD0C, 0xD0D, "ക"},
    {0xD29, 0xD29, "ക"},    {0xD3A, 0xD3C, "ക"},    {0xD4F, 0xD56, "ക"},   {0xD58, 0xD5F, "ക"},
    {0xD62, 0xD79, "ക"},    {0xDE6, 0xDF1, "ක"},    {0x10A0, 0x10CF, "ა"}, {0x10FB, 0x10FB, "ა"},
    {0x1180, 0x11A7, "가"}, {0x11C3, 0x11FF, "가"},
};

/* Tries a character once, and keeps the verdict. */
static enum verdict judge(int32_t c, const char *bytes, size_t size)
{
    uint8_t *verdicts = &espeak.verdicts[c / 4];
    int shift = c % 4 * 2;
    enum verdict verdict = *verdicts >> shift & 3;
    if (verdict != UNTRIED)
        return verdict;
    for (size_t i = 0; i < TTS_COUNT(unnamed); i++) {
        const char *letter = unnamed[i].letter;
        if (c >= unnamed[i].first && c <= unnamed[i].last &&
            judge(tts_first_char(letter), letter, strlen(letter)) == FOREIGN)
            return CONFUSING;
    }
    translate(&espeak.trial, 0, bytes, size);
    bool crashed = !espeak.written.size, switched = strchr(tts_buffer_text(&espeak.written), '(');
    /* It spells out a lone Georgian capital, but reads a word of them in Georgian. */
    bool georgian = c >= 0x1C90 && c <= 0x1CBF;
    verdict = switched || georgian ? FOREIGN : HARMLESS;
    if (crashed || is_confused()) {
        if (espeak.in_sandbox)
            tts_sandbox_stop(&espeak.sandbox);
        else
            load_accent(espeak.accent);
        verdict = CONFUSING;
    }
    *verdicts |= (uint8_t)(verdict << shift);
    return verdict;
}

/* Near enough for the scripts that espeak-ng changes language for: each has one block, but Hangul.
 */
static int32_t script_of(int32_t c)
{
    return (c >= 0xAC00 && c < 0xD800 ? 0xAC00 : c) / 128;
}

static bool translate_safely(struct tts_buffer *out, size_t begin, const char *text, size_t size)
{
    const char *end = text + size, *done = text;
    bool whole = true;
    for (const char *at = text, *first; (first = at) < end;) {
        int32_t c = tts_utf8_next(&at);
        enum verdict verdict = c < 0x80 ? HARMLESS : judge(c, first, (size_t)(at - first));
        if (verdict == HARMLESS)
            continue;
        /* The word goes on while its letters are of that script. */
        for (const char *next = at; verdict == FOREIGN && at < end && at - first < FOREIGN_TEXT_MAX;
             at = next) {
            int32_t more = tts_utf8_next(&next);
            if (script_of(more) != script_of(c) || !tts_is_letter(more) ||
                judge(more, at, (size_t)(next - at)) == CONFUSING)
                break;
        }
        whole &= translate(out, begin, done, (size_t)(first - done));
        if (verdict == FOREIGN)
            whole &= translate(out, begin, first, (size_t)(at - first));
        done = at;
    }
    return translate(out, begin, done, (size_t)(end - done)) && whole;
}

static void translate_whole(struct tts_buffer *out, size_t begin, const char *text, size_t size)
{
    bool small = tts_espeak_text_fits(text, size);
    size_t before = out->size, cut = small ? tts_espeak_fourth_repeat(text, size) : 0;
    if (small && !cut && translate_safely(out, begin, text, size))
        return;
    if (!cut)
        cut = tts_espeak_halfway(text, size);
    if (cut) {
        tts_buffer_cut(out, before);
        translate_whole(out, begin, text, cut);
        translate_whole(out, begin, text + cut, size - cut);
    }
}

enum tts_status tts_espeak_prepare(const char *accent, struct tts_error *err)
{
    pthread_mutex_lock(&espeak.lock);
    enum tts_status status = choose(accent, err);
    pthread_mutex_unlock(&espeak.lock);
    return status;
}

/* English in Latin letters, with its dashes and quotation marks, is the text for which speed
 * matters most, and fuzzing finds none that crashes it. A long number can overrun a buffer. */
static bool is_safe(const char *text, size_t size)
{
    bool in_phonemes = false; /* whose names have digits */
    for (const char *at = text; at < text + size;) {
        int32_t c = tts_utf8_next(&at);
        in_phonemes = c == TTS_PHONEMES_OPEN[1] || (in_phonemes && c != *TTS_PHONEMES_CLOSE);
        if ((tts_is_digit(c) && !in_phonemes) || (c >= 0x180 && (c < 0x2010 || c > 0x2026)))
            return false;
    }
    return tts_language_same(espeak.accent, "en");
}

static enum tts_status run(const char *accent, struct tts_notation notation, const char *text,
                           size_t size, struct tts_buffer *out, struct tts_error *err, bool as_name)
{
    pthread_mutex_lock(&espeak.lock);
    enum tts_status status = choose(accent, err);
    if (status == TTS_OK) {
        espeak.notation = notation;
        espeak.in_sandbox = !is_safe(text, size);
        espeak.sandbox_idle = espeak.in_sandbox ? 0 : espeak.sandbox_idle + 1;
        if (espeak.sandbox_idle == SANDBOX_IDLE_MAX)
            tts_sandbox_stop(&espeak.sandbox);
        if (as_name)
            translate(out, out->size, text, size);
        else
            translate_whole(out, out->size, text, size);
        status = end_call(out->failed, err);
    }
    pthread_mutex_unlock(&espeak.lock);
    return status;
}

enum tts_status tts_espeak_phonemes(const char *accent, struct tts_notation notation,
                                    const char *text, size_t size, struct tts_buffer *out,
                                    struct tts_error *err)
{
    return run(accent, notation, text, size, out, err, false);
}

/* Between its commands to begin and to end spelling. Punctuation is kept from its usual meaning by
 * a move to the private use area. */
void tts_espeak_add_name(struct tts_buffer *text, int32_t c)
{
    tts_buffer_string(text, "\00118Y ");
    tts_buffer_char(text, c < 0x80 && !tts_is_alnum(c) ? 0xE000 + c : c);
    tts_buffer_string(text, " \001Y");
}

enum tts_status tts_espeak_name(const char *accent, struct tts_notation notation, int32_t c,
                                struct tts_buffer *out, struct tts_error *err)
{
    struct tts_buffer text = {};
    bool latin = c < 0x250; /* any other script needs the usual care */
    if (latin)
        tts_espeak_add_name(&text, c);
    else
        tts_buffer_char(&text, c);
    enum tts_status status = text.failed
                                 ? TTS_NO_MEMORY(err)
                                 : run(accent, notation, text.data, text.size, out, err, latin);
    tts_buffer_free(&text);
    return status;
}

/* The reply is the size of the samples, the samples, and the places; or is empty, if it fails. */
static void write_sound(const void *text, [[maybe_unused]] size_t size, struct tts_buffer *reply)
{
    espeak.in_sandbox = false; /* this is the sandbox */
    if (is_confused())         /* by the last text */
        load_accent(espeak.accent);
    struct tts_buffer outs[2] = {};
    if (synthesize(text, outs)) {
        tts_buffer_add(reply, &outs[0].size, sizeof outs[0].size);
        tts_buffer_add(reply, outs[0].data, outs[0].size);
        tts_buffer_add(reply, outs[1].data, outs[1].size);
    }
    reply->failed |= outs[0].failed || outs[1].failed;
    tts_buffer_free(&outs[0]);
    tts_buffer_free(&outs[1]);
}

/* Speaks `size` bytes of `whole`, from `text` on. */
static void speak_whole(const char *whole, const char *text, size_t size,
                        struct tts_buffer *samples, struct tts_buffer *places)
{
    tts_buffer_cut(&espeak.written, 0);
    bool survived = call_in(&espeak.speaker, write_sound, text, size);
    size_t cut = survived ? 0 : tts_espeak_halfway(text, size), nbytes, ncharacters = 0;
    if (cut) {
        speak_whole(whole, text, cut, samples, places);
        speak_whole(whole, text + cut, size - cut, samples, places);
        return;
    }
    if (!espeak.written.size)
        return;
    for (const char *at = whole; at < text; at++)
        if (!tts_utf8_continues(*at))
            ncharacters++;
    const char *reply = espeak.written.data, *end = reply + espeak.written.size;
    memcpy(&nbytes, reply, sizeof nbytes);
    reply += sizeof nbytes;
    struct tts_espeak_place place;
    for (const char *at = reply + nbytes; at < end; at += sizeof place) {
        memcpy(&place, at, sizeof place);
        place.character += ncharacters;
        place.sample += samples->size / sizeof(int16_t);
        tts_buffer_add(places, &place, sizeof place);
    }
    tts_buffer_add(samples, reply, nbytes);
}

static enum tts_status speak(const struct tts_options *options, const char *language,
                             const char *text, struct tts_buffer *samples,
                             struct tts_buffer *places, struct tts_error *err)
{
    char without_region[TTS_LANGUAGE_MAX];
    snprintf(without_region, sizeof without_region, "%.*s", (int)strcspn(language, "-"), language);
    if (choose(language, err) != TTS_OK && choose(without_region, err) != TTS_OK)
        TTS_TRY(choose("en", err));
    if (!open_output())
        return TTS_NO_MEMORY(err);
    static const espeak_PARAMETER names[] = {espeakRATE, espeakPITCH, espeakVOLUME};
    int values[] = {(int)(espeakRATE_NORMAL * options->speed),
                    (int)TTS_MIN(TTS_MAX(50 + 8 * options->pitch_semitones, 0), 99),
                    (int)(100 * TTS_MIN(options->volume, 2))};
    for (size_t i = 0; i < TTS_COUNT(names); i++)
        espeak_ng_SetParameter(names[i], values[i], 0);
    if (memcmp(values, espeak.parameters, sizeof values) != 0)
        tts_sandbox_stop(&espeak.speaker);
    memcpy(espeak.parameters, values, sizeof values);
    speak_whole(text, text, strlen(text), samples, places);
    return end_call(false, err);
}

enum tts_status tts_espeak_speak(const struct tts_options *options, const char *language,
                                 const char *text, struct tts_buffer *samples,
                                 struct tts_buffer *places, struct tts_error *err)
{
    pthread_mutex_lock(&espeak.lock);
    enum tts_status status = speak(options, language, text, samples, places, err);
    pthread_mutex_unlock(&espeak.lock);
    return status;
}
