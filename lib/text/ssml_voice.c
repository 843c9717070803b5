#include "text/ssml_voice.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

struct tts_ssml_voice tts_ssml_voice_first(struct tts_ssml_voices *voices,
                                           const struct tts_setup *setup, const char *language)
{
    struct tts_ssml_voice voice = {setup->voice ? &voices->first : nullptr, .own = false};
    if (setup->voice)
        tts_voice_describe(&voices->first, setup->voice);
    snprintf(voice.language, sizeof voice.language, "%s", language);
    return voice;
}

const char *tts_ssml_voice_note(const struct tts_ssml_voice *voice)
{
    if (!voice->own)
        return "";
    return voice->info ? voice->info->name : voice->language;
}

/* `names` is one name; or several parted by spaces, of which the first that is installed counts. */
static const struct tts_voice_info *find_named(const struct tts_voice_list *list, const char *names)
{
    const struct tts_voice_info *found = tts_voice_named(list, names);
    for (const char *at = names; !found && *at; at += strspn(at, " ")) {
        char name[sizeof found->name];
        size_t size = strcspn(at, " ");
        snprintf(name, sizeof name, "%.*s", (int)size, at);
        found = tts_voice_named(list, name);
        at += size;
    }
    return found;
}

/* Whether there is no need to leave a voice for the best of the list, which may be null. */
static bool is_as_good(const struct tts_voice_info *voice, const struct tts_voice_info *best,
                       const char *language, const char *gender)
{
    if (!voice || !tts_language_same(voice->language, language))
        return false;
    if (gender && strcmp(voice->gender, gender) != 0 &&
        (voice->gender[0] || (best && best->gender[0])))
        return false;
    return tts_language_covers(language, voice->language) || !best ||
           !tts_language_covers(language, best->language);
}

/* Stays with the current voice if that fits, and else goes back to the stream's if that does. */
static const struct tts_voice_info *find_fitting(const struct tts_ssml_voices *voices,
                                                 const struct tts_ssml_voice *current,
                                                 const char *language, const char *gender,
                                                 size_t variant)
{
    const struct tts_voice_info *best =
        tts_voice_best(&voices->installed, language, gender, variant ? variant - 1 : 0);
    if (variant && best)
        return best;
    if (is_as_good(current->info, current->named && !gender ? nullptr : best, language, gender))
        return current->info;
    return is_as_good(&voices->first, best, language, gender) ? &voices->first : best;
}

/* Takes the first of a list such as "en-GB:fr de", whose tags may each have an accent. */
static enum tts_status read_language(char language[TTS_LANGUAGE_MAX], const char *value,
                                     struct tts_error *err)
{
    snprintf(language, TTS_LANGUAGE_MAX, "%.*s", (int)strcspn(value, " :"), value);
    tts_replace(language, '_', '-');
    return tts_language_check(language, err);
}

enum tts_status tts_ssml_voice_change(struct tts_ssml_voices *voices, struct tts_ssml_voice *voice,
                                      const struct tts_ssml_voice_request *request,
                                      bool needs_voice, struct tts_error *err)
{
    struct tts_ssml_voice next = *voice;
    bool has_language = request->language && *request->language;
    bool has_name = request->name && *request->name;
    const char *gender = request->gender;
    if (gender && (!*gender || strcmp(gender, "neutral") == 0))
        gender = nullptr;
    if (gender && strcmp(gender, "male") != 0 && strcmp(gender, "female") != 0)
        return TTS_FAIL(err, "gender cannot be '%.40s'; see tts-ssml(5)", gender);
    if (has_language)
        TTS_TRY(read_language(next.language, request->language, err));
    if (request->any_region ? tts_language_same(next.language, voice->language)
                            : !has_name && !has_language && !gender && !request->variant)
        return TTS_OK;
    if (!voices->installed.voices)
        TTS_TRY(tts_voice_list_read(&voices->installed, nullptr, err));

    if (has_name) {
        if (!(next.info = find_named(&voices->installed, request->name)))
            return TTS_FAIL(
                err, "there is no voice named '%.200s'; tts-voice list shows those there are",
                request->name);
        if (!has_language)
            memcpy(next.language, next.info->language, sizeof next.language);
    } else {
        size_t variant = request->variant ? strtoul(request->variant, nullptr, 10) : 0;
        next.info = find_fitting(voices, voice, next.language, gender, variant);
        if (!next.info && gender)
            return TTS_FAIL(err,
                            "no %s voice for %s is installed; tts-voice list shows those there are",
                            gender, next.language);
        if (!next.info && (needs_voice || tts_language_same(next.language, voice->language)))
            next.info = voice->info;
        else if (next.info && next.info != voice->info &&
                 (!has_language || tts_language_covers(next.language, next.info->language)))
            memcpy(next.language, next.info->language, sizeof next.language);
    }
    next.named = has_name || (voice->named && next.info == voice->info);
    next.own = voice->own || next.info != voice->info ||
               !tts_language_same(next.language, voice->language);
    *voice = next;
    return TTS_OK;
}
