/* espeak-ng's static archive refers to an audio library and a time-stretcher, which only its own
 * synthesiser calls. Standing in for them spares each start the loading of thirty libraries. */
#include <stdlib.h>

#define STUB(name)   \
    void name(void); \
    void name(void)  \
    {                \
        abort();     \
    }

STUB(audio_object_close)
STUB(audio_object_destroy)
STUB(audio_object_drain)
STUB(audio_object_flush)
STUB(audio_object_open)
STUB(audio_object_strerror)
STUB(audio_object_write)
STUB(create_audio_device_object)
STUB(sonicCreateStream)
STUB(sonicDestroyStream)
STUB(sonicFlushStream)
STUB(sonicGetSpeed)
STUB(sonicReadShortFromStream)
STUB(sonicSetSpeed)
STUB(sonicWriteShortToStream)
