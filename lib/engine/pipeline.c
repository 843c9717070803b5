#include "engine/pipeline.h"

#include <stdlib.h>

/* How far work may run ahead of a slow reader. */
enum { BYTES_AHEAD = 1 << 19 };
/* How much further each thread lets it run ahead of a slow sentence. */
enum { SENTENCES_PER_THREAD = 8, BYTES_PER_THREAD = 1 << 17 };
/* Input that waits, so that other threads have work while the caller is away. */
enum { INPUT_BYTES_AHEAD = 4096 };

/* A chain of stages with its queues. One thread at a time takes a step of it. */
struct job {
    struct job *next;
    struct tts_fifo in, out;
    bool closed;            /* all of its input has come */
    bool starved;           /* it has used up the input that it had taken */
    bool busy;              /* a step is under way, which alone may touch the last three fields */
    enum tts_status status; /* TTS_OK until it has ended */

    struct tts_stage *chain;
    struct tts_fifo taken; /* from `in` */
    struct tts_error error;
};

struct tts_pipeline {
    struct tts_stage stage;
    const struct tts_route *route;
    struct tts_executor *executor;
    size_t max_jobs, max_bytes;

    /* The executor's lock guards the rest. */
    struct tts_task task;
    pthread_cond_t changed;
    bool listed, out_of_memory;
    bool sounded;             /* frames or samples have been pulled */
    struct job front;         /* runs route->in_order */
    struct job *first, *last; /* one for each sentence that has not all been pulled */
    size_t njobs;
};

static struct tts_pipeline *pipeline_of(const struct tts_task *task)
{
    return (struct tts_pipeline *)((char *)task - offsetof(struct tts_pipeline, task));
}

static void clear_job(struct job *job)
{
    tts_stage_free(job->chain);
    tts_fifo_clear(&job->in);
    tts_fifo_clear(&job->out);
    tts_fifo_clear(&job->taken);
}

static void drop_first_job(struct tts_pipeline *p)
{
    struct job *job = p->first;
    p->first = job->next;
    p->njobs--;
    clear_job(job);
    free(job);
}

static bool can_step(const struct job *job)
{
    return job->status == TTS_OK && !job->busy && (!job->starved || job->in.first || job->closed);
}

/* The earliest sentence that can go on; or else the front, to make another. The first sentence
 * answers only for its own output, so that later ones can never hold it up. */
static struct job *next_job(struct tts_pipeline *p)
{
    size_t nbytes_in = 0, nbytes_out = 0;
    if (p->first && can_step(p->first) && p->first->out.nbytes < BYTES_AHEAD)
        return p->first;
    for (const struct job *job = p->first; job; job = job->next) {
        nbytes_in += job->in.nbytes;
        nbytes_out += job->out.nbytes;
    }
    if (nbytes_out >= p->max_bytes)
        return nullptr;
    for (struct job *job = p->first ? p->first->next : nullptr; job; job = job->next)
        if (can_step(job))
            return job;
    bool room = p->njobs < p->max_jobs && nbytes_in < p->max_bytes;
    return room && can_step(&p->front) ? &p->front : nullptr;
}

static bool has_work(const struct tts_task *task)
{
    return next_job(pipeline_of(task));
}

/* Runs the chain until it has made a sentence, or some of its sound. It needs no lock. */
static enum tts_status advance(struct job *job, bool closed, struct tts_fifo *made)
{
    for (;;) {
        const struct tts_packet *packet;
        enum tts_status status = tts_stage_pull(job->chain, &packet, TTS_UNTIL_IDLE);
        if (status == TTS_OK) {
            enum tts_kind kind = packet->kind;
            tts_stage_adopt(made, job->chain);
            if (tts_ends_sentence(kind) || kind == TTS_PACKET_FRAMES || kind == TTS_PACKET_SAMPLES)
                return TTS_OK;
        } else if (status == TTS_AGAIN && job->taken.first) {
            struct tts_node *node = tts_fifo_take(&job->taken);
            bool is_bytes = node->packet.kind == TTS_PACKET_BYTES;
            tts_stage_push(job->chain, &node->packet);
            free(node);
            if (is_bytes) /* a text may go on for long without a sentence */
                return TTS_OK;
        } else if (status == TTS_AGAIN && closed) {
            tts_stage_finish(job->chain);
        } else {
            if (status == TTS_FAILED)
                job->error = job->chain->error;
            return status;
        }
    }
}

/* Moves packets into the last sentence's job, and into new ones as sentences end. */
static enum tts_status deal_out(struct tts_pipeline *p, struct tts_fifo *packets,
                                struct tts_error *err)
{
    while (packets->first) {
        if (!p->first || p->last->closed) {
            struct job *job = calloc(1, sizeof *job);
            if (!job) {
                tts_fifo_clear(packets);
                return TTS_NO_MEMORY(err);
            }
            if (p->first)
                p->last->next = job;
            else
                p->first = job;
            p->last = job;
            p->njobs++;
        }
        enum tts_kind kind = packets->first->packet.kind;
        p->last->closed = tts_ends_sentence(kind) || kind == TTS_PACKET_TASK;
        tts_fifo_put(&p->last->in, tts_fifo_take(packets));
    }
    return TTS_OK;
}

/* A hint that has all been made leaves its place to the next. */
static void note_progress(struct tts_pipeline *p)
{
    bool ended = p->front.status != TTS_OK;
    if (ended && p->first)
        p->last->closed = true;
    if (p->task.demand == TTS_HINTED) {
        for (const struct job *job = p->first; job; job = job->next)
            ended = ended && job->status != TTS_OK;
        p->task.dormant = ended;
    }
    pthread_cond_broadcast(&p->changed);
}

static void step(struct tts_task *task)
{
    struct tts_pipeline *p = pipeline_of(task);
    struct job *job = next_job(p);
    bool is_front = job == &p->front;
    if (!job->taken.first)
        tts_fifo_move(&job->taken, &job->in);
    bool closed = job->closed && !job->in.first;
    job->busy = true;
    tts_executor_unlock_to_work(p->executor);

    struct tts_fifo made = {};
    enum tts_status status = TTS_OK;
    if (!job->chain)
        status = tts_chain_new(&job->chain, p->stage.setup,
                               is_front ? p->route->in_order : p->route->side_by_side, &job->error);
    if (status == TTS_OK)
        status = advance(job, closed, &made);
    /* A sentence's working memory is wanted for the next. The front holds the networks. */
    if (!is_front && status != TTS_OK && status != TTS_AGAIN) {
        tts_stage_free(job->chain);
        job->chain = nullptr;
    }

    pthread_mutex_lock(&p->executor->lock);
    if (!is_front)
        tts_fifo_move(&job->out, &made);
    else if (deal_out(p, &made, &job->error) != TTS_OK)
        status = TTS_FAILED;
    job->busy = false;
    job->starved = status == TTS_AGAIN;
    job->status = status == TTS_AGAIN ? TTS_OK : status;
    note_progress(p);
}

/* Gives TTS_OK with a packet, the status that the output ends with, or else TTS_AGAIN. */
static enum tts_status collect(struct tts_pipeline *p)
{
    while (p->first && !p->first->out.first && p->first->status == TTS_END)
        drop_first_job(p);
    struct job *job = p->first ? p->first : &p->front;
    if (job->out.first) {
        enum tts_kind kind = job->out.first->packet.kind;
        if (kind == TTS_PACKET_FRAMES || kind == TTS_PACKET_SAMPLES || kind == TTS_PACKET_SENTENCE)
            p->sounded = true;
        tts_fifo_put(&p->stage.made, tts_fifo_take(&job->out));
        return TTS_OK;
    }
    if (job->status == TTS_FAILED)
        p->stage.error = job->error;
    if (job->status == TTS_OK && p->out_of_memory)
        return TTS_NO_MEMORY(&p->stage.error);
    return job->status == TTS_OK ? TTS_AGAIN : job->status;
}

static bool has_waited_enough(struct tts_pipeline *p, enum tts_wait wait)
{
    bool room = p->njobs < p->max_jobs && p->front.in.nbytes < INPUT_BYTES_AHEAD;
    bool idle = !p->task.nbusy && !next_job(p);
    return wait != TTS_UNTIL_OUTPUT && (idle || (wait == TTS_UNTIL_ROOM && room));
}

static void list(struct tts_pipeline *p)
{
    if (!p->listed)
        tts_executor_add(p->executor, &p->task);
    p->listed = true;
}

static enum tts_status work(struct tts_stage *stage, enum tts_wait wait)
{
    struct tts_pipeline *p = (struct tts_pipeline *)stage;
    struct tts_executor *e = p->executor;
    enum tts_status status;
    pthread_mutex_lock(&e->lock);
    p->task.demand = TTS_AWAITED;
    p->task.starting = p->task.starting && !p->sounded;
    list(p);
    for (;;) {
        status = atomic_load(&stage->setup->cancel) ? TTS_CANCELLED : collect(p);
        if (status != TTS_AGAIN || has_waited_enough(p, wait))
            break;
        if (e->callers_work && next_job(p)) {
            tts_executor_step(e, &p->task);
        } else {
            tts_executor_wake(e);
            pthread_cond_wait(&p->changed, &e->lock);
        }
    }
    tts_executor_wake(e);
    pthread_mutex_unlock(&e->lock);
    return status;
}

/* Takes over the packets. `whole` is false if memory ran out for some. */
static void add_input(struct tts_pipeline *p, struct tts_fifo *packets, bool whole, bool last)
{
    pthread_mutex_lock(&p->executor->lock);
    if (!p->front.closed && whole && p->route->in_order[0])
        tts_fifo_move(&p->front.in, packets);
    else if (!p->front.closed && whole)
        whole = deal_out(p, packets, &(struct tts_error){}) == TTS_OK;
    p->out_of_memory = p->out_of_memory || !whole;
    p->front.closed = p->front.closed || last;
    pthread_cond_broadcast(&p->changed);
    tts_executor_wake(p->executor);
    pthread_mutex_unlock(&p->executor->lock);
    tts_fifo_clear(packets);
}

static enum tts_status push(struct tts_stage *stage, const struct tts_packet *packet)
{
    struct tts_fifo packets = {};
    add_input((struct tts_pipeline *)stage, &packets, tts_fifo_add(&packets, packet), false);
    return TTS_OK;
}

void tts_pipeline_feed(struct tts_pipeline *p, const char *text, size_t size)
{
    struct tts_fifo packets = {};
    bool whole = size || tts_fifo_add(&packets, &(struct tts_packet){.kind = TTS_PACKET_LULL});
    for (size_t done = 0; whole && done < size; done += TTS_TEXT_PIECE)
        whole = tts_fifo_add(&packets,
                             &(struct tts_packet){TTS_PACKET_BYTES, text + done,
                                                  .size = TTS_MIN(size - done, TTS_TEXT_PIECE)});
    add_input(p, &packets, whole, false);
}

void tts_pipeline_end(struct tts_pipeline *p)
{
    add_input(p, &(struct tts_fifo){}, true, true);
}

static enum tts_status finish(struct tts_stage *stage)
{
    tts_pipeline_end((struct tts_pipeline *)stage);
    return TTS_OK;
}

void tts_pipeline_queue(struct tts_pipeline *p, enum tts_demand demand, int priority)
{
    pthread_mutex_lock(&p->executor->lock);
    tts_executor_remove(p->executor, &p->task);
    p->task.demand = demand;
    p->task.priority = priority;
    p->task.dormant = p->listed = false;
    list(p);
    tts_executor_wake(p->executor);
    pthread_mutex_unlock(&p->executor->lock);
}

bool tts_pipeline_stop(struct tts_pipeline *p)
{
    pthread_mutex_lock(&p->executor->lock);
    tts_executor_remove(p->executor, &p->task);
    p->listed = true; /* so that a pull does not put it back */
    bool busy = p->task.nbusy > 0;
    pthread_cond_broadcast(&p->changed);
    tts_executor_wake(p->executor); /* another may now be among the next few */
    pthread_mutex_unlock(&p->executor->lock);
    return busy;
}

static void release(struct tts_stage *stage)
{
    struct tts_pipeline *p = (struct tts_pipeline *)stage;
    tts_pipeline_stop(p);
    pthread_mutex_lock(&p->executor->lock);
    while (p->task.nbusy)
        pthread_cond_wait(&p->changed, &p->executor->lock);
    pthread_mutex_unlock(&p->executor->lock);
    while (p->first)
        drop_first_job(p);
    clear_job(&p->front);
    pthread_cond_destroy(&p->changed);
}

enum tts_status tts_pipeline_new(struct tts_stage **out, struct tts_pipeline **pipeline,
                                 const struct tts_setup *setup, const struct tts_route *route,
                                 struct tts_error *err)
{
    static const struct tts_stage_ops own_ops = {sizeof(struct tts_pipeline), push, work, finish,
                                                 .release = release};
    TTS_TRY(tts_chain_new(out, setup, nullptr, err));
    struct tts_stage **first = tts_chain_slot(*out);
    TTS_TRY(tts_stage_new(first, &own_ops, setup, err));
    struct tts_pipeline *p = (struct tts_pipeline *)*first;
    struct tts_executor *e = p->executor = setup->executor;
    pthread_cond_init(&p->changed, nullptr);
    p->route = route;
    /* One caller may have all the threads' share. Among many, each gets one thread's. */
    size_t shares = e->callers_work ? e->concurrency : 1;
    bool of_sentences = route->in_order[0];
    p->max_bytes = e->callers_work ? 3 * BYTES_AHEAD + shares * BYTES_PER_THREAD : BYTES_AHEAD;
    /* A task is far longer than a sentence: one waits for each thread but the caller's. */
    p->max_jobs = of_sentences ? shares * SENTENCES_PER_THREAD : 2 * shares - 1;
    p->task = (struct tts_task){has_work, step, TTS_QUEUED, .starting = of_sentences,
                                .heeds_power = tts_executor_heeds_power(setup)};
    for (const struct tts_stage_ops *const *ops = route->on_caller; *ops; ops++)
        TTS_TRY(tts_stage_new(tts_chain_slot(*out), *ops, setup, err));
    if (pipeline)
        *pipeline = p;
    return TTS_OK;
}
