#include "nn/network.h"

#include <stdlib.h>

struct request {
    const struct tts_architecture *architecture;
    const struct tts_net_source *source;
    enum tts_precision precision;
};

static enum tts_status load_network(void *value, const void *asked, struct tts_error *err)
{
    struct tts_network *network = value;
    const struct request *request = asked;
    const struct tts_architecture *architecture = network->architecture = request->architecture;
    if (!architecture->bind)
        return TTS_OK;
    if (!(network->layers = calloc(1, architecture->size)))
        return TTS_NO_MEMORY(err);
    return tts_weights_load(&network->weights, request->source, request->precision,
                            architecture->bind, network->layers, err);
}

static void release_network(void *value)
{
    struct tts_network *network = value;
    tts_weights_free(&network->weights);
    free(network->layers);
}

static size_t weigh_network(const void *value)
{
    return ((const struct tts_network *)value)->weights.used;
}

enum tts_status tts_network_get(const struct tts_network **out,
                                const struct tts_architecture *architecture,
                                const struct tts_net_source *source, enum tts_precision precision,
                                struct tts_error *err)
{
    static const struct tts_cache_kind kind = {sizeof(struct tts_network), load_network,
                                               release_network, .weigh = weigh_network};
    uint64_t key[] = {(uintptr_t)architecture,
                      source->net ? source->net->checksum : 0,
                      source->stamp,
                      source->width,
                      source->hop,
                      source->rate_hz,
                      precision};
    *out = tts_cache_get(&tts_shared_cache, &kind, key, sizeof key,
                         &(struct request){architecture, source, precision}, err);
    return *out ? TTS_OK : TTS_FAILED;
}

static enum tts_status load_instance(void *value, const void *network, struct tts_error *err)
{
    struct tts_instance *instance = value;
    tts_cache_retain(instance->network = network);
    TTS_TRY(tts_nn_init(&instance->nn, err));
    instance->state =
        instance->network->architecture->new_state(instance->network->layers, &instance->nn);
    return instance->nn.failed ? TTS_NO_MEMORY(err) : TTS_OK;
}

static void release_instance(void *value)
{
    struct tts_instance *instance = value;
    tts_nn_release(&instance->nn);
    tts_cache_put(instance->network);
}

static size_t weigh_instance(const void *value)
{
    return ((const struct tts_instance *)value)->nn.nbytes;
}

enum tts_status tts_instance_get(struct tts_instance **out, const struct tts_network *network,
                                 const struct tts_setup *setup, struct tts_error *err)
{
    static const struct tts_cache_kind kind = {sizeof(struct tts_instance), load_instance,
                                               release_instance, weigh_instance, .exclusive = true};
    uintptr_t key = (uintptr_t)network;
    if (!(*out = tts_cache_get(&tts_shared_cache, &kind, &key, sizeof key, network, err)))
        return TTS_FAILED;
    (*out)->nn.setup = setup;
    (*out)->nn.failed = false;
    return TTS_OK;
}

enum tts_status tts_built_in_get(struct tts_instance **out,
                                 const struct tts_architecture *architecture, const void *file,
                                 const struct tts_setup *setup, struct tts_error *err)
{
    const struct tts_net *net = file;
    struct tts_net_source source = {net, net->name, net->checksum, .mapped = true,
                                    .uses_disk_cache = !setup->options.no_disk_cache};
    const struct tts_network *network;
    *out = nullptr;
    TTS_TRY(tts_network_get(&network, architecture, &source, TTS_PRECISION_FLOAT, err));
    enum tts_status status = tts_instance_get(out, network, setup, err);
    tts_cache_put(network);
    return status;
}

enum tts_status tts_network_set_add(struct tts_network_set *set, const void *member,
                                    struct tts_error *err)
{
    const void **members = (const void **)set->members.data;
    for (size_t i = 0; i < set->members.size / sizeof member; i++) {
        if (members[i] == member) {
            tts_cache_put(member);
            return TTS_OK;
        }
    }
    const void **place = tts_buffer_grow(&set->members, sizeof member);
    if (!place) {
        tts_cache_put(member);
        return TTS_NO_MEMORY(err);
    }
    *place = member;
    return TTS_OK;
}

void tts_network_set_free(struct tts_network_set *set)
{
    const void **members = (const void **)set->members.data;
    for (size_t i = 0; i < set->members.size / sizeof *members; i++)
        tts_cache_put(members[i]);
    tts_buffer_free(&set->members);
}
