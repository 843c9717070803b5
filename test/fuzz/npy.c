/* Any bytes into tts-dump --from-npy. */
#include "dump/view.h"
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_buffer out = {};
    fuzz_twice(&(struct tts_route){.in_order = {&tts_npy_reader}}, fuzz_setup(), data, size, &out);
    tts_buffer_free(&out);
    return 0;
}
