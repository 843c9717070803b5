#include "nn/weights.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Raise this when a bind function changes what it writes, and not just how much. */
enum { PACK_VERSION = 3, PACK_MAX = 1 << 30 };

/* The start of a pack. The checksum spares the cache an fsync, and reading for it warms the
 * processor's caches. The stamp makes a changed voice file have its own checksum read again. */
struct label {
    alignas(TTS_NET_ALIGNMENT) uint64_t stamp;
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
        tts_error_set(weights->err, "the voice %s is damaged: in %s, %s%s %s",
                      weights->source->owner, weights->net->name, name, suffix, fault);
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
    return weights->failed ? nullptr : tensor;
}

/* So that a large network is never in memory beside its pack. Even one value can bring in a huge
 * page of a file that was lately written. */
static void release(const struct tts_weights *weights)
{
    if (weights->source->mapped && weights->net->size > 1 << 24)
        tts_pages_release(weights->net, weights->net->size);
}

void tts_weights_read(struct tts_weights *weights, const struct tts_tensor *tensor, size_t first,
                      size_t count, float *out)
{
    if (!tts_tensor_read(weights->net, tensor, first, count, out))
        fail(weights, tensor->name, "", "holds a value that is not finite");
    if (count > 1 && first + count == tts_tensor_count(tensor))
        release(weights);
}

size_t tts_weights_count(struct tts_weights *weights, const char *name, const char *suffix,
                         size_t most)
{
    size_t count = 0;
    for (; count <= most; count++) {
        char numbered[sizeof weights->net->tensors->name];
        snprintf(numbered, sizeof numbered, "%s.%zu", name, count);
        if (!find(weights, numbered, suffix))
            break;
    }
    tts_weights_require(weights, count > 0 && count <= most, name);
    return weights->failed ? 0 : count;
}

size_t tts_weights_number(struct tts_weights *weights, const char *name, const char *suffix,
                          size_t most)
{
    float value = 0;
    const struct tts_tensor *tensor = tts_weights_need(weights, name, suffix, 1, 1, 1);
    if (tensor)
        tts_weights_read(weights, tensor, 0, 1, &value);
    release(weights);
    if (!(value >= 1 && value <= (float)most))
        fail(weights, name, suffix, "is out of range");
    return weights->failed ? 1 : (size_t)value;
}

void *tts_weights_take(struct tts_weights *weights, size_t size)
{
    if (weights->failed)
        return nullptr;
    void *room = weights->pack ? weights->pack + weights->used : nullptr;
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
    return (struct label){weights->source->stamp,
                          tts_checksum(pack + sizeof(struct label), size - sizeof(struct label))};
}

static bool cache_path(char path[TTS_PATH_MAX], const struct tts_weights *weights)
{
    char name[64];
    snprintf(name, sizeof name, "%016llx-%016llx.%s", (unsigned long long)weights->net->checksum,
             (unsigned long long)weights->layout,
             weights->precision == TTS_PRECISION_FLOAT ? "float" : "int8");
    return weights->source->uses_disk_cache && tts_cache_path(path, name);
}

static bool cache_open(struct tts_weights *weights, const char *path, size_t size)
{
    struct tts_error ignored;
    struct tts_mapping *cached = &weights->cached;
    if (tts_mapping_open(cached, path, &ignored) == TTS_OK && cached->size == size) {
        const struct label *found = (const struct label *)cached->data;
        if (found->stamp == weights->source->stamp &&
            found->checksum == label_of(weights, cached->data, size).checksum)
            return true;
    }
    tts_mapping_close(cached);
    return false;
}

/* A cache that cannot be written costs time and nothing else. */
static void cache_save(struct tts_weights *weights, const char *path)
{
    *(struct label *)weights->pack = label_of(weights, weights->pack, weights->used);
    tts_file_save(path, weights->pack, weights->used, &(struct tts_error){});
}

static enum tts_status begin_filling(struct tts_weights *weights, size_t size)
{
    if (!tts_net_intact(weights->net, weights->source->mapped)) {
        fail(weights, "the checksum", "", "is wrong");
        return TTS_FAILED;
    }
    release(weights);
    weights->pack = weights->owned = aligned_alloc(TTS_NET_ALIGNMENT, size);
    if (!weights->pack)
        return TTS_NO_MEMORY(weights->err);
    memset(weights->pack, 0, size);
    weights->filling = true;
    return TTS_OK;
}

enum tts_status tts_weights_load(struct tts_weights *weights, const struct tts_net_source *source,
                                 enum tts_precision precision,
                                 void (*bind)(void *model, struct tts_weights *), void *model,
                                 struct tts_error *err)
{
    const struct tts_kernels *kernels;
    tts_weights_free(weights);
    TTS_TRY(tts_kernels_choose(&kernels, err));
    *weights = (struct tts_weights){source,
                                    source->net,
                                    precision,
                                    .grouped = kernels->grouped,
                                    .err = err,
                                    .used = sizeof(struct label),
                                    .layout = PACK_VERSION};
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
    if (source->mapped)
        tts_pages_release(source->net, source->net->size);
    if (weights->filling && has_cache)
        cache_save(weights, path);
    return weights->failed ? TTS_FAILED : TTS_OK;
}

enum tts_status tts_weights_check(const struct tts_net_source *source,
                                  void (*bind)(void *model, struct tts_weights *),
                                  size_t model_size, struct tts_error *err)
{
    struct tts_weights weights = {source, source->net, .err = err};
    void *model = malloc(model_size);
    if (!model)
        return TTS_NO_MEMORY(err);
    bind(model, &weights);
    free(model);
    return weights.failed ? TTS_FAILED : TTS_OK;
}

void tts_weights_forget(const struct tts_net *net)
{
    char path[TTS_PATH_MAX], start[32];
    DIR *folder = tts_cache_path(path, "") ? opendir(path) : nullptr;
    if (!folder)
        return;
    snprintf(start, sizeof start, "%016llx-", (unsigned long long)net->checksum);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strncmp(entry->d_name, start, strlen(start)) == 0)
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

void tts_weights_free(struct tts_weights *weights)
{
    tts_mapping_close(&weights->cached);
    free(weights->owned);
    *weights = (struct tts_weights){};
}
