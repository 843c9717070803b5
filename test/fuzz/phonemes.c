/* Any bytes into tts-acoustic. */
#include "acoustic/acoustic.h"
#include "fuzz.h"
#include "stream/line.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct tts_buffer out = {};
    fuzz_stages(&(struct tts_route){{&tts_line_reader, &tts_acoustic_loader},
                                    .side_by_side = {&tts_acoustic_runner}},
                fuzz_setup(), data, size, 100, &out);
    tts_buffer_free(&out);
    return 0;
}
