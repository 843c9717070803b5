#include "text/lexicon.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#include "base/cache.h"
#include "base/encoding.h"
#include "base/file.h"
#include "base/language.h"
#include "base/utf8.h"
#include "stream/ipa.h"

enum { FILE_MAX = 64 << 20, WRITTEN_MAX = 200, SAID_MAX = TTS_SAID_MAX / 2 }; /* bytes */
/* All the ASCII that any of Piper's voices reads as a sound or a tone. */
#define ANY_VOICES_MARKS "\"#0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

static int32_t straight(int32_t c)
{
    return c == 0x2019 || c == 0x2018 ? '\'' : c == 0x201C || c == 0x201D ? '"' : c;
}

static bool is_space(int32_t c)
{
    return c <= ' ' || utf8proc_category(c) == UTF8PROC_CATEGORY_ZS;
}

/* Adds the words between two places, and a NUL. Returns their size. */
static size_t add_words(struct tts_buffer *out, const char *at, const char *end, bool lower)
{
    size_t begin = out->size;
    for (bool parted = false; at < end;) {
        int32_t c = straight(tts_utf8_next(&at));
        if (!is_space(c)) {
            tts_buffer_string(out, parted && out->size > begin ? " " : "");
            tts_buffer_char(out, lower ? utf8proc_tolower(c) : c);
        }
        parted = is_space(c);
    }
    tts_buffer_add(out, "", 1);
    return out->size - begin - 1;
}

/* An equals sign with spaces round it, or else a tab, or else any equals sign. */
static const char *find_separator(const char *line, const char **rest)
{
    static const char *const separators[] = {" = ", "\t", "="};
    for (size_t i = 0; i < TTS_COUNT(separators); i++) {
        const char *found = strstr(line + 1, separators[i]);
        if (found) {
            *rest = found + strlen(separators[i]);
            if (*found == '\t' && (*rest += strspn(*rest, " \t"))[0] == '=' && (*rest)[1])
                ++*rest;
            return found;
        }
    }
    return nullptr;
}

/* Adds a byte for the kind of line, an entry's line number, and then the strings. Returns what is
 * wrong, or null. */
static const char *read_line(struct tts_lexicon *lexicon, char *line, uint32_t number)
{
    struct tts_buffer *out = &lexicon->strings;
    const char *at = line + strspn(line, " \t"), *said;
    char *end = line + strlen(line);
    while (end > at && (unsigned char)end[-1] <= ' ')
        *--end = '\0';
    if (!*at || *at == '#')
        return nullptr;
    at += at[0] == '\\' && at[1] == '#';
    const char *separator = find_separator(at, &said);
    if (!separator && *at == '[' && end[-1] == ']') {
        end[-1] = '\0';
        tts_buffer_string(out, "L");
        add_words(out, at + 1, end - 1, false);
        return tts_language_check(at + 1, &(struct tts_error){}) == TTS_OK
                   ? nullptr
                   : "has no language tag, such as en, between its brackets";
    }
    if (!separator)
        return "is not of the form WRITTEN = SPOKEN";
    said += strspn(said, " \t");
    bool ipa = *said == '/';
    if (ipa && (end - said < 2 || end[-1] != '/' || strpbrk(said, "[]")))
        return "has IPA that is not of the form /IPA/";
    tts_buffer_string(out, ipa ? "I" : "W");
    tts_buffer_add(out, &number, sizeof number);
    add_words(out, at, separator, true);
    size_t nwritten = add_words(out, at, separator, false),
           nsaid = add_words(out, said + ipa, end - ipa, false);
    lexicon->count++;
    if (nwritten > WRITTEN_MAX || nsaid > SAID_MAX)
        return "is too long: the limits are 200 bytes written and 400 spoken";
    if (!ipa && !out->failed) {
        char written[WRITTEN_MAX + 1], words[SAID_MAX + 1];
        size_t begin = out->size - nsaid - 1;
        memcpy(written, out->data + begin - nwritten - 1, nwritten + 1);
        memcpy(words, out->data + begin, nsaid + 1);
        tts_buffer_cut(out, begin);
        tts_mark_stress(out, words, written);
        tts_buffer_add(out, "", 1);
    }
    return nwritten && nsaid ? nullptr : "has nothing on one side";
}

static int compare(const void *first, const void *second)
{
    const struct tts_entry *a = first, *b = second;
    int order = strcmp(a->key, b->key);
    return order ? order : (a->key > b->key) - (a->key < b->key);
}

static const char *take_string(const char **at)
{
    const char *string = *at;
    *at += strlen(string) + 1;
    return string;
}

static void index_entries(struct tts_lexicon *lexicon)
{
    const char *at = lexicon->strings.data, *language = nullptr;
    take_string(&at);
    for (struct tts_entry *entry = lexicon->entries; entry < lexicon->entries + lexicon->count;) {
        char kind = *at++;
        if (kind == 'L') {
            language = take_string(&at);
            continue;
        }
        *entry = (struct tts_entry){.language = language, .ipa = kind == 'I'};
        memcpy(&entry->line, at, sizeof entry->line);
        at += sizeof entry->line;
        entry->key = take_string(&at);
        entry->written = take_string(&at);
        entry++->said = take_string(&at);
    }
    qsort(lexicon->entries, lexicon->count, sizeof *lexicon->entries, compare);
}

static bool is_for(const struct tts_entry *entry, const char *language)
{
    return !entry->language ||
           (strchr(entry->language, '-') ? strcasecmp(entry->language, language) == 0
                                         : tts_language_same(entry->language, language));
}

static enum tts_status check_ipa(const struct tts_lexicon *lexicon, const struct tts_entry *entry,
                                 const char *marks, struct tts_error *err)
{
    for (const char *at = entry->said, *first; entry->ipa && *(first = at);) {
        int32_t c = tts_utf8_next(&at);
        if (!tts_is_any(c, " ,:./;!?") && !tts_is_any(c, marks) && !tts_is_ipa(c))
            return TTS_FAIL(err, "line %u of the lexicon %s, for %s, has '%.*s', which is not IPA",
                            entry->line, lexicon->strings.data, entry->written, (int)(at - first),
                            first);
    }
    return TTS_OK;
}

enum tts_status tts_lexicon_check(const struct tts_lexicon *lexicon, const char *language,
                                  const char *marks, struct tts_error *err)
{
    for (size_t i = 0; lexicon->needs_marks && i < lexicon->count; i++)
        if (is_for(&lexicon->entries[i], language))
            TTS_TRY(check_ipa(lexicon, &lexicon->entries[i], marks ? marks : "", err));
    return TTS_OK;
}

static enum tts_status parse(struct tts_lexicon *lexicon, struct tts_buffer *text, const char *name,
                             struct tts_error *err)
{
    if (tts_decode(text, nullptr, err) != TTS_OK)
        return TTS_FAIL(err, "cannot read the lexicon %s: %s", name, err->message);
    tts_buffer_add(&lexicon->strings, name, strlen(name) + 1);
    const char *at = tts_buffer_text(text), *end = at + text->size;
    for (uint32_t number = 1; at < end; number++) {
        size_t length = strcspn(at, "\r\n");
        uint8_t *line;
        if (utf8proc_map((const uint8_t *)at, (utf8proc_ssize_t)length, &line,
                         UTF8PROC_COMPOSE | UTF8PROC_STABLE) < 0)
            return TTS_NO_MEMORY(err);
        const char *fault = read_line(lexicon, (char *)line, number);
        free(line);
        if (fault && !lexicon->strings.failed)
            return TTS_FAIL(err, "line %u of the lexicon %s %s", number, name, fault);
        at += length;
        at += !tts_skip(&at, "\r\n");
    }
    if (lexicon->strings.failed ||
        !(lexicon->entries = calloc(lexicon->count + 1, sizeof *lexicon->entries)))
        return TTS_NO_MEMORY(err);
    index_entries(lexicon);
    for (size_t i = 0; i < lexicon->count; i++) {
        if (check_ipa(lexicon, &lexicon->entries[i], "", err) != TTS_OK) {
            lexicon->needs_marks = true;
            TTS_TRY(check_ipa(lexicon, &lexicon->entries[i], ANY_VOICES_MARKS, err));
        }
    }
    return TTS_OK;
}

/* A file that is missing is a fault only if it was named. With no path, the lexicon is empty. */
struct request {
    const char *path;
    bool named;
};

static enum tts_status load(void *value, const void *asked, struct tts_error *err)
{
    struct tts_lexicon *lexicon = value;
    const struct request *request = asked;
    if (!request->path)
        return TTS_OK;
    lexicon->stamp = tts_path_stamp(request->path);
    struct tts_buffer text = {};
    int fault = tts_file_read(&text, request->path, FILE_MAX);
    enum tts_status status = TTS_OK;
    if (!fault)
        status = parse(lexicon, &text, request->path, err);
    else if (request->named || (fault != ENOENT && fault != ENOTDIR))
        status = TTS_FAIL(err, "cannot read the lexicon %s: %s", request->path,
                          fault == EFBIG ? "it is over 64 MiB" : strerror(fault));
    tts_buffer_free(&text);
    return status;
}

static void release(void *value)
{
    struct tts_lexicon *lexicon = value;
    tts_buffer_free(&lexicon->strings);
    free(lexicon->entries);
}

enum tts_status tts_lexicon_get(const struct tts_lexicon **out, const struct tts_options *options,
                                struct tts_error *err)
{
    static const struct tts_cache_kind kind = {sizeof(struct tts_lexicon), load,
                                               .release = release};
    char own[TTS_PATH_MAX];
    struct request request = {options->lexicon, .named = options->lexicon != nullptr};
    if (!request.named && !options->no_user_lexicon &&
        tts_user_path(own, "XDG_CONFIG_HOME", ".config", "tts/lexicon"))
        request.path = own;
    uint64_t key[] = {request.path ? tts_path_stamp(request.path) : 0, request.named};
    *out = tts_cache_get(&tts_shared_cache, &kind, key, sizeof key, &request, err);
    return *out ? TTS_OK : TTS_FAILED;
}

/* The first of the entries from low to high whose key has at least that byte at that depth. */
static const struct tts_entry *bound(const struct tts_entry *low, const struct tts_entry *high,
                                     size_t depth, unsigned byte)
{
    while (low < high) {
        const struct tts_entry *middle = low + (high - low) / 2;
        if ((unsigned char)middle->key[depth] < byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An entry's capitals must be the text's too. Returns 0 if they are not, and more for more. */
static size_t fit(const struct tts_entry *entry, const char *text)
{
    size_t score = 1;
    for (const char *at = entry->written; *at;) {
        int32_t written = tts_utf8_next(&at), c = tts_utf8_next(&text);
        if (tts_is_upper(written) && c != written)
            return 0;
        score += tts_is_upper(written);
    }
    return score;
}

const struct tts_entry *tts_lexicon_match(const struct tts_lexicon *lexicon, const char *language,
                                          const char **text)
{
    if (!lexicon->count)
        return nullptr;
    const struct tts_entry *low = lexicon->entries, *high = low + lexicon->count, *found = nullptr;
    const char *first = *text, *at = first;
    for (size_t depth = 0; low < high && *at;) {
        int32_t c = straight(tts_utf8_next(&at));
        uint8_t bytes[4];
        for (size_t i = 0, size = (size_t)utf8proc_encode_char(utf8proc_tolower(c), bytes);
             i < size; i++, depth++) {
            low = bound(low, high, depth, bytes[i]);
            high = bound(low, high, depth, bytes[i] + 1u);
        }
        /* "don" is not in "don't", but "SQL" is in "SQL's" and in "SQL2019". */
        int32_t next = tts_first_char(at + (*at == '\'' && !tts_word_in(at + 1, " s ")));
        bool inside = tts_is_digit(c)
                          ? tts_is_digit(next) || (tts_is_any(*at, ".,") && tts_is_digit(at[1]))
                          : tts_is_letter(c) && tts_is_letter(next);
        for (size_t best = 1; low < high && !low->key[depth]; low++) {
            size_t score = !inside && is_for(low, language) ? fit(low, first) : 0;
            if (score >= best) {
                best = score;
                found = low;
                *text = at;
            }
        }
    }
    return found;
}
