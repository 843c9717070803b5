#include "serve/roster.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/utf8.h"
#include "voice/voice.h"

void tts_roster_read(struct tts_roster *roster, const char *usual)
{
    struct tts_buffer names = {0}, members = {0};
    struct tts_voice *voice = calloc(1, sizeof *voice);
    tts_voice_list(&names);
    for (int pass = 0; voice && pass < 2; pass++) {
        for (const char *name = names.data; name && name < names.data + names.size;
             name += strlen(name) + 1) {
            if ((strcmp(name, tts_voice_or_default(usual)) == 0) == pass ||
                tts_voice_open(voice, name, &(struct tts_error){0}) != TTS_OK)
                continue;
            struct tts_member member = {.rate_hz = voice->rate_hz};
            snprintf(member.name, sizeof member.name, "%s", name);
            snprintf(member.language, sizeof member.language, "%s", voice->language);
            const char *gender = tts_voice_field(voice, "gender");
            snprintf(member.gender, sizeof member.gender, "%s", gender ? gender : "");
            tts_buffer_add(&members, &member, sizeof member);
            tts_voice_close(voice);
        }
    }
    free(voice);
    tts_buffer_free(&names);
    tts_roster_free(roster);
    *roster = (struct tts_roster){(struct tts_member *)members.data,
                                  members.size / sizeof *roster->members};
}

void tts_roster_free(struct tts_roster *roster)
{
    free(roster->members);
    *roster = (struct tts_roster){0};
}

const struct tts_member *tts_roster_find(const struct tts_roster *roster, const char *name)
{
    for (size_t i = 0; i < roster->count; i++)
        if (strcmp(roster->members[i].name, name) == 0)
            return &roster->members[i];
    return NULL;
}

const struct tts_member *tts_roster_for_gender(const struct tts_roster *roster, const char *tag,
                                               const char *gender, size_t nth)
{
    const struct tts_member *found = NULL;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < roster->count; i++) {
            const struct tts_member *member = &roster->members[i];
            /* With no region in the tag, the default voice's stands for it. */
            const char *region = strchr(tag, '-') ? tag : roster->members[0].language;
            bool same_region = strcasecmp(member->language, region) == 0;
            if (strcmp(member->gender, gender) != 0 || !tts_language_same(member->language, tag) ||
                same_region != (pass == 0))
                continue;
            found = member;
            if (nth-- == 0)
                return found;
        }
    }
    return found;
}

const struct tts_member *tts_roster_for_language(const struct tts_roster *roster, const char *tag)
{
    char wanted[TTS_LANGUAGE_MAX];
    snprintf(wanted, sizeof wanted, "%s", tag);
    tts_replace(wanted, '_', '-');
    const struct tts_member *found = NULL;
    for (size_t i = 0; i < roster->count; i++) {
        const struct tts_member *member = &roster->members[i];
        if (strcasecmp(member->language, wanted) == 0)
            return member;
        found = !found && tts_language_same(member->language, wanted) ? member : found;
    }
    return found;
}
