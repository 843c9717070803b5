#include "serve/access.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>

#include "base/utf8.h"

/* Steps over one origin of a list, and returns its length without any slash at its end. */
static size_t next_origin(const char **list)
{
    size_t size = strcspn(*list, ",");
    bool slash = size && (*list)[size - 1] == '/';
    *list += size + strspn(*list + size, ", ");
    return slash ? size - 1 : size;
}

/* What follows the scheme, in an origin of that length; or null. */
static const char *host_of(const char *origin, size_t size)
{
    const char *mark = strstr(origin, "://");
    return mark && mark > origin && mark + 3 < origin + size ? mark + 3 : nullptr;
}

static bool equals(const char *text, size_t size, const char *other)
{
    return strlen(other) == size && strncasecmp(text, other, size) == 0;
}

enum tts_status tts_origins_check(const char *origins, struct tts_error *err)
{
    for (const char *origin = origins; *origin; origin = origins) {
        size_t size = next_origin(&origins);
        const char *host = host_of(origin, size);
        if (!equals(origin, size, "*") && (!host || host + strcspn(host, "/*") < origin + size))
            return TTS_FAIL(err, "an origin is such as http://localhost:3000, or *; not '%.*s'",
                            (int)size, origin);
    }
    return TTS_OK;
}

static bool allows_origin(const char *list, const char *asked)
{
    for (const char *origin = list; *origin; origin = list) {
        size_t size = next_origin(&list);
        if (equals(origin, size, "*") || equals(origin, size, asked))
            return true;
    }
    return false;
}

/* A proxy in front of the server passes on the host of the pages that it serves. */
static bool allows_host(const char *list, const char *asked)
{
    for (const char *origin = list; *origin; origin = list) {
        size_t size = next_origin(&list);
        const char *host = host_of(origin, size);
        if (host && equals(host, (size_t)(origin + size - host), asked))
            return true;
    }
    return false;
}

/* `host` may have a port after it. */
static bool is_this_machine(const char *host, const char *address)
{
    bool bracketed = tts_skip(&host, "[");
    char name[256];
    size_t size = strcspn(host, bracketed ? "]" : ":");
    if (size >= sizeof name)
        return false;
    snprintf(name, sizeof name, "%.*s", (int)size, host);
    struct in_addr v4;
    struct in6_addr v6;
    if (inet_pton(AF_INET, name, &v4) == 1)
        return ntohl(v4.s_addr) >> 24 == 127;
    if (inet_pton(AF_INET6, name, &v6) == 1)
        return IN6_IS_ADDR_LOOPBACK(&v6) || strcasecmp(name, address) == 0;
    return strcasecmp(name, "localhost") == 0 || strcasecmp(name, address) == 0;
}

enum tts_status tts_access_check(const struct tts_access *access,
                                 const struct tts_request_headers *headers, struct tts_error *err)
{
    const char *origins = access->origins ? access->origins : "";
    if (access->loopback && headers->host && !is_this_machine(headers->host, access->address) &&
        !allows_host(origins, headers->host))
        return TTS_FAIL(err, "the host %.100s is not this machine; see --allow-origin",
                        headers->host);
    if (headers->origin && !allows_origin(origins, headers->origin))
        return TTS_FAIL(err, "pages from %.100s are not allowed; see --allow-origin",
                        headers->origin);
    /* For a picture or a script, a browser names no origin, but does say that a page is asking. */
    if (!headers->origin && headers->fetch_site &&
        (strcmp(headers->fetch_site, "cross-site") == 0 ||
         strcmp(headers->fetch_site, "same-site") == 0))
        return TTS_FAIL(err, "a page that does not name its origin is not allowed");
    return TTS_OK;
}
