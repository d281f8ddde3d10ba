/* Vectors of LANES floats: 8 for AVX2, 16 for AVX-512. The kernel is compiled once for each,
   and once more for AVX-512 with VNNI, which multiplies and adds integers in one instruction.
   Each output row depends on its own input row alone, and is computed by the same instructions
   whatever its neighbours are, so answers never depend on the batch. */
#pragma once
#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define PANEL 16
#define PANEL_VECTORS (PANEL / LANES)

#if LANES == 16
#define HAS_AVX512 (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
#ifdef VNNI
#define KERNEL static inline __attribute__((target("avx2,fma,f16c,avx512f,avx512bw,avx512dq,avx512vnni")))
#define CPU_HAS_IT (HAS_AVX512 && __builtin_cpu_supports("avx512vnni"))
#else
#define KERNEL static inline __attribute__((target("avx2,fma,f16c,avx512f,avx512bw,avx512dq")))
#define CPU_HAS_IT HAS_AVX512
#endif
#define SIMD(operation) _mm512_##operation
typedef __m512 Floats;
typedef __m512i Bits;

KERNEL Floats load_halves(const uint16_t *from) { return _mm512_cvtph_ps(_mm256_loadu_si256((const void *)from)); }
KERNEL float sum_lanes(Floats x) { return _mm512_reduce_add_ps(x); }
KERNEL float max_lanes(Floats x) { return _mm512_reduce_max_ps(x); }

KERNEL void store_int16(int16_t *to, Floats x) {
    _mm256_storeu_si256((void *)to, _mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(x)));
}
#else
#define KERNEL static inline __attribute__((target("avx2,fma,f16c")))
#define CPU_HAS_IT (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define SIMD(operation) _mm256_##operation
typedef __m256 Floats;
typedef __m256i Bits;

KERNEL Floats load_halves(const uint16_t *from) { return _mm256_cvtph_ps(_mm_loadu_si128((const void *)from)); }
KERNEL float sum_lanes(Floats x) { return ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7])); }

KERNEL float max_lanes(Floats x) {
    x = _mm256_max_ps(x, _mm256_permute2f128_ps(x, x, 1));
    x = _mm256_max_ps(x, _mm256_permute_ps(x, 0x4E));
    return _mm256_max_ps(x, _mm256_permute_ps(x, 0xB1))[0];
}

KERNEL void store_int16(int16_t *to, Floats x) {
    Bits whole = _mm256_cvtps_epi32(x);
    _mm_storeu_si128((void *)to, _mm_packs_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256(whole, 1)));
}
#endif

typedef int32_t Ints __attribute__((vector_size(sizeof(Floats))));

#define ALL SIMD(set1_ps)
#define load SIMD(loadu_ps)
#define store SIMD(storeu_ps)
#define larger SIMD(max_ps)
#define smaller SIMD(min_ps)
#define multiply_add SIMD(fmadd_ps)

/* Where the passages lie among the characters. */
typedef struct {
    const int32_t *starts, *lengths;
    size_t count, longest;
} Passages;

KERNEL Floats choose(Ints condition, Floats yes, Floats no) {
    return (Floats)((condition & (Ints)yes) | (~condition & (Ints)no));
}

/* 2^n times a Taylor series of e^r, where x = n ln 2 + r. Relative error is under 4e-6. */
KERNEL Floats exp_lanes(Floats x) {
    x = smaller(larger(x, ALL(-80.0f)), ALL(80.0f));
    Bits n = SIMD(cvtps_epi32)(x * ALL(1.44269504f));
    Floats r = multiply_add(SIMD(cvtepi32_ps)(n), ALL(-0.69314718f), x);
    Floats sum = multiply_add(r, ALL(1.0f / 120), ALL(1.0f / 24));
    sum = multiply_add(sum, r, ALL(1.0f / 6));
    sum = multiply_add(sum, r, ALL(0.5f));
    sum = multiply_add(sum, r, ALL(1.0f));
    sum = multiply_add(sum, r, ALL(1.0f));
    return (Floats)((Ints)sum + (Ints)SIMD(slli_epi32)(n, 23));
}
