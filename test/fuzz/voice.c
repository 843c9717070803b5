/* Any bytes as a voice. The checksums are put right, so that what binds is also run. */
#include "networks.h"
#include "voice/styles.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct tts_voice voice;
    struct tts_error err;
    void *copy;
    require(posix_memalign(&copy, TTS_NET_ALIGNMENT, size) == 0);
    if (tts_voice_parse(&voice, memcpy(copy, data, size), size, &err) == TTS_OK) {
        for (size_t i = 0; i < voice.nnets; i++) {
            if (tts_voice_file_of(&voice, voice.nets[i]) != &voice.file)
                continue; /* an included file is mapped read-only */
            struct tts_net *net = (struct tts_net *)voice.nets[i];
            net->checksum = tts_checksum(net->tensors, net->size - sizeof *net);
            fuzz_network(&voice, net, (enum tts_precision)(net->checksum >> 63));
        }
        tts_styles_verify(&voice, &err);
    }
    tts_voice_close(&voice);
    free(copy);
    return 0;
}
