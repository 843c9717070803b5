/* Handles the commands of Speech Dispatcher's module protocol, and maps its settings to ours. */
#include "speechd/speechd.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "base/setup.h"
#include "base/utf8.h"
#include "voice/list.h"
#include "voice/voice.h"

#define ICONS "/usr/share/sounds/sound-icons"
enum { BODY_MAX = 16 << 20, PITCH_RANGE = 6, CAPITAL_SEMITONES = 4 };

struct module {
    FILE *in, *out;
    struct tts_buffer line, body;
    bool out_of_memory; /* input has been lost, so the module must exit */
    struct tts_voice_list installed;
    struct tts_speech_thread speech;

    struct tts_options options;
    char voice[256], language[TTS_LANGUAGE_MAX]; /* each empty if it is not set */
    char type[16];                               /* likewise; such as male1 or child_female */
    bool voice_is_newer; /* the voice was changed more recently than the language */
    enum { PLAIN, SAY_CAPITAL, PLAY_ICON } capitals;
};

static void reply(const struct module *m, const char *lines)
{
    flockfile(m->out);
    fprintf(m->out, "%s\n", lines);
    fflush(m->out);
    funlockfile(m->out);
}

/* Reads a line without its newline, turning NULs into spaces and truncating after BODY_MAX. */
static bool read_line(struct module *m)
{
    int c;
    tts_buffer_cut(&m->line, 0);
    while ((c = getc(m->in)) != EOF && c != '\n')
        if (m->line.size <= BODY_MAX)
            tts_buffer_add(&m->line, &(char){(char)(c ? c : ' ')}, 1);
    if (m->line.failed || m->body.failed)
        m->out_of_memory = true;
    return c != EOF && !m->out_of_memory;
}

static bool read_body(struct module *m)
{
    tts_buffer_cut(&m->body, 0);
    for (bool first = true; read_line(m); first = false) {
        const char *line = tts_buffer_text(&m->line);
        if (tts_skip(&line, ".") && !*line) /* a lone dot ends it; any other is an escape */
            return true;
        if (m->body.size <= BODY_MAX)
            tts_buffer_format(&m->body, first ? "%s" : "\n%s", line);
    }
    return false;
}

static double parse_percent(const char *value)
{
    return fmin(fmax((double)strtol(value, nullptr, 10), -100), 100) / 100;
}

/* Applies one "name=value". Unknown ones are ignored, since an error would lose the message. */
static void apply_setting(struct module *m, const char *value)
{
    struct tts_options *o = &m->options;
    if (tts_skip(&value, "rate=")) {
        o->speed = pow(parse_percent(value) < 0 ? 2 : TTS_MAX_SPEED, parse_percent(value));
    } else if (tts_skip(&value, "pitch=")) {
        o->pitch_semitones = PITCH_RANGE * parse_percent(value);
    } else if (tts_skip(&value, "volume=")) {
        o->volume = (parse_percent(value) + 1) / 2;
    } else if (tts_skip(&value, "punctuation_mode=")) {
        o->punctuation = tts_word_in(value, " all ")    ? TTS_PUNCTUATION_ALL
                         : tts_word_in(value, " most ") ? TTS_PUNCTUATION_MOST
                         : tts_word_in(value, " some ") ? TTS_PUNCTUATION_SOME
                                                        : TTS_PUNCTUATION_NONE;
    } else if (tts_skip(&value, "spelling_mode=")) {
        o->spell = tts_word_in(value, " on ");
    } else if (tts_skip(&value, "cap_let_recogn=")) {
        m->capitals = tts_word_in(value, " spell ")  ? SAY_CAPITAL
                      : tts_word_in(value, " icon ") ? PLAY_ICON
                                                     : PLAIN;
    } else if (tts_skip(&value, "synthesis_voice=")) {
        snprintf(m->voice, sizeof m->voice, "%s", tts_word_in(value, " null ") ? "" : value);
    } else if (tts_skip(&value, "voice=")) {
        snprintf(m->type, sizeof m->type, "%s", value);
    } else if (tts_skip(&value, "language=")) {
        snprintf(m->language, sizeof m->language, "%.*s", (int)strcspn(value, ".@"), value);
        tts_replace(m->language, '_', '-');
        if (tts_word_in(value, " null posix ") ||
            tts_language_check(m->language, &(struct tts_error){}) != TTS_OK)
            m->language[0] = '\0';
    }
}

/* Returns the installed voice that matches m->type, or null. */
static const struct tts_voice_info *voice_of_type(const struct module *m, const char *language)
{
    const char *at = m->type;
    tts_skip(&at, "child_");
    const char *gender = *at == 'f' ? "female" : "male";
    if (!tts_skip(&at, gender))
        return nullptr;
    size_t nth = tts_is_any(*at, "23") ? (size_t)(*at - '1') : 0;
    const struct tts_voice_info *info = tts_voice_best(&m->installed, language, gender, nth);
    if (info && !info->gender[0])
        return nullptr;
    if (!info || strcmp(m->type, "male1") != 0)
        return info;
    /* The server also sends male1 when nobody has chosen, so that yields to any real choice. */
    const struct tts_voice_info *local = tts_voice_best(&m->installed, language, nullptr, 0);
    bool other_region =
        strcasecmp(local->language, language) == 0 && strcasecmp(info->language, language) != 0;
    return other_region || tts_voice_of_user() ? nullptr : info;
}

/* A screen reader that meets another language sets only the language, and leaves the voice's name
 * as it was. With no voice for the language, the name is left empty, for espeak-ng. */
static void choose_voice(const struct module *m, struct tts_speech_request *request)
{
    const struct tts_voice_info *info = tts_voice_named(&m->installed, m->voice);
    if (info && m->language[0] && !m->voice_is_newer &&
        !tts_language_same(info->language, m->language))
        info = nullptr;
    if (!info && m->installed.count)
        info = voice_of_type(m, m->language[0] ? m->language : m->installed.voices[0].language);
    if (!info && m->language[0])
        info = tts_voice_best(&m->installed, m->language, nullptr, 0);
    const char *voice = m->language[0] ? "" : tts_voice_or_default(nullptr);
    const char *language = m->language[0] ? m->language : "en";
    snprintf(request->voice, sizeof request->voice, "%s", info ? info->name : voice);
    snprintf(request->language, sizeof request->language, "%s", info ? info->language : language);
}

static bool find_icon(struct tts_speech_request *request, const char *name)
{
    const char *folder = getenv("TTS_SOUND_ICONS");
    bool found = (size_t)snprintf(request->icon, sizeof request->icon, "%s/%s",
                                  folder ? folder : ICONS, name) < sizeof request->icon &&
                 tts_is_alnum(*name) && !strpbrk(name, "/\n") && access(request->icon, R_OK) == 0;
    if (!found)
        request->icon[0] = '\0';
    return found;
}

static void speak(struct module *m, enum tts_message_kind kind)
{
    if (m->body.size > BODY_MAX) {
        tts_buffer_free(&m->body);
        tts_buffer_string(&m->body, "This message is too long to speak.");
    }
    const char *body = tts_buffer_text(&m->body);
    struct tts_speech_request request = {.options = m->options};
    choose_voice(m, &request);
    if (kind != TTS_MESSAGE_ICON || !find_icon(&request, body)) {
        int32_t single_char = tts_message_to_ssml(&request.ssml, kind, body);
        request.options.spell = single_char || (request.options.spell && kind == TTS_MESSAGE_SPEAK);
        request.marks_capitals = m->capitals == PLAY_ICON && find_icon(&request, "capital");
        request.options.capitals = m->capitals != PLAIN && !request.marks_capitals;
        /* "Capital" can be said only in English, so other languages raise the pitch. */
        if (request.options.capitals && tts_is_upper(single_char) &&
            !tts_language_same(request.language, "en"))
            request.options.pitch_semitones += CAPITAL_SEMITONES;
    }
    if (request.ssml.failed || m->body.failed) {
        m->out_of_memory = true;
        tts_buffer_free(&request.ssml);
        return;
    }
    tts_speech_thread_stop_and_wait(&m->speech);
    reply(m, "200 OK SPEAKING");
    tts_speech_thread_say(&m->speech, &request);
}

/* `filter` may have a language, which covers its regions, and then a variant. */
static void list_voices(struct module *m, const char *filter)
{
    static const struct tts_voice_info espeak = {"espeak-ng", .language = "en"};
    char language[TTS_LANGUAGE_MAX] = "", variant[16] = "none";
    sscanf(filter, "%39s %15s", language, variant);
    tts_voice_list_read(&m->installed, nullptr, &(struct tts_error){});
    const struct tts_voice_info *voices = m->installed.count ? m->installed.voices : &espeak;
    size_t nlisted = 0;
    flockfile(m->out);
    for (size_t i = 0; i < TTS_MAX(m->installed.count, 1); i++) {
        if ((*language && !tts_language_covers(language, voices[i].language)) ||
            strcasecmp(variant, "none") != 0)
            continue;
        fprintf(m->out, "200-%s\t%s\tnone\n", voices[i].name, voices[i].language);
        nlisted++;
    }
    reply(m, nlisted ? "200 OK VOICE LIST SENT" : "304 CANT LIST VOICES");
    funlockfile(m->out);
}

static void take_settings(struct module *m, const char *opening)
{
    reply(m, opening);
    if (!read_body(m))
        return;
    bool audio = strstr(opening, "AUDIO"),
         served = strstr(tts_buffer_text(&m->body), "audio_output_method=server");
    char voice[sizeof m->voice], language[sizeof m->language];
    memcpy(voice, m->voice, sizeof voice);
    memcpy(language, m->language, sizeof language);
    char *rest = nullptr, *line = m->body.size ? strtok_r(m->body.data, "\n", &rest) : nullptr;
    for (; line; line = strtok_r(nullptr, "\n", &rest))
        apply_setting(m, line);
    /* Every setting comes with every message, so only a change shows what has just been set. */
    if (strcmp(voice, m->voice) != 0)
        m->voice_is_newer = true;
    else if (strcmp(language, m->language) != 0)
        m->voice_is_newer = false;
    reply(m, audio && !served ? "303 ERROR AUDIO GOES THROUGH THE SERVER"
                              : "203 OK SETTINGS RECEIVED");
}

/* Returns false for QUIT. */
static bool handle_command(struct module *m, const char *command)
{
    static const char *const kinds[] = {"SPEAK", "CHAR", "KEY", "SOUND_ICON"};
    for (size_t kind = 0; kind < TTS_COUNT(kinds); kind++) {
        if (strcmp(command, kinds[kind]) == 0) {
            reply(m, "202 OK RECEIVING MESSAGE");
            if (read_body(m))
                speak(m, (enum tts_message_kind)kind);
            return true;
        }
    }
    if (strcmp(command, "STOP") == 0)
        tts_speech_thread_stop(&m->speech);
    else if (strcmp(command, "PAUSE") == 0)
        m->speech.pausing = true;
    else if (strcmp(command, "SET") == 0)
        take_settings(m, "203 OK RECEIVING SETTINGS");
    else if (strcmp(command, "AUDIO") == 0)
        take_settings(m, "207 OK RECEIVING AUDIO SETTINGS");
    else if (strcmp(command, "LOGLEVEL") == 0)
        take_settings(m, "207 OK RECEIVING LOGLEVEL SETTINGS");
    else if (strcmp(command, "INIT") == 0)
        reply(m, "299-tts is ready\n299 OK LOADED SUCCESSFULLY");
    else if (tts_skip(&command, "LIST VOICES"))
        list_voices(m, command);
    else if (strcmp(command, "QUIT") == 0)
        return false;
    else
        reply(m, tts_skip(&command, "DEBUG ") ? "200 OK NOTHING IS LOGGED"
                                              : "300 ERR UNKNOWN COMMAND");
    return true;
}

enum tts_status tts_speechd_run(FILE *in, FILE *out, struct tts_error *err)
{
    struct module m = {in, out, .speech = {.out = out}, .options = tts_options_default()};
    m.options.ssml = m.options.skip_missing_voices = true;
    /* With two threads, a new message need not wait for a stopped one to finish its step. */
    enum tts_status status = tts_scheduler_new(&m.speech.scheduler, 2, err);
    if (status == TTS_OK)
        status = tts_speech_thread_start(&m.speech, err);
    if (status == TTS_OK) {
        static const char first[] = "<speak>Ready to read.</speak>"; /* to preload the voice */
        tts_scheduler_hint(m.speech.scheduler, &m.options, first, strlen(first));
        /* Installing a slower voice must not change what a screen reader speaks with. */
        m.installed.prefers_speed = true;
        tts_voice_list_read(&m.installed, nullptr, &(struct tts_error){});
        bool quit = false;
        while (!quit && !m.out_of_memory && read_line(&m))
            quit = !handle_command(&m, tts_buffer_text(&m.line));
        tts_speech_thread_join(&m.speech);
        if (quit)
            reply(&m, "210 OK QUIT");
        status = m.out_of_memory ? TTS_NO_MEMORY(err) : TTS_OK;
    }
    tts_scheduler_free(m.speech.scheduler);
    tts_voice_list_clear(&m.installed);
    tts_buffer_free(&m.line);
    tts_buffer_free(&m.body);
    return status;
}
