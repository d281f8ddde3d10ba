/* One direction of the LSTM, over several passages at a time. */
#pragma once
#include "vector.h"

#define SLOTS 16

typedef struct {
    Matrix gates;          /* (inputs + hidden, 4 hidden), in torch's order of gates */
    const uint16_t *table; /* (rows, 4 hidden) float16: features already multiplied out */
    const int32_t *rows;   /* (characters, n_rows): the table's rows to add at each character */
    size_t n_rows;
    const int16_t *inputs; /* (characters, inputs): the other features */
    int leftward;
} Lstm;

/* Lambert's continued fraction, cut where it reaches 1. The error is under 1e-4, about one step
   of the int16 states. */
AVX2 __m256 tanh8(__m256 x) {
    x = _mm256_min_ps(_mm256_max_ps(x, ALL(-4.97f)), ALL(4.97f));
    __m256 square = x * x;
    __m256 above = _mm256_fmadd_ps(square + ALL(378.0f), square, ALL(17325.0f));
    __m256 below = _mm256_fmadd_ps(square, ALL(28.0f), ALL(3150.0f));
    below = _mm256_fmadd_ps(below, square, ALL(62370.0f));
    return x * _mm256_fmadd_ps(above, square, ALL(135135.0f)) / _mm256_fmadd_ps(below, square, ALL(135135.0f));
}

/* sigmoid x = (1 + tanh x/2) / 2; the weights of these gates come halved. */
AVX2 __m256 gate8(const float *tanhs) { return _mm256_fmadd_ps(_mm256_loadu_ps(tanhs), ALL(0.5f), ALL(0.5f)); }

AVX2 void add_table_rows(const Lstm *lstm, size_t position, float *gates) {
    const size_t width = lstm->gates.columns;
    for (size_t feature = 0; feature < lstm->n_rows; feature++) {
        const uint16_t *row = lstm->table + width * lstm->rows[position * lstm->n_rows + feature];
        for (size_t i = 0; i < width; i += LANES)
            _mm256_storeu_ps(gates + i, _mm256_loadu_ps(gates + i) +
                                            _mm256_cvtph_ps(_mm_loadu_si128((const __m128i *)(row + i))));
    }
}

/* Short loops of independent work let the CPU overlap the long chains that end in a division. */
AVX2 void update_cell(float *gates, size_t hidden, float *cell, int16_t *state) {
    for (size_t i = 0; i < 4 * hidden; i += LANES)
        _mm256_storeu_ps(gates + i, tanh8(_mm256_loadu_ps(gates + i)));
    for (size_t i = 0; i < hidden; i += LANES) {
        __m256 fresh = gate8(gates + i) * _mm256_loadu_ps(gates + 2 * hidden + i);
        _mm256_storeu_ps(cell + i, _mm256_fmadd_ps(gate8(gates + hidden + i), _mm256_loadu_ps(cell + i), fresh));
    }
    for (size_t i = 0; i < hidden; i += LANES) {
        __m256i output = _mm256_cvtps_epi32(gate8(gates + 3 * hidden + i) * ALL(ONE) * tanh8(_mm256_loadu_ps(cell + i)));
        _mm_storeu_si128((__m128i *)(state + i),
                         _mm_packs_epi32(_mm256_castsi256_si128(output), _mm256_extracti128_si256(output, 1)));
    }
}

/* Writes this direction's half of states (characters, 2 hidden). Returns 0 if out of memory. */
AVX2 int run_lstm(const Lstm *lstm, const Passages *passages, int16_t *states) {
    const size_t depth = lstm->gates.depth, hidden = lstm->gates.columns / 4, inputs = depth - hidden;
    float *gates = malloc(SLOTS * (5 * hidden * sizeof(float) + depth * sizeof(int16_t)));
    if (!gates) return 0;
    float *cells = gates + SLOTS * 4 * hidden;
    int16_t *joined = (int16_t *)(cells + SLOTS * hidden); /* (SLOTS, inputs + hidden) */
    size_t position[SLOTS], remaining[SLOTS], busy = 0, next = 0;
    while (busy || next < passages->count) {
        /* A slot that has finished takes the next passage, so nothing is padded or sorted. */
        for (; busy < SLOTS && next < passages->count; busy++, next++) {
            remaining[busy] = passages->lengths[next];
            position[busy] = passages->starts[next] + (lstm->leftward ? remaining[busy] - 1 : 0);
            memset(cells + busy * hidden, 0, hidden * sizeof(float));
            memset(joined + busy * depth, 0, depth * sizeof(int16_t));
        }
        for (size_t slot = 0; slot < busy; slot++)
            memcpy(joined + slot * depth, lstm->inputs + position[slot] * inputs, inputs * sizeof(int16_t));
        multiply(&lstm->gates, joined, busy, gates);
        for (size_t slot = busy; slot--;) {
            int16_t *state = joined + slot * depth + inputs;
            add_table_rows(lstm, position[slot], gates + slot * 4 * hidden);
            update_cell(gates + slot * 4 * hidden, hidden, cells + slot * hidden, state);
            memcpy(states + (2 * position[slot] + lstm->leftward) * hidden, state, hidden * sizeof(int16_t));
            position[slot] += lstm->leftward ? -1 : 1;
            if (--remaining[slot] == 0 && slot != --busy) {
                position[slot] = position[busy];
                remaining[slot] = remaining[busy];
                memcpy(cells + slot * hidden, cells + busy * hidden, hidden * sizeof(float));
                memcpy(state, joined + busy * depth + inputs, hidden * sizeof(int16_t));
            }
        }
    }
    free(gates);
    return 1;
}
