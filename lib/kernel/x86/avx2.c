/* AVX2 with FMA. See vector.h for what each of these does. */
#include <immintrin.h>

#include "kernel/kernel.h"

enum { LANES = 8, TILE_ROWS = 4, TILE_VECS = 2, DOT_IS_SIGNED = false };

typedef float vfloat [[gnu::vector_size(32)]];
typedef int32_t vint [[gnu::vector_size(32)]];
typedef uint32_t vuint [[gnu::vector_size(32)]];

#define vfma(a, b, c) ((vfloat)_mm256_fmadd_ps(a, b, c))
#define vsqrt _mm256_sqrt_ps
#define vfloor _mm256_floor_ps
#define vround(x) _mm256_round_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC)
#define vto_int(x) ((vint)_mm256_cvtps_epi32(x))
#define vpermute(x, index) _mm256_permutevar8x32_ps(x, (__m256i)(index))

INLINE vfloat vmin(vfloat a, vfloat b)
{
    return _mm256_min_ps(a, b);
}

INLINE vfloat vmax(vfloat a, vfloat b)
{
    return _mm256_max_ps(a, b);
}

#define DOT_IS_GROUPED 1
typedef int16_t vshort [[gnu::vector_size(32)]];
#define vpairs(x, w) ((vshort)_mm256_maddubs_epi16((__m256i)(x), (__m256i)(w)))
#define vwiden(x, factors) ((vint)_mm256_madd_epi16((__m256i)(x), (__m256i)(factors)))

INLINE vint vdot(vint sums, vint x, vint w)
{
    return sums + vwiden(vpairs(x, w), _mm256_set1_epi16(1));
}

typedef vint vblock;
#define vdot_block vdot

INLINE void vzip(vfloat a, vfloat b, vfloat *low, vfloat *high)
{
    vfloat first = _mm256_unpacklo_ps(a, b), second = _mm256_unpackhi_ps(a, b);
    *low = _mm256_permute2f128_ps(first, second, 0x20);
    *high = _mm256_permute2f128_ps(first, second, 0x31);
}

INLINE void vunzip(vfloat a, vfloat b, vfloat *even, vfloat *odd)
{
    vfloat first = _mm256_permute2f128_ps(a, b, 0x20), second = _mm256_permute2f128_ps(a, b, 0x31);
    *even = _mm256_shuffle_ps(first, second, 0x88);
    *odd = _mm256_shuffle_ps(first, second, 0xDD);
}

INLINE __m128i narrow(vint x)
{
    return _mm_packs_epi32(_mm256_castsi256_si128((__m256i)x),
                           _mm256_extracti128_si256((__m256i)x, 1));
}

INLINE void vstore_bytes(uint8_t *to, vint x)
{
    _mm_storel_epi64((__m128i *)to, _mm_packus_epi16(narrow(x), narrow(x)));
}

INLINE void vstore_bytes4(uint8_t *to, const vint x[4])
{
    /* Packing works within each half of a vector, so the groups of four come out shuffled. */
    const vint order = {0, 4, 1, 5, 2, 6, 3, 7};
    __m256i bytes = _mm256_packus_epi16(_mm256_packs_epi32((__m256i)x[0], (__m256i)x[1]),
                                        _mm256_packs_epi32((__m256i)x[2], (__m256i)x[3]));
    _mm256_storeu_si256((__m256i *)to, _mm256_permutevar8x32_epi32(bytes, (__m256i)order));
}

INLINE void vstore_int16(int16_t *to, vint x)
{
    _mm_storeu_si128((__m128i *)to, narrow(x));
}

#include "kernel/vector.h"

const struct tts_kernels tts_kernels_avx2 = VECTOR_KERNELS("avx2");
