#include "text/ssml.h"

#include <expat.h>
#include <stdlib.h>

#include "base/encoding.h"
#include "text/ssml_voice.h"

#ifdef HAVE_EXPAT_64 /* which deprecates the others */
#define XML_GetCurrentByteIndex XML_GetCurrentByteIndex64
#define XML_GetCurrentByteCount XML_GetCurrentByteCount64
#define XML_GetCurrentLineNumber XML_GetCurrentLineNumber64
#endif

enum { DEPTH_MAX = 64, TAG_MAX = 1 << 16, PIECE = 2048 };

/* What an element passes on to those inside it. */
struct scope {
    struct tts_prosody prosody;
    enum tts_manner manner;
    struct tts_ssml_voice voice;
    bool silent, is_word;
    struct tts_pause closing; /* after it, if it is a sentence or more */
    enum tts_manner instead_manner;
    char *instead; /* what is said for all that it holds; or null */
    uint64_t begin_byte;
};

struct tts_ssml {
    struct tts_gatherer *gatherer;
    XML_Parser parser; /* null between documents */
    enum tts_status status;
    uint64_t offset, origin; /* of the next byte, and of the document */
    struct tts_ssml_voices voices;
    size_t depth;
    bool voice_may_differ; /* from the gatherer's */
    bool word_ended;       /* a <w> has just ended. Punctuation may still join its word */
    struct scope scopes[DEPTH_MAX + 1];
};

static uint64_t event_begin(const struct tts_ssml *s)
{
    return s->origin + (uint64_t)TTS_MAX(XML_GetCurrentByteIndex(s->parser), 0);
}

static uint64_t event_end(const struct tts_ssml *s)
{
    return event_begin(s) + (uint64_t)XML_GetCurrentByteCount(s->parser);
}

/* Puts the place in front of the message that the stage holds. */
static enum tts_status locate(struct tts_ssml *s)
{
    struct tts_error *err = &s->gatherer->stage->error;
    return TTS_FAIL(
        err, "SSML, line %llu, byte %llu: %s",
        (unsigned long long)(s->gatherer->nlines_read + XML_GetCurrentLineNumber(s->parser)),
        (unsigned long long)event_begin(s) + 1, err->message);
}

#define FAULT(s, ...) (tts_error_set(&(s)->gatherer->stage->error, __VA_ARGS__), locate(s))

static const char *attribute(const char **pairs, const char *name)
{
    while (*pairs && strcmp(*pairs, name) != 0)
        pairs += 2;
    return *pairs ? pairs[1] : nullptr;
}

static enum tts_status bad_value(struct tts_ssml *s, const char *name, const char *value)
{
    return value ? FAULT(s, "%s cannot be '%.40s'; see tts-ssml(5)", name, value)
                 : FAULT(s, "this element needs the attribute %s", name);
}

/* Each of these begins an element, whose scope is a copy of its parent's. */
typedef enum tts_status opener(struct tts_ssml *s, struct scope *scope, const char **pairs);

static enum tts_status change_voice(struct tts_ssml *s, struct scope *scope,
                                    const struct tts_ssml_voice_request *request)
{
    struct tts_stage *stage = s->gatherer->stage;
    bool lenient = stage->setup->options.skip_missing_voices;
    enum tts_status status =
        tts_ssml_voice_change(&s->voices, &scope->voice, request, lenient, &stage->error);
    return status == TTS_OK || lenient ? TTS_OK : locate(s);
}

/* Documents name their language as a matter of course, so here only another language counts, and
 * not another region. */
static enum tts_status open_block(struct tts_ssml *s, struct scope *scope, const char **pairs,
                                  struct tts_pause pause)
{
    const char *language = attribute(pairs, "xml:lang");
    scope->closing = pause;
    TTS_TRY(tts_gatherer_break(s->gatherer, pause, false));
    return language ? change_voice(s, scope,
                                   &(struct tts_ssml_voice_request){.language = language,
                                                                    .any_region = true})
                    : TTS_OK;
}

static enum tts_status open_sentence(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    return open_block(s, scope, pairs, TTS_USUAL_PAUSE);
}

static enum tts_status open_paragraph(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    return open_block(s, scope, pairs, TTS_PARAGRAPH_PAUSE);
}

static enum tts_status open_lang(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    const char *language = attribute(pairs, "xml:lang");
    return language ? change_voice(s, scope, &(struct tts_ssml_voice_request){.language = language})
                    : bad_value(s, "xml:lang", nullptr);
}

/* The language's attribute has one name in SSML 1.0, another in 1.1, and a third at Google. */
static enum tts_status open_voice(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    static const char *const language_names[] = {"xml:lang", "languages", "language"};
    struct tts_ssml_voice_request request = {attribute(pairs, "name"), attribute(pairs, "gender"),
                                             .variant = attribute(pairs, "variant")};
    for (size_t i = 0; i < TTS_COUNT(language_names) && !request.language; i++)
        request.language = attribute(pairs, language_names[i]);
    return change_voice(s, scope, &request);
}

static enum tts_status open_break(struct tts_ssml *s, [[maybe_unused]] struct scope *scope,
                                  const char **pairs)
{
    const char *time = attribute(pairs, "time"), *strength = attribute(pairs, "strength");
    struct tts_pause pause = TTS_USUAL_PAUSE;
    if (strength && !tts_ssml_strength(strength, &pause))
        return bad_value(s, "strength", strength);
    if (time && !tts_ssml_time(time, &pause))
        return FAULT(s, "a break lasts from 0ms to %ds, not '%.40s'", TTS_MAX_PAUSE_S, time);
    return time || pause.sentences > 0 ? tts_gatherer_break(s->gatherer, pause, true)
                                       : tts_tokenizer_flush(&s->gatherer->tokenizer);
}

static enum tts_status open_prosody(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    static const struct {
        const char *name;
        bool (*read)(const char *, struct tts_prosody *);
    } parts[] = {{"rate", tts_ssml_rate}, {"pitch", tts_ssml_pitch}, {"volume", tts_ssml_volume}};
    for (size_t i = 0; i < TTS_COUNT(parts); i++) {
        const char *value = attribute(pairs, parts[i].name);
        if (value && !parts[i].read(value, &scope->prosody))
            return bad_value(s, parts[i].name, value);
    }
    return TTS_OK;
}

static enum tts_status open_emphasis(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    const char *level = attribute(pairs, "level");
    return tts_ssml_emphasis(level ? level : "moderate", &scope->prosody)
               ? TTS_OK
               : bad_value(s, "level", level);
}

static enum tts_status open_say_as(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    const char *kind = attribute(pairs, "interpret-as");
    if (!kind)
        return bad_value(s, "interpret-as", nullptr);
    scope->manner = tts_ssml_manner(kind, attribute(pairs, "format"));
    return TTS_OK;
}

static enum tts_status replace(struct tts_ssml *s, struct scope *scope, const char *text,
                               enum tts_manner manner)
{
    scope->silent = true;
    scope->instead_manner = manner;
    return (scope->instead = strdup(text)) ? TTS_OK : TTS_NO_MEMORY(&s->gatherer->stage->error);
}

static enum tts_status open_sub(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    const char *alias = attribute(pairs, "alias");
    return alias ? replace(s, scope, alias, scope->manner) : bad_value(s, "alias", nullptr);
}

static enum tts_status open_phoneme(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    const char *alphabet = attribute(pairs, "alphabet"), *sounds = attribute(pairs, "ph");
    if (alphabet && strcmp(alphabet, "ipa") != 0)
        return FAULT(s, "the alphabet must be ipa, not '%.40s'", alphabet);
    if (!sounds || !sounds[strspn(sounds, " ")])
        return bad_value(s, "ph", sounds);
    return s->gatherer->stage->setup->plain ? TTS_OK : replace(s, scope, sounds, TTS_AS_IPA);
}

static enum tts_status open_mark(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    const char *name = attribute(pairs, "name");
    return name ? tts_gatherer_mark(s->gatherer, name, scope->begin_byte, event_end(s))
                : bad_value(s, "name", nullptr);
}

static enum tts_status open_word(struct tts_ssml *s, struct scope *scope,
                                 [[maybe_unused]] const char **pairs)
{
    scope->is_word = true;
    return tts_tokenizer_flush(&s->gatherer->tokenizer);
}

static enum tts_status open_unspoken(struct tts_ssml *s, struct scope *scope, const char **pairs)
{
    (void)s, (void)pairs;
    scope->silent = true;
    return TTS_OK;
}

/* Any other element is spoken as the text that it holds. */
static const struct {
    const char *name;
    opener *open;
} elements[] = {{"speak", open_sentence}, {"s", open_sentence},      {"p", open_paragraph},
                {"break", open_break},    {"prosody", open_prosody}, {"emphasis", open_emphasis},
                {"say-as", open_say_as},  {"sub", open_sub},         {"phoneme", open_phoneme},
                {"mark", open_mark},      {"desc", open_unspoken},   {"metadata", open_unspoken},
                {"w", open_word},         {"token", open_word},      {"voice", open_voice},
                {"lang", open_lang}};

static enum tts_status set_manner(struct tts_tokenizer *tokenizer, enum tts_manner manner)
{
    if (manner != tokenizer->manner)
        TTS_TRY(tts_tokenizer_flush(tokenizer));
    tokenizer->manner = manner;
    return TTS_OK;
}

/* The voice changes with the next text that is spoken, so that an element with none splits no
 * sentence, and punctuation that follows an element still closes its last word. */
static enum tts_status follow_voice(struct tts_ssml *s, int32_t next)
{
    const struct tts_ssml_voice *voice = &s->scopes[s->depth].voice;
    bool closes =
        s->gatherer->tokenizer.token.size && (tts_is_any(next, ",;:.!?)]\"'") || next == 0x2026 ||
                                              utf8proc_category(next) == UTF8PROC_CATEGORY_PF);
    if (!s->voice_may_differ || next <= ' ' || closes)
        return TTS_OK;
    s->voice_may_differ = false;
    return tts_gatherer_switch(s->gatherer, voice->language, tts_ssml_voice_note(voice));
}

static enum tts_status enter(struct tts_ssml *s, const char *name, const char **pairs)
{
    if (s->depth == DEPTH_MAX)
        return FAULT(s, "elements are nested over %d deep", DEPTH_MAX);
    const struct scope *parent = &s->scopes[s->depth];
    struct scope *scope = &s->scopes[++s->depth];
    *scope = (struct scope){parent->prosody, parent->manner, parent->voice, parent->silent,
                            .begin_byte = event_begin(s)};
    const char *colon = strchr(name, ':');
    for (size_t i = 0; i < TTS_COUNT(elements) && !parent->silent; i++)
        if (strcmp(colon ? colon + 1 : name, elements[i].name) == 0)
            TTS_TRY(elements[i].open(s, scope, pairs));
    s->voice_may_differ = true;
    s->gatherer->tokenizer.prosody = scope->prosody;
    return scope->manner == parent->manner ? TTS_OK
                                           : set_manner(&s->gatherer->tokenizer, scope->manner);
}

static enum tts_status leave(struct tts_ssml *s)
{
    struct tts_tokenizer *tokenizer = &s->gatherer->tokenizer;
    struct scope *scope = &s->scopes[s->depth], *parent = scope - 1;
    if (scope->instead) {
        TTS_TRY(follow_voice(s, 'a'));
        TTS_TRY(set_manner(tokenizer, scope->instead_manner));
        for (char *at = scope->instead; (at = strpbrk(at, "\r\n"));)
            *at = ' ';
        TTS_TRY(tts_tokenizer_add_text(tokenizer, scope->instead, scope->begin_byte, event_end(s)));
    }
    if (scope->instead || scope->manner != parent->manner)
        TTS_TRY(set_manner(tokenizer, parent->manner));
    if (scope->is_word)
        s->word_ended = true;
    free(scope->instead);
    s->depth--;
    tokenizer->prosody = parent->prosody;
    s->voice_may_differ = true;
    return scope->closing.sentences > 0 ? tts_gatherer_break(s->gatherer, scope->closing, false)
                                        : TTS_OK;
}

static enum tts_status speak(struct tts_ssml *s, const char *text, size_t size)
{
    /* Where the source is not these same bytes, as with "&amp;", its characters are of one width.
     */
    uint64_t byte = event_begin(s), nbytes = event_end(s) - byte, ncharacters = 0;
    for (size_t i = 0; i < size; i++)
        if (!tts_utf8_continues(text[i]))
            ncharacters++;
    for (const char *at = text, *first; (first = at) < text + size;) {
        int32_t c = tts_utf8_next(&at);
        uint64_t width = nbytes == size ? (uint64_t)(at - first) : nbytes / TTS_MAX(ncharacters, 1);
        TTS_TRY(follow_voice(s, c));
        if (s->word_ended && tts_is_alnum(c))
            TTS_TRY(tts_tokenizer_flush(&s->gatherer->tokenizer));
        s->word_ended = false;
        TTS_TRY(tts_tokenizer_add(&s->gatherer->tokenizer, tts_is_line_break(c) ? ' ' : c, byte,
                                  byte + width));
        byte += width;
    }
    return TTS_OK;
}

/* Expat may make a few more calls after it is stopped, so each checks the status first. */
static void settle(struct tts_ssml *s, enum tts_status status)
{
    if ((s->status = status) != TTS_OK)
        XML_StopParser(s->parser, XML_FALSE);
}

static void on_start(void *self, const char *name, const char **pairs)
{
    struct tts_ssml *s = self;
    if (s->status == TTS_OK)
        settle(s, enter(s, name, pairs));
}

static void on_end(void *self, [[maybe_unused]] const char *name)
{
    struct tts_ssml *s = self;
    if (s->status == TTS_OK)
        settle(s, leave(s));
}

static void on_text(void *self, const char *text, int size)
{
    struct tts_ssml *s = self;
    if (s->status == TTS_OK && !s->scopes[s->depth].silent)
        settle(s, speak(s, text, (size_t)size));
}

/* Entities could name files, or swell without bound. */
static void on_doctype(void *self, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public;
    struct tts_ssml *s = self;
    if (has_subset)
        settle(s, FAULT(s, "a DOCTYPE may not declare entities or anything else"));
}

static void on_unknown_entity(void *self, const char *name, [[maybe_unused]] int is_parameter)
{
    struct tts_ssml *s = self;
    settle(s, FAULT(s, "the entity &%.40s; is not defined", name));
}

/* Expat knows UTF-8, UTF-16 and Latin-1. It takes any other of one byte a character as a table. */
static int on_encoding(void *, const char *name, XML_Encoding *encoding)
{
    iconv_t decoder;
    if (tts_decoder_open(&decoder, "UTF-32LE", name, &(struct tts_error){}) != TTS_OK)
        return XML_STATUS_ERROR;
    for (int byte = 0; byte < 256; byte++) {
        char *in = (char[]){(char)byte}, *out = (char *)&encoding->map[byte];
        size_t room = sizeof encoding->map[byte];
        encoding->map[byte] = -1;
        iconv(decoder, &in, &(size_t){1}, &out, &room);
        iconv(decoder, nullptr, nullptr, &out, &room);
    }
    iconv_close(decoder);
    return XML_STATUS_OK;
}

static enum tts_status begin_document(struct tts_ssml *s)
{
    if (!(s->parser = XML_ParserCreate(s->gatherer->stage->setup->options.encoding)))
        return TTS_NO_MEMORY(&s->gatherer->stage->error);
    XML_SetUserData(s->parser, s);
    XML_SetElementHandler(s->parser, on_start, on_end);
    XML_SetCharacterDataHandler(s->parser, on_text);
    XML_SetStartDoctypeDeclHandler(s->parser, on_doctype);
    XML_SetSkippedEntityHandler(s->parser, on_unknown_entity);
    XML_SetUnknownEncodingHandler(s->parser, on_encoding, nullptr);
#ifdef HAVE_REPARSE_DEFERRAL
    /* Left on, it holds a tag that came in pieces until much more has come. TAG_MAX bounds the
     * work of parsing it again. */
    XML_SetReparseDeferralEnabled(s->parser, XML_FALSE);
#endif
    s->word_ended = false;
    s->origin = s->offset;
    return TTS_OK;
}

static enum tts_status parse(struct tts_ssml *s, const char *bytes, size_t size, bool last)
{
    s->offset += size;
    if (XML_Parse(s->parser, bytes, (int)size, last) == XML_STATUS_OK)
        return !last && s->offset - event_begin(s) > TAG_MAX
                   ? FAULT(s, "a tag or a comment is over %d KiB", TAG_MAX >> 10)
                   : TTS_OK;
    TTS_TRY(s->status);
    enum XML_Error code = XML_GetErrorCode(s->parser);
    const char *advice = code == XML_ERROR_INVALID_TOKEN && s->depth
                             ? "; write & as &amp; and < as &lt;, and name an encoding other than "
                               "UTF-8 with --encoding"
                         : !s->depth ? "; all of it must be inside one <speak>"
                                     : "";
    return FAULT(s, "%s%s",
                 code == XML_ERROR_NO_ELEMENTS && s->depth ? "an element is not closed"
                                                           : XML_ErrorString(code),
                 advice);
}

static void drop_document(struct tts_ssml *s)
{
    for (; s->depth; s->depth--)
        free(s->scopes[s->depth].instead);
    XML_ParserFree(s->parser);
    s->parser = nullptr;
}

static enum tts_status end_document(struct tts_ssml *s, bool is_line)
{
    if (s->parser)
        TTS_TRY(parse(s, "", 0, true));
    drop_document(s);
    TTS_TRY(tts_gatherer_finish(s->gatherer, is_line));
    s->gatherer->nlines_read++;
    return TTS_OK;
}

enum tts_status tts_ssml_push(struct tts_ssml *s, const char *bytes, size_t size)
{
    bool lines = s->gatherer->stage->setup->options.lines;
    for (const char *at = bytes, *end = bytes + size; at < end;) {
        if (lines && *at == '\n') {
            TTS_TRY(end_document(s, true));
        } else if (s->parser || !tts_is_any(*at, " \t\r\n")) {
            size_t count = TTS_MIN((size_t)(end - at), PIECE);
            const char *newline = lines ? memchr(at, '\n', count) : nullptr;
            count = newline ? (size_t)(newline - at) : count;
            TTS_TRY(s->parser ? TTS_OK : begin_document(s));
            TTS_TRY(parse(s, at, count, false));
            at += count;
            continue;
        } else if (*at == '\n') {
            s->gatherer->nlines_read++;
        }
        at++;
        s->offset++;
    }
    return TTS_OK;
}

enum tts_status tts_ssml_finish(struct tts_ssml *s)
{
    return end_document(s, s->parser);
}

enum tts_status tts_ssml_new(struct tts_ssml **out, struct tts_gatherer *gatherer,
                             struct tts_error *err)
{
    if (!(*out = calloc(1, sizeof **out)))
        return TTS_NO_MEMORY(err);
    (*out)->gatherer = gatherer;
    (*out)->scopes[0] = (struct scope){
        TTS_USUAL_PROSODY, gatherer->tokenizer.manner,
        .voice = tts_ssml_voice_first(&(*out)->voices, gatherer->stage->setup, gatherer->language)};
    return TTS_OK;
}

void tts_ssml_free(struct tts_ssml *s)
{
    if (!s)
        return;
    drop_document(s);
    tts_voice_list_clear(&s->voices.installed);
    free(s);
}
