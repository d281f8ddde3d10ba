/* The kernel without Python, so that it can run under an emulator.

   harness FUNCTION COUNT reads COUNT arrays from standard input, each as seven uint64 (type,
   writable, axes, four sizes) and its bytes. It writes the writable ones back, or the problem to
   standard error. */
#include <stdio.h>

#include ARCHITECTURE
#include "tagger.h"
#include "trie.h"

int main(int count, char **words) {
    const char *names[] = {"tag", "index_words", "find_words", "match_words"};
    const Function functions[] = {tag, index_words, find_words, match_words};
    Array arrays[MOST_ARRAYS];
    size_t bytes[MOST_ARRAYS], given = atoi(words[2]);
    for (size_t i = 0; i < given; i++) {
        uint64_t head[3 + MOST_AXES];
        if (fread(head, sizeof head, 1, stdin) != 1) return 2;
        bytes[i] = (head[0] & 0xFF) * head[3] * head[4] * head[5] * head[6];
        arrays[i] = (Array){malloc(bytes[i]), head[0], head[1], head[2], {head[3], head[4], head[5], head[6]}};
        if (fread(arrays[i].data, 1, bytes[i], stdin) != bytes[i]) return 2;
    }
    for (size_t f = 0; f < sizeof names / sizeof *names; f++) {
        const char *problem = strcmp(words[1], names[f]) ? NULL : functions[f](arrays, given);
        if (problem) return fputs(problem, stderr), 1;
    }
    for (size_t i = 0; i < given; i++) {
        if (arrays[i].writable) fwrite(arrays[i].data, 1, bytes[i], stdout);
        free(arrays[i].data);
    }
    return 0;
}
