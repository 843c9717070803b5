/* Guards the HTTP server against cross-origin requests and DNS rebinding. Any web page can make a
 * browser send a request to this machine, by its address or by a name that resolves to it. */
#ifndef TTS_SERVE_ACCESS_H
#define TTS_SERVE_ACCESS_H

#include "base/base.h"

struct tts_access {
    const char *origins; /* the allowed origins, each followed by a comma; "*" is any */
    const char *address; /* that the server listens on, as the user gave it */
    bool loopback;       /* only this machine can reach it */
};

/* Each is null if the request lacks that header. */
struct tts_request_headers {
    const char *host, *origin, *fetch_site;
};

/* Fails unless each is "*", or a scheme and a host with no path. */
enum tts_status tts_origins_check(const char *origins, struct tts_error *err);
/* Fails, and says why, if the request is to be refused. */
enum tts_status tts_access_check(const struct tts_access *access,
                                 const struct tts_request_headers *headers, struct tts_error *err);

#endif
