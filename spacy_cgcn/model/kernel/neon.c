#if defined(__aarch64__) && defined(__GNUC__)
#define ARCHITECTURE "arm.h"
#endif
#define NAME "_neon"
#define INITIALIZE PyInit__neon
#include "include/module.h"
