/* Any bytes into tts-dump --from-npy. */
#include "fuzz.h"
#include "view/view.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_buffer out = {0};
    fuzz_twice((tts_stage_maker *[]){tts_npy_reader_new, NULL}, fuzz_setup(), data, size, &out);
    tts_buffer_free(&out);
    return 0;
}
