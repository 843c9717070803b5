#include "voice/import/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

static size_t count_of(const struct tts_builder *builder)
{
    return builder->tensors.size / sizeof(struct tts_tensor);
}

static size_t head_size(const struct tts_builder *builder)
{
    return TTS_ROUND_UP(sizeof(struct tts_net) + builder->tensors.size, TTS_NET_ALIGNMENT);
}

float *tts_builder_add(struct tts_builder *builder, const char *name, const void *values,
                       size_t nrows, size_t ncolumns, size_t depth)
{
    struct tts_tensor tensor = {"",
                                sizeof(float),
                                {(uint32_t)nrows, (uint32_t)ncolumns, (uint32_t)depth},
                                builder->values.size};
    snprintf(tensor.name, sizeof tensor.name, "%s", name);
    tts_buffer_add(&builder->tensors, &tensor, sizeof tensor);
    size_t size = nrows * ncolumns * depth * sizeof(float);
    size_t padded_size = TTS_ROUND_UP(size, TTS_NET_ALIGNMENT);
    float *room = tts_buffer_grow(&builder->values, padded_size);
    if (!room)
        return nullptr;
    memset(room, 0, padded_size);
    return values ? memcpy(room, values, size) : room;
}

const struct tts_tensor *tts_builder_find(const struct tts_builder *builder, const char *name)
{
    const struct tts_tensor *tensors = (const struct tts_tensor *)builder->tensors.data;
    for (size_t i = 0; i < count_of(builder); i++)
        if (strcmp(tensors[i].name, name) == 0)
            return &tensors[i];
    return nullptr;
}

bool tts_builder_failed(const struct tts_builder *builder)
{
    return builder->tensors.failed || builder->values.failed;
}

size_t tts_builder_size(const struct tts_builder *builder)
{
    return head_size(builder) + builder->values.size;
}

static int compare(const void *a, const void *b)
{
    return strcmp(((const struct tts_tensor *)a)->name, ((const struct tts_tensor *)b)->name);
}

void tts_builder_write(const struct tts_builder *builder, struct tts_net *net, const char *name)
{
    *net = (struct tts_net){"tts-net", TTS_NET_VERSION, (uint32_t)count_of(builder),
                            .size = tts_builder_size(builder)};
    snprintf(net->name, sizeof net->name, "%s", name);
    memcpy(net->tensors, builder->tensors.data, builder->tensors.size);
    qsort(net->tensors, net->ntensors, sizeof *net->tensors, compare);
    for (size_t i = 0; i < net->ntensors; i++)
        net->tensors[i].offset += head_size(builder);
    memcpy((char *)net + head_size(builder), builder->values.data, builder->values.size);
    net->checksum = tts_checksum(net->tensors, net->size - sizeof *net);
}

void tts_builder_free(struct tts_builder *builder)
{
    tts_buffer_free(&builder->tensors);
    tts_buffer_free(&builder->values);
}
