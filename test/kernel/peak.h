/* The most that this core can do: a loop of nothing but multiply-adds, none waiting for another. */
#ifndef TEST_KERNEL_PEAK_H
#define TEST_KERNEL_PEAK_H

#include <string.h>

#include "base/base.h"

enum { PEAK_ROUNDS = 1000, PEAK_SUMS = 12 };

#ifdef __x86_64__
#define EACH_SUM(code) ".irp sum,0,1,2,3,4,5,6,7,8,9,10,11\n" code "\n.endr\n"
#define SPIN(code)                                                                           \
    __asm__ volatile("vzeroall\n1:" EACH_SUM(code) "dec %0\njnz 1b\nvzeroupper"              \
                     : "+r"(left)                                                            \
                     :                                                                       \
                     : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", \
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15")
#endif

/* Returns the multiply-adds that it did, or 0 for a level that has no such loop. */
static inline size_t spin(const char *level, bool int8)
{
    size_t lanes = strcmp(level, "avx512") == 0 ? 16 : strcmp(level, "avx2") == 0 ? 8 : 0;
#ifdef __x86_64__
    size_t left = PEAK_ROUNDS;
    if (lanes == 16 && int8)
        // NOLINTNEXTLINE(bugprone-branch-clone): it cannot read assembly
        SPIN("vpdpbusd %%zmm14, %%zmm15, %%zmm\\sum");
    else if (lanes == 16)
        SPIN("vfmadd231ps %%zmm14, %%zmm15, %%zmm\\sum");
    else if (lanes && int8)
        SPIN("vpmaddubsw %%ymm14, %%ymm15, %%ymm13\nvpaddw %%ymm13, %%ymm\\sum, %%ymm\\sum");
    else if (lanes)
        SPIN("vfmadd231ps %%ymm14, %%ymm15, %%ymm\\sum");
#endif
    return lanes * (int8 ? 4 : 1) * PEAK_ROUNDS * PEAK_SUMS;
}

#endif
