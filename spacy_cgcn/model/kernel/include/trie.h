/* Words by number, in a trie whose edges are the slots of one hash table.

   From the top, a slot holds its parent (that slot's place plus 1, or 0 for the root), a code point
   plus 1, and the number of the word that ends there, counted from 1. An empty slot is 0. */
#pragma once
#include "arrays.h"

#define FIELD_BITS 21
#define FIELD_MASK ((1u << FIELD_BITS) - 1)
#define CODE_POINTS 0x110000
#define FULL ((size_t)-1)

typedef struct {
    uint64_t *slots;
    size_t mask;
} Trie;

static inline uint64_t edge_of(size_t parent, uint32_t code) { return (uint64_t)parent << FIELD_BITS | (code + 1); }

/* The slot that holds `edge`, or the empty one where it belongs. */
static inline size_t slot_for(const Trie *trie, uint64_t edge) {
    size_t at = edge * 0x9E3779B97F4A7C15u >> 40;
    for (size_t tried = 0; tried <= trie->mask; tried++, at++) {
        const uint64_t slot = trie->slots[at & trie->mask];
        if (!slot || slot >> FIELD_BITS == edge) return at & trie->mask;
    }
    return FULL;
}

/* 0 if there is no such child */
static inline size_t child_of(const Trie *trie, size_t node, uint32_t code) {
    const size_t at = slot_for(trie, edge_of(node, code));
    return at != FULL && trie->slots[at] ? at + 1 : 0;
}

static inline int32_t word_at(const Trie *trie, size_t node) { return node ? trie->slots[node - 1] & FIELD_MASK : 0; }

/* The first two arguments of each function: slots, and the code points of a text. */
static const char *read_trie(const Array *a, Trie *trie) {
    REQUIRE(IS(a, UINT64, ANY), "the slots must be a vector of uint64");
    const size_t size = a->shape[0];
    REQUIRE(size && !(size & (size - 1)) && size <= 1u << FIELD_BITS, "the slots must be a power of 2, to 2^21");
    REQUIRE(IS(a + 1, UINT32, ANY) && all_below(a + 1, CODE_POINTS), "the text must be code points, as uint32");
    *trie = (Trie){a->data, size - 1};
    return NULL;
}

/* The third, where the text is words laid end to end. */
static const char *check_lengths(const Array *a) {
    REQUIRE(IS(a + 2, INT32, ANY) && all_below(a + 2, ANY), "the lengths must be int32, and not negative");
    size_t total = 0;
    for (size_t i = 0; i < a[2].shape[0]; i++) total += ((const int32_t *)a[2].data)[i];
    REQUIRE(total == a[1].shape[0], "the lengths must add up to the text's");
    return NULL;
}

static int is_output(const Array *a, size_t number) { return IS(a + number, INT32, a[1].shape[0]) && a[number].writable; }

/* (slots, text, lengths): enters the words in zeroed slots. */
static const char *index_words(const Array *a, size_t count) {
    Trie trie;
    const char *problem;
    REQUIRE(count == 3 && a->writable, "takes 3 arrays, the first writable");
    if ((problem = read_trie(a, &trie)) || (problem = check_lengths(a))) return problem;
    REQUIRE(a[2].shape[0] <= FIELD_MASK, "too many words");
    const uint32_t *code = a[1].data;
    for (size_t word = 0; word < a[2].shape[0]; word++) {
        size_t node = 0;
        for (int32_t left = ((const int32_t *)a[2].data)[word]; left--; code++) {
            const uint64_t edge = edge_of(node, *code);
            const size_t at = slot_for(&trie, edge);
            REQUIRE(at != FULL, "too few slots");
            if (!trie.slots[at] || !left) trie.slots[at] = edge << FIELD_BITS | (left ? 0 : word + 1);
            node = at + 1;
        }
    }
    return NULL;
}

/* (slots, text, lengths, ids): gives each character the number of its word, or 0. */
static const char *find_words(const Array *a, size_t count) {
    Trie trie;
    const char *problem;
    REQUIRE(count == 4, "takes 4 arrays");
    if ((problem = read_trie(a, &trie)) || (problem = check_lengths(a))) return problem;
    REQUIRE(is_output(a, 3), "the output must be writable int32, one for each character");
    const uint32_t *codes = a[1].data;
    int32_t *ids = a[3].data;
    for (size_t word = 0, start = 0; word < a[2].shape[0]; word++) {
        const size_t end = start + ((const int32_t *)a[2].data)[word];
        size_t node = 0;
        for (size_t at = start; at < end && (node = child_of(&trie, node, codes[at])); at++) continue;
        while (start < end) ids[start++] = word_at(&trie, node);
    }
    return NULL;
}

/* (slots, text, longest, starting, ending): writes to zeroed outputs the longest word of 2 to
   longest[0] characters that starts, and that ends, at each character. */
static const char *match_words(const Array *a, size_t count) {
    Trie trie;
    const char *problem;
    REQUIRE(count == 5, "takes 5 arrays");
    if ((problem = read_trie(a, &trie))) return problem;
    REQUIRE(IS(a + 2, INT32, 1) && all_below(a + 2, ANY), "the longest length must be one int32, not negative");
    REQUIRE(is_output(a, 3) && is_output(a, 4), "the outputs must be writable int32, one for each character");
    const size_t size = a[1].shape[0], longest = *(const int32_t *)a[2].data;
    const uint32_t *codes = a[1].data;
    int32_t *starting = a[3].data, *ending = a[4].data;
    for (size_t start = 0; start < size; start++) {
        size_t node = child_of(&trie, 0, codes[start]);
        for (size_t at = start + 1; node && at < size && at < start + longest; at++) {
            const int32_t word = word_at(&trie, node = child_of(&trie, node, codes[at]));
            if (word) starting[start] = word;
            if (!ending[at]) ending[at] = word;
        }
    }
    return NULL;
}
