#define LANES 16
#define VNNI
#define NAME "_vnni"
#define INITIALIZE PyInit__vnni
#include "module.h"
