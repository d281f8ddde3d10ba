/* Viterbi and span probabilities for one passage, over the legal transitions alone.

   Tags are in the order B (one per label), O, S, E, M. Any closing tag (O, S, E) may be followed
   by any opening one (B, O, S): a dense block with `side` rows and columns. All other transitions
   stay within a label, from B or M to E or M. */
#pragma once
#include "vector.h"

#define LOG2_E 1.44269504f
#define DOUBLE_LANES (LANES / 2)

enum { B_TO_E, M_TO_E, B_TO_M, M_TO_M };

/* Padding scores -inf, and weighs 0. */
typedef struct {
    const float *block;          /* (side, wide): from closing, to opening */
    const float *inner;          /* (4, labels), in the order above */
    const float *ends;           /* (2, padded): scores for coming first and last */
    const float *barred;         /* (8, padded): 0 or -inf, for each value of the permission bits */
    const double *block_weights; /* (2, side, wide): exp(block), and its transpose */
    const double *inner_weights; /* (4, labels): exp(inner) */
    size_t labels, side, wide, padded;
} Crf;

/* after (tags) = the best score with which each tag can follow before (tags) */
KERNEL void extend_best(const Crf *crf, const float *restrict before, float *restrict after) {
    const size_t n = crf->labels, side = crf->side, wide = crf->wide;
    for (size_t to = 0; to < side; to += LANES) {
        Floats even = ALL(before[n]) + load(crf->block + to), odd = even;
        for (size_t from = 1; from < side; from += 2) {
            odd = larger(odd, ALL(before[n + from]) + load(crf->block + from * wide + to));
            even = larger(even, ALL(before[n + from + 1]) + load(crf->block + (from + 1) * wide + to));
        }
        store(after + to, larger(even, odd));
    }
    const float *inner = crf->inner, *middles = before + side + n;
    for (size_t kind = B_TO_E, to = side; kind <= B_TO_M; kind += 2, to += n)
        for (size_t l = 0; l < n; l++) {
            const float begun = before[l] + inner[kind * n + l], gone_on = middles[l] + inner[(kind + 1) * n + l];
            after[to + l] = gone_on > begun ? gone_on : begun;
        }
}

/* The closing tag that scores best, with transitions[tag * stride] added. */
KERNEL size_t best_closing(const Crf *crf, const float *best, const float *transitions, size_t stride) {
    size_t chosen = 0;
    float top = -INFINITY;
    for (size_t from = 0; from < crf->side; from++) {
        const float score = best[crf->labels + from] + transitions[from * stride];
        if (score > top) top = score, chosen = from;
    }
    return crf->labels + chosen;
}

/* `best` has room for (length, padded). */
KERNEL void find_best_path(const Crf *crf, const float *scores, size_t length, float *best, int32_t *path) {
    const size_t n = crf->labels, side = crf->side, padded = crf->padded;
    const float nothing = 0;
    memcpy(best, scores, padded * sizeof(float));
    for (size_t t = 1; t < length; t++) {
        float *row = best + t * padded;
        extend_best(crf, row - padded, row);
        for (size_t i = 0; i < side + 2 * n; i++) row[i] += scores[t * padded + i];
    }
    size_t tag = path[length - 1] = best_closing(crf, best + (length - 1) * padded, &nothing, 0);
    for (size_t t = length - 1; t--; path[t] = tag) {
        const float *row = best + t * padded;
        if (tag < side) {
            tag = best_closing(crf, row, crf->block + tag, crf->wide);
        } else {
            const size_t l = (tag - side) % n, middle = side + n + l;
            const float *inner = crf->inner + (tag < side + n ? B_TO_E : B_TO_M) * n + l;
            tag = row[middle] + inner[n] > row[l] + inner[0] ? middle : l;
        }
    }
}

/* Replaces scores by exp(score - best score), with 0 for a barred tag. */
KERNEL void exponentiate(float *scores, size_t padded) {
    const Floats best = ALL(max_of(scores, padded));
    for (size_t i = 0; i < padded; i += LANES) {
        const Floats score = load(scores + i), power = larger((score - best) * ALL(LOG2_E), ALL(-115.0f));
        store(scores + i, choose((Ints)(score > ALL(-INFINITY)), exp2_lanes(power), ALL(0)));
    }
}

/* after (side, rounded up to LANES) = before (side) times block (side, wide) */
KERNEL void cross_block(const Crf *crf, const double *block, const double *before, double *after) {
    const size_t side = crf->side, wide = crf->wide;
    for (size_t to = 0; to < side; to += LANES) {
        Doubles sums[2][2];
        UNROLL for (size_t v = 0; v < 2; v++) {
            sums[0][v] = ALL_DOUBLES(0);
            sums[1][v] = ALL_DOUBLES(before[0]) * load_doubles(block + to + v * DOUBLE_LANES);
        }
        for (size_t from = 1; from < side; from += 2)
            UNROLL for (size_t i = 0; i < 2; i++)
                UNROLL for (size_t v = 0; v < 2; v++)
                    sums[i][v] = multiply_add_doubles(ALL_DOUBLES(before[from + i]),
                        load_doubles(block + (from + i) * wide + to + v * DOUBLE_LANES), sums[i][v]);
        UNROLL for (size_t v = 0; v < 2; v++) store_doubles(after + to + v * DOUBLE_LANES, sums[0][v] + sums[1][v]);
    }
}

KERNEL void step_forward(const Crf *crf, const double *restrict before, double *restrict after) {
    const size_t n = crf->labels, side = crf->side;
    const double *inner = crf->inner_weights, *middles = before + side + n;
    cross_block(crf, crf->block_weights, before + n, after);
    for (size_t kind = B_TO_E, to = side; kind <= B_TO_M; kind += 2, to += n)
        for (size_t l = 0; l < n; l++)
            after[to + l] = before[l] * inner[kind * n + l] + middles[l] * inner[(kind + 1) * n + l];
}

KERNEL void step_backward(const Crf *crf, const double *restrict after, double *restrict before) {
    const size_t n = crf->labels, side = crf->side;
    const double *inner = crf->inner_weights, *ends = after + side, *middles = ends + n;
    cross_block(crf, crf->block_weights + side * crf->wide, after, before + n);
    for (size_t kind = B_TO_E, from = 0; kind <= M_TO_E; kind++, from += side + n)
        for (size_t l = 0; l < n; l++)
            before[from + l] = ends[l] * inner[kind * n + l] + middles[l] * inner[(kind + 2) * n + l];
}

/* Forward-backward with rescaling, keeping only what lies on the path. Each entity's probability
   goes to the place of its last character. */
KERNEL void find_confidences(const Crf *crf, const float *weights, const int32_t *path, size_t length,
                             float *confidences, char *scratch) {
    const size_t n = crf->labels, side = crf->side, padded = crf->padded;
    size_t first = 0; /* Nothing before the first entity needs the backward sums. */
    while (first < length && (size_t)path[first] == n) first++;
    if (first == length) return;
    double *sums = take(&scratch, (padded + PANEL) * sizeof(double)), *next = take(&scratch, padded * sizeof(double));
    double *scales = take(&scratch, length * sizeof(double)), *entity = take(&scratch, length * sizeof(double));
    for (size_t i = 0; i < padded; i++) next[i] = 1;
    for (size_t t = 0; t < length; t++) {
        /* Each step is scaled by the last one's total, which keeps the division off the critical path. */
        const double scale = t ? scales[t - 1] : 1;
        if (t) step_forward(crf, sums, next);
        for (size_t i = 0; i < padded; i++) sums[i] = next[i] * (weights[t * padded + i] * scale);
        Doubles totals = ALL_DOUBLES(0);
        for (size_t i = 0; i < padded; i += DOUBLE_LANES) totals += load_doubles(sums + i);
        double total = 0;
        for (size_t lane = 0; lane < DOUBLE_LANES; lane++) total += totals[lane];
        scales[t] = 1 / total;
        const size_t tag = path[t];
        if (t && tag >= side) {
            const size_t kind = (tag < side + n ? B_TO_E : B_TO_M) + ((size_t)path[t - 1] >= n);
            const double transition = crf->inner_weights[kind * n + (tag - side) % n];
            entity[t] = entity[t - 1] * transition * weights[t * padded + tag] * scales[t];
        } else {
            entity[t] = sums[tag] * scales[t];
        }
    }
    for (size_t i = 0; i < padded; i++) sums[i] = 1;
    for (size_t t = length; t-- > first;) {
        const double probability = entity[t] * sums[path[t]];
        confidences[t] = probability > 0 ? (probability < 1 ? probability : 1) : 0;
        for (size_t i = 0; i < padded; i++) next[i] = sums[i] * (weights[t * padded + i] * scales[t]);
        step_backward(crf, next, sums);
    }
}

static inline size_t crf_scratch(const Crf *crf, size_t longest) {
    return (longest + 3) * (crf->padded + 4) * sizeof(double) + 4 * CACHE_LINE;
}

/* Fills path and confidences (length), using up scores (length, padded). */
KERNEL void run_crf(const Crf *crf, float *scores, const uint8_t *permissions, size_t length, int32_t *path,
                    float *confidences, char *scratch) {
    const size_t padded = crf->padded;
    for (size_t t = 0; t < length; t++)
        for (size_t i = 0; i < padded; i += LANES)
            store(scores + t * padded + i,
                  load(scores + t * padded + i) + load(crf->barred + permissions[t] * padded + i));
    for (size_t i = 0; i < padded; i++) scores[i] += crf->ends[i];
    for (size_t i = 0; i < padded; i++) scores[(length - 1) * padded + i] += crf->ends[padded + i];
    char *reused = scratch;
    find_best_path(crf, scores, length, take(&reused, length * padded * sizeof(float)), path);
    for (size_t t = 0; t < length; t++) exponentiate(scores + t * padded, padded);
    find_confidences(crf, scores, path, length, confidences, scratch);
}
