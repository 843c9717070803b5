/* How a voice writes its sounds and punctuation, where that is not as lines of IPA do. */
#ifndef TTS_VOICE_SPELLING_H
#define TTS_VOICE_SPELLING_H

#include "voice/voice.h"

/* All zero is that of a voice that was trained on espeak-ng's IPA, with , ; : . ! ? alone. */
struct tts_spelling {
    unsigned accent;      /* selects the rules that respell a word; or 0, for none */
    bool parts_words;     /* it has a space even between words that are spoken as one */
    bool all_punctuation; /* it was trained on quotes, brackets, dashes and ellipses too */
    bool restores_r;      /* the voice is American, and the line's IPA is British */
    bool makes_british;   /* the voice has espeak-ng's British symbols, and the line may not */
};

/* Fails if the card names a spelling that this program lacks. */
enum tts_status tts_spelling_check(const struct tts_voice *voice, struct tts_error *err);
/* For text in `language`, or in the voice's own if that is empty. The voice may be null. */
struct tts_spelling tts_spelling_of(const struct tts_voice *voice, const char *language);
/* For a line of IPA, which may have been made for another voice. */
struct tts_spelling tts_spelling_of_line(const struct tts_voice *voice,
                                         const struct tts_line *line);
/* Whether tts_spelling_apply may change a word. */
bool tts_spelling_changes_words(const struct tts_spelling *spelling);
/* Replaces the IPA of one word, which has no punctuation, with its spelling. `source` is that of
 * this word alone, or is null. */
void tts_spelling_apply(const struct tts_spelling *spelling, struct tts_buffer *word,
                        const struct tts_source *source, struct tts_buffer *scratch);
/* Whether some spelling has one symbol for these two letters, where they are one phoneme. */
bool tts_spelling_may_join(int32_t first, int32_t second);
/* The IPA that one of the spelling's capitals stands for, for a voice that lacks it; or null. */
const char *tts_spelling_expand(const struct tts_spelling *spelling, int32_t c);

#endif
