#include "voice/download.h"

#include <curl/curl.h>
#include <md5.h>
#include <sha2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/file.h"
#include "config.h"

enum { UNKNOWN_SIZE_MAX = 16 << 20, SIZE_MOST = 1 << 30, STALL_S = 60 };
/* The waits are of 1, 2, 4 and 8 seconds, unless the server names one. Any progress begins the
 * count again. */
enum { RETRIES_MAX = 4, WAIT_MAX_S = 600, QUIET_WAIT_MAX_S = 8 };

struct transfer {
    const struct tts_download *what;
    struct tts_buffer *out;
    bool terminal, overlong, shown;
    double due_s;
};

/* A terminal gets one line that changes. Anything else, a screen reader too, gets one now and then.
 */
static void show_progress(struct transfer *t)
{
    const struct tts_download *what = t->what;
    bool done = t->out->size == what->size;
    if (what->size < 1000000 || (tts_now_s() < t->due_s && !(done && t->shown)))
        return;
    fprintf(stderr, "%s%s: %zu of %zu MB%s", t->terminal ? "\r" : "", tts_base_name(what->path),
            t->out->size / 1000000, what->size / 1000000, t->terminal ? "" : "\n");
    t->shown = true;
    t->due_s = tts_now_s() + (t->terminal ? 0.1 : 5);
}

static size_t receive(char *data, size_t, size_t size, void *self)
{
    struct transfer *t = self;
    t->overlong = t->out->size + size > (t->what->size ? t->what->size : UNKNOWN_SIZE_MAX);
    if (t->overlong)
        return 0;
    tts_buffer_add(t->out, data, size);
    show_progress(t);
    return t->out->failed ? 0 : size;
}

static void make_url(struct tts_buffer *url, CURL *curl, const struct tts_download *what)
{
    const char *path = what->path;
    const char *endpoint = getenv("HF_ENDPOINT");
    tts_buffer_string(url, endpoint && *endpoint ? endpoint : "https://huggingface.co");
    while (url->size && url->data[url->size - 1] == '/')
        tts_buffer_cut(url, url->size - 1);
    tts_buffer_format(url, "/%s/resolve/main", what->repository);
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        size_t length = strcspn(path, "/");
        char *escaped = curl_easy_escape(curl, path, (int)length);
        url->failed |= !escaped;
        tts_buffer_format(url, "/%s", escaped ? escaped : "");
        curl_free(escaped);
        path += length;
    }
}

/* Tells whether another try may succeed. A server that was never reached is taken to be out of
 * reach. */
static bool is_transient(CURLcode code, long http_status, bool reached)
{
    switch (code) {
    case CURLE_HTTP_RETURNED_ERROR:
        return http_status == 408 || http_status == 429 || http_status == 500 ||
               (http_status >= 502 && http_status <= 504);
    case CURLE_OK: /* the server closed early, and had named no length */
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_COULDNT_CONNECT:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_SSL_CONNECT_ERROR:
        return reached;
    default:
        return false;
    }
}

/* False if the server asks for too long a wait. */
static bool wait_to_retry(CURL *curl, const struct transfer *t, unsigned nretries)
{
    curl_off_t asked_s = 0;
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &asked_s);
    if (asked_s > WAIT_MAX_S)
        return false;
    unsigned wait_s = asked_s > 0 ? (unsigned)asked_s : 1u << nretries;
    if (wait_s > QUIET_WAIT_MAX_S)
        fprintf(stderr, "%sthe server is busy: trying again in %u seconds\n",
                t->shown && t->terminal ? "\n" : "", wait_s);
    sleep(wait_s);
    return true;
}

static CURLcode perform_with_retries(CURL *curl, struct transfer *t)
{
    /* Only a checksum can show that two pieces are of one version of the file. */
    bool resumes = t->what->md5 || t->what->sha256, reached = false;
    size_t furthest = 0;
    for (unsigned nretries = 0;;) {
        if (!resumes)
            tts_buffer_cut(t->out, 0);
        size_t before = t->out->size;
        curl_easy_setopt(curl, CURLOPT_RESUME_FROM_LARGE, (curl_off_t)before);
        CURLcode code = curl_easy_perform(curl);
        long http_status = 0;
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &http_status);
        reached |= http_status != 0;
        if (code == CURLE_RANGE_ERROR && resumes) {
            resumes = false;
            continue;
        }
        bool whole = code == CURLE_OK && t->out->size >= t->what->size;
        bool no_more = code == CURLE_OK && t->out->size <= furthest;
        if (t->out->size > furthest) {
            furthest = t->out->size;
            nretries = 0;
        }
        if (whole || no_more || !is_transient(code, http_status, reached) ||
            nretries == RETRIES_MAX || !wait_to_retry(curl, t, nretries++))
            return code;
    }
}

static enum tts_status perform(CURL *curl, const char *url, struct transfer *t,
                               struct tts_error *err)
{
    const struct tts_download *what = t->what;
    char cause[CURL_ERROR_SIZE] = "", digest[SHA256_DIGEST_STRING_LENGTH];
    if (curl_easy_setopt(curl, CURLOPT_URL, url) != CURLE_OK)
        return TTS_NO_MEMORY(err);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    /* The checksums come from the same server, so a redirect may not go from https to http. */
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
    CURLcode code = perform_with_retries(curl, t);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, (char *)nullptr);
    if (t->shown && t->terminal)
        fputc('\n', stderr);
    if (t->out->failed)
        return TTS_NO_MEMORY(err);
    if (t->overlong)
        return TTS_FAIL(err, "cannot get %s: it is longer than it should be", url);
    if (code != CURLE_OK)
        return TTS_FAIL(err, "cannot get %s: %s", url, *cause ? cause : curl_easy_strerror(code));
    if (t->out->size < what->size)
        return TTS_FAIL(err, "cannot get %s: it was cut short at %zu of %zu bytes", url,
                        t->out->size, what->size);
    const uint8_t *data = (const uint8_t *)tts_buffer_text(t->out);
    if (what->md5 && strcasecmp(MD5Data(data, t->out->size, digest), what->md5) != 0)
        return TTS_FAIL(err, "cannot get %s: its checksum is not the catalogue's", url);
    if (what->sha256 && strcasecmp(SHA256Data(data, t->out->size, digest), what->sha256) != 0)
        return TTS_FAIL(err, "cannot get %s: its SHA-256 checksum is not the catalogue's", url);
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
    struct transfer t = {what, out, .terminal = isatty(STDERR_FILENO)};
    t.due_s = tts_now_s() + (t.terminal ? 0 : 5);
    struct tts_buffer url = {};
    make_url(&url, curl, what);
    enum tts_status status = url.failed ? TTS_NO_MEMORY(err) : perform(curl, url.data, &t, err);
    curl_easy_cleanup(curl);
    tts_buffer_free(&url);
    return status;
}
