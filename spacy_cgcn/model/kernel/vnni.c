#if defined(__x86_64__) && defined(__GNUC__)
#define ARCHITECTURE "x86.h"
#endif
#define LANES 16
#define VNNI
#define NAME "_vnni"
#define INITIALIZE PyInit__vnni
#include "include/module.h"
