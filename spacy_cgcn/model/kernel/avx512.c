#define LANES 16
#define NAME "_avx512"
#define INITIALIZE PyInit__avx512
#include "module.h"
