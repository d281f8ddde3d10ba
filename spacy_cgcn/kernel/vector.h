/* AVX2 building blocks. Each output row depends on its own input row alone, and is computed by
   the same instructions whatever its neighbours are, so answers never depend on the batch. */
#pragma once
#include <immintrin.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define AVX2 static inline __attribute__((target("avx2,fma,f16c")))
#define LANES 8
#define PANEL 16
#define ONE 8192 /* The int16 that stands for an activation of 1. */
#define ALL(value) _mm256_set1_ps(value)

/* Weights as int16, in the order (columns / PANEL, depth / 2, PANEL, 2). Column c of a product
   is multiplied by scales[c]; they are chosen so that the int32 sums cannot overflow. */
typedef struct {
    const int16_t *weights;
    const float *scales;
    size_t depth, columns;
} Matrix;

/* Where the passages lie among the characters. */
typedef struct {
    const int32_t *starts, *lengths;
    size_t count, longest;
} Passages;

/* 2^n times a Taylor series of e^r, where x = n ln 2 + r. Relative error is under 4e-6. */
AVX2 __m256 exp8(__m256 x) {
    x = _mm256_min_ps(_mm256_max_ps(x, ALL(-80.0f)), ALL(80.0f));
    __m256i n = _mm256_cvtps_epi32(x * ALL(1.44269504f));
    __m256 r = _mm256_fnmadd_ps(_mm256_cvtepi32_ps(n), ALL(0.69314718f), x);
    __m256 sum = _mm256_fmadd_ps(r, ALL(1.0f / 120), ALL(1.0f / 24));
    sum = _mm256_fmadd_ps(sum, r, ALL(1.0f / 6));
    sum = _mm256_fmadd_ps(sum, r, ALL(0.5f));
    sum = _mm256_fmadd_ps(sum, r, ALL(1.0f));
    sum = _mm256_fmadd_ps(sum, r, ALL(1.0f));
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(sum), _mm256_slli_epi32(n, 23)));
}

AVX2 float sum8(__m256 x) {
    return ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]));
}

AVX2 float max8(__m256 x) {
    x = _mm256_max_ps(x, _mm256_permute2f128_ps(x, x, 1));
    x = _mm256_max_ps(x, _mm256_permute_ps(x, 0x4E));
    return _mm256_max_ps(x, _mm256_permute_ps(x, 0xB1))[0];
}

/* `rows` is a constant at each call, so that the sums stay in registers. */
AVX2 __attribute__((always_inline)) void multiply_tile(const Matrix *matrix, size_t column,
                                                       const int16_t *inputs, float *outputs,
                                                       const size_t rows) {
    const size_t depth = matrix->depth;
    const __m256i *weights = (const __m256i *)(matrix->weights + column * depth);
    __m256i sums[4][2] = {0};
    for (size_t k = 0; k < depth; k += 2, weights += 2) {
        __m256i low = _mm256_loadu_si256(weights), high = _mm256_loadu_si256(weights + 1);
        for (size_t row = 0; row < rows; row++) {
            int32_t bits;
            memcpy(&bits, inputs + row * depth + k, sizeof bits);
            __m256i pair = _mm256_set1_epi32(bits);
            sums[row][0] = _mm256_add_epi32(sums[row][0], _mm256_madd_epi16(pair, low));
            sums[row][1] = _mm256_add_epi32(sums[row][1], _mm256_madd_epi16(pair, high));
            /* Without this GCC copies every sum to another register in each round. */
            __asm__("" : "+x"(sums[row][0]), "+x"(sums[row][1]));
        }
    }
    for (size_t row = 0; row < rows; row++)
        for (size_t half = 0; half < 2; half++) {
            size_t at = column + half * LANES;
            _mm256_storeu_ps(outputs + row * matrix->columns + at,
                             _mm256_cvtepi32_ps(sums[row][half]) * _mm256_loadu_ps(matrix->scales + at));
        }
}

/* inputs (rows, depth) times the matrix, to outputs (rows, columns). */
AVX2 void multiply(const Matrix *matrix, const int16_t *inputs, size_t rows, float *outputs) {
    for (size_t column = 0; column < matrix->columns; column += PANEL) {
        size_t row = 0;
        for (; row + 4 <= rows; row += 4)
            multiply_tile(matrix, column, inputs + row * matrix->depth, outputs + row * matrix->columns, 4);
        for (; row < rows; row++)
            multiply_tile(matrix, column, inputs + row * matrix->depth, outputs + row * matrix->columns, 1);
    }
}
