/* One direction of the LSTM, over several passages at a time. */
#pragma once
#include "matrix.h"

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
KERNEL Floats tanh_lanes(Floats x) {
    x = smaller(larger(x, ALL(-4.97f)), ALL(4.97f));
    Floats square = x * x;
    Floats above = multiply_add(square + ALL(378.0f), square, ALL(17325.0f));
    Floats below = multiply_add(square, ALL(28.0f), ALL(3150.0f));
    below = multiply_add(below, square, ALL(62370.0f));
    return x * multiply_add(above, square, ALL(135135.0f)) / multiply_add(below, square, ALL(135135.0f));
}

/* sigmoid x = (1 + tanh x/2) / 2; the weights of these gates come halved. */
KERNEL Floats gate(const float *tanhs) { return multiply_add(load(tanhs), ALL(0.5f), ALL(0.5f)); }

KERNEL void add_table_rows(const Lstm *lstm, size_t position, float *gates) {
    const size_t width = lstm->gates.columns;
    for (size_t feature = 0; feature < lstm->n_rows; feature++) {
        const uint16_t *row = lstm->table + width * lstm->rows[position * lstm->n_rows + feature];
        for (size_t i = 0; i < width; i += LANES)
            store(gates + i, load(gates + i) + load_halves(row + i));
    }
}

/* Short loops of independent work let the CPU overlap the long chains that end in a division. */
KERNEL void update_cell(float *gates, size_t hidden, float *cell, int16_t *state) {
    for (size_t i = 0; i < 4 * hidden; i += LANES)
        store(gates + i, tanh_lanes(load(gates + i)));
    for (size_t i = 0; i < hidden; i += LANES) {
        Floats fresh = gate(gates + i) * load(gates + 2 * hidden + i);
        store(cell + i, multiply_add(gate(gates + hidden + i), load(cell + i), fresh));
    }
    for (size_t i = 0; i < hidden; i += LANES)
        store_int16(state + i, gate(gates + 3 * hidden + i) * ALL(ONE) * tanh_lanes(load(cell + i)));
}

/* Writes this direction's half of states (characters, 2 hidden). Returns 0 if out of memory. */
KERNEL int run_lstm(const Lstm *lstm, const Passages *passages, int16_t *states) {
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
