#include "shelf/download.h"

#include <curl/curl.h>
#include <md5.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/system.h"
#include "config.h"

enum { UNKNOWN_SIZE_MAX = 16 << 20, SIZE_MOST = 1 << 30, STALL_S = 60 };

struct transfer {
    const struct tts_download *what;
    struct tts_buffer *out;
    bool terminal, overlong, shown;
    double due_s;
};

/* A terminal gets one line that changes. Anything else, a screen reader too, gets one now and then.
 */
static void show(struct transfer *t)
{
    const struct tts_download *what = t->what;
    bool done = t->out->size == what->size;
    if (!what->progress || (tts_now_s() < t->due_s && !(done && t->shown)))
        return;
    const char *slash = strrchr(what->path, '/');
    fprintf(what->progress, "%s%s: %zu of %zu MB%s", t->terminal ? "\r" : "",
            slash ? slash + 1 : what->path, t->out->size / 1000000, what->size / 1000000,
            t->terminal ? "" : "\n");
    fflush(what->progress);
    t->shown = true;
    t->due_s = tts_now_s() + (t->terminal ? 0.1 : 5);
}

static size_t receive(char *data, size_t one, size_t size, void *self)
{
    (void)one;
    struct transfer *t = self;
    t->overlong = t->out->size + size > (t->what->size ? t->what->size : UNKNOWN_SIZE_MAX);
    if (t->overlong)
        return 0;
    tts_buffer_add(t->out, data, size);
    show(t);
    return t->out->failed ? 0 : size;
}

static void make_url(struct tts_buffer *url, CURL *curl, const char *path)
{
    const char *endpoint = getenv("HF_ENDPOINT");
    tts_buffer_string(url, endpoint && *endpoint ? endpoint : "https://huggingface.co");
    while (url->size && url->data[url->size - 1] == '/')
        tts_buffer_cut(url, url->size - 1);
    tts_buffer_string(url, "/rhasspy/piper-voices/resolve/main");
    for (size_t length; (length = strcspn(path += strspn(path, "/"), "/")); path += length) {
        char *escaped = curl_easy_escape(curl, path, (int)length);
        url->failed |= !escaped;
        tts_buffer_format(url, "/%s", escaped ? escaped : "");
        curl_free(escaped);
    }
}

static enum tts_status perform(CURL *curl, const char *url, struct transfer *t,
                               struct tts_error *err)
{
    const struct tts_download *what = t->what;
    char cause[CURL_ERROR_SIZE] = "", digest[MD5_DIGEST_STRING_LENGTH];
    if (curl_easy_setopt(curl, CURLOPT_URL, url) != CURLE_OK)
        return TTS_NO_MEMORY(err);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    /* The checksums come by the same road, so it may not turn from https to http. */
    curl_easy_setopt(curl, CURLOPT_REDIR_PROTOCOLS_STR,
                     strncasecmp(url, "https:", 6) == 0 ? "https" : "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "tts/" TTS_VERSION); /* it has none of its own */
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)STALL_S);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_S);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, cause);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, t);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, NULL);
    if (t->shown && t->terminal)
        fputc('\n', what->progress);
    if (t->out->failed)
        return TTS_NO_MEMORY(err);
    if (t->overlong)
        return TTS_FAIL(err, "cannot get %s: it is longer than it should be", url);
    if (code != CURLE_OK)
        return TTS_FAIL(err, "cannot get %s: %s", url, *cause ? cause : curl_easy_strerror(code));
    if (t->out->size < what->size)
        return TTS_FAIL(err, "cannot get %s: it was cut short at %zu of %zu bytes", url,
                        t->out->size, what->size);
    if (what->md5 &&
        strcasecmp(MD5Data((const uint8_t *)tts_buffer_text(t->out), t->out->size, digest),
                   what->md5) != 0)
        return TTS_FAIL(err, "cannot get %s: its checksum is not the catalogue's", url);
    return TTS_OK;
}

enum tts_status tts_download(struct tts_buffer *out, const struct tts_download *what,
                             struct tts_error *err)
{
    if (what->size > SIZE_MOST)
        return TTS_FAIL(err, "cannot get %s: it is over 1 GiB", what->path);
    CURL *curl = curl_easy_init();
    if (!curl)
        return TTS_FAIL(err, "libcurl cannot start");
    struct transfer t = {what, out, .terminal = what->progress && isatty(fileno(what->progress))};
    t.due_s = tts_now_s() + (t.terminal ? 0 : 5);
    struct tts_buffer url = {0};
    make_url(&url, curl, what->path);
    enum tts_status status = url.failed ? TTS_NO_MEMORY(err) : perform(curl, url.data, &t, err);
    curl_easy_cleanup(curl);
    tts_buffer_free(&url);
    return status;
}
