/* espeak-ng's static archive refers to an audio library, for which we have no use.
 * Standing in for it spares each start the loading of thirty libraries. */
#include <stdlib.h>

#define STUB(name)  \
    void name();    \
    void name(void) \
    {               \
        abort();    \
    }

STUB(audio_object_close)
STUB(audio_object_destroy)
STUB(audio_object_drain)
STUB(audio_object_flush)
STUB(audio_object_open)
STUB(audio_object_strerror)
STUB(audio_object_write)

/* It asks for a device even when it is only to hand its samples over. */
void *create_audio_device_object();
void *create_audio_device_object()
{
    return nullptr;
}
