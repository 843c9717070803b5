/* AVX-512 with VNNI. See vector.h for what each of these does. */
#include <immintrin.h>

#include "kernel/kernel.h"

enum { LANES = 16, TILE_ROWS = 8, TILE_VECS = 3, DOT_IS_SIGNED = false };
#define DOT_IS_GROUPED 0

typedef float vfloat [[gnu::vector_size(64)]];
typedef int32_t vint [[gnu::vector_size(64)]];
typedef uint32_t vuint [[gnu::vector_size(64)]];

#define vfma(a, b, c) ((vfloat)_mm512_fmadd_ps(a, b, c))
#define vsqrt _mm512_sqrt_ps
#define vfloor(x) _mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC)
#define vround(x) _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define vto_int(x) ((vint)_mm512_cvtps_epi32(x))
#define vpermute(x, index) _mm512_permutexvar_ps((__m512i)(index), x)

INLINE vfloat vmin(vfloat a, vfloat b)
{
    return _mm512_min_ps(a, b);
}

INLINE vfloat vmax(vfloat a, vfloat b)
{
    return _mm512_max_ps(a, b);
}

INLINE vint vdot(vint sums, vint x, vint w)
{
    /* Given the intrinsic, GCC copies each sum to another register and back, and spills them. */
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(x), "v"(w));
    return sums;
}

typedef int32_t vblock [[gnu::vector_size(32)]];

INLINE vblock vdot_block(vblock sums, vblock x, vblock w)
{
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(x), "vm"(w));
    return sums;
}

INLINE void vzip(vfloat a, vfloat b, vfloat *low, vfloat *high)
{
    const vint index = {0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23};
    *low = _mm512_permutex2var_ps(a, (__m512i)index, b);
    *high = _mm512_permutex2var_ps(a, (__m512i)(index + 8), b);
}

INLINE void vunzip(vfloat a, vfloat b, vfloat *even, vfloat *odd)
{
    const vint index = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    *even = _mm512_permutex2var_ps(a, (__m512i)index, b);
    *odd = _mm512_permutex2var_ps(a, (__m512i)(index + 1), b);
}

INLINE void vstore_bytes(uint8_t *to, vint x)
{
    _mm_storeu_si128((__m128i *)to, _mm512_cvtepi32_epi8((__m512i)x));
}

INLINE void vstore_bytes4(uint8_t *to, const vint x[4])
{
    /* Packing works within each quarter of a vector, so the groups of four come out shuffled. */
    const vint order = {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15};
    __m512i bytes = _mm512_packus_epi16(_mm512_packs_epi32((__m512i)x[0], (__m512i)x[1]),
                                        _mm512_packs_epi32((__m512i)x[2], (__m512i)x[3]));
    _mm512_storeu_si512(to, _mm512_permutexvar_epi32((__m512i)order, bytes));
}

INLINE void vstore_int16(int16_t *to, vint x)
{
    _mm256_storeu_si256((__m256i *)to, _mm512_cvtepi32_epi16((__m512i)x));
}

#include "kernel/vector.h"

const struct tts_kernels tts_kernels_avx512 = VECTOR_KERNELS("avx512");
