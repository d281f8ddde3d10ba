/* Self-attention and the output layer: from LSTM states to a score for each tag. */
#pragma once
#include "matrix.h"

#define HEAD 16 /* The width of a head; narrower ones are padded with zeros. */

static const float LANE_NUMBERS[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

typedef struct {
    Matrix project;     /* (2 hidden, queries + keys + values + tags); queries come scaled */
    const float *bias;  /* (queries + keys + values + tags) */
    const float *merge; /* (values, tags): the heads' output layer times the tags' */
    size_t heads, tags; /* tags is padded to a multiple of PANEL */
} Attention;

/* The softmax's numerators over `padded` keys (HEAD, padded); returns their sum. */
KERNEL float weigh(const float *query, const float *keys, size_t length, size_t padded, float *weights) {
    for (size_t j = 0; j < padded; j += LANES) {
        Floats even = ALL(0), odd = ALL(0);
        for (size_t k = 0; k < HEAD; k += 2) {
            even = multiply_add(ALL(query[k]), load(keys + k * padded + j), even);
            odd = multiply_add(ALL(query[k + 1]), load(keys + (k + 1) * padded + j), odd);
        }
        store(weights + j, choose(load(LANE_NUMBERS) < ALL(length - j), even + odd, ALL(-INFINITY)));
    }
    Floats best = ALL(-INFINITY), total = ALL(0);
    for (size_t j = 0; j < padded; j += LANES) best = larger(best, load(weights + j));
    best = ALL(max_lanes(best));
    for (size_t j = 0; j < padded; j += LANES) {
        Floats weight = exp_lanes(larger(load(weights + j) - best, ALL(-40.0f)));
        store(weights + j, weight);
        total += weight;
    }
    return sum_lanes(total);
}

/* output (PANEL) = scale times the sum of weights[j] rows[j], for a multiple of 4 rows. */
KERNEL void mix(const float *weights, const float *rows, size_t count, size_t stride, float scale, float *output) {
    Floats sums[4][PANEL_VECTORS] = {0};
    for (size_t j = 0; j < count; j += 4)
        for (size_t part = 0; part < 4; part++)
            for (size_t v = 0; v < PANEL_VECTORS; v++)
                sums[part][v] = multiply_add(ALL(weights[j + part]),
                    load(rows + (j + part) * stride + v * LANES), sums[part][v]);
    for (size_t v = 0; v < PANEL_VECTORS; v++)
        store(output + v * LANES,
                         ((sums[0][v] + sums[1][v]) + (sums[2][v] + sums[3][v])) * ALL(scale));
}

/* Replaces one head's queries in projected (length, columns) by that head's output. */
KERNEL void attend(float *projected, size_t length, size_t columns, size_t width, float *scratch) {
    const size_t padded = (length + LANES - 1) / LANES * LANES;
    float *keys = scratch, *values = keys + HEAD * padded, *weights = values + HEAD * padded;
    memset(scratch, 0, 2 * HEAD * padded * sizeof(float));
    for (size_t j = 0; j < length; j++) {
        for (size_t k = 0; k < HEAD; k++) keys[k * padded + j] = projected[j * columns + width + k];
        memcpy(values + j * HEAD, projected + j * columns + 2 * width, HEAD * sizeof(float));
    }
    for (size_t i = 0; i < length; i++) {
        float total = weigh(projected + i * columns, keys, length, padded, weights);
        mix(weights, values, padded, HEAD, 1 / total, projected + i * columns);
    }
}

/* states (characters, 2 hidden) to emissions (characters, tags). Returns 0 if out of memory. */
KERNEL int run_attention(const Attention *layer, const Passages *passages, const int16_t *states, float *emissions) {
    const size_t columns = layer->project.columns, width = layer->heads * HEAD, tags = layer->tags;
    float *projected = malloc((passages->longest + LANES) * (columns + 2 * HEAD + 1) * sizeof(float));
    if (!projected) return 0;
    for (size_t passage = 0; passage < passages->count; passage++) {
        const size_t start = passages->starts[passage], length = passages->lengths[passage];
        multiply(&layer->project, states + start * layer->project.depth, length, projected);
        for (size_t i = 0; i < length; i++)
            for (size_t c = 0; c < columns; c++) projected[i * columns + c] += layer->bias[c];
        for (size_t head = 0; head < layer->heads; head++)
            attend(projected + head * HEAD, length, columns, width, projected + length * columns);
        for (size_t i = 0; i < length; i++) {
            float *row = projected + i * columns, *scores = emissions + (start + i) * tags;
            for (size_t c = 0; c < tags; c += PANEL) mix(row, layer->merge + c, width, tags, 1, scores + c);
            for (size_t c = 0; c < tags; c++) scores[c] += row[3 * width + c];
        }
    }
    free(projected);
    return 1;
}
