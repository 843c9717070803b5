/* Any bytes into tts-acoustic. */
#include "acoustic/acoustic.h"
#include "fuzz.h"
#include "stream/line.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_buffer out = {0};
    fuzz_stages((tts_stage_maker *[]){tts_line_reader_new, tts_acoustic_new, NULL}, fuzz_setup(),
                data, size, 100, &out);
    tts_buffer_free(&out);
    return 0;
}
