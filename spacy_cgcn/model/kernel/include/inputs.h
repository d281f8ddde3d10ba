/* What the features add to the LSTM's gates. Most rows of their tables come folded, that is,
   already multiplied by the LSTM's input weights; only rare words are multiplied here. */
#pragma once
#include "matrix.h"

#define MOST_FEATURES 12

/* (ids, 2 directions, 2 hidden, 2): gate i lies beside gate i + 2 hidden. */
typedef struct {
    const int32_t *ids; /* (characters) */
    const int16_t *table;
} Folded;

/* (ids, width): the row is added to the LSTM's inputs from `column` on. Id 0 adds nothing. */
typedef struct {
    const int32_t *ids; /* (characters) */
    const int16_t *table;
    size_t width, column;
} Dense;

typedef struct {
    Matrix weights[2];   /* Rightward and leftward: (inputs, 4 hidden) */
    const float *scales; /* (2, 4 hidden), for a sum of folded rows in the upper half of an int32 */
    Folded folded[MOST_FEATURES];
    Dense dense[MOST_FEATURES];
    size_t n_folded, n_dense;
} Inputs;

/* Numbers the characters that have a dense row from 1, and the others 0. Returns how many have. */
KERNEL size_t number_dense(const Inputs *inputs, size_t characters, uint32_t *numbers) {
    size_t count = 0;
    for (size_t at = 0; at < characters; at++) {
        int32_t any = 0;
        for (size_t f = 0; f < inputs->n_dense; f++) any |= inputs->dense[f].ids[at];
        numbers[at] = any ? ++count : 0;
    }
    return count;
}

/* Fills embedded (numbered characters, inputs), which comes zeroed. */
KERNEL void embed(const Inputs *inputs, size_t characters, const uint32_t *numbers, int16_t *embedded) {
    for (size_t at = 0; at < characters; at++)
        for (const Dense *feature = inputs->dense; numbers[at] && feature < inputs->dense + inputs->n_dense; feature++) {
            const size_t width = feature->ids[at] ? feature->width : 0;
            const int16_t *restrict row = feature->table + feature->ids[at] * width;
            int16_t *restrict sums = embedded + (numbers[at] - 1) * inputs->weights->depth + feature->column;
            for (size_t i = 0; i < width; i++) sums[i] += row[i];
        }
}

/* Fills products (1 + count, 4 hidden), whose first row is for the characters numbered 0. */
KERNEL void multiply_dense(const Matrix *weights, const int16_t *embedded, size_t count, float *products) {
    memset(products, 0, weights->columns * sizeof(float));
    multiply_all(weights, embedded, count, products + weights->columns);
}
