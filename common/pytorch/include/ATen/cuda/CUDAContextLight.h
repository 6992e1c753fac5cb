// In the simulator, this takes the place of the header of that name.
#pragma once

#include <simulated_cuda.h>
