#include "voice/choose.h"

#include <stdio.h>

#include "base/utf8.h"
#include "voice/catalogue.h"
#include "voice/styles.h"

static enum tts_status load_voice(void *voice, const void *asked, struct tts_error *err)
{
    const struct tts_voice_request *request = asked;
    ((struct tts_voice *)voice)->no_disk_cache = request->no_disk_cache;
    TTS_TRY(tts_voice_open(voice, request->name, err));
    return tts_styles_verify(voice, err);
}

static void release_voice(void *voice)
{
    tts_voice_close(voice);
}

/* The stamp in the key keeps a voice that has been replaced from being found again. */
static enum tts_status get_named(const struct tts_voice **out, const char *name, bool no_disk_cache,
                                 struct tts_error *err)
{
    static const struct tts_cache_kind kind = {sizeof(struct tts_voice), load_voice,
                                               .release = release_voice};
    char key[TTS_NAME_MAX + 32];
    snprintf(key, sizeof key, "%llx %s", (unsigned long long)tts_voice_stamp(name), name);
    *out = tts_cache_get(&tts_shared_cache, &kind, key, strlen(key),
                         &(struct tts_voice_request){name, .no_disk_cache = no_disk_cache}, err);
    return *out ? TTS_OK : TTS_FAILED;
}

/* The length of the language in a name such as de, en-GB, pt_BR or es-419; or 0 for any other. */
static size_t language_length(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const char *rest = name + length;
    bool has_region = tts_is_any(*rest, "-_") &&
                      (strlen(rest + 1) == 2 || (strlen(rest + 1) == 3 && tts_is_digit(rest[1])));
    return (length == 2 || length == 3) && (!*rest || has_region) ? length : 0;
}

static enum tts_status get_for_language(const struct tts_voice **out, const char *language,
                                        const struct tts_voice_request *request,
                                        struct tts_error *err)
{
    struct tts_voice_list list = {};
    enum tts_status status = tts_voice_list_read(&list, nullptr, err);
    const struct tts_voice_info *best = tts_voice_best(&list, language, nullptr, 0);
    /* The default voice may be a file outside the list, so it is considered apart. */
    const struct tts_voice *usual = nullptr;
    if (!tts_voice_named(&list, tts_voice_or_default(nullptr)))
        get_named(&usual, tts_voice_or_default(nullptr), request->no_disk_cache,
                  &(struct tts_error){});
    bool best_fits = best && tts_language_covers(language, best->language);
    if (usual && (best_fits ? tts_language_covers : tts_language_same)(language, usual->language))
        tts_cache_retain(*out = usual);
    else if (best)
        status = get_named(out, best->name, request->no_disk_cache, err);
    tts_cache_put(usual);
    tts_voice_list_clear(&list);
    return status;
}

static bool has_net(const struct tts_voice *voice, const char *list, const char *name)
{
    const struct tts_net *net;
    return tts_voice_net(voice, list, name, &net, &(struct tts_error){}) == TTS_OK;
}

/* How many of the two networks that were asked for it has. One that was not asked for counts. */
static int count_nets(const char *name, const struct tts_voice_request *request)
{
    const struct tts_voice *voice;
    if (get_named(&voice, name, request->no_disk_cache, &(struct tts_error){}) != TTS_OK)
        return 0;
    int count = has_net(voice, voice->models, request->model) ? 1 : 0;
    if (has_net(voice, voice->vocoders, request->vocoder))
        count++;
    tts_cache_put(voice);
    return count;
}

static bool needs_full_voice(const struct tts_voice_request *request)
{
    return (request->model || request->vocoder) && !tts_voice_of_user() &&
           count_nets(TTS_FULL_VOICE, request) > count_nets(TTS_DEFAULT_VOICE, request);
}

enum tts_status tts_voice_get(const struct tts_voice **out, const struct tts_voice_request *request,
                              struct tts_error *err)
{
    const char *name = request->name && *request->name ? request->name : nullptr;
    const char *language = request->language;
    *out = nullptr;
    if (!name && needs_full_voice(request))
        name = TTS_FULL_VOICE;
    if (name || !language) {
        language = name = tts_voice_or_default(name);
        if (!language_length(name) || tts_voice_stamp(name))
            return get_named(out, name, request->no_disk_cache, err);
    } else {
        TTS_TRY(tts_language_check(language, err));
    }
    TTS_TRY(get_for_language(out, language, request, err));
    if (*out)
        return TTS_OK;
    char suggested[TTS_NAME_MAX];
    bool available = tts_catalogue_suggest(suggested, language);
    /* Three letters are more often a name that is wrong than a language that nobody has heard of.
     */
    if (name && !available && language_length(name) == 3)
        return get_named(out, name, request->no_disk_cache, err);
    if (!request->must_speak)
        return TTS_OK;
    if (available)
        return TTS_FAIL(err, "no voice for the language '%s' is installed; run: tts-voice get %s",
                        language, suggested);
    return TTS_FAIL(err,
                    "there is no voice named '%s', and none for that language; "
                    "tts-voice list shows those that tts-voice get can fetch",
                    language);
}

enum tts_status tts_voice_load(const struct tts_network **out, struct tts_network_set *set,
                               const struct tts_voice *voice, const struct tts_net *net,
                               const struct tts_architecture *architecture,
                               const struct tts_setup *setup, struct tts_error *err)
{
    double began_s = tts_now_s();
    struct tts_net_source source = tts_voice_source(voice, net);
    source.uses_disk_cache = !setup->options.no_disk_cache;
    if (tts_network_get(out, architecture, &source, setup->options.precision, err) != TTS_OK) {
        if (net) /* which may know more of the cause */
            tts_voice_verify(voice, net, err);
        return TTS_FAILED;
    }
    tts_profile_load(setup->profile, began_s);
    return tts_network_set_add(set, *out, err);
}

/* A later stage may name another voice, but not one of another language. */
static enum tts_status check_replacement(const struct tts_setup *setup, const struct tts_line *line,
                                         struct tts_error *err)
{
    const struct tts_voice *voice = setup->voice;
    if (!line->language[0] || tts_language_same(line->language, voice->language) ||
        setup->options.language || strcmp(tts_voice_or_default(line->voice), voice->asked) == 0)
        return TTS_OK;
    return TTS_FAIL(err,
                    "the voice %s speaks %s, but the text was prepared as %s: "
                    "give -v to the first stage of the pipeline",
                    voice->asked, voice->language, line->language);
}

/* Text that was prepared with no voice named is for the default one, if that speaks its language.
 */
static enum tts_status get_for_prepared(const struct tts_voice **out,
                                        const struct tts_voice_request *request,
                                        struct tts_error *err)
{
    struct tts_voice_request usual = {.no_disk_cache = request->no_disk_cache,
                                      .model = request->model};
    TTS_TRY(tts_voice_get(out, &usual, err));
    if (*out && tts_language_same((*out)->language, request->language))
        return TTS_OK;
    tts_cache_put(*out);
    return tts_voice_get(out, request, err);
}

static void set_voice(struct tts_line_voice *current, const struct tts_voice *voice)
{
    tts_cache_put(current->voice);
    current->voice = voice;
    current->key[0] = '\0';
}

enum tts_status tts_line_voice_set(struct tts_line_voice *current, const struct tts_setup *setup,
                                   const struct tts_line *line, bool must_speak,
                                   struct tts_error *err)
{
    const struct tts_options *options = &setup->options;
    bool own = line->own_voice[0];
    if (setup->voice && !own) {
        TTS_TRY(check_replacement(setup, line, err));
        tts_cache_retain(setup->voice);
        set_voice(current, setup->voice);
        return TTS_OK;
    }
    if (line->voice[0])
        memcpy(current->last_named, line->voice, sizeof line->voice);
    const char *name = options->voice ? options->voice : current->last_named;
    /* Where no voice was installed for a passage's language, the tag stands in for a name. */
    if (own)
        name = strcmp(line->own_voice, line->language) == 0 ? "" : line->own_voice;
    const char *language = *name ? nullptr : tts_line_language(line, options, nullptr);
    char key[sizeof current->key];
    snprintf(key, sizeof key, "%d %.40s %s", own, language ? language : "", name);
    if (strcmp(key, current->key) == 0)
        return TTS_OK;

    const struct tts_voice *voice;
    struct tts_voice_request request = {name, language, must_speak, options->no_disk_cache,
                                        .model = own ? nullptr : options->model};
    bool only_prepared = language && !*name && !own && !options->language;
    TTS_TRY((only_prepared ? get_for_prepared : tts_voice_get)(&voice, &request, err));
    set_voice(current, voice);
    memcpy(current->key, key, sizeof key);
    return TTS_OK;
}

const char *tts_line_language(const struct tts_line *line, const struct tts_options *options,
                              const struct tts_voice *voice)
{
    if (line->language[0] && (line->own_voice[0] || !options->language))
        return line->language;
    if (options->language)
        return options->language;
    if (voice)
        return voice->language;
    return line->voice[0] ? line->voice : nullptr; /* a language that has no voice installed */
}
