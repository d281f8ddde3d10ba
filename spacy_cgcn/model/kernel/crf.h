/* Viterbi and span probabilities. Tag 0 is O; tags 4l + 1 to 4l + 4 are label l's B, M, E, S. */
#pragma once
#include "vector.h"

/* Rows are `padded` long. Illegal moves and padding score -inf, and weigh 0. */
typedef struct {
    const float *between;    /* (tags, padded): from, to */
    const float *ends;       /* (2, padded): scores for coming first and last */
    const float *barred;     /* (8, padded): 0 or -inf, for each value of the permission bits */
    const double *weights;   /* (2, tags, padded): exp(between), and its transpose */
    size_t tags, padded;
} Crf;

KERNEL void find_best_path(const Crf *crf, const float *scores, size_t length, float *best, int32_t *path) {
    const size_t padded = crf->padded;
    memcpy(best, scores, padded * sizeof(float));
    for (size_t t = 1; t < length; t++)
        for (size_t to = 0; to < padded; to += PANEL) {
            Floats top[PANEL_VECTORS];
            for (size_t v = 0; v < PANEL_VECTORS; v++) top[v] = ALL(-INFINITY);
            for (size_t from = 0; from < crf->tags; from++)
                for (size_t v = 0; v < PANEL_VECTORS; v++)
                    top[v] = larger(top[v], ALL(best[(t - 1) * padded + from]) +
                                                load(crf->between + from * padded + to + v * LANES));
            for (size_t v = 0, at = t * padded + to; v < PANEL_VECTORS; v++, at += LANES)
                store(best + at, top[v] + load(scores + at));
        }
    for (size_t t = length; t--;) {
        float top = -INFINITY;
        path[t] = 0;
        for (size_t tag = 0; tag < crf->tags; tag++) {
            float score = best[t * padded + tag] + (t + 1 < length ? crf->between[tag * padded + path[t + 1]] : 0);
            if (score > top) top = score, path[t] = tag;
        }
    }
}

/* Replaces scores by exp(score - best score), with 0 for a barred tag. */
KERNEL void exponentiate(float *scores, size_t padded) {
    Floats best = ALL(-INFINITY);
    for (size_t i = 0; i < padded; i += LANES) best = larger(best, load(scores + i));
    best = ALL(max_lanes(best));
    for (size_t i = 0; i < padded; i += LANES) {
        Floats score = load(scores + i);
        store(scores + i, choose(score > ALL(-INFINITY), exp_lanes(score - best), ALL(0)));
    }
}

/* after (padded) = before (tags) times matrix (tags, padded) */
KERNEL void propagate(const Crf *crf, const double *matrix, const double *before, double *after) {
    for (size_t to = 0; to < crf->padded; to += PANEL) {
        __m256d sums[4] = {0};
        for (size_t from = 0; from < crf->tags; from++)
            for (size_t part = 0; part < 4; part++)
                sums[part] = _mm256_fmadd_pd(_mm256_set1_pd(before[from]),
                    _mm256_loadu_pd(matrix + from * crf->padded + to + 4 * part), sums[part]);
        memcpy(after + to, sums, sizeof sums);
    }
}

/* Forward-backward with rescaling, keeping only what lies on the path. Each entity's probability
   goes to the place of its last character. `scratch` holds 2 (padded + length) numbers. */
KERNEL void find_confidences(const Crf *crf, const float *weights, const int32_t *path, size_t length,
                           double *scratch, float *confidences) {
    const size_t padded = crf->padded;
    double *sums = scratch, *next = sums + padded, *scales = next + padded, *entity = scales + length;
    for (size_t i = 0; i < padded; i++) next[i] = 1;
    for (size_t t = 0; t < length; t++) {
        if (t) propagate(crf, crf->weights, sums, next);
        __m256d total = {0};
        for (size_t i = 0; i < padded; i++) next[i] *= weights[t * padded + i];
        for (size_t i = 0; i < padded; i += 4) total += _mm256_loadu_pd(next + i);
        scales[t] = 1 / ((total[0] + total[1]) + (total[2] + total[3]));
        for (size_t i = 0; i < padded; i++) sums[i] = next[i] * scales[t];
        const int continues = t && (path[t] % 4 == 2 || path[t] % 4 == 3);
        entity[t] = continues ? entity[t - 1] * crf->weights[path[t - 1] * padded + path[t]] *
                                    weights[t * padded + path[t]] * scales[t]
                              : sums[path[t]];
    }
    size_t first = 0; /* Nothing before the first entity needs the backward sums. */
    while (first < length && !path[first]) first++;
    for (size_t i = 0; i < padded; i++) sums[i] = 1;
    for (size_t t = length; t-- > first;) {
        confidences[t] = fmin(fmax(entity[t] * sums[path[t]], 0), 1);
        for (size_t i = 0; i < padded; i++) next[i] = sums[i] * weights[t * padded + i] * scales[t];
        propagate(crf, crf->weights + crf->tags * padded, next, sums);
    }
}

/* Fills path and confidences (characters), using up emissions. Returns 0 if out of memory. */
KERNEL int run_crf(const Crf *crf, const Passages *passages, float *emissions, const uint8_t *permissions,
                 int32_t *path, float *confidences) {
    const size_t padded = crf->padded;
    void *scratch = malloc((passages->longest + 2) * (padded + 2) * sizeof(double));
    if (!scratch) return 0;
    for (size_t passage = 0; passage < passages->count; passage++) {
        const size_t start = passages->starts[passage], length = passages->lengths[passage];
        float *scores = emissions + start * padded;
        for (size_t t = 0; t < length; t++) {
            const float *barred = crf->barred + (permissions[start + t] & 7) * padded;
            for (size_t i = 0; i < padded; i++) scores[t * padded + i] += barred[i];
        }
        for (size_t i = 0; i < padded; i++) scores[i] += crf->ends[i];
        for (size_t i = 0; i < padded; i++) scores[(length - 1) * padded + i] += crf->ends[padded + i];
        find_best_path(crf, scores, length, scratch, path + start);
        for (size_t t = 0; t < length; t++) exponentiate(scores + t * padded, padded);
        find_confidences(crf, scores, path + start, length, scratch, confidences + start);
    }
    free(scratch);
    return 1;
}
