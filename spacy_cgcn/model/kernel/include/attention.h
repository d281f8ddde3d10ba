/* Self-attention and the output layer: from one passage's LSTM states to a score for each tag. */
#pragma once
#include "matrix.h"

#define HEAD 16 /* The width of a head; narrower ones are padded with zeros. */

typedef struct {
    Matrix project;     /* (2 hidden, queries + keys + values + tags); queries come scaled for exp2 */
    const float *merge; /* (values, tags): the heads' output layer times the tags' */
    size_t heads, tags; /* tags is padded to a multiple of PANEL */
} Attention;

typedef Floats Tile[TILE_ROWS][PANEL_VECTORS];

#define EACH_IN_TILE \
    UNROLL for (size_t row = 0; row < TILE_ROWS; row++) UNROLL for (size_t v = 0; v < PANEL_VECTORS; v++)

/* Adds left (TILE_ROWS, depth) times right (depth, PANEL) to sums. */
INLINE void add_float_product(Tile sums, const float *left, size_t left_stride, const float *right,
                              size_t right_stride, size_t depth) {
    for (size_t k = 0; k < depth; k++)
        EACH_IN_TILE sums[row][v] =
            multiply_add(ALL(left[row * left_stride + k]), load(right + k * right_stride + v * LANES), sums[row][v]);
}

/* Replaces `length` scores by the softmax's numerators, and returns their sum. */
KERNEL float weigh(float *scores, size_t length) {
    const size_t padded = round_up(length, LANES);
    const Floats best = ALL(max_of(scores, padded));
    Floats total = ALL(0);
    for (size_t j = 0; j < padded; j += LANES) {
        Floats weight = exp2_lanes(larger(load(scores + j) - best, ALL(-60.0f)));
        store(scores + j, weight);
        total += weight;
    }
    return sum_lanes(total);
}

/* Replaces one head's queries in projected (length, columns) by that head's output. */
KERNEL void attend(float *projected, size_t length, size_t columns, size_t width, char *scratch) {
    const size_t padded = round_up(length, PANEL);
    float *keys = take(&scratch, padded * HEAD * sizeof(float));   /* (padded / PANEL, HEAD, PANEL) */
    float *values = take(&scratch, padded * HEAD * sizeof(float)); /* (length, HEAD) */
    float *absent = take(&scratch, padded * sizeof(float));        /* -inf for a key that is padding */
    float *weights = take(&scratch, TILE_ROWS * padded * sizeof(float));
    memset(keys + (padded - PANEL) * HEAD, 0, PANEL * HEAD * sizeof(float));
    for (size_t j = 0; j < padded; j++) absent[j] = j < length ? 0 : -INFINITY;
    for (size_t j = 0; j < length; j++) {
        float *key = keys + j / PANEL * PANEL * HEAD + j % PANEL;
        for (size_t k = 0; k < HEAD; k++) key[k * PANEL] = projected[j * columns + width + k];
        memcpy(values + j * HEAD, projected + j * columns + 2 * width, HEAD * sizeof(float));
    }
    for (float *queries = projected; queries < projected + length * columns; queries += TILE_ROWS * columns) {
        Tile sums;
        float shares[TILE_ROWS];
        for (size_t j = 0; j < padded; j += PANEL) {
            EACH_IN_TILE sums[row][v] = load(absent + j + v * LANES);
            add_float_product(sums, queries, columns, keys + j * HEAD, PANEL, HEAD);
            EACH_IN_TILE store(weights + row * padded + j + v * LANES, sums[row][v]);
        }
        for (size_t row = 0; row < TILE_ROWS; row++) shares[row] = 1 / weigh(weights + row * padded, length);
        EACH_IN_TILE sums[row][v] = ALL(0);
        add_float_product(sums, weights, padded, values, HEAD, length);
        EACH_IN_TILE store(queries + row * columns + v * LANES, sums[row][v] * ALL(shares[row]));
    }
}

static inline size_t attention_scratch(const Attention *layer, size_t longest) {
    return round_up(longest, PANEL) * (layer->project.columns + 2 * HEAD + 1 + TILE_ROWS) * sizeof(float) +
           5 * CACHE_LINE;
}

/* states (length, 2 hidden) to emissions (length rounded up to TILE_ROWS, tags). */
KERNEL void run_attention(const Attention *layer, const int16_t *states, size_t length, float *emissions,
                          char *scratch) {
    const size_t columns = layer->project.columns, width = layer->heads * HEAD, tags = layer->tags;
    const size_t rows = round_up(length, TILE_ROWS);
    float *projected = take(&scratch, rows * columns * sizeof(float));
    multiply_all(&layer->project, states, length, projected);
    memset(projected + length * columns, 0, (rows - length) * columns * sizeof(float));
    for (size_t head = 0; head < layer->heads; head++)
        attend(projected + head * HEAD, length, columns, width, scratch);
    for (size_t i = 0; i < rows; i += TILE_ROWS)
        for (size_t tag = 0; tag < tags; tag += PANEL) {
            Tile sums;
            EACH_IN_TILE sums[row][v] = load(projected + (i + row) * columns + 3 * width + tag + v * LANES);
            add_float_product(sums, projected + i * columns, columns, layer->merge + tag, tags, width);
            EACH_IN_TILE store(emissions + (i + row) * tags + tag + v * LANES, sums[row][v]);
        }
}
