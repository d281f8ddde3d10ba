/* Products of int16 matrices. Sums of integers are exact, so the tiling cannot change them. */
#pragma once
#include "vector.h"

#define INLINE KERNEL __attribute__((always_inline))
#define ONE 8192 /* The int16 that stands for an activation of 1. */
#define TILE_ROWS (LANES / 2) /* Two vectors of sums for each row take half of the registers. */

/* Weights as int16, in the order (columns / PANEL, depth / 2, PANEL, 2). Column c of a product
   is multiplied by scales[c]; they are chosen so that the int32 sums cannot overflow. */
typedef struct {
    const int16_t *weights;
    const float *scales;
    size_t depth, columns;
} Matrix;

/* Adds to each int32 lane the two products of its pairs of int16. */
INLINE Ints add_products(Ints sums, Bits one, Bits other) {
#ifdef VNNI
    return (Ints)SIMD(dpwssd_epi32)((Bits)sums, one, other);
#else
    return sums + (Ints)SIMD(madd_epi16)(one, other);
#endif
}

/* `rows` and `vectors` are constants at each call, so that the sums stay in registers. */
INLINE void multiply_tile(const Matrix *matrix, size_t column, const size_t vectors, const int16_t *inputs,
                          const size_t rows, float *outputs) {
    const size_t depth = matrix->depth;
    const size_t to_second = PANEL_VECTORS == 2 ? 2 * LANES : PANEL * depth;
    const int16_t *panel = matrix->weights + column * depth;
    Ints sums[TILE_ROWS][2] = {0};
    for (size_t k = 0; k < depth; k += 2, panel += 2 * PANEL) {
        Bits weights[2];
        for (size_t v = 0; v < vectors; v++) weights[v] = (Bits)load((const float *)(panel + v * to_second));
        for (size_t row = 0; row < rows; row++) {
            int32_t pair;
            memcpy(&pair, inputs + row * depth + k, sizeof pair);
            for (size_t v = 0; v < vectors; v++) {
                sums[row][v] = add_products(sums[row][v], SIMD(set1_epi32)(pair), weights[v]);
                /* Without this GCC copies every sum to another register in each round. */
                __asm__("" : "+v"(sums[row][v]));
            }
        }
    }
    for (size_t row = 0; row < rows; row++)
        for (size_t v = 0, at = column; v < vectors; v++, at += LANES)
            store(outputs + row * matrix->columns + at,
                  SIMD(cvtepi32_ps)((Bits)sums[row][v]) * load(matrix->scales + at));
}

INLINE void multiply_strip(const Matrix *matrix, size_t column, const size_t vectors, const int16_t *inputs,
                           size_t rows, float *outputs) {
    const size_t depth = matrix->depth, columns = matrix->columns;
    size_t row = 0;
    for (; row + TILE_ROWS <= rows; row += TILE_ROWS)
        multiply_tile(matrix, column, vectors, inputs + row * depth, TILE_ROWS, outputs + row * columns);
    for (; row + 2 <= rows; row += 2)
        multiply_tile(matrix, column, vectors, inputs + row * depth, 2, outputs + row * columns);
    if (row < rows) multiply_tile(matrix, column, vectors, inputs + row * depth, 1, outputs + row * columns);
}

/* inputs (rows, depth) times the matrix, to outputs (rows, columns). */
KERNEL void multiply(const Matrix *matrix, const int16_t *inputs, size_t rows, float *outputs) {
    size_t column = 0;
    for (; column + 2 * LANES <= matrix->columns; column += 2 * LANES)
        multiply_strip(matrix, column, 2, inputs, rows, outputs);
    if (column < matrix->columns) multiply_strip(matrix, column, 1, inputs, rows, outputs);
}
