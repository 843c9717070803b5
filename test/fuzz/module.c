/* Any bytes into sd_tts. */
#include "fuzz.h"
#include "speechd/speechd.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *in = size ? fmemopen((void *)data, size, "r") : nullptr;
    if (!in)
        return 0;
    FILE *out = fopen("/dev/null", "w");
    require(out && tts_speechd_run(in, out, &(struct tts_error){}) == TTS_OK);
    fclose(in);
    fclose(out);
    return 0;
}
