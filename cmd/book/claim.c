/* Stops a run overwriting another book's audio, or replacing a finished book with part of it. */
#include <string.h>

#include "book/layout.h"
#include "book/plan.h"

static enum tts_status count_words(const struct tts_book *book, const struct tts_setup *setup,
                                   struct tts_buffer *counts, struct tts_error *err)
{
    struct tts_plan plan = {};
    struct tts_cast cast;
    enum tts_status status = tts_cast_open(&cast, book, setup, nullptr, err);
    for (size_t i = 0; status == TTS_OK && i < book->nchapters; i++) {
        status = tts_plan_make(&plan, &cast, &book->chapters[i], nullptr, err);
        tts_buffer_add(counts, &(size_t){plan.words.size / sizeof(struct tts_planned_word)},
                       sizeof(size_t));
    }
    tts_plan_free(&plan);
    tts_cast_close(&cast);
    return status == TTS_OK && counts->failed ? TTS_NO_MEMORY(err) : status;
}

/* Whether at least half of the chapters recorded under `id` match one of ours in word count. */
static bool lengths_fit(const struct tts_records *records, const char *id, const size_t *counts,
                        size_t nchapters)
{
    size_t nrecorded = 0, nfitting = 0;
    struct tts_record record;
    for (size_t i = 0; tts_records_at(records, i, &record); i++) {
        if (strcmp(record.book, id) != 0 || !record.nwords)
            continue;
        size_t chapter = 0;
        while (chapter < nchapters && counts[chapter] != record.nwords)
            chapter++;
        nrecorded++;
        if (chapter < nchapters)
            nfitting++;
    }
    return nfitting && 2 * nfitting >= nrecorded;
}

/* Records with no stored identity can be matched only by their chapters' word counts. A book that
 * matches them adopts their id. */
static enum tts_status adopt_records(const struct tts_layout *layout, struct tts_identity *identity,
                                     struct tts_error *err)
{
    struct tts_buffer counts = {};
    enum tts_status status = TTS_OK;
    const char *tried = "";
    struct tts_record record;
    for (size_t i = 0; status == TTS_OK && tts_records_at(&layout->records, i, &record); i++) {
        bool candidate = strcmp(record.book, tried) != 0 &&
                         !tts_identity_is_stored(&layout->records, record.book);
        tried = record.book;
        if (candidate && !counts.size)
            status = count_words(layout->book, layout->setup, &counts, err);
        if (candidate && status == TTS_OK &&
            lengths_fit(&layout->records, record.book, (const size_t *)counts.data,
                        layout->book->nchapters)) {
            memcpy(identity->id, record.book, sizeof identity->id);
            break;
        }
    }
    tts_buffer_free(&counts);
    return status;
}

enum tts_status tts_claim_records(struct tts_layout *layout, struct tts_identity *identity,
                                  const char *path, struct tts_error *err)
{
    bool known;
    TTS_TRY(tts_identity_find(identity, &layout->records, layout->book, path, &known, err));
    if (!known)
        TTS_TRY(adopt_records(layout, identity, err));
    memcpy(layout->records.book, identity->id, sizeof layout->records.book);
    return TTS_OK;
}

/* `numbers` is the list in the file's record. Without one, the parts beside it are counted. */
static bool has_unchosen(const struct tts_layout *layout, const struct tts_buffer *numbers,
                         size_t nchosen)
{
    const struct tts_book *book = layout->book;
    const uint32_t *number = (const uint32_t *)numbers->data;
    for (size_t i = 0; i < numbers->size / sizeof *number; i++)
        if (number[i] - 1 < book->nchapters && !book->chapters[number[i] - 1].chosen)
            return true;
    size_t nparts = 0;
    struct tts_record record;
    for (size_t i = 0; !numbers->size && tts_records_at(&layout->records, i, &record); i++)
        if (record.nwords)
            nparts++;
    return nparts > nchosen;
}

enum tts_status tts_claim_one_file(struct tts_layout *layout, struct tts_error *err)
{
    size_t nchosen = 0;
    for (size_t i = 0; i < layout->book->nchapters; i++)
        if (layout->book->chapters[i].chosen)
            nchosen++;
    if (nchosen == layout->book->nchapters)
        return TTS_OK;
    struct tts_buffer numbers = {};
    enum tts_status status = tts_records_recall(&layout->records, layout->name,
                                                &(struct tts_contents){.times = &numbers}, err);
    char path[TTS_PATH_MAX];
    if (status == TTS_OK && has_unchosen(layout, &numbers, nchosen))
        status = TTS_FAIL(err,
                          "%s has chapters that --chapters would take out of it: choose another "
                          "output, or delete it first",
                          tts_records_path(&layout->records, path, layout->name));
    tts_buffer_free(&numbers);
    return status == TTS_AGAIN ? TTS_OK : status;
}
