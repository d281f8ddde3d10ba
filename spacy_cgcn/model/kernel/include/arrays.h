/* Arrays as callers hand them over. Every function checks them before it reads an element. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#define MOST_ARRAYS 64
#define MOST_AXES 4
#define ANY ((size_t)-1) /* An axis of any size */

/* numpy's kind of number, and its size in bytes */
#define TYPE(kind, size) ((kind) << 8 | (size))
enum {
    UINT8 = TYPE('u', 1), UINT32 = TYPE('u', 4), UINT64 = TYPE('u', 8),
    INT8 = TYPE('i', 1), INT16 = TYPE('i', 2), INT32 = TYPE('i', 4),
    FLOAT32 = TYPE('f', 4), FLOAT64 = TYPE('f', 8),
};

/* Contiguous, in C's order */
typedef struct {
    void *data;
    size_t type, writable, axes, shape[MOST_AXES];
} Array;

/* A function returns NULL, or what is wrong. */
typedef const char *(*Function)(const Array *arrays, size_t count);
static const char NO_MEMORY[] = "out of memory";

#define REQUIRE(condition, problem) \
    if (!(condition)) return problem

#define IS(array, type, ...) \
    has_form(array, type, (size_t[]){__VA_ARGS__}, sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t))

static inline int has_form(const Array *array, size_t type, const size_t *shape, size_t axes) {
    if (array->type != type || array->axes != axes || (uintptr_t)array->data % (type & 0xFF)) return 0;
    for (size_t axis = 0; axis < axes; axis++)
        if (shape[axis] != ANY && shape[axis] != array->shape[axis]) return 0;
    return 1;
}

/* For a vector of int32 or uint32 */
static inline int all_below(const Array *array, size_t limit) {
    const uint32_t *numbers = array->data;
    uint32_t highest = 0;
    for (size_t i = 0; i < array->shape[0]; i++) highest = numbers[i] > highest ? numbers[i] : highest;
    return !array->shape[0] || (highest < limit && highest <= INT32_MAX);
}
