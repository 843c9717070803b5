/* The commands of the protocol, and the settings that they bring. */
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
    bool starved; /* some text was lost for want of memory, and so it ends */
    struct tts_voice_list installed;
    struct tts_announcer announcer;

    struct tts_options options;
    char voice[256], language[TTS_LANGUAGE_MAX]; /* each empty if it is not set */
    char type[16];                               /* likewise; such as male1 or child_female */
    bool voice_is_newer;                         /* than the language */
    enum { PLAIN, SAID, SOUNDED } capitals;
};

static void reply(const struct module *m, const char *lines)
{
    flockfile(m->out);
    fprintf(m->out, "%s\n", lines);
    fflush(m->out);
    funlockfile(m->out);
}

/* Without its newline, and with a space for any NUL. What is past the limit is counted but not
 * kept. */
static bool read_line(struct module *m)
{
    int c;
    tts_buffer_cut(&m->line, 0);
    while ((c = getc(m->in)) != EOF && c != '\n')
        if (m->line.size <= BODY_MAX)
            tts_buffer_add(&m->line, &(char){(char)(c ? c : ' ')}, 1);
    m->starved |= m->line.failed || m->body.failed;
    return c != EOF && !m->starved;
}

static bool read_body(struct module *m)
{
    tts_buffer_cut(&m->body, 0);
    for (bool first = true; read_line(m); first = false) {
        const char *line = tts_buffer_text(&m->line);
        if (strcmp(line, ".") == 0)
            return true;
        if (m->body.size <= BODY_MAX)
            tts_buffer_format(&m->body, first ? "%s" : "\n%s", line + (*line == '.'));
    }
    return false;
}

static double share_of(const char *value)
{
    return fmin(fmax((double)strtol(value, NULL, 10), -100), 100) / 100;
}

/* What it does not know it passes over, as a refusal would lose the message. */
static void set(struct module *m, const char *value)
{
    struct tts_options *o = &m->options;
    if (tts_skip(&value, "rate=")) {
        o->speed = pow(share_of(value) < 0 ? 2 : TTS_MAX_SPEED, share_of(value));
    } else if (tts_skip(&value, "pitch=")) {
        o->pitch_semitones = PITCH_RANGE * share_of(value);
    } else if (tts_skip(&value, "volume=")) {
        o->volume = (share_of(value) + 1) / 2;
    } else if (tts_skip(&value, "punctuation_mode=")) {
        o->punctuation = tts_word_in(value, " all ")    ? TTS_PUNCTUATION_ALL
                         : tts_word_in(value, " most ") ? TTS_PUNCTUATION_MOST
                         : tts_word_in(value, " some ") ? TTS_PUNCTUATION_SOME
                                                        : TTS_PUNCTUATION_NONE;
    } else if (tts_skip(&value, "spelling_mode=")) {
        o->spell = tts_word_in(value, " on ");
    } else if (tts_skip(&value, "cap_let_recogn=")) {
        m->capitals = tts_word_in(value, " spell ")  ? SAID
                      : tts_word_in(value, " icon ") ? SOUNDED
                                                     : PLAIN;
    } else if (tts_skip(&value, "synthesis_voice=")) {
        snprintf(m->voice, sizeof m->voice, "%s", tts_word_in(value, " null ") ? "" : value);
    } else if (tts_skip(&value, "voice=")) {
        snprintf(m->type, sizeof m->type, "%s", value);
    } else if (tts_skip(&value, "language=")) {
        snprintf(m->language, sizeof m->language, "%.*s", (int)strcspn(value, ".@"), value);
        tts_replace(m->language, '_', '-');
        if (tts_word_in(value, " null posix ") ||
            tts_language_check(m->language, &(struct tts_error){0}) != TTS_OK)
            m->language[0] = '\0';
    }
}

/* The voice of that type; or NULL. */
static const struct tts_voice_info *voice_of_type(const struct module *m, const char *language)
{
    const char *at = m->type;
    tts_skip(&at, "child_");
    const char *gender = tts_skip(&at, "male") ? "male" : tts_skip(&at, "female") ? "female" : NULL;
    size_t nth = tts_is_any(*at, "23") ? (size_t)(*at - '1') : 0;
    const struct tts_voice_info *info =
        gender ? tts_voice_best(&m->installed, language, gender, nth) : NULL;
    if (info && !info->gender[0])
        return NULL;
    if (!info || strcmp(m->type, "male1") != 0)
        return info;
    /* The server also sends male1 when nobody has chosen, so that yields to any real choice. */
    const struct tts_voice_info *local = tts_voice_best(&m->installed, language, NULL, 0);
    bool other_region =
        strcasecmp(local->language, language) == 0 && strcasecmp(info->language, language) != 0;
    return other_region || getenv("TTS_VOICE") ? NULL : info;
}

/* A screen reader that meets another language sets only the language, and leaves the voice's name
 * as it was. With no voice for the language, the name is left empty, for espeak-ng. */
static void choose_voice(const struct module *m, struct tts_announcement *a)
{
    const struct tts_voice_info *info = tts_voice_named(&m->installed, m->voice);
    if (info && m->language[0] && !m->voice_is_newer &&
        !tts_language_same(info->language, m->language))
        info = NULL;
    if (!info && m->installed.count)
        info = voice_of_type(m, m->language[0] ? m->language : m->installed.voices[0].language);
    if (!info && m->language[0])
        info = tts_voice_best(&m->installed, m->language, NULL, 0);
    snprintf(a->voice, sizeof a->voice, "%s",
             info             ? info->name
             : m->language[0] ? ""
                              : tts_voice_or_default(NULL));
    snprintf(a->language, sizeof a->language, "%s",
             info             ? info->language
             : m->language[0] ? m->language
                              : "en");
}

static bool find_icon(struct tts_announcement *a, const char *name)
{
    const char *folder = getenv("TTS_SOUND_ICONS");
    bool found = (size_t)snprintf(a->icon, sizeof a->icon, "%s/%s", folder ? folder : ICONS, name) <
                     sizeof a->icon &&
                 tts_is_alnum(*name) && !strpbrk(name, "/\n") && access(a->icon, R_OK) == 0;
    a->icon[0] = (char)(found ? a->icon[0] : '\0');
    return found;
}

static void speak(struct module *m, enum tts_message_kind kind)
{
    if (m->body.size > BODY_MAX) {
        tts_buffer_free(&m->body);
        tts_buffer_string(&m->body, "This message is too long to speak.");
    }
    const char *body = tts_buffer_text(&m->body);
    struct tts_announcement a = {.options = m->options};
    choose_voice(m, &a);
    if (kind != TTS_MESSAGE_ICON || !find_icon(&a, body)) {
        int32_t lone = tts_message_to_ssml(&a.ssml, kind, body);
        a.options.spell = lone || (a.options.spell && kind == TTS_MESSAGE_SPEAK);
        a.marks_capitals = m->capitals == SOUNDED && find_icon(&a, "capital");
        a.options.capitals = m->capitals != PLAIN && !a.marks_capitals;
        /* We have the word for it only in English. */
        if (a.options.capitals && tts_is_upper(lone) && !tts_language_same(a.language, "en"))
            a.options.pitch_semitones += CAPITAL_SEMITONES;
    }
    if ((m->starved = a.ssml.failed || m->body.failed)) {
        tts_buffer_free(&a.ssml);
        return;
    }
    tts_announcer_hush(&m->announcer);
    reply(m, "200 OK SPEAKING");
    tts_announcer_say(&m->announcer, &a);
}

/* `filter` may have a language, which covers its regions, and then a variant. */
static void list_voices(struct module *m, const char *filter)
{
    static const struct tts_voice_info espeak = {"espeak-ng", .language = "en"};
    char language[TTS_LANGUAGE_MAX] = "", variant[16] = "none";
    sscanf(filter, "%39s %15s", language, variant);
    tts_voice_list_read(&m->installed, NULL, &(struct tts_error){0});
    const struct tts_voice_info *members = m->installed.count ? m->installed.voices : &espeak;
    size_t nlisted = 0;
    flockfile(m->out);
    for (size_t i = 0; i < TTS_MAX(m->installed.count, 1); i++) {
        if ((*language && !tts_language_covers(language, members[i].language)) ||
            strcasecmp(variant, "none") != 0)
            continue;
        fprintf(m->out, "200-%s\t%s\tnone\n", members[i].name, members[i].language);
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
    for (char *rest = NULL, *line = m->body.size ? strtok_r(m->body.data, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        set(m, line);
    /* Every setting comes with every message, so only a change shows what has just been set. */
    if (strcmp(voice, m->voice) != 0)
        m->voice_is_newer = true;
    else if (strcmp(language, m->language) != 0)
        m->voice_is_newer = false;
    reply(m, audio && !served ? "303 ERROR AUDIO GOES THROUGH THE SERVER"
                              : "203 OK SETTINGS RECEIVED");
}

/* False once it is to end. */
static bool obey(struct module *m, const char *command)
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
        tts_announcer_stop(&m->announcer);
    else if (strcmp(command, "PAUSE") == 0)
        tts_announcer_pause(&m->announcer);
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
    struct module m = {in, out, .announcer = {.out = out}, .options = tts_options_default()};
    m.options.ssml = m.options.skip_missing_voices = true;
    /* Two, so that a new message does not wait for the step of one that was stopped. */
    enum tts_status status = tts_scheduler_new(&m.announcer.scheduler, 2, err);
    if (status == TTS_OK && (status = tts_announcer_start(&m.announcer, err)) == TTS_OK) {
        static const char first[] = "<speak>Ready to read.</speak>"; /* which loads the voice */
        tts_scheduler_hint(m.announcer.scheduler, &m.options, first, strlen(first));
        tts_voice_list_read(&m.installed, NULL, &(struct tts_error){0});
        bool asked = false;
        while (!m.starved && read_line(&m) && !(asked = !obey(&m, tts_buffer_text(&m.line))))
            ;
        tts_announcer_end(&m.announcer);
        if (asked)
            reply(&m, "210 OK QUIT");
        status = m.starved ? TTS_NO_MEMORY(err) : TTS_OK;
    }
    tts_scheduler_free(m.announcer.scheduler);
    tts_voice_list_clear(&m.installed);
    tts_buffer_free(&m.line);
    tts_buffer_free(&m.body);
    return status;
}
