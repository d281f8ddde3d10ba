/* What differs on 64-bit ARM: NEON's vectors of 4 floats. Every such CPU has them, and most since
   2018, Apple's among them, have the dot product of bytes. */
#pragma once
#include <arm_neon.h>
#include <stdint.h>
#include <string.h>

#define LANES 4
#if !defined(DOTPROD) || defined(__ARM_FEATURE_DOTPROD)
#define KERNEL static inline
#elif defined(__clang__)
#define KERNEL static inline __attribute__((target("dotprod")))
#else
#define KERNEL static inline __attribute__((target("arch=armv8.2-a+dotprod")))
#endif

#if !defined(DOTPROD) || defined(__APPLE__)
#define CPU_HAS_IT 1
#elif defined(__linux__)
#include <sys/auxv.h>
#define CPU_HAS_IT (getauxval(AT_HWCAP) & HWCAP_ASIMDDP)
#else
#define CPU_HAS_IT 0
#endif

/* A tile's sums take half of the registers. */
#define TILE_ROWS 4
#define TILE_VECTORS 4
#define KEEP_IN_REGISTER(x) __asm__("" : "+w"(x))

typedef float32x4_t Floats;
typedef float64x2_t Doubles;
typedef uint32x4_t Words;
typedef int16x4_t InputPair;
typedef struct {
    int16x4_t first, second;
} WeightPairs;

#define ALL vdupq_n_f32
#define load vld1q_f32
#define store vst1q_f32
#define larger vmaxq_f32
#define smaller vminq_f32
#define sum_lanes vaddvq_f32
#define max_lanes vmaxvq_f32
#define ALL_DOUBLES vdupq_n_f64
#define load_doubles vld1q_f64
#define store_doubles vst1q_f64

KERNEL Floats multiply_add(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
KERNEL Doubles multiply_add_doubles(Doubles a, Doubles b, Doubles c) { return vfmaq_f64(c, a, b); }
KERNEL void store_int16(int16_t *to, Floats x) { vst1_s16(to, vqmovn_s32(vcvtnq_s32_f32(x))); }

/* With vld2, GCC copies every result to another register. */
KERNEL WeightPairs load_pairs(const int16_t *from) {
    const int32x4_t pairs = vreinterpretq_s32_s16(vld1q_s16(from));
    return (WeightPairs){vmovn_s32(pairs), vshrn_n_s32(pairs, 16)};
}

KERNEL InputPair load_pair(const int16_t *from) {
    int32_t pair;
    memcpy(&pair, from, sizeof pair);
    return vreinterpret_s16_s32(vdup_n_s32(pair));
}

/* Adds to each lane the two products of its pair of weights with the pair of inputs. */
KERNEL Words add_products(Words sums, InputPair inputs, WeightPairs weights) {
    int32x4_t half = vmlal_lane_s16(vreinterpretq_s32_u32(sums), weights.first, inputs, 0);
    return vreinterpretq_u32_s32(vmlal_lane_s16(half, weights.second, inputs, 1));
}

#ifdef DOTPROD
#define BYTES /* See bytes.h. */
#define BYTE_ZERO 0

KERNEL void store_bytes(int8_t *to, Floats x) {
    const int16x4_t shorts = vmovn_s32(vcvtnq_s32_f32(x));
    vst1_lane_s32((int32_t *)to, vreinterpret_s32_s8(vmovn_s16(vcombine_s16(shorts, shorts))), 0);
}

/* Adds to each lane the four products of its four weights with the four inputs. Older Clangs
   offer the intrinsic only if the whole file is built for it. */
KERNEL Words add_byte_products(Words sums, const int8_t *inputs, Words weights) {
    float four;
    memcpy(&four, inputs, sizeof four);
    __asm__("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sums) : "w"(weights), "w"(four));
    return sums;
}
#endif
