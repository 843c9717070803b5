/* SRT and WebVTT: a cue for each sentence, or for each part of a long one. */
#include "base/utf8.h"
#include "book/plan.h"

enum { LINE_BYTES = 42, CUE_BYTES = 2 * LINE_BYTES };

/* Returns the word after the cue that begins at `first`. Long sentences break at punctuation. */
static size_t cue_end(const struct tts_plan *plan, size_t first)
{
    const struct tts_planned_word *words = (const void *)plan->words.data;
    size_t count = plan->words.size / sizeof *words, end = first + 1, comma = 0;
    for (; end < count && !words[end].starts_sentence; end++) {
        if (words[end - 1].end - words[first].begin > LINE_BYTES / 2 &&
            !tts_is_any(plan->text.data[words[end - 1].end], " \n"))
            comma = end;
        bool last = end + 1 == count || words[end + 1].starts_sentence;
        if (words[end].end - words[first].begin > CUE_BYTES - 6 &&
            !(last && words[end].end - words[end].begin < 10))
            return comma ? comma : end;
    }
    return end;
}

static void add_time(struct tts_buffer *out, uint64_t ms, bool vtt)
{
    unsigned long long s = ms / 1000;
    tts_buffer_format(out, "%02llu:%02llu:%02llu%c%03u", s / 3600, s / 60 % 60, s % 60,
                      vtt ? '.' : ',', (unsigned)(ms % 1000));
}

/* SRT has no escapes, so there a word joiner keeps text from being taken for a tag or a time. */
static void add_text(struct tts_buffer *out, const char *at, const char *end, bool vtt)
{
    const char *middle = end - at > LINE_BYTES ? at + (end - at) / 2 - 3 : end;
    for (bool begun = false, after_space = false; at < end; at++) {
        if ((unsigned char)*at <= ' ') {
            after_space = begun;
            continue;
        }
        if (after_space && at >= middle) {
            tts_buffer_string(out, "\n");
            middle = end;
        } else if (after_space) {
            tts_buffer_string(out, " ");
        }
        if (vtt && tts_is_any(*at, "&<>"))
            tts_buffer_string(out, *at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;");
        else
            tts_buffer_add(out, at, 1);
        if (!vtt && (tts_is_any(*at, "<{") || (*at == '-' && at[1] == '>')))
            tts_buffer_string(out, "\u2060");
        begun = true;
        after_space = false;
    }
}

void tts_subtitles_add(struct tts_buffer *out, bool vtt, size_t *ncues, const struct tts_plan *plan,
                       uint64_t offset_ms)
{
    const struct tts_word_time *times = (const void *)plan->times.data;
    if (vtt && !out->size)
        tts_buffer_string(out, "WEBVTT\n\n");
    for (size_t first = 0, end; first < plan->times.size / sizeof *times; first = end) {
        end = cue_end(plan, first);
        tts_buffer_format(out, "%zu\n", ++*ncues);
        add_time(out, offset_ms + times[first].begin_ms, vtt);
        tts_buffer_string(out, " --> ");
        add_time(out, offset_ms + TTS_MAX(times[end - 1].end_ms, times[first].begin_ms + 1), vtt);
        tts_buffer_string(out, "\n");
        add_text(out, plan->text.data + tts_plan_word_begin(plan, first),
                 plan->text.data + tts_plan_word_begin(plan, end), vtt);
        tts_buffer_string(out, "\n\n");
    }
}
