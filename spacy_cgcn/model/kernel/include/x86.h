/* What differs on x86-64: vectors of 8 floats for AVX2, and of 16 for AVX-512. */
#pragma once
#include <immintrin.h>
#include <stdint.h>
#include <string.h>

#if LANES == 16
#define HAS_AVX512 (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
#ifdef VNNI
#define KERNEL static inline __attribute__((target("avx2,fma,avx512f,avx512bw,avx512dq,avx512vnni")))
#define CPU_HAS_IT (HAS_AVX512 && __builtin_cpu_supports("avx512vnni"))
#else
#define KERNEL static inline __attribute__((target("avx2,fma,avx512f,avx512bw,avx512dq")))
#define CPU_HAS_IT HAS_AVX512
#endif
#define SIMD(operation) _mm512_##operation
typedef __m512 Floats;
typedef __m512d Doubles;
typedef __m512i Bits;

KERNEL float sum_lanes(Floats x) { return _mm512_reduce_add_ps(x); }
KERNEL float max_lanes(Floats x) { return _mm512_reduce_max_ps(x); }

KERNEL void store_int16(int16_t *to, Floats x) {
    _mm256_storeu_si256((void *)to, _mm512_cvtsepi32_epi16(_mm512_cvtps_epi32(x)));
}
#else
#define KERNEL static inline __attribute__((target("avx2,fma")))
#define CPU_HAS_IT (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#define SIMD(operation) _mm256_##operation
#define WINOGRAD /* See matrix.h. */
typedef __m256 Floats;
typedef __m256d Doubles;
typedef __m256i Bits;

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

/* A tile's sums take half of the registers. */
#define TILE_ROWS (LANES / 2)
#define TILE_VECTORS 2
/* Without this GCC copies every sum to another register in each round. */
#define KEEP_IN_REGISTER(x) __asm__("" : "+v"(x))

#define ALL SIMD(set1_ps)
#define load SIMD(loadu_ps)
#define store SIMD(storeu_ps)
#define larger SIMD(max_ps)
#define smaller SIMD(min_ps)
#define multiply_add SIMD(fmadd_ps)
#define ALL_DOUBLES SIMD(set1_pd)
#define load_doubles SIMD(loadu_pd)
#define store_doubles SIMD(storeu_pd)
#define multiply_add_doubles SIMD(fmadd_pd)

typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
typedef Bits InputPair, WeightPairs;

KERNEL WeightPairs load_pairs(const int16_t *from) { return (Bits)load((const float *)from); }

KERNEL InputPair load_pair(const int16_t *from) {
    int32_t pair;
    memcpy(&pair, from, sizeof pair);
    return SIMD(set1_epi32)(pair);
}

/* Adds to each lane the two products of its pair of weights with the pair of inputs. */
KERNEL Words add_products(Words sums, InputPair inputs, WeightPairs weights) {
#ifdef VNNI
    return (Words)SIMD(dpwssd_epi32)((Bits)sums, inputs, weights);
#else
    return sums + (Words)SIMD(madd_epi16)(inputs, weights);
#endif
}

#ifdef VNNI
#define BYTES /* See bytes.h. */
#define BYTE_ZERO 128 /* The instruction takes its inputs unsigned. */

KERNEL void store_bytes(int8_t *to, Floats x) {
    _mm_storeu_si128((void *)to, _mm_xor_si128(_mm512_cvtepi32_epi8(_mm512_cvtps_epi32(x)), _mm_set1_epi8(-BYTE_ZERO)));
}

/* Adds to each lane the four products of its four weights with the four inputs. */
KERNEL Words add_byte_products(Words sums, const int8_t *inputs, Words weights) {
    return (Words)SIMD(dpbusd_epi32)((Bits)sums, load_pair((const int16_t *)inputs), (Bits)weights);
}
#endif
