/* Reports progress: a bar on a terminal, and otherwise an occasional line. */
#include "book/meter.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/system.h"

enum { BAR_WIDTH = 24, FIRST_LINE_S = 3, LINES_APART_S = 60 };

struct meter meter_new(bool quiet)
{
    const char *kind = getenv("TERM");
    bool terminal = isatty(STDERR_FILENO) && (!kind || strcmp(kind, "dumb") != 0);
    return (struct meter){quiet, terminal, tts_now_s(), .due_s = terminal ? 0 : FIRST_LINE_S};
}

const char *meter_duration(char text[32], double seconds)
{
    unsigned long s = (unsigned long)(seconds + 0.5);
    snprintf(text, 32, "%lu:%02lu:%02lu", s / 3600, s / 60 % 60, s % 60);
    return text;
}

void meter_tell(struct meter *m, const struct tts_progress *p)
{
    double now_s = tts_now_s() - m->began_s;
    if (m->audio_s <= 0)
        m->first_output_s = now_s;
    m->audio_s = p->audio_s;
    if (m->quiet || (now_s < m->due_s && !(p->joining && m->shown)))
        return;
    m->due_s = now_s + (m->terminal ? 0.1 : TTS_MIN(now_s, LINES_APART_S));
    m->shown = true;
    char line[160], left[32];
    double share = (double)p->done / (double)TTS_MAX(p->total, 1);
    meter_duration(left,
                   now_s * (double)(p->total - p->done) / (double)TTS_MAX(p->done - p->reused, 1));
    if (p->joining)
        snprintf(line, sizeof line, "joining the chapters");
    else
        snprintf(line, sizeof line, "%.0f%% done, at %.0f times real time; %s left", 100 * share,
                 p->audio_s / now_s, left);
    if (!m->terminal) {
        fprintf(stderr, "tts-book: %s\n", line);
        return;
    }
    struct winsize window;
    int columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
    char bar[BAR_WIDTH + 4] = "[";
    memset(bar + 1, '-', BAR_WIDTH);
    memset(bar + 1, '#', (size_t)(share * BAR_WIDTH));
    memcpy(bar + 1 + BAR_WIDTH, "] ", 3);
    fprintf(stderr, "\r%s%.*s\033[K", columns > BAR_WIDTH + 52 ? bar : "", columns - 1, line);
}

void meter_end(const struct meter *m)
{
    if (m->terminal && m->shown)
        fputs("\r\033[K", stderr);
}
