/* Voices, described for people. */
#include <utf8proc.h>

#include "voice/installer.h"
#include "voice/styles.h"

static void print_net(const struct tts_net *net)
{
    size_t count = 0;
    for (size_t i = 0; i < net->ntensors; i++)
        count += tts_tensor_count(&net->tensors[i]);
    printf("network: %s, %zu values in %llu bytes\n", net->name, count,
           (unsigned long long)net->size);
    const struct tts_tensor *symbols = tts_net_find(net, "symbols");
    if (!symbols)
        return;
    fputs("symbols:", stdout);
    for (size_t i = 0; i < tts_tensor_count(symbols); i++) {
        float point;
        uint8_t bytes[4];
        if (tts_tensor_read(net, symbols, i, 1, &point) && point > ' ' && point <= 0x10FFFF &&
            point != '^' && point != '$')
            printf(" %.*s", (int)utf8proc_encode_char((int32_t)point, bytes), (char *)bytes);
    }
    putchar('\n');
}

enum tts_status tts_voice_print(const char *name, struct tts_error *err)
{
    struct tts_voice voice = {};
    enum tts_status status = tts_voice_open(&voice, name, err);
    for (size_t i = 0; status == TTS_OK && i < voice.nnets; i++)
        status = tts_voice_verify(&voice, voice.nets[i], err);
    if (status == TTS_OK)
        status = tts_styles_verify(&voice, err);
    for (size_t i = 0; status == TTS_OK && i < voice.nfields; i++)
        printf("%s: %s\n", voice.fields[i].key, voice.fields[i].value);
    for (size_t i = 0; status == TTS_OK && i < voice.nnets; i++)
        print_net(voice.nets[i]);
    tts_voice_close(&voice);
    return status;
}
