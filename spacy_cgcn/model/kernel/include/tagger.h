/* The whole network: check the arrays, then tag. packing.py lays the weights out. */
#pragma once
#include "arrays.h"
#include "attention.h"
#include "crf.h"
#include "lstm.h"

/* The arguments of `tag`. A matrix is four arrays, and a feature two: its ids and its table. */
enum {
    STARTS, LENGTHS, PERMISSIONS, PATH, CONFIDENCES,
    RECURRENT, INPUT = RECURRENT + 8, /* Rightward, then leftward */
    PROJECT = INPUT + 8, MERGE = PROJECT + 4,
    BLOCK, INNER, ENDS, BARRED, BLOCK_WEIGHTS, INNER_WEIGHTS,
    FOLDED_SCALES, COLUMNS, FEATURES,
};

static const char *read_passages(const Array *a, Passages *passages) {
    REQUIRE(IS(a + PERMISSIONS, UINT8, ANY), "permissions must be a vector of uint8");
    const size_t characters = a[PERMISSIONS].shape[0];
    const uint8_t *permissions = a[PERMISSIONS].data;
    for (size_t i = 0; i < characters; i++) REQUIRE(permissions[i] < 8, "a permission is out of range");
    REQUIRE(IS(a + PATH, INT32, characters) && IS(a + CONFIDENCES, FLOAT32, characters) && a[PATH].writable &&
                a[CONFIDENCES].writable,
            "the outputs must be writable int32 and float32, one for each character");
    REQUIRE(IS(a + STARTS, INT32, ANY) && IS(a + LENGTHS, INT32, a[STARTS].shape[0]),
            "starts and lengths must be int32, one for each passage");
    *passages = (Passages){a[STARTS].data, a[LENGTHS].data, a[STARTS].shape[0], 0};
    for (size_t i = 0; i < passages->count; i++) {
        const int32_t start = passages->starts[i], length = passages->lengths[i];
        REQUIRE(start >= 0 && length > 0 && (size_t)start + length <= characters,
                "a passage is empty or lies outside the text");
        if ((size_t)length > passages->longest) passages->longest = length;
    }
    return NULL;
}

static int read_matrix(const Array *a, Matrix *matrix) {
    const int in_bytes = IS(a, INT8, ANY, ANY, PANEL, 4);
    if (in_bytes ? 4 * a->shape[1] > MOST_BYTE_DEPTH : !IS(a, INT16, ANY, ANY, PANEL, 2)) return 0;
    const size_t depth = a->shape[3] * a->shape[1], columns = PANEL * a->shape[0];
    *matrix = (Matrix){a[0].data, a[1].data, a[2].data, a[3].data, depth, columns, in_bytes};
    return depth && columns && depth % DEPTH_STEP == 0 && IS(a + 1, UINT32, columns) &&
           IS(a + 2, FLOAT32, columns) && IS(a + 3, FLOAT32, columns);
}

static int read_directions(const Array *a, Matrix *both) {
    return read_matrix(a, both) && read_matrix(a + 4, both + 1) && both[0].depth == both[1].depth &&
           both[0].columns == both[1].columns;
}

static const char *read_lstm(const Array *a, size_t count, Matrix *recurrent, Inputs *inputs) {
    REQUIRE(read_directions(a + RECURRENT, recurrent) && read_directions(a + INPUT, inputs->weights) &&
                recurrent->columns % (4 * PANEL) == 0 && inputs->weights->columns == recurrent->columns &&
                recurrent->depth == round_up(recurrent->columns / 4, DEPTH_STEP) &&
                IS(a + FOLDED_SCALES, FLOAT32, 2, recurrent->columns),
            "the LSTM's weights have the wrong shape or type");
    inputs->scales = a[FOLDED_SCALES].data;
    inputs->n_folded = inputs->n_dense = 0;
    const size_t features = (count - FEATURES) / 2;
    REQUIRE(count == FEATURES + 2 * features && features <= MOST_FEATURES && IS(a + COLUMNS, INT32, features),
            "each feature needs ids, a table and a column");
    for (size_t f = 0; f < features; f++) {
        const Array *ids = a + FEATURES + 2 * f, *table = ids + 1;
        const int32_t column = ((const int32_t *)a[COLUMNS].data)[f];
        if (IS(table, INT16, ANY, 2, recurrent->columns / 2, 2)) {
            inputs->folded[inputs->n_folded++] = (Folded){ids->data, table->data};
        } else {
            REQUIRE(IS(table, INT16, ANY, ANY) && column >= 0 && column + table->shape[1] <= inputs->weights->depth,
                    "a feature's table has the wrong shape or type");
            inputs->dense[inputs->n_dense++] = (Dense){ids->data, table->data, table->shape[1], column};
        }
        REQUIRE(IS(ids, INT32, a[PERMISSIONS].shape[0]), "a feature's ids must be int32, one for each character");
        REQUIRE(all_below(ids, table->shape[0]), "a feature's id is out of range");
    }
    return NULL;
}

static const char *read_crf(const Array *a, Crf *crf) {
    const char *problem = "the CRF's weights have the wrong shape or type";
    REQUIRE(IS(a + INNER, FLOAT32, 4, ANY), problem);
    const size_t labels = a[INNER].shape[1], side = 2 * labels + 1;
    const size_t wide = round_up(side, PANEL), padded = round_up(4 * labels + 1, PANEL);
    REQUIRE(IS(a + BLOCK, FLOAT32, side, wide) && IS(a + ENDS, FLOAT32, 2, padded) &&
                IS(a + BARRED, FLOAT32, 8, padded) && IS(a + BLOCK_WEIGHTS, FLOAT64, 2, side, wide) &&
                IS(a + INNER_WEIGHTS, FLOAT64, 4, labels),
            problem);
    *crf = (Crf){a[BLOCK].data, a[INNER].data, a[ENDS].data, a[BARRED].data, a[BLOCK_WEIGHTS].data,
                 a[INNER_WEIGHTS].data, labels, side, wide, padded};
    return NULL;
}

static const char *read_attention(const Array *a, size_t hidden, size_t tags, Attention *layer) {
    REQUIRE(read_matrix(a + PROJECT, &layer->project) && layer->project.depth == 2 * hidden &&
                IS(a + MERGE, FLOAT32, ANY, tags) && a[MERGE].shape[0] % HEAD == 0 &&
                layer->project.columns == 3 * a[MERGE].shape[0] + tags,
            "the attention's weights have the wrong shape or type");
    layer->merge = a[MERGE].data;
    layer->heads = a[MERGE].shape[0] / HEAD;
    layer->tags = tags;
    return NULL;
}

/* Writes each passage's best path, and each entity's probability at its last character. */
static const char *tag(const Array *a, size_t count) {
    Passages passages;
    Matrix recurrent[2];
    Inputs inputs;
    Crf crf;
    Attention attention;
    REQUIRE(count >= FEATURES, "too few arrays");
    const char *problem;
    if ((problem = read_passages(a, &passages)) || (problem = read_lstm(a, count, recurrent, &inputs)) ||
        (problem = read_crf(a, &crf)) || (problem = read_attention(a, recurrent->columns / 4, crf.padded, &attention)))
        return problem;

    const size_t characters = a[PERMISSIONS].shape[0], longest = passages.longest, width = recurrent->columns / 2;
    uint32_t *numbers = malloc((characters + 1) * sizeof(uint32_t));
    REQUIRE(numbers, NO_MEMORY);
    const size_t dense = number_dense(&inputs, characters, numbers);
    const size_t sizes[] = {dense * inputs.weights->depth * sizeof(int16_t), (1 + dense) * 2 * width * sizeof(float),
                            characters * width * sizeof(int16_t),
                            round_up(longest, TILE_ROWS) * crf.padded * sizeof(float)};
    char *memory = malloc(sizes[0] + sizes[1] + sizes[2] + sizes[3] + 4 * CACHE_LINE + lstm_scratch(width / 2) +
                          attention_scratch(&attention, longest) + crf_scratch(&crf, longest));
    if (!memory) return free(numbers), NO_MEMORY;
    char *scratch = memory;
    int16_t *embedded = memset(take(&scratch, sizes[0]), 0, sizes[0]);
    float *products = take(&scratch, sizes[1]);
    int16_t *states = take(&scratch, sizes[2]);
    float *emissions = take(&scratch, sizes[3]);

    embed(&inputs, characters, numbers, embedded);
    for (int leftward = 0; leftward < 2; leftward++) {
        multiply_dense(inputs.weights + leftward, embedded, dense, products);
        run_lstm(&(Lstm){recurrent + leftward, &inputs, numbers, products, leftward}, &passages, states, scratch);
    }
    for (size_t i = 0; i < passages.count; i++) {
        const size_t start = passages.starts[i], length = passages.lengths[i];
        run_attention(&attention, states + start * width, length, emissions, scratch);
        run_crf(&crf, emissions, (const uint8_t *)a[PERMISSIONS].data + start, length,
                (int32_t *)a[PATH].data + start, (float *)a[CONFIDENCES].data + start, scratch);
    }
    free(memory);
    free(numbers);
    return NULL;
}
