/* Products in 8 bits, for CPUs that add four of them in one instruction. matrix.h includes this.

   Each row of inputs is rounded on a scale of its own, so that its neighbours cannot change it. */
#pragma once

#define LARGEST_BYTE 127

typedef int16_t HalfShorts __attribute__((vector_size(2 * LANES)));

KERNEL Floats load_shorts(const int16_t *from) {
    HalfShorts shorts;
    memcpy(&shorts, from, sizeof shorts);
    return __builtin_convertvector(__builtin_convertvector(shorts, Ints), Floats);
}

/* Returns the size of a byte's step. */
KERNEL float round_to_bytes(const int16_t *inputs, size_t depth, int8_t *bytes) {
    Floats reach = ALL(1);
    for (size_t k = 0; k < depth; k += LANES) {
        const Floats x = load_shorts(inputs + k);
        reach = larger(reach, larger(x, -x));
    }
    const float step = max_lanes(reach) * (1.0f / LARGEST_BYTE);
    for (size_t k = 0; k < depth; k += LANES) store_bytes(bytes + k, load_shorts(inputs + k) * ALL(1 / step));
    return step;
}

/* `rows` and `vectors` are constants at each call, so that the sums stay in registers. */
INLINE void multiply_byte_tile(const Matrix *matrix, size_t column, const size_t vectors, const int8_t *inputs,
                               const float *steps, const size_t rows, float *outputs, Wanted *wanted) {
    const size_t depth = matrix->depth, columns = matrix->columns;
    const int8_t *weights = (const int8_t *)matrix->weights + column * depth;
    Words sums[TILE_ROWS][TILE_VECTORS];
    const char *fetched[FETCHED_ROWS];
    for (size_t i = 0; i < FETCHED_ROWS; i++) fetched[i] = wanted->next != wanted->end ? *wanted->next++ : weights;
    UNROLL for (size_t v = 0; v < vectors; v++)
        UNROLL for (size_t row = 0; row < rows; row++)
            sums[row][v] = (Words)load((const float *)matrix->corrections + column + v * LANES) * -BYTE_ZERO;
    for (size_t line = 0; line < depth; line += 8) {
        UNROLL for (size_t i = 0; i < FETCHED_ROWS; i++) __builtin_prefetch(fetched[i] + 8 * line, 0, 2);
        UNROLL for (size_t k = line; k < line + 8; k += 4) {
            Words fours[TILE_VECTORS];
            UNROLL for (size_t v = 0; v < vectors; v++)
                memcpy(fours + v, weights + (v * LANES / PANEL * depth + k) * PANEL + v * LANES % PANEL * 4, sizeof *fours);
            UNROLL for (size_t row = 0; row < rows; row++)
                UNROLL for (size_t v = 0; v < vectors; v++) {
                    Words sum = add_byte_products(sums[row][v], inputs + row * depth + k, fours[v]);
                    KEEP_IN_REGISTER(sum);
                    sums[row][v] = sum;
                }
        }
    }
    UNROLL for (size_t v = 0; v < vectors; v++) {
        const size_t at = column + v * LANES;
        const Floats scales = load(matrix->scales + at), bias = load(matrix->bias + at);
        UNROLL for (size_t row = 0; row < rows; row++)
            store(outputs + row * columns + at,
                  multiply_add(__builtin_convertvector((Ints)sums[row][v], Floats), scales * ALL(steps[row]), bias));
    }
}

INLINE void multiply_byte_strip(const Matrix *matrix, size_t column, const size_t vectors, const int8_t *inputs,
                                const float *steps, size_t rows, float *outputs, Wanted *wanted) {
#define TILE(height) \
    multiply_byte_tile(matrix, column, vectors, inputs + row * matrix->depth, steps + row, height, \
                       outputs + row * matrix->columns, wanted)
    size_t row = 0;
    for (; row + TILE_ROWS <= rows; row += TILE_ROWS) TILE(TILE_ROWS);
    if (TILE_ROWS > 4 && row + 4 <= rows) TILE(4), row += 4;
    if (row + 2 <= rows) TILE(2), row += 2;
    if (row < rows) TILE(1);
#undef TILE
}

KERNEL void multiply_bytes(const Matrix *given, const int16_t *inputs, size_t rows, float *outputs, Wanted wanted) {
    const Matrix matrix = *given;
    _Alignas(CACHE_LINE) int8_t bytes[MOST_ROWS * MOST_BYTE_DEPTH];
    float steps[MOST_ROWS];
    for (size_t row = 0; row < rows; row++)
        steps[row] = round_to_bytes(inputs + row * matrix.depth, matrix.depth, bytes + row * matrix.depth);
    size_t column = 0;
    for (; column + TILE_VECTORS * LANES <= matrix.columns; column += TILE_VECTORS * LANES)
        multiply_byte_strip(&matrix, column, TILE_VECTORS, bytes, steps, rows, outputs, &wanted);
    if (TILE_VECTORS > PANEL_VECTORS && column < matrix.columns)
        multiply_byte_strip(&matrix, column, PANEL_VECTORS, bytes, steps, rows, outputs, &wanted);
}
