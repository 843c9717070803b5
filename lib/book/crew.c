#include "book/crew.h"

#include <stdlib.h>
#include <unistd.h>

struct tts_hand {
    struct tts_crew *crew;
    pthread_t thread;
    bool started, busy;
    struct tts_chore chore;
};

static enum tts_status do_chore(struct tts_edition *edition, struct tts_chore *chore,
                                enum tts_status status, struct tts_error *err)
{
    chore->track.contents.times = &chore->times;
    if (status == TTS_OK)
        status =
            tts_edition_store(edition, chore->chapter, &chore->track, chore->raw, chore->gain, err);
    unlink(chore->raw);
    tts_buffer_free(&chore->times);
    return status;
}

static void *work(void *self)
{
    struct tts_hand *hand = self;
    struct tts_crew *crew = hand->crew;
    struct tts_error error = {0};
    enum tts_status status = do_chore(crew->edition, &hand->chore, TTS_OK, &error);
    pthread_mutex_lock(&crew->lock);
    if (crew->status == TTS_OK) {
        crew->status = status;
        crew->error = error;
    }
    hand->busy = false;
    pthread_cond_signal(&crew->freed);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

enum tts_status tts_crew_give(struct tts_crew *crew, struct tts_chore *chore, struct tts_error *err)
{
    if (!crew->hands && crew->size > 1 && (crew->hands = calloc(crew->size, sizeof *crew->hands))) {
        pthread_mutex_init(&crew->lock, NULL);
        pthread_cond_init(&crew->freed, NULL);
    }
    if (!crew->hands)
        return do_chore(crew->edition, chore, TTS_OK, err);
    pthread_mutex_lock(&crew->lock);
    struct tts_hand *hand = crew->hands;
    while (hand->busy) {
        if (++hand == crew->hands + crew->size) {
            pthread_cond_wait(&crew->freed, &crew->lock);
            hand = crew->hands;
        }
    }
    enum tts_status status = crew->status;
    *err = crew->error;
    pthread_mutex_unlock(&crew->lock);
    if (hand->started)
        pthread_join(hand->thread, NULL);
    *hand = (struct tts_hand){crew, .busy = true, .chore = *chore};
    if (status == TTS_OK && (hand->started = pthread_create(&hand->thread, NULL, work, hand) == 0))
        return TTS_OK;
    hand->busy = false;
    return do_chore(crew->edition, chore, status, err);
}

enum tts_status tts_crew_dismiss(struct tts_crew *crew, struct tts_error *err)
{
    if (!crew->hands)
        return TTS_OK;
    for (size_t i = 0; i < crew->size; i++)
        if (crew->hands[i].started)
            pthread_join(crew->hands[i].thread, NULL);
    pthread_cond_destroy(&crew->freed);
    pthread_mutex_destroy(&crew->lock);
    free(crew->hands);
    crew->hands = NULL;
    *err = crew->error;
    return crew->status;
}
