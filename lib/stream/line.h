/* The lines of tts-lines(5): a sentence, and then notes about it. */
#ifndef TTS_STREAM_LINE_H
#define TTS_STREAM_LINE_H

#include "base/buffer.h"
#include "base/language.h"
#include "stream/stage.h"

enum { TTS_LINE_MAX = 16 << 20 };

/* Stands between two words of IPA that are spoken as one. */
#define TTS_TIE "\u203F"
enum { TTS_TIE_POINT = 0x203F };
/* A character between these is a word, whose sound is the character's name. */
#define TTS_NAME_OPEN "\u2039"
#define TTS_NAME_CLOSE "\u203A"
/* espeak-ng writes a stop after some retroflex sounds, and a question mark for the Danish glottal
 * catch. In a line those would end the sentence, so a dot below and a raised ʔ stand for them. */
enum { TTS_RETROFLEX = 0x323, TTS_STOD = 0x2C0 };

/* Its pointers are into the packet that it was parsed from. */
struct tts_line {
    uint64_t number, offset;
    const char *text, *text_end;
    /* Each is empty if it is not given. `voice` is the stream's, which a later stage may replace.
     * `own_voice` is one that markup chose for this sentence. */
    char language[TTS_LANGUAGE_MAX], voice[TTS_NAME_MAX], own_voice[TTS_NAME_MAX];
    struct tts_pause pause;
    bool inline_ipa;     /* the text may hold IPA between [[ and ]] */
    bool has_cues;       /* some of its sources are not words */
    const char *sources; /* what is left of the words note; or null, if the line has none */
    const char *unread;  /* then, what is left of the text, whose words are their own sources */
};

/* A word of the source, which is spoken as the next nwords words of the text; or a cue, which is
 * spoken as none. A mark's spelling is its name, with %XX for a space, a control or %. */
struct tts_source {
    uint64_t begin_byte, end_byte, nwords;
    const char *spelling;
    size_t size;
    enum tts_source_kind { TTS_SOURCE_WORD, TTS_SOURCE_MARK, TTS_SOURCE_PROSODY } kind;
    struct tts_prosody prosody;
};

/* packet is a LINE that was pulled. Checks the whole line, so that nothing after can fail. */
enum tts_status tts_line_parse(struct tts_line *line, const struct tts_packet *packet,
                               struct tts_error *err);
bool tts_line_next_source(struct tts_line *line, struct tts_source *source);

/* Finds the next word from *at, and leaves *at after it. White space and ties part words. */
const char *tts_line_next_word(const char **at, const char *end);

/* What a line's notes are to say. The two voices may be null or empty. */
struct tts_notes {
    const char *language, *voice, *own_voice;
    struct tts_pause pause;
    bool inline_ipa;
};

/* Builds a line: its text first, then the notes, then each source in turn. */
void tts_line_add_notes(struct tts_buffer *out, const struct tts_notes *notes);
void tts_line_add_source(struct tts_buffer *out, const struct tts_source *source);

/* Adds a mark's name, as it is spelt in a line. */
void tts_mark_spell(struct tts_buffer *out, const char *name);
/* Emits a WORD, or a MARK with its name. */
enum tts_status tts_stage_emit_source(struct tts_stage *stage, const struct tts_word *span,
                                      const struct tts_source *source);

/* BYTES to LINE. */
extern const struct tts_stage_ops tts_line_reader;
/* LINE to standard output. */
extern const struct tts_stage_ops tts_line_writer;

#endif
