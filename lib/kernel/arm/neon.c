#include "neon.h"

const struct tts_kernels tts_kernels_neon = VECTOR_KERNELS("neon");
