/* One direction of the LSTM, over several passages at a time. */
#pragma once
#include "inputs.h"

#define SLOTS MOST_ROWS

typedef int16_t Shorts __attribute__((vector_size(4 * LANES)));

typedef struct {
    const Matrix *recurrent; /* (hidden rounded up to DEPTH_STEP, 4 hidden), in torch's order of gates */
    const Inputs *inputs;
    const uint32_t *numbers; /* (characters): each one's row of products */
    const float *products;   /* (rows, 4 hidden) */
    int leftward;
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

KERNEL const int16_t *folded_row(const Lstm *lstm, size_t feature, size_t position) {
    const Folded *folded = lstm->inputs->folded + feature;
    return folded->table + (2 * (size_t)folded->ids[position] + lstm->leftward) * lstm->recurrent->columns;
}

/* What open_gates will read. `rows` has room for SLOTS (MOST_FEATURES + 2). */
KERNEL Wanted rows_wanted(const Lstm *lstm, const size_t *positions, size_t busy, const void **rows) {
    const size_t width = lstm->recurrent->columns;
    Wanted wanted = {rows, rows};
    while (busy--) {
        for (size_t f = 0; f < lstm->inputs->n_folded; f++) *wanted.end++ = folded_row(lstm, f, positions[busy]);
        const size_t number = lstm->numbers[positions[busy]];
        for (size_t i = 0; number && i < width; i += width / 2) *wanted.end++ = lstm->products + number * width + i;
    }
    return wanted;
}

/* Adds the inputs at `position` to the gates, and takes the tanh. */
INLINE void open_gates(const Lstm *lstm, const size_t n_folded, size_t position, float *gates) {
    const size_t width = lstm->recurrent->columns, half = width / 2;
    const int16_t *rows[MOST_FEATURES];
    for (size_t f = 0; f < n_folded; f++) rows[f] = folded_row(lstm, f, position);
    const float *scales = lstm->inputs->scales + lstm->leftward * width;
    const float *dense = lstm->products + lstm->numbers[position] * width;
    for (size_t i = 0; i < half; i += LANES) {
        Shorts sum = {0}, row;
        for (size_t f = 0; f < n_folded; f++) memcpy(&row, rows[f] + 2 * i, sizeof row), sum += row;
        const Words halves[] = {(Words)sum << 16, (Words)sum & 0xFFFF0000};
        UNROLL for (size_t side = 0; side < 2; side++) {
            const size_t at = side * half + i;
            const Floats folded = __builtin_convertvector((Ints)halves[side], Floats);
            store(gates + at, multiply_add(folded, load(scales + at), load(gates + at) + load(dense + at)));
        }
    }
    for (size_t i = 0; i < width; i += LANES) store(gates + i, tanh_lanes(load(gates + i)));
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

static inline size_t lstm_scratch(size_t hidden) {
    return SLOTS * (5 * hidden * sizeof(float) + round_up(hidden, DEPTH_STEP) * sizeof(int16_t)) + 3 * CACHE_LINE;
}

/* Writes this direction's half of states (characters, 2 hidden). */
KERNEL void run_lstm(const Lstm *lstm, const Passages *passages, int16_t *states, char *scratch) {
    const size_t hidden = lstm->recurrent->columns / 4, depth = lstm->recurrent->depth;
    const int leftward = lstm->leftward;
    float *gates = take(&scratch, SLOTS * 4 * hidden * sizeof(float));
    float *cells = take(&scratch, SLOTS * hidden * sizeof(float));
    int16_t *latest = take(&scratch, SLOTS * depth * sizeof(int16_t));
    size_t position[SLOTS], remaining[SLOTS], busy = 0, next = 0;
    const void *rows[SLOTS * (MOST_FEATURES + 2)];
    while (busy || next < passages->count) {
        /* A slot that has finished takes the next passage, so nothing is padded. */
        for (; busy < SLOTS && next < passages->count; busy++, next++) {
            remaining[busy] = passages->lengths[next];
            position[busy] = passages->starts[next] + (leftward ? remaining[busy] - 1 : 0);
            memset(cells + busy * hidden, 0, hidden * sizeof(float));
            memset(latest + busy * depth, 0, depth * sizeof(int16_t));
        }
        multiply(lstm->recurrent, latest, busy, gates, rows_wanted(lstm, position, busy, rows));
        for (size_t slot = busy; slot--;) {
            const size_t at = position[slot];
            int16_t *state = latest + slot * depth, *kept = states + (2 * at + leftward) * hidden;
            float *own = gates + slot * 4 * hidden;
            for (size_t i = 0; i < hidden; i += CACHE_LINE / 2) __builtin_prefetch(kept + i, 1);
            if (lstm->inputs->n_folded == 6) open_gates(lstm, 6, at, own); /* The usual case, unrolled */
            else open_gates(lstm, lstm->inputs->n_folded, at, own);
            update_cell(own, hidden, cells + slot * hidden, state);
            memcpy(kept, state, hidden * sizeof(int16_t));
            position[slot] += leftward ? -1 : 1;
            if (!--remaining[slot] && slot != --busy) {
                position[slot] = position[busy];
                remaining[slot] = remaining[busy];
                memcpy(cells + slot * hidden, cells + busy * hidden, hidden * sizeof(float));
                memcpy(state, latest + busy * depth, hidden * sizeof(int16_t));
            }
        }
    }
}
