/* Threads that level and encode the chapters that have been spoken, while the next is. */
#ifndef TTS_BOOK_CREW_H
#define TTS_BOOK_CREW_H

#include "book/edition.h"

struct tts_chore {
    size_t chapter;
    struct tts_track track;
    struct tts_buffer times;
    char raw[TTS_PATH_MAX];
    float gain;
};

/* Set the first two fields, and leave the rest zero. With a size of 1 it starts no thread. */
struct tts_crew {
    struct tts_edition *edition;
    size_t size;
    struct tts_hand *hands;
    pthread_mutex_t lock;
    pthread_cond_t freed;
    enum tts_status status;
    struct tts_error error;
};

/* Waits for a thread to be free. The times and the raw file become the crew's, even on failure,
 * which may be that of an earlier chore. */
enum tts_status tts_crew_give(struct tts_crew *crew, struct tts_chore *chore,
                              struct tts_error *err);
/* Waits for all, and frees the threads. */
enum tts_status tts_crew_dismiss(struct tts_crew *crew, struct tts_error *err);

#endif
