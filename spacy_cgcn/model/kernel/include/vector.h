/* The kernel is written in vectors of LANES floats, which x86.h or arm.h defines, and compiled
   once for each instruction set. Each output row depends on its own input row alone, and is
   computed by the same arithmetic whatever its neighbours are, so answers never depend on the
   batch. */
#pragma once
#include <math.h>
#include <stdlib.h>

#define INLINE KERNEL __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")
#define PANEL 16
#define PANEL_VECTORS (PANEL / LANES)
#define CACHE_LINE 64

typedef int32_t Ints __attribute__((vector_size(4 * LANES)));

/* Where the passages lie among the characters. */
typedef struct {
    const int32_t *starts, *lengths;
    size_t count, longest;
} Passages;

static inline size_t round_up(size_t size, size_t step) { return (size + step - 1) / step * step; }

/* Room for the next array in a block of scratch memory, starting on a cache line. */
static inline void *take(char **scratch, size_t bytes) {
    char *start = *scratch + -(uintptr_t)*scratch % CACHE_LINE;
    *scratch = start + bytes;
    return start;
}

KERNEL Floats choose(Ints condition, Floats yes, Floats no) {
    return (Floats)((condition & (Ints)yes) | (~condition & (Ints)no));
}

/* 2^x for x from -125 to 0, as 2^n times a minimax polynomial of x - n. Relative error: 3e-6. */
KERNEL Floats exp2_lanes(Floats x) {
    const Floats rounder = ALL(0x1.8p23f), n = x + rounder; /* n lies in the lowest bits. */
    const Floats r = x - (n - rounder);
    Floats sum = multiply_add(r, ALL(0.00958287f), ALL(0.05590648f));
    sum = multiply_add(sum, r, ALL(0.24024099f));
    sum = multiply_add(sum, r, ALL(0.69312419f));
    sum = multiply_add(sum, r, ALL(1.0f));
    return (Floats)((Words)sum + ((Words)n << 23));
}

KERNEL float max_of(const float *numbers, size_t padded) {
    Floats best = load(numbers);
    for (size_t i = LANES; i < padded; i += LANES) best = larger(best, load(numbers + i));
    return max_lanes(best);
}
