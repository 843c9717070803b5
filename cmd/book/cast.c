#include "book/cast.h"

#include "base/utf8.h"
#include "voice/choose.h"

void tts_voice_add_key(struct tts_buffer *key, const struct tts_voice *voice)
{
    for (size_t i = 0; i < voice->nnets; i++)
        tts_buffer_add(key, &voice->nets[i]->checksum, sizeof voice->nets[i]->checksum);
    for (const struct tts_field *f = voice->fields; f < voice->fields + voice->nfields; f++)
        if (tts_voice_field_matters(voice, f))
            tts_buffer_add(key, f->value, strlen(f->value) + 1);
}

const char *tts_cast_language(const struct tts_cast *cast, size_t number)
{
    const char *asked = cast->setup->options.language;
    return number == TTS_NARRATOR && asked ? asked : cast->voices[number]->language;
}

static bool speaks(const struct tts_cast *cast, size_t number, const char *language)
{
    return tts_language_same(tts_cast_language(cast, number), language);
}

static enum tts_status find_named(struct tts_cast *cast, const char *name, size_t *number,
                                  struct tts_error *err)
{
    for (*number = 0; *number < cast->count; ++*number)
        if (strcmp(cast->voices[*number]->asked, name) == 0)
            return TTS_OK;
    if (cast->count == TTS_CAST_MAX)
        return TTS_FAIL(err, "the book has over %d voices", TTS_CAST_MAX);
    struct tts_voice_request request = {name, nullptr, true,
                                        .no_disk_cache = cast->setup->options.no_disk_cache};
    const struct tts_voice *voice;
    TTS_TRY(tts_voice_get(&voice, &request, err));
    for (*number = 0; *number < cast->count && cast->voices[*number] != voice;)
        ++*number;
    if (*number < cast->count) /* it was asked for by its language */
        tts_cache_put(voice);
    else
        cast->voices[cast->count++] = voice;
    return TTS_OK;
}

/* Leaves *number alone if no voice for the language is installed. */
static enum tts_status find_for_language(struct tts_cast *cast, const char *language,
                                         size_t *number, struct tts_error *err)
{
    if (speaks(cast, TTS_NARRATOR, language)) {
        *number = TTS_NARRATOR;
        return TTS_OK;
    }
    if (!cast->installed.voices)
        TTS_TRY(tts_voice_list_read(&cast->installed, nullptr, err));
    const struct tts_voice_info *best = tts_voice_best(&cast->installed, language, nullptr, 0);
    return best ? find_named(cast, best->name, number, err) : TTS_OK;
}

enum tts_status tts_cast_choose(struct tts_cast *cast, struct tts_text_style style, bool is_speech,
                                size_t *number, struct tts_error *err)
{
    const char *name = tts_book_name(cast->book, style.voice),
               *language = tts_book_name(cast->book, style.language);
    *number = TTS_NARRATOR;
    /* A book from elsewhere must not be able to have a file opened. */
    if (*name && tts_voice_is_path(name))
        return TTS_FAIL(err, "a comment in the book can name a voice, but not a file: %s", name);
    if (*name)
        TTS_TRY(find_named(cast, name, number, err));
    if (*name && style.voice_is_inline)
        return TTS_OK;
    if (*language && !speaks(cast, *number, language))
        TTS_TRY(find_for_language(cast, language, number, err));
    if (is_speech && speaks(cast, *number, tts_cast_language(cast, cast->dialogue)))
        *number = cast->dialogue;
    return TTS_OK;
}

static enum tts_status open_for_chapter(struct tts_cast *cast, const struct tts_chapter *chapter,
                                        struct tts_error *err)
{
    for (const struct tts_block_of_text *block = chapter->blocks; block < chapter->end; block++)
        for (struct tts_stretch stretch = {};
             block->kind < TTS_BLOCK_SCENE &&
             tts_block_next_stretch(cast->book, chapter, block, &stretch);)
            TTS_TRY(tts_cast_choose(cast, stretch.run.style, false, &(size_t){}, err));
    return TTS_OK;
}

enum tts_status tts_cast_open(struct tts_cast *cast, const struct tts_book *book,
                              const struct tts_setup *setup, const char *dialogue_voice,
                              struct tts_error *err)
{
    *cast = (struct tts_cast){book, setup, {setup->voice}, 1, .has_dialogue = dialogue_voice};
    if (dialogue_voice)
        TTS_TRY(find_named(cast, dialogue_voice, &cast->dialogue, err));
    const char *language = tts_cast_language(cast, cast->dialogue);
    if (!speaks(cast, TTS_NARRATOR, language))
        return TTS_FAIL(err, "the dialogue voice %s speaks %s, and the book is read in %s",
                        dialogue_voice, language, tts_cast_language(cast, TTS_NARRATOR));
    for (size_t i = 0; i < book->nchapters; i++)
        if (book->chapters[i].chosen && open_for_chapter(cast, &book->chapters[i], err) != TTS_OK)
            return TTS_FAIL(err, "chapter %zu: %s", i + 1, err->message);
    return TTS_OK;
}

void tts_cast_close(struct tts_cast *cast)
{
    for (size_t i = TTS_NARRATOR + 1; i < cast->count; i++)
        tts_cache_put(cast->voices[i]);
    tts_voice_list_clear(&cast->installed);
}
