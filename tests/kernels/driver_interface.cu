// Compiles only if what nvidia.h declares for itself agrees with the toolkit's cuda.h.
#include <cstddef>
#include <cuda.h>

#include "../../kernels/common/nvidia.h"

#define SAME(ours, theirs) static_assert((long)(ours) == (long)(theirs), #ours);
#define ATTRIBUTE(name) SAME(GPU_##name, CU_DEVICE_ATTRIBUTE_##name)
#define MEMBER(ours, theirs) SAME(offsetof(driver_copy_2d, ours), offsetof(CUDA_MEMCPY2D, theirs))

// clang-format off
ATTRIBUTE(MAX_THREADS_PER_BLOCK) ATTRIBUTE(MAX_SHARED_MEMORY_PER_BLOCK) ATTRIBUTE(WARP_SIZE) ATTRIBUTE(CLOCK_RATE)
ATTRIBUTE(MULTIPROCESSOR_COUNT) ATTRIBUTE(COMPUTE_MODE) ATTRIBUTE(ECC_ENABLED) ATTRIBUTE(MEMORY_CLOCK_RATE)
ATTRIBUTE(GLOBAL_MEMORY_BUS_WIDTH) ATTRIBUTE(L2_CACHE_SIZE) ATTRIBUTE(MAX_THREADS_PER_MULTIPROCESSOR)
ATTRIBUTE(ASYNC_ENGINE_COUNT) ATTRIBUTE(COMPUTE_CAPABILITY_MAJOR) ATTRIBUTE(COMPUTE_CAPABILITY_MINOR)
ATTRIBUTE(MAX_SHARED_MEMORY_PER_MULTIPROCESSOR) ATTRIBUTE(MANAGED_MEMORY)

SAME(DRIVER_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY) SAME(DRIVER_NO_DEVICE, CUDA_ERROR_NO_DEVICE)
SAME(DRIVER_DEVICE_UNAVAILABLE, CUDA_ERROR_DEVICE_UNAVAILABLE) SAME(DRIVER_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED)

MEMBER(from.memory_type, srcMemoryType) MEMBER(from.device, srcDevice) MEMBER(from.pitch, srcPitch)
MEMBER(to.memory_type, dstMemoryType) MEMBER(to.device, dstDevice) MEMBER(to.pitch, dstPitch)
MEMBER(width, WidthInBytes) MEMBER(height, Height) SAME(sizeof(driver_copy_2d), sizeof(CUDA_MEMCPY2D))
    // clang-format on

    constexpr bool same_text(const char *a, const char *b) {
    return *a == *b && (!*a || same_text(a + 1, b + 1));
}

// cuda.h renames a function to its current symbol with a macro.
#define TEXT(name) #name
#define SYMBOL(name, suffix, ...) static_assert(same_text(#name suffix, TEXT(name)), #name);
DRIVER_FUNCTIONS(SYMBOL)
