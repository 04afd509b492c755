/* A stand-in for libcuda and NVML, with host memory for cards.
 *
 * FAKE_GPUS cards, of which FAKE_FULL has no free memory and FAKE_HELD is held by another process. Cards 2
 * and 3 reach each other. Another process computes on FAKE_BUSY. FAKE_BROKEN names a call that fails. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../kernels/common/nvidia.h"

#define DECLARE(name, suffix, ...) int name(__VA_ARGS__) __asm__(#name suffix);
DRIVER_FUNCTIONS(DECLARE)

enum { MOST_CARDS = 8, INVALID = 1, UNKNOWN = 999 };
static const size_t CARD_BYTES = (size_t)1 << 30;
/* Added to device addresses, so that host code which follows one crashes. */
static const size_t DEVICE_MARK = (size_t)1 << 55;

static struct card { bool reaches[MOST_CARDS]; } cards[MOST_CARDS], *current;

static int setting(const char *name, int otherwise) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static int outcome(const char *call) {
    const char *broken = getenv("FAKE_BROKEN");
    return broken && strcmp(broken, call) == 0 ? UNKNOWN : 0;
}

static bool is_full(const struct card *card) {
    return card - cards == setting("FAKE_FULL", -1);
}

static bool is_busy(const struct card *card) {
    return card - cards == setting("FAKE_BUSY", -1);
}

static char *on_host(const void *address) {
    return (char *)address - ((uintptr_t)address & DEVICE_MARK);
}

/* clang-format off */
int cuInit(unsigned flags) { return flags ? INVALID : setting("FAKE_GPUS", 0) ? outcome(__func__) : DRIVER_NO_DEVICE; }
int cuGetErrorString(int error, const char **text) { *text = error == UNKNOWN ? "it broke" : "misuse"; return 0; }
int cuDriverGetVersion(int *version) { *version = 11010; return 0; }
int cuDeviceGetCount(int *count) { *count = setting("FAKE_GPUS", 0); return 0; }
int cuDeviceGet(int *device, int index) { *device = index; return index < setting("FAKE_GPUS", 0) ? 0 : INVALID; }
int cuDeviceGetName(char *name, int size, int device) { snprintf(name, (size_t)size, "Card %d", device); return 0; }
int cuDeviceGetPCIBusId(char *text, int size, int device) { snprintf(text, (size_t)size, "%d:00.0", device); return 0; }
int cuDeviceTotalMem(size_t *bytes, int device) { (void)device; *bytes = CARD_BYTES; return 0; }
int cuDeviceCanAccessPeer(int *can, int device, int peer) { *can = device * peer == 6; return 0; }
int cuCtxSetCurrent(void *context) { current = context; return 0; }
int cuCtxSynchronize(void) { return current ? 0 : INVALID; }
int cuMemGetInfo(size_t *left, size_t *total) { *total = CARD_BYTES; *left = is_full(current) ? 0 : *total; return 0; }
int cuMemFree(void *memory) { free(on_host(memory)); return 0; }
int cuMemAllocHost(void **memory, size_t bytes) { *memory = calloc(bytes, 1); return 0; }
int cuMemFreeHost(void *memory) { free(memory); return 0; }
int cuMemsetD8(void *memory, unsigned char value, size_t bytes) { memset(on_host(memory), value, bytes); return 0; }
int cuMemcpy(void *to, const void *from, size_t n) { memcpy(on_host(to), on_host(from), n); return outcome(__func__); }

int nvmlInit_v2(void) { return outcome(__func__); }
int nvmlSystemGetDriverVersion(char *text, unsigned size) { snprintf(text, size, "455.23.05"); return 0; }
int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **card) { *card = &cards[*address - '0']; return 0; }
int nvmlDeviceGetMaxPcieLinkGeneration(void *card, unsigned *number) { (void)card; *number = 4; return 0; }
int nvmlDeviceGetCurrPcieLinkWidth(void *card, unsigned *lanes) { (void)card; *lanes = 16; return 0; }
int nvmlDeviceGetComputeRunningProcesses(void *card, unsigned *count, void *records) {
    (void)records; *count = is_full(card) || is_busy(card); return 0;
}
int nvmlDeviceGetUtilizationRates(void *card, unsigned *percent) { *percent = is_busy(card) ? 98 : 0; return 0; }
/* clang-format on */

int nvmlDeviceGetMemoryInfo(void *card, unsigned long long total_free_used[3]) {
    total_free_used[2] = is_full(card) ? CARD_BYTES : 0;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    static const int values[128] = {[GPU_MEMORY_CLOCK_RATE] = 9751000,
                                    [GPU_GLOBAL_MEMORY_BUS_WIDTH] = 384,
                                    [GPU_MULTIPROCESSOR_COUNT] = 82,
                                    [GPU_COMPUTE_CAPABILITY_MAJOR] = 8,
                                    [GPU_COMPUTE_CAPABILITY_MINOR] = 6};
    *value = attribute == GPU_COMPUTE_MODE && device == setting("FAKE_HELD", -1) ? 3 : values[attribute];
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &cards[device];
    return device == setting("FAKE_HELD", -1) ? DRIVER_DEVICE_UNAVAILABLE : 0;
}

static int set_access(const struct card *peer, bool allowed) {
    if ((current - cards) * (peer - cards) != 6 || current->reaches[peer - cards] == allowed) return INVALID;
    current->reaches[peer - cards] = allowed;
    return 0;
}

int cuCtxEnablePeerAccess(void *peer, unsigned flags) {
    return flags ? INVALID : set_access(peer, true);
}

int cuCtxDisablePeerAccess(void *peer) {
    return set_access(peer, false);
}

int cuMemAlloc(void **memory, size_t bytes) {
    if (!current || !bytes) return INVALID;
    if (is_full(current)) return DRIVER_OUT_OF_MEMORY;
    char *block = calloc(bytes, 1);
    *memory = block + DEVICE_MARK;
    return 0;
}

int cuMemcpy2DUnaligned(const struct driver_copy_2d *copy) {
    for (size_t row = 0; row < copy->height; row++)
        memcpy(on_host(copy->to.device) + row * copy->to.pitch,
               on_host(copy->from.device) + row * copy->from.pitch, copy->width);
    return 0;
}

/* Between cards that can reach each other, a copy without access would be measured at the wrong rate. */
int cuMemcpyPeer(void *to, void *to_context, const void *from, void *from_context, size_t bytes) {
    const struct card *source = from_context, *destination = to_context;
    if ((source - cards) * (destination - cards) == 6 && !source->reaches[destination - cards])
        return INVALID;
    memcpy(on_host(to), on_host(from), bytes);
    return outcome(__func__);
}
