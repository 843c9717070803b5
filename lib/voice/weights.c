#include "voice/weights.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Raise this when a bind function changes what it writes, and not just how much. */
enum { PACK_VERSION = 1, PACK_MAX = 1 << 30 };

/* The start of a pack. The checksum spares the cache an fsync, and reading for it warms the
 * processor's caches. The stamp makes a changed voice file have its own checksum read again. */
struct label {
    _Alignas(TTS_NET_ALIGNMENT) uint64_t stamp;
    uint64_t checksum;
};

static const struct tts_tensor *find(const struct tts_weights *weights, const char *name,
                                     const char *suffix)
{
    char whole[2 * sizeof weights->net->tensors->name];
    snprintf(whole, sizeof whole, "%s%s", name, suffix);
    return tts_net_find(weights->net, whole);
}

size_t tts_weights_size(const struct tts_weights *weights, const char *name, const char *suffix,
                        size_t axis)
{
    const struct tts_tensor *tensor = find(weights, name, suffix);
    return tensor ? tensor->shape[axis] : 0;
}

static void fail(struct tts_weights *weights, const char *name, const char *suffix,
                 const char *fault)
{
    if (!weights->failed)
        (void)TTS_VOICE_DAMAGED(weights->err, weights->voice, "in %s, %s%s %s", weights->net->name,
                                name, suffix, fault);
    weights->failed = true;
    weights->filling = false;
}

void tts_weights_require(struct tts_weights *weights, bool holds, const char *name)
{
    if (!holds)
        fail(weights, name, "", "is missing, or of a size that cannot be run");
}

const struct tts_tensor *tts_weights_need(struct tts_weights *weights, const char *name,
                                          const char *suffix, size_t nrows, size_t ncolumns,
                                          size_t depth)
{
    const struct tts_tensor *tensor = find(weights, name, suffix);
    if (!tensor)
        fail(weights, name, suffix, "is missing");
    else if (tensor->shape[0] != nrows || tensor->shape[1] != ncolumns ||
             tensor->shape[2] != depth || nrows > TTS_WIDTH_MAX || ncolumns * depth > TTS_WIDTH_MAX)
        fail(weights, name, suffix, "has the wrong shape");
    return weights->failed ? NULL : tensor;
}

void tts_weights_read(struct tts_weights *weights, const struct tts_tensor *tensor, size_t first,
                      size_t count, float *out)
{
    if (!tts_tensor_read(weights->net, tensor, first, count, out))
        fail(weights, tensor->name, "", "holds a value that is not finite");
}

void *tts_weights_take(struct tts_weights *weights, size_t size)
{
    if (weights->failed)
        return NULL;
    void *room = weights->pack ? weights->pack + weights->used : NULL;
    weights->used += TTS_ROUND_UP(size, TTS_NET_ALIGNMENT);
    weights->layout = weights->layout * 0x100000001B3 + size;
    tts_weights_require(weights, weights->used <= PACK_MAX, "the whole");
    return room;
}

const float *tts_weights_table(struct tts_weights *weights, const char *name, const char *suffix,
                               size_t nrows, size_t ncolumns, size_t stride)
{
    const struct tts_tensor *tensor = tts_weights_need(weights, name, suffix, nrows, ncolumns, 1);
    float *table = tts_weights_take(weights, nrows * stride * sizeof *table);
    for (size_t row = 0; weights->filling && row < nrows; row++)
        tts_weights_read(weights, tensor, row * ncolumns, ncolumns, table + row * stride);
    return table;
}

static struct label label_of(const struct tts_weights *weights, const uint8_t *pack, size_t size)
{
    return (struct label){weights->voice->file.stamp,
                          tts_checksum(pack + sizeof(struct label), size - sizeof(struct label))};
}

static bool cache_path(char path[TTS_PATH_MAX], const struct tts_weights *weights)
{
    char name[64];
    snprintf(name, sizeof name, "tts/%016llx.%s",
             (unsigned long long)(weights->net->checksum ^ weights->layout),
             weights->precision == TTS_PRECISION_FLOAT ? "float" : "int8");
    return weights->voice->file.data && tts_user_path(path, "XDG_CACHE_HOME", ".cache", name);
}

static bool cache_open(struct tts_weights *weights, const char *path, size_t size)
{
    struct tts_error ignored;
    struct tts_mapping *cached = &weights->cached;
    if (tts_mapping_open(cached, path, &ignored) == TTS_OK && cached->size == size) {
        const struct label *found = (const struct label *)cached->data;
        if (found->stamp == weights->voice->file.stamp &&
            found->checksum == label_of(weights, cached->data, size).checksum)
            return true;
    }
    tts_mapping_close(cached);
    return false;
}

/* A cache that cannot be written costs time and nothing else. */
static void cache_save(struct tts_weights *weights, char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    *(struct label *)weights->pack = label_of(weights, weights->pack, weights->used);
    struct tts_error ignored;
    struct tts_outfile file;
    if (tts_outfile_open(&file, path, true, &ignored) == TTS_OK &&
        tts_outfile_write(&file, weights->pack, weights->used, &ignored) == TTS_OK)
        tts_outfile_commit(&file, &ignored);
    tts_outfile_close(&file);
}

static enum tts_status begin_filling(struct tts_weights *weights, size_t size)
{
    TTS_TRY(tts_voice_verify(weights->voice, weights->net, weights->err));
    weights->pack = weights->owned = aligned_alloc(TTS_NET_ALIGNMENT, size);
    if (!weights->pack)
        return TTS_NO_MEMORY(weights->err);
    memset(weights->pack, 0, size);
    weights->filling = true;
    return TTS_OK;
}

enum tts_status tts_weights_load(struct tts_weights *weights, const struct tts_voice *voice,
                                 const struct tts_net *net, enum tts_precision precision,
                                 void (*bind)(void *model, struct tts_weights *), void *model,
                                 struct tts_error *err)
{
    tts_weights_free(weights);
    *weights = (struct tts_weights){
        voice, net, precision, .err = err, .used = sizeof(struct label), .layout = PACK_VERSION};
    bind(model, weights);
    if (weights->failed)
        return TTS_FAILED;

    char path[TTS_PATH_MAX];
    bool has_cache = cache_path(path, weights);
    if (has_cache && cache_open(weights, path, weights->used))
        weights->pack = (uint8_t *)weights->cached.data;
    else
        TTS_TRY(begin_filling(weights, weights->used));
    weights->used = sizeof(struct label);
    bind(model, weights);
    if (weights->filling && voice->file.data)
        tts_pages_release(net, net->size);
    if (weights->filling && has_cache)
        cache_save(weights, path);
    return weights->failed ? TTS_FAILED : TTS_OK;
}

void tts_weights_free(struct tts_weights *weights)
{
    tts_mapping_close(&weights->cached);
    free(weights->owned);
    *weights = (struct tts_weights){0};
}
