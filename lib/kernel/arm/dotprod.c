#include "neon.h"

const struct tts_kernels tts_kernels_dotprod = VECTOR_KERNELS("dotprod");
