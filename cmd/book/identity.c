#include "book/identity.h"

#include <dirent.h>
#include <errno.h>
#include <sha2.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/utf8.h"

#define MAGIC "tts-book-id 1\n"
#define EXTENSION ".book"
enum { LONG_PHRASE = 5, SHORT_PHRASE = 2 }; /* words */

constexpr uint64_t FNV_BASIS = 0xCBF29CE484222325;
constexpr uint64_t FNV_PRIME = 0x100000001B3;

typedef void phrase_taker(void *self, uint64_t hash);

/* The last words of a paragraph, as hashes. Its start and its end count as words of 0. */
struct window {
    uint64_t words[LONG_PHRASE];
    size_t length, count;
    phrase_taker *take;
    void *self;
};

static void take_phrase(const struct window *w)
{
    uint64_t hash = FNV_BASIS;
    for (size_t i = 0; i < w->length; i++) {
        hash = (hash ^ w->words[i]) * FNV_PRIME;
        hash ^= hash >> 32;
    }
    w->take(w->self, hash);
}

static void add_word(struct window *w, uint64_t word)
{
    memmove(w->words, w->words + 1, (w->length - 1) * sizeof word);
    w->words[w->length - 1] = word;
    if (++w->count + 1 >= w->length)
        take_phrase(w);
}

/* A paragraph that is shorter than a phrase is one phrase. */
static void end_paragraph(struct window *w)
{
    if (!w->count)
        return;
    add_word(w, 0);
    if (w->count + 1 < w->length)
        take_phrase(w);
    memset(w->words, 0, sizeof w->words);
    w->count = 0;
}

/* Case, punctuation and line breaks do not count. Nor do headings, which books have in common. */
static void scan_phrases(const struct tts_book *book, size_t length, phrase_taker *take, void *self)
{
    struct window w = {.length = length, .take = take, .self = self};
    const struct tts_block_of_text *block = book->chapters[0].blocks;
    for (; block < book->chapters[book->nchapters - 1].end; block++) {
        if (block->kind != TTS_BLOCK_LINE)
            end_paragraph(&w);
        const char *at = block->kind < TTS_BLOCK_HEADING ? tts_block_text(book, block) : "";
        while (*at) {
            uint64_t word = FNV_BASIS;
            for (int32_t c; *at && tts_is_alnum(c = tts_utf8_next(&at));)
                word = (word ^ (uint64_t)(c < 0x80 ? c | 0x20 : utf8proc_tolower(c))) * FNV_PRIME;
            if (word != FNV_BASIS)
                add_word(&w, word);
        }
    }
    end_paragraph(&w);
}

/* The place of the first hash in the sample that is not lower. */
static size_t lower_bound(const struct tts_phrase_sample *sample, uint64_t hash)
{
    size_t place = sample->count;
    while (place && sample->hashes[place - 1] >= hash)
        place--;
    return place;
}

static void add_to_sample(void *self, uint64_t hash)
{
    struct tts_phrase_sample *sample = self;
    size_t place = lower_bound(sample, hash);
    if (place == TTS_PHRASES_SAMPLED || (place < sample->count && sample->hashes[place] == hash))
        return;
    sample->count = TTS_MIN(sample->count + 1, TTS_PHRASES_SAMPLED);
    memmove(sample->hashes + place + 1, sample->hashes + place,
            (sample->count - place - 1) * sizeof hash);
    sample->hashes[place] = hash;
}

struct search {
    const struct tts_phrase_sample *sample;
    bool found[TTS_PHRASES_SAMPLED];
    size_t nfound;
};

static void look_up(void *self, uint64_t hash)
{
    struct search *s = self;
    size_t place = lower_bound(s->sample, hash);
    if (place < s->sample->count && s->sample->hashes[place] == hash && !s->found[place]) {
        s->found[place] = true;
        s->nfound++;
    }
}

/* The share of an earlier text's phrases that the book still has. */
static double share_kept(const struct tts_phrase_sample *earlier, const struct tts_book *book,
                         size_t length)
{
    struct search search = {.sample = earlier};
    scan_phrases(book, length, look_up, &search);
    return earlier->count ? (double)search.nfound / (double)earlier->count : 1;
}

/* Above 0 if the book is a copy of the earlier one. In a very short text one changed word alters
 * every long phrase, so short phrases are enough if it is read from the same path. */
static double similarity(const struct tts_identity *earlier, const struct tts_identity *identity,
                         const struct tts_book *book)
{
    double share = share_kept(&earlier->long_phrases, book, LONG_PHRASE);
    bool rewritten = earlier->source == identity->source &&
                     earlier->short_phrases.count < TTS_PHRASES_SAMPLED &&
                     share_kept(&earlier->short_phrases, book, SHORT_PHRASE) >= 0.5;
    return share >= 1.0 / 3 || rewritten ? 1 + share : 0;
}

static const char *path_of(char path[TTS_PATH_MAX], const struct tts_records *records,
                           const char *id)
{
    char name[32];
    snprintf(name, sizeof name, "%.24s" EXTENSION, id);
    return tts_records_inner_path(records, path, name);
}

/* A missing or damaged file leaves *identity all zero, and is not an error. */
static enum tts_status load(struct tts_identity *identity, const char *path, struct tts_error *err)
{
    struct tts_buffer bytes = {};
    int fault = tts_file_read(&bytes, path, sizeof *identity);
    *identity = (struct tts_identity){};
    if (!fault && bytes.size == sizeof *identity)
        memcpy(identity, bytes.data, bytes.size);
    tts_buffer_free(&bytes);
    if (strncmp(identity->magic, MAGIC, sizeof MAGIC) != 0 || identity->id[TTS_KEY_SIZE - 1] ||
        identity->id[strspn(identity->id, "0123456789abcdef")] ||
        TTS_MAX(identity->long_phrases.count, identity->short_phrases.count) > TTS_PHRASES_SAMPLED)
        *identity = (struct tts_identity){};
    return fault && fault != EFBIG && fault != ENOENT
               ? TTS_FAIL(err, "cannot read %s: %s", path, strerror(fault))
               : TTS_OK;
}

static void describe(struct tts_identity *identity, const struct tts_book *book, const char *path)
{
    *identity = (struct tts_identity){.magic = MAGIC};
    char whole[TTS_PATH_MAX] = "";
    if (strcmp(path, "-") != 0 && realpath(path, whole))
        identity->source = tts_checksum(whole, TTS_ROUND_UP(strlen(whole), 8));
    scan_phrases(book, LONG_PHRASE, add_to_sample, &identity->long_phrases);
    scan_phrases(book, SHORT_PHRASE, add_to_sample, &identity->short_phrases);
    SHA256Data((const uint8_t *)&identity->long_phrases, sizeof identity->long_phrases,
               identity->id);
}

enum tts_status tts_identity_find(struct tts_identity *identity, const struct tts_records *records,
                                  const struct tts_book *book, const char *path, bool *known,
                                  struct tts_error *err)
{
    describe(identity, book, path);
    DIR *listing = opendir(records->folder);
    if (!listing)
        return TTS_FAIL(err, "cannot read %s: %s", records->folder, strerror(errno));
    enum tts_status status = TTS_OK;
    double best = 0;
    for (const struct dirent *file; status == TTS_OK && (file = readdir(listing));) {
        struct tts_identity earlier;
        char stored[TTS_PATH_MAX];
        if (!tts_stem(file->d_name, EXTENSION))
            continue;
        status = load(&earlier, tts_records_inner_path(records, stored, file->d_name), err);
        double score = earlier.id[0] ? similarity(&earlier, identity, book) : 0;
        if (score > best) {
            best = score;
            memcpy(identity->id, earlier.id, sizeof identity->id);
        }
    }
    closedir(listing);
    *known = best > 0;
    return status;
}

bool tts_identity_is_stored(const struct tts_records *records, const char *id)
{
    char path[TTS_PATH_MAX];
    struct tts_identity identity;
    return load(&identity, path_of(path, records, id), &(struct tts_error){}) != TTS_OK ||
           identity.id[0];
}

enum tts_status tts_identity_store(const struct tts_identity *identity,
                                   const struct tts_records *records, struct tts_error *err)
{
    char path[TTS_PATH_MAX];
    return tts_file_save(path_of(path, records, identity->id), identity, sizeof *identity, err);
}
