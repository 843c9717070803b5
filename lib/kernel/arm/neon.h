/* NEON on AArch64, with the dot product if it is compiled for that. See vector.h for what each of
 * these does. */
#include <arm_neon.h>

#include "kernel/kernel.h"

enum { LANES = 4, TILE_ROWS = 8, TILE_VECS = 2, DOT_IS_SIGNED = true };
#define DOT_IS_GROUPED 0

typedef float vfloat [[gnu::vector_size(16)]];
typedef int32_t vint [[gnu::vector_size(16)]];
typedef uint32_t vuint [[gnu::vector_size(16)]];

#define vfma(a, b, c) ((vfloat)vfmaq_f32(c, a, b))
#define vsqrt vsqrtq_f32
#define vfloor vrndmq_f32
#define vround vrndnq_f32
#define vto_int(x) ((vint)vcvtnq_s32_f32(x))

/* The instructions of these names treat NaN otherwise. */
INLINE vfloat vmin(vfloat a, vfloat b)
{
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

INLINE vfloat vmax(vfloat a, vfloat b)
{
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

INLINE vfloat vpermute(vfloat x, vint index)
{
    vint bytes = (index & (LANES - 1)) * 0x04040404 + 0x03020100;
    return (vfloat)vqtbl1q_u8((uint8x16_t)x, (uint8x16_t)bytes);
}

/* Two products fit in 16 bits, since no weight is -128. */
INLINE vint vdot(vint sums, vint x, vint w)
{
    int8x16_t a = (int8x16_t)x, b = (int8x16_t)w;
#ifdef __ARM_FEATURE_DOTPROD
    return vdotq_s32(sums, a, b);
#else
    int16x8_t low = vmull_s8(vget_low_s8(a), vget_low_s8(b));
    return vpadalq_s16(sums, vpaddq_s16(low, vmull_high_s8(a, b)));
#endif
}

typedef int32_t vblock [[gnu::vector_size(32)]];

INLINE vblock vdot_block(vblock sums, vblock x, vblock w)
{
    union {
        vblock whole;
        vint half[2];
    } s = {sums}, a = {x}, b = {w};
    s.half[0] = vdot(s.half[0], a.half[0], b.half[0]);
    s.half[1] = vdot(s.half[1], a.half[1], b.half[1]);
    return s.whole;
}

INLINE void vzip(vfloat a, vfloat b, vfloat *low, vfloat *high)
{
    *low = vzip1q_f32(a, b);
    *high = vzip2q_f32(a, b);
}

INLINE void vunzip(vfloat a, vfloat b, vfloat *even, vfloat *odd)
{
    *even = vuzp1q_f32(a, b);
    *odd = vuzp2q_f32(a, b);
}

INLINE uint8x8_t narrow(vint a, vint b)
{
    return vqmovun_s16(vqmovn_high_s32(vqmovn_s32(a), b));
}

INLINE void vstore_bytes(uint8_t *to, vint x)
{
    uint8x8_t bytes = narrow(x, x);
    __builtin_memcpy(to, &bytes, LANES);
}

INLINE void vstore_bytes4(uint8_t *to, const vint x[4])
{
    vst1q_u8(to, vcombine_u8(narrow(x[0], x[1]), narrow(x[2], x[3])));
}

INLINE void vstore_int16(int16_t *to, vint x)
{
    vst1_s16(to, vqmovn_s32(x));
}

#include "kernel/vector.h"
