#include "nn/net.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum { DIMENSION_MAX = 1 << 20 };

size_t tts_tensor_count(const struct tts_tensor *tensor)
{
    return (size_t)tensor->shape[0] * tensor->shape[1] * tensor->shape[2];
}

static bool fits(const struct tts_net *net, const struct tts_tensor *tensor)
{
    uint64_t size = tensor->value_size;
    for (size_t axis = 0; axis < 3; axis++) {
        if (!tensor->shape[axis] || tensor->shape[axis] > DIMENSION_MAX)
            return false;
        size *= tensor->shape[axis];
    }
    return (tensor->value_size == 2 || tensor->value_size == 4) &&
           tensor->offset % TTS_NET_ALIGNMENT == 0 && tensor->offset <= net->size &&
           size <= net->size - tensor->offset;
}

const char *tts_net_check(const void *data, size_t size)
{
    const struct tts_net *net = data;
    if (size < sizeof *net)
        return "it is cut short";
    if (memcmp(net->magic, "tts-net", sizeof net->magic) != 0 || net->name[sizeof net->name - 1])
        return "a network has no header";
    if (net->version != TTS_NET_VERSION)
        return "a network is of an unknown version";
    if (net->size > size)
        return "it is cut short";
    if (net->size % TTS_NET_ALIGNMENT ||
        net->size < sizeof *net + (uint64_t)net->ntensors * sizeof *net->tensors)
        return "a network has an impossible size";
    for (size_t i = 0; i < net->ntensors; i++) {
        const struct tts_tensor *tensor = &net->tensors[i];
        if (tensor->name[sizeof tensor->name - 1] || !fits(net, tensor) ||
            (i && strcmp(tensor[-1].name, tensor->name) >= 0))
            return "a network's list of tensors is malformed";
    }
    return nullptr;
}

bool tts_net_intact(const struct tts_net *net, bool mapped)
{
    size_t size = net->size - sizeof *net;
    return (mapped ? tts_checksum_mapped : tts_checksum)(net->tensors, size) == net->checksum;
}

static int compare_name(const void *name, const void *tensor)
{
    return strcmp(name, ((const struct tts_tensor *)tensor)->name);
}

const struct tts_tensor *tts_net_find(const struct tts_net *net, const char *name)
{
    return bsearch(name, net->tensors, net->ntensors, sizeof *net->tensors, compare_name);
}

/* Converts a half float. It has no branch and makes no subnormal float, so it vectorises well. */
static float from_half(uint16_t half)
{
    union {
        uint32_t bits;
        float value;
    } x;
    uint32_t subnormal = (half & 0x7C00) == 0;
    x.bits = ((half & 0x7FFFu) << 13) + ((127 - 15 + subnormal) << 23);
    x.value -= (float)(int32_t)subnormal * 0x1p-14f;
    x.bits |= (half & 0x8000u) << 16;
    return x.value;
}

bool tts_tensor_read(const struct tts_net *net, const struct tts_tensor *tensor, size_t first,
                     size_t count, float *out)
{
    const void *values = (const char *)net + tensor->offset + first * tensor->value_size;
    int non_finite = 0;
    if (tensor->value_size == sizeof(float)) {
        memcpy(out, values, count * sizeof *out);
        for (size_t i = 0; i < count; i++)
            non_finite |= !isfinite(out[i]);
    } else {
        const uint16_t *halves = values;
        for (size_t i = 0; i < count; i++) {
            non_finite |= (halves[i] & 0x7C00) == 0x7C00;
            out[i] = from_half(halves[i]);
        }
    }
    return !non_finite;
}
