/* CUDA's language and runtime, for a C++ compiler: what --cuda=host puts in place of the toolkit's headers.
 */
#ifndef OPCOUNT_CUDA_HOST_H
#define OPCOUNT_CUDA_HOST_H
#pragma GCC system_header

/* The toolkit's headers bring these in, and programs rely on it. */
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>
#include <type_traits>
#include <utility>

/* Each part needs those before it. */
#include "abi.h"

#include "language.h"

#include "launch.h"

#include "api.h"
#include "devices.h"
#ifdef __CUDACC__
#include "atomics.h"
#include "intrinsics.h"
#include "warp.h"
#endif

#endif
