/* The embeddings and the BiLSTM, over several passages at a time. */
#pragma once
#include "matrix.h"

#define SLOTS MOST_ROWS
#define MOST_FEATURES 8
#define LOOK_AHEAD 8 /* characters */

/* A table that is already multiplied out to the gates: (ids, 2 directions, 4 hidden) in float16. */
typedef struct {
    const int32_t *ids; /* (characters) */
    const uint16_t *table;
} Folded;

/* A table (ids, width) whose row is added to the LSTM's inputs from `column` on. */
typedef struct {
    const int32_t *ids; /* (characters) */
    const int16_t *table;
    size_t width, column;
} Dense;

typedef struct {
    Matrix gates[2]; /* Rightward and leftward: (inputs + hidden, 4 hidden), in torch's order of gates */
    Folded folded[MOST_FEATURES];
    Dense dense[MOST_FEATURES];
    size_t n_folded, n_dense, inputs, hidden;
} Lstm;

/* A minimax rational function, cut where it reaches 1. The error is under 6e-5, half a step of
   the int16 states. */
KERNEL Floats tanh_lanes(Floats x) {
    x = smaller(larger(x, ALL(-5.2f)), ALL(5.2f));
    const Floats square = x * x;
    const Floats above = multiply_add(multiply_add(square, ALL(0.05109339f), ALL(8.122686f)), square, ALL(80.36857f));
    return x * above / multiply_add(square + ALL(34.86517f), square, ALL(80.38741f));
}

/* sigmoid x = (1 + tanh x/2) / 2; the weights of these gates come halved. */
KERNEL Floats gate(const float *tanhs) { return multiply_add(load(tanhs), ALL(0.5f), ALL(0.5f)); }

/* Fills inputs (characters, inputs). */
KERNEL void embed(const Lstm *lstm, size_t characters, int16_t *inputs) {
    memset(inputs, 0, characters * lstm->inputs * sizeof(int16_t));
    for (size_t at = 0; at < characters; at++)
        for (const Dense *feature = lstm->dense; feature < lstm->dense + lstm->n_dense; feature++) {
            const size_t width = feature->width, ahead = at + LOOK_AHEAD < characters ? at + LOOK_AHEAD : at;
            for (size_t i = 0; i < width; i += CACHE_LINE / 2)
                __builtin_prefetch(feature->table + feature->ids[ahead] * width + i);
            const int16_t *restrict row = feature->table + feature->ids[at] * width;
            int16_t *restrict sums = inputs + at * lstm->inputs + feature->column;
            for (size_t i = 0; i < width; i++) sums[i] += row[i];
        }
}

/* Adds the folded rows at `position` and takes the tanh, fetching those at `next` meanwhile. */
INLINE void open_gates(const Lstm *lstm, const size_t n_folded, int leftward, size_t position, size_t next,
                       float *gates) {
    const size_t width = 4 * lstm->hidden;
    const uint16_t *rows[MOST_FEATURES], *coming[MOST_FEATURES];
    for (size_t f = 0; f < n_folded; f++) {
        const Folded *feature = lstm->folded + f;
        rows[f] = feature->table + (2 * (size_t)feature->ids[position] + leftward) * width;
        coming[f] = feature->table + (2 * (size_t)feature->ids[next] + leftward) * width;
    }
    for (size_t line = 0; line < width; line += CACHE_LINE / 2) {
        for (size_t f = 0; f < n_folded; f++) __builtin_prefetch(coming[f] + line, 0, 2);
        UNROLL for (size_t i = 0; i < CACHE_LINE / 2; i += LANES) {
            Floats sum = load(gates + line + i);
            for (size_t f = 0; f < n_folded; f++) sum += load_halves(rows[f] + line + i);
            store(gates + line + i, tanh_lanes(sum));
        }
    }
}

/* Short loops of independent work let the CPU overlap the long chains that end in a division. */
KERNEL void update_cell(const float *gates, size_t hidden, float *cell, int16_t *state) {
    for (size_t i = 0; i < hidden; i += LANES) {
        Floats fresh = gate(gates + i) * load(gates + 2 * hidden + i);
        store(cell + i, multiply_add(gate(gates + hidden + i), load(cell + i), fresh));
    }
    for (size_t i = 0; i < hidden; i += LANES) {
        Floats output = multiply_add(load(gates + 3 * hidden + i), ALL(ONE / 2), ALL(ONE / 2));
        store_int16(state + i, output * tanh_lanes(load(cell + i)));
    }
}

static inline size_t lstm_scratch(const Lstm *lstm) {
    return SLOTS * (5 * lstm->hidden * sizeof(float) + lstm->gates->depth * sizeof(int16_t)) + 3 * CACHE_LINE;
}

/* Writes one direction's half of states (characters, 2 hidden). */
KERNEL void run_lstm(const Lstm *lstm, int leftward, const Passages *passages, const int16_t *embedded,
                     int16_t *states, char *scratch) {
    const size_t hidden = lstm->hidden, inputs = lstm->inputs, depth = inputs + hidden;
    float *gates = take(&scratch, SLOTS * 4 * hidden * sizeof(float));
    float *cells = take(&scratch, SLOTS * hidden * sizeof(float));
    int16_t *joined = take(&scratch, SLOTS * depth * sizeof(int16_t)); /* (SLOTS, inputs + hidden) */
    size_t position[SLOTS], remaining[SLOTS], busy = 0, next = 0;
    while (busy || next < passages->count) {
        /* A slot that has finished takes the next passage, so nothing is padded. */
        for (; busy < SLOTS && next < passages->count; busy++, next++) {
            remaining[busy] = passages->lengths[next];
            position[busy] = passages->starts[next] + (leftward ? remaining[busy] - 1 : 0);
            memset(cells + busy * hidden, 0, hidden * sizeof(float));
            memset(joined + busy * depth, 0, depth * sizeof(int16_t));
        }
        for (size_t slot = 0; slot < busy; slot++)
            memcpy(joined + slot * depth, embedded + position[slot] * inputs, inputs * sizeof(int16_t));
        multiply(lstm->gates + leftward, joined, busy, gates);
        for (size_t slot = busy; slot--;) {
            const size_t at = position[slot], then = --remaining[slot] ? at + (leftward ? -1 : 1) : at;
            int16_t *state = joined + slot * depth + inputs;
            float *own = gates + slot * 4 * hidden;
            for (size_t i = 0; i < inputs; i += CACHE_LINE / 2) __builtin_prefetch(embedded + then * inputs + i);
            if (lstm->n_folded == 2) open_gates(lstm, 2, leftward, at, then, own); /* The usual case, unrolled */
            else open_gates(lstm, lstm->n_folded, leftward, at, then, own);
            update_cell(own, hidden, cells + slot * hidden, state);
            memcpy(states + (2 * at + leftward) * hidden, state, hidden * sizeof(int16_t));
            position[slot] = then;
            if (!remaining[slot] && slot != --busy) {
                position[slot] = position[busy];
                remaining[slot] = remaining[busy];
                memcpy(cells + slot * hidden, cells + busy * hidden, hidden * sizeof(float));
                memcpy(state, joined + busy * depth + inputs, hidden * sizeof(int16_t));
            }
        }
    }
}
