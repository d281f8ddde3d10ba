/* Products of int16 matrices. Sums of integers are exact, so the tiling cannot change them.

   With WINOGRAD, a v + b w is computed as (a + w)(b + v) - a b - v w, where a and b are inputs
   half the depth apart. The last two terms are summed once for a row and once for a column, which
   halves the multiplications and gives the same integers: AVX2 CPUs add faster than they multiply. */
#pragma once
#include "vector.h"

#define ONE 8192 /* The int16 that stands for an activation of 1. */
#define DEPTH_STEP 32
#define MOST_ROWS 16
#ifdef BYTES
#define MOST_BYTE_DEPTH 1024
#else
#define MOST_BYTE_DEPTH 0
#endif

/* Weights are in the order (columns / PANEL, depth / 2, PANEL, 2). The scales are chosen so that
   neither the int32 sums nor a weight plus an input can overflow. Weights in bytes are in the
   order (columns / PANEL, depth / 4, PANEL, 4). */
typedef struct {
    const void *weights;
    const uint32_t *corrections; /* (columns): the sum of each v w, or of the bytes */
    const float *scales, *bias;  /* (columns) */
    size_t depth, columns, in_bytes;
} Matrix;

/* Rows of 8 depth bytes to bring into the cache during a product, which leaves the memory bus
   idle. Each tile fetches a few, a line at a time: a burst would stall it. */
typedef struct {
    const void **next, **end;
} Wanted;

#define FETCHED_ROWS (TILE_ROWS * TILE_VECTORS * LANES / 64)

#ifdef BYTES
#include "bytes.h"
#endif

INLINE const int16_t *weights_at(const Matrix *matrix, size_t column) {
    return (const int16_t *)matrix->weights + column / PANEL * PANEL * matrix->depth + column % PANEL * 2;
}

#ifdef WINOGRAD
KERNEL uint32_t own_product(const int16_t *inputs, size_t depth) {
    Words sums = {0};
    for (size_t k = 0; k < depth / 2; k += 2 * LANES)
        sums = add_products(sums, load_pairs(inputs + k), load_pairs(inputs + depth / 2 + k));
    uint32_t total = 0;
    for (size_t lane = 0; lane < LANES; lane++) total += sums[lane];
    return total;
}

INLINE void sum_tile(const Matrix *matrix, size_t column, const size_t vectors, const int16_t *inputs,
                     const uint32_t *own, const size_t rows, const char **fetched, Words sums[][TILE_VECTORS]) {
    const size_t depth = matrix->depth, half = depth / 2;
    const int16_t *first = weights_at(matrix, column);
    UNROLL for (size_t row = 0; row < rows; row++)
        UNROLL for (size_t v = 0; v < vectors; v++)
            sums[row][v] = -own[row] - (Words)load((const float *)matrix->corrections + column + v * LANES);
    for (size_t k = 0; k < half; k += 2, first += 2 * PANEL) {
        __builtin_prefetch(*fetched + 16 * k, 0, 2);
        WeightPairs early[TILE_VECTORS], late[TILE_VECTORS];
        UNROLL for (size_t v = 0; v < vectors; v++) {
            early[v] = load_pairs(first + v * 2 * LANES);
            late[v] = load_pairs(first + v * 2 * LANES + half * PANEL);
        }
        UNROLL for (size_t row = 0; row < rows; row++) {
            const InputPair a = load_pair(inputs + row * depth + k), b = load_pair(inputs + row * depth + half + k);
            UNROLL for (size_t v = 0; v < vectors; v++) {
                Words sum = add_products(sums[row][v], SIMD(add_epi16)(a, late[v]), SIMD(add_epi16)(b, early[v]));
                KEEP_IN_REGISTER(sum);
                sums[row][v] = sum;
            }
        }
    }
}
#else
KERNEL uint32_t own_product(const int16_t *inputs, size_t depth) { return 0; }

INLINE void sum_tile(const Matrix *matrix, size_t column, const size_t vectors, const int16_t *inputs,
                     const uint32_t *own, const size_t rows, const char **fetched, Words sums[][TILE_VECTORS]) {
    const size_t depth = matrix->depth;
    UNROLL for (size_t row = 0; row < rows; row++)
        UNROLL for (size_t v = 0; v < vectors; v++) sums[row][v] = (Words){0};
    for (size_t k = 0; k < depth; k += 2) {
        __builtin_prefetch(fetched[k / 2 % FETCHED_ROWS] + 8 * k, 0, 2);
        WeightPairs weights[TILE_VECTORS];
        UNROLL for (size_t v = 0; v < vectors; v++)
            weights[v] = load_pairs(weights_at(matrix, column + v * LANES) + k * PANEL);
        UNROLL for (size_t row = 0; row < rows; row++) {
            const InputPair pair = load_pair(inputs + row * depth + k);
            UNROLL for (size_t v = 0; v < vectors; v++) {
                Words sum = add_products(sums[row][v], pair, weights[v]);
                KEEP_IN_REGISTER(sum);
                sums[row][v] = sum;
            }
        }
    }
}
#endif

/* `rows` and `vectors` are constants at each call, so that the sums stay in registers. */
INLINE void multiply_tile(const Matrix *matrix, size_t column, const size_t vectors, const int16_t *inputs,
                          const uint32_t *own, size_t first, const size_t rows, float *outputs, Wanted *wanted) {
    Words sums[TILE_ROWS][TILE_VECTORS];
    const char *fetched[FETCHED_ROWS];
    for (size_t i = 0; i < FETCHED_ROWS; i++)
        fetched[i] = wanted->next != wanted->end ? *wanted->next++ : weights_at(matrix, column);
    sum_tile(matrix, column, vectors, inputs + first * matrix->depth, own + first, rows, fetched, sums);
    UNROLL for (size_t v = 0; v < vectors; v++) {
        const size_t at = column + v * LANES, columns = matrix->columns;
        const Floats scales = load(matrix->scales + at), bias = load(matrix->bias + at);
        UNROLL for (size_t row = 0; row < rows; row++)
            store(outputs + (first + row) * columns + at,
                  multiply_add(__builtin_convertvector((Ints)sums[row][v], Floats), scales, bias));
    }
}

INLINE void multiply_strip(const Matrix *matrix, size_t column, const size_t vectors, const int16_t *inputs,
                           const uint32_t *own, size_t rows, float *outputs, Wanted *wanted) {
    size_t row = 0;
    for (; row + TILE_ROWS <= rows; row += TILE_ROWS)
        multiply_tile(matrix, column, vectors, inputs, own, row, TILE_ROWS, outputs, wanted);
    for (; row + 2 <= rows; row += 2) multiply_tile(matrix, column, vectors, inputs, own, row, 2, outputs, wanted);
    if (row < rows) multiply_tile(matrix, column, vectors, inputs, own, row, 1, outputs, wanted);
}

/* inputs (rows, depth) times the matrix, plus its bias, to outputs (rows, columns).
   There are at most MOST_ROWS rows, which stay in the nearest cache. */
KERNEL void multiply(const Matrix *given, const int16_t *inputs, size_t rows, float *outputs, Wanted wanted) {
#ifdef BYTES
    if (given->in_bytes) return multiply_bytes(given, inputs, rows, outputs, wanted);
#endif
    const Matrix matrix = *given; /* A copy, which no store to `outputs` can seem to change */
    uint32_t own[MOST_ROWS];
    for (size_t row = 0; row < rows; row++) own[row] = own_product(inputs + row * matrix.depth, matrix.depth);
    size_t column = 0;
    for (; column + TILE_VECTORS * LANES <= matrix.columns; column += TILE_VECTORS * LANES)
        multiply_strip(&matrix, column, TILE_VECTORS, inputs, own, rows, outputs, &wanted);
    if (TILE_VECTORS > PANEL_VECTORS && column < matrix.columns)
        multiply_strip(&matrix, column, PANEL_VECTORS, inputs, own, rows, outputs, &wanted);
}

/* The same for any number of rows */
KERNEL void multiply_all(const Matrix *matrix, const int16_t *inputs, size_t rows, float *outputs) {
    for (size_t i = 0; i < rows; i += MOST_ROWS)
        multiply(matrix, inputs + i * matrix->depth, rows - i < MOST_ROWS ? rows - i : MOST_ROWS,
                 outputs + i * matrix->columns, (Wanted){0});
}
