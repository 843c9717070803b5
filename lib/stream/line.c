#include "stream/line.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/utf8.h"

static const char *const pause_names[] = {"none", "clause", "sentence", "paragraph"};

static struct tts_pause named_pause(size_t i)
{
    return (struct tts_pause[]){TTS_NO_PAUSE, TTS_CLAUSE_PAUSE, TTS_USUAL_PAUSE,
                                TTS_PARAGRAPH_PAUSE}[i];
}

enum note { LANGUAGE, VOICE, OWN_VOICE, PAUSE, IPA, WORDS, NO_NOTE };
static const char *const keys[] = {
    "\tlanguage=", "\tvoice=", "\town-voice=", "\tpause=", "\tipa=", "\twords="};

static enum note note_at(const char *at)
{
    enum note note = LANGUAGE;
    while (note < NO_NOTE && strncmp(at, keys[note], strlen(keys[note])) != 0)
        note++;
    return note;
}

static bool read_number(const char **at, uint64_t *number)
{
    const char *first = *at;
    for (*number = 0; tts_is_digit(**at) && *at - first < 18; ++*at)
        *number = *number * 10 + (uint64_t)(**at - '0');
    return *at > first;
}

/* SPEED,PITCH,VOLUME or SPEED,PITCH,VOLUME,EMPHASIS, in hundredths. */
static bool read_prosody(const char **at, struct tts_prosody *prosody)
{
    uint64_t speed, cents, volume, emphasis = 0;
    if (!read_number(at, &speed) || !tts_skip(at, ","))
        return false;
    float sign = tts_skip(at, "-") ? -1 : 1;
    if (!read_number(at, &cents) || !tts_skip(at, ",") || !read_number(at, &volume))
        return false;
    if (tts_skip(at, ",") && !read_number(at, &emphasis))
        return false;
    *prosody = (struct tts_prosody){(float)speed / 100, sign * (float)cents / 100,
                                    (float)volume / 100, (float)emphasis / 100};
    return speed && prosody->volume <= TTS_MAX_VOLUME && prosody->emphasis <= TTS_MAX_EMPHASIS &&
           (tts_skip(at, " ") || **at == '\t' || !**at);
}

/* BEGIN-END:SPELLING, BEGIN-END*NWORDS:SPELLING, mark:BEGIN-END:NAME or prosody:PROSODY */
static bool read_source(const char **at, struct tts_source *source)
{
    source->kind = tts_skip(at, "mark:")      ? TTS_SOURCE_MARK
                   : tts_skip(at, "prosody:") ? TTS_SOURCE_PROSODY
                                              : TTS_SOURCE_WORD;
    source->nwords = source->kind == TTS_SOURCE_WORD ? 1 : 0;
    if (source->kind == TTS_SOURCE_PROSODY)
        return read_prosody(at, &source->prosody);
    if (!read_number(at, &source->begin_byte) || !tts_skip(at, "-") ||
        !read_number(at, &source->end_byte) ||
        (source->nwords && tts_skip(at, "*") && !read_number(at, &source->nwords)) ||
        !tts_skip(at, ":"))
        return false;
    source->spelling = *at;
    source->size = strcspn(*at, " \t");
    *at += source->size;
    tts_skip(at, " ");
    return source->size <= TTS_SPELLING_MAX && source->begin_byte <= source->end_byte;
}

static bool read_pause(const char *at, const char *end, struct tts_pause *pause)
{
    *pause = (struct tts_pause){};
    for (size_t i = 0; i < TTS_COUNT(pause_names); i++) {
        const char *name = pause_names[i];
        if ((size_t)(end - at) == strlen(name) && strncmp(at, name, strlen(name)) == 0) {
            *pause = named_pause(i);
            return true;
        }
    }
    uint64_t ms;
    if (!read_number(&at, &ms) || !tts_skip(&at, "ms"))
        return false;
    pause->seconds = (float)ms / 1000;
    return at == end && pause->seconds <= TTS_MAX_PAUSE_S;
}

static bool read_string(char *to, size_t capacity, const char *at, const char *end)
{
    return (size_t)snprintf(to, capacity, "%.*s", (int)(end - at), at) < capacity;
}

static bool read_note(struct tts_line *line, enum note note, const char *at, const char *end)
{
    struct tts_error ignored;
    switch (note) {
    case LANGUAGE:
        return read_string(line->language, sizeof line->language, at, end) &&
               tts_language_check(line->language, &ignored) == TTS_OK;
    case VOICE:
        return read_string(line->voice, sizeof line->voice, at, end);
    case OWN_VOICE:
        return read_string(line->own_voice, sizeof line->own_voice, at, end);
    case PAUSE:
        return read_pause(at, end, &line->pause);
    case IPA:
        line->inline_ipa = tts_skip(&at, "inline") && at == end;
        return line->inline_ipa;
    default:
        line->sources = at;
        while (at < end) {
            struct tts_source source;
            if (!read_source(&at, &source))
                return false;
            if (source.kind != TTS_SOURCE_WORD)
                line->has_cues = true;
        }
        return true;
    }
}

enum tts_status tts_line_parse(struct tts_line *line, const struct tts_packet *packet,
                               struct tts_error *err)
{
    const char *text = packet->data, *end = text + packet->size, *at = text;
    unsigned long long number = packet->line;
    size_t valid = tts_utf8_span(text);
    if (valid < packet->size)
        return TTS_FAIL(err, "line %llu is not UTF-8 text: its byte %zu is 0x%02X", number,
                        valid + 1, (unsigned char)text[valid]);
    while (*(at += strcspn(at, "\t")) && note_at(at) == NO_NOTE)
        at++;
    *line = (struct tts_line){.number = number,
                              .offset = packet->offset,
                              .text = text,
                              .text_end = at,
                              .pause = TTS_USUAL_PAUSE,
                              .unread = text};
    while (at < end) {
        const char *next = at + 1 + strcspn(at + 1, "\t");
        enum note note = note_at(at);
        if (note == NO_NOTE || !read_note(line, note, at + strlen(keys[note]), next))
            return TTS_FAIL(err, "line %llu: cannot read the note '%.*s'; see tts-lines(5)", number,
                            (int)TTS_MIN(next - at - 1, 40), at + 1);
        at = next;
    }
    return TTS_OK;
}

/* The length of the gap at `at`, or 0. */
static size_t gap(const char *at)
{
    if ((unsigned char)*at <= ' ')
        return 1;
    return *at == TTS_TIE[0] && strncmp(at, TTS_TIE, 3) == 0 ? 3 : 0;
}

const char *tts_line_next_word(const char **at, const char *end)
{
    while (*at < end && gap(*at))
        *at += gap(*at);
    const char *word = *at;
    while (*at < end && !gap(*at))
        ++*at;
    return *at > word ? word : nullptr;
}

bool tts_line_next_source(struct tts_line *line, struct tts_source *source)
{
    if (line->sources)
        return *line->sources > ' ' && read_source(&line->sources, source);
    const char *word = tts_line_next_word(&line->unread, line->text_end);
    if (!word)
        return false;
    size_t size = (size_t)(line->unread - word);
    while (size > 1 && tts_is_any(word[size - 1], ",;:.!?"))
        size--;
    uint64_t begin = line->offset + (uint64_t)(word - line->text);
    *source =
        (struct tts_source){begin, begin + size, 1, word, .size = TTS_MIN(size, TTS_SPELLING_MAX)};
    while (tts_utf8_continues(word[source->size]))
        source->size--;
    return true;
}

static void add_note(struct tts_buffer *out, enum note note, const char *value)
{
    tts_buffer_string(out, keys[note]);
    tts_buffer_string(out, value);
}

void tts_line_add_notes(struct tts_buffer *out, const struct tts_notes *notes)
{
    struct tts_pause pause = notes->pause;
    add_note(out, LANGUAGE, notes->language);
    if (notes->voice && *notes->voice)
        add_note(out, VOICE, notes->voice);
    if (notes->own_voice && *notes->own_voice)
        add_note(out, OWN_VOICE, notes->own_voice);
    if (pause.seconds > 0) {
        add_note(out, PAUSE, "");
        tts_buffer_number(out, (uint64_t)lrintf(pause.seconds * 1000));
        tts_buffer_string(out, "ms");
    } else if (!tts_pause_is_usual(pause)) {
        size_t i = TTS_COUNT(pause_names) - 1;
        while (i && named_pause(i).sentences > pause.sentences)
            i--;
        add_note(out, PAUSE, pause_names[i]);
    }
    if (notes->inline_ipa)
        add_note(out, IPA, "inline");
    add_note(out, WORDS, "");
}

void tts_line_add_source(struct tts_buffer *out, const struct tts_source *source)
{
    if (out->size && !tts_buffer_ends_with(out, keys[WORDS]))
        tts_buffer_char(out, ' ');
    if (source->kind == TTS_SOURCE_PROSODY) {
        const struct tts_prosody *p = &source->prosody;
        tts_buffer_format(out, "prosody:%ld,%ld,%ld", lrintf(100 * p->speed),
                          lrintf(100 * p->semitones), lrintf(100 * p->volume));
        if (p->emphasis > 0)
            tts_buffer_format(out, ",%ld", lrintf(100 * p->emphasis));
        return;
    }
    if (source->kind == TTS_SOURCE_MARK)
        tts_buffer_string(out, "mark:");
    tts_buffer_number(out, source->begin_byte);
    tts_buffer_char(out, '-');
    tts_buffer_number(out, source->end_byte);
    if (source->nwords != 1 && source->kind == TTS_SOURCE_WORD) {
        tts_buffer_char(out, '*');
        tts_buffer_number(out, source->nwords);
    }
    tts_buffer_char(out, ':');
    tts_buffer_add(out, source->spelling, source->size);
}

static bool is_escaped(unsigned long byte)
{
    return byte && (byte <= ' ' || byte == '%');
}

void tts_mark_spell(struct tts_buffer *out, const char *name)
{
    for (; *name; name++)
        tts_buffer_format(out, is_escaped((unsigned char)*name) ? "%%%02X" : "%c",
                          (unsigned char)*name);
}

enum tts_status tts_stage_emit_source(struct tts_stage *stage, const struct tts_word *span,
                                      const struct tts_source *source)
{
    if (source->kind != TTS_SOURCE_MARK)
        return tts_stage_emit_word(stage, TTS_PACKET_WORD, span, source->spelling, source->size);
    char name[TTS_SPELLING_MAX];
    size_t size = 0;
    for (const char *at = source->spelling, *end = at + source->size; at < end; size++) {
        unsigned long byte =
            *at == '%' && end - at > 2 ? strtoul((char[]){at[1], at[2], '\0'}, nullptr, 16) : 0;
        name[size] = (char)(is_escaped(byte) ? (char)byte : *at);
        at += is_escaped(byte) ? 3 : 1;
    }
    return tts_stage_emit_word(stage, TTS_PACKET_MARK, span, name, size);
}
