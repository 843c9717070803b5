/* The two servers of tts-serve(1). */
#ifndef TTS_SERVE_SERVER_H
#define TTS_SERVE_SERVER_H

#include "serve/access.h"
#include "serve/watchdog.h"
#include "voice/list.h"

enum { TTS_REQUEST_MAX = 1 << 20 }; /* bytes */

/* The scheduler and settings that both servers share. */
struct tts_service {
    struct tts_scheduler *scheduler;
    struct tts_options options; /* for what a request does not say */
    unsigned max_clients, idle_s;
    struct tts_access access; /* for HTTP */
};

/* Listens, and sets *port if it was 0. */
enum tts_status tts_listen(int *fd, const char *address, unsigned *port, struct tts_error *err);
bool tts_listens_on_loopback(int fd);
/* Sets options->voice to the installed one of that name, or else of that language, which lasts as
 * long as the list; or to `name` itself, if that is a blend of installed ones. Either may be null.
 */
enum tts_status tts_service_choose(struct tts_voice_list *installed, struct tts_options *options,
                                   const char *name, const char *language, struct tts_error *err);

/* Each start takes over the socket. Each stop accepts null. */

struct tts_openai {
    const struct tts_service *service;
    struct MHD_Daemon *daemon;
    struct tts_watchdog watchdog;
};
enum tts_status tts_openai_start(struct tts_openai **out, const struct tts_service *service, int fd,
                                 struct tts_error *err);
void tts_openai_stop(struct tts_openai *server);

struct tts_wyoming;
enum tts_status tts_wyoming_start(struct tts_wyoming **out, const struct tts_service *service,
                                  int fd, struct tts_error *err);
void tts_wyoming_stop(struct tts_wyoming *w);
/* Serves one client until it leaves. */
void tts_wyoming_serve(const struct tts_service *service, int fd);

#endif
