#define LANES 8
#define NAME "_avx2"
#define INITIALIZE PyInit__avx2
#include "module.h"
