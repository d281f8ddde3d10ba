/* Self-attention and the output layer: from LSTM states to a score for each tag. */
#pragma once
#include "vector.h"

#define HEAD 16 /* The width of a head; narrower ones are padded with zeros. */

typedef struct {
    Matrix project;     /* (2 hidden, queries + keys + values + tags); queries come scaled */
    const float *bias;  /* (queries + keys + values + tags) */
    const float *merge; /* (values, tags): the heads' output layer times the tags' */
    size_t heads, tags; /* tags is padded to a multiple of PANEL */
} Attention;

/* The softmax's numerators over `padded` keys (HEAD, padded); returns their sum. */
AVX2 float weigh(const float *query, const float *keys, size_t length, size_t padded, float *weights) {
    for (size_t j = 0; j < padded; j += LANES) {
        __m256 even = ALL(0), odd = ALL(0);
        for (size_t k = 0; k < HEAD; k += 2) {
            even = _mm256_fmadd_ps(ALL(query[k]), _mm256_loadu_ps(keys + k * padded + j), even);
            odd = _mm256_fmadd_ps(ALL(query[k + 1]), _mm256_loadu_ps(keys + (k + 1) * padded + j), odd);
        }
        __m256 real = _mm256_cmp_ps(_mm256_setr_ps(0, 1, 2, 3, 4, 5, 6, 7), ALL(length - j), _CMP_LT_OQ);
        _mm256_storeu_ps(weights + j, _mm256_blendv_ps(ALL(-INFINITY), even + odd, real));
    }
    __m256 best = ALL(-INFINITY), total = ALL(0);
    for (size_t j = 0; j < padded; j += LANES) best = _mm256_max_ps(best, _mm256_loadu_ps(weights + j));
    best = ALL(max8(best));
    for (size_t j = 0; j < padded; j += LANES) {
        __m256 weight = exp8(_mm256_max_ps(_mm256_loadu_ps(weights + j) - best, ALL(-40.0f)));
        _mm256_storeu_ps(weights + j, weight);
        total += weight;
    }
    return sum8(total);
}

/* output (PANEL) = scale times the sum of weights[j] rows[j], for a multiple of 4 rows. */
AVX2 void mix(const float *weights, const float *rows, size_t count, size_t stride, float scale, float *output) {
    __m256 sums[4][2] = {0};
    for (size_t j = 0; j < count; j += 4)
        for (size_t part = 0; part < 4; part++)
            for (size_t half = 0; half < 2; half++)
                sums[part][half] = _mm256_fmadd_ps(ALL(weights[j + part]),
                    _mm256_loadu_ps(rows + (j + part) * stride + half * LANES), sums[part][half]);
    for (size_t half = 0; half < 2; half++)
        _mm256_storeu_ps(output + half * LANES,
                         ((sums[0][half] + sums[1][half]) + (sums[2][half] + sums[3][half])) * ALL(scale));
}

/* Replaces one head's queries in projected (length, columns) by that head's output. */
AVX2 void attend(float *projected, size_t length, size_t columns, size_t width, float *scratch) {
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
AVX2 int run_attention(const Attention *layer, const Passages *passages, const int16_t *states, float *emissions) {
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
