#include "serve/server.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "voice/blend.h"

enum tts_status tts_listen(int *fd, const char *address, unsigned *port, struct tts_error *err)
{
    char service[16];
    snprintf(service, sizeof service, "%u", *port);
    struct addrinfo *found;
    int on = 1, fault = getaddrinfo(address, service,
                                    &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (fault)
        return TTS_FAIL(err, "cannot listen on %s: %s", address, gai_strerror(fault));
    struct sockaddr_storage own;
    socklen_t size = sizeof own;
    *fd = socket(found->ai_family, SOCK_STREAM, 0);
    /* Clients inherit TCP_NODELAY, without which first audio can wait 40 ms for an ACK. */
    bool open = *fd >= 0 && setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) == 0 &&
                setsockopt(*fd, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0 &&
                bind(*fd, found->ai_addr, found->ai_addrlen) == 0 && listen(*fd, SOMAXCONN) == 0 &&
                getsockname(*fd, (struct sockaddr *)&own, &size) == 0;
    fault = errno;
    freeaddrinfo(found);
    if (open) {
        *port = ntohs(own.ss_family == AF_INET ? ((struct sockaddr_in *)&own)->sin_port
                                               : ((struct sockaddr_in6 *)&own)->sin6_port);
        return TTS_OK;
    }
    if (*fd >= 0)
        close(*fd);
    return TTS_FAIL(err, "cannot listen on %s, port %u: %s", address, *port, strerror(fault));
}

bool tts_listens_on_loopback(int fd)
{
    struct sockaddr_storage own;
    if (getsockname(fd, (struct sockaddr *)&own, &(socklen_t){sizeof own}) != 0)
        return true; /* the answer that turns on the stricter checks */
    if (own.ss_family == AF_INET)
        return ntohl(((struct sockaddr_in *)&own)->sin_addr.s_addr) >> 24 == 127;
    const struct in6_addr *v6 = &((struct sockaddr_in6 *)&own)->sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(v6) || (IN6_IS_ADDR_V4MAPPED(v6) && v6->s6_addr[12] == 127);
}

/* A client may not name a file, so each voice of a blend must be in the list. */
static enum tts_status check_blend(const struct tts_voice_list *installed, const char *name,
                                   struct tts_error *err)
{
    struct tts_blend blend;
    TTS_TRY(tts_blend_parse(&blend, name, err));
    for (size_t i = 0; i < blend.count; i++)
        if (!tts_voice_named(installed, blend.parts[i].name))
            return TTS_FAIL(err, "there is no installed voice named '%s'", blend.parts[i].name);
    return TTS_OK;
}

enum tts_status tts_service_choose(struct tts_voice_list *installed, struct tts_options *options,
                                   const char *name, const char *language, struct tts_error *err)
{
    if (!name && !language)
        return TTS_OK;
    TTS_TRY(tts_voice_list_read(installed, options->voice, err));
    const struct tts_voice_info *info =
        name ? tts_voice_named(installed, name) : tts_voice_best(installed, language, nullptr, 0);
    if (!info && name && tts_is_blend(name)) {
        TTS_TRY(check_blend(installed, name, err));
        options->voice = name;
        return TTS_OK;
    }
    if (!info)
        return TTS_FAIL(err, "there is no installed voice %s '%s'", name ? "named" : "for",
                        name ? name : language);
    options->voice = info->name;
    return TTS_OK;
}
