#if defined(__x86_64__) && defined(__GNUC__)
#define ARCHITECTURE "x86.h"
#endif
#define LANES 8
#define NAME "_avx2"
#define INITIALIZE PyInit__avx2
#include "include/module.h"
