#if defined(__aarch64__) && defined(__GNUC__)
#define ARCHITECTURE "arm.h"
#endif
#define DOTPROD
#define NAME "_dotprod"
#define INITIALIZE PyInit__dotprod
#include "include/module.h"
