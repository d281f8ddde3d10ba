#if defined(__x86_64__) && defined(__GNUC__)
#define ARCHITECTURE "x86.h"
#endif
#define LANES 16
#define NAME "_avx512"
#define INITIALIZE PyInit__avx512
#include "include/module.h"
