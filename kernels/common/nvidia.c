#include "nvidia.h"

#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "support.h"

struct driver driver;

/* ISO C has no cast from dlsym's result to a function, hence the copy. */
static bool find_function(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

void driver_check(int error, const char *call) {
    if (error == 0) return;
    const char *text = NULL;
    driver.cuGetErrorString(error, &text);
    fail("%s: %s (CUDA error %d)", call, text ? text : "unknown error", error);
}

int gpu_count(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) return 0;
#define DRIVER_LOAD(name, suffix, ...)                                                                       \
    if (!find_function(library, #name suffix, &driver.name)) fail("the NVIDIA driver lacks %s", #name);
    DRIVER_FUNCTIONS(DRIVER_LOAD)
    int count = 0, error = driver.cuInit(0);
    if (error == DRIVER_NO_DEVICE) return 0;
    driver_check(error, "cuInit(0)");
    DRIVER(cuDeviceGetCount(&count));
    return count;
}

int gpu_attribute(const struct gpu *gpu, enum gpu_attribute attribute) {
    int value = 0;
    DRIVER(cuDeviceGetAttribute(&value, (int)attribute, gpu->handle));
    return value;
}

/* NVML knows what CUDA does not. Any of its answers may be missing on an old, virtual or partitioned card. */
struct nvml {
    void *library, *card;
};

static bool nvml_ask(const struct nvml *nvml, const char *name, void *answer) {
    int (*ask)(void *card, void *answer);
    return find_function(nvml->library, name, &ask) && ask(nvml->card, answer) == 0;
}

/* Also reads nvmlUtilization_t, whose first of two numbers is the GPU's. */
static double nvml_number(const struct nvml *nvml, const char *name) {
    unsigned numbers[2];
    return nvml_ask(nvml, name, numbers) ? (double)numbers[0] : NAN;
}

static double nvml_processes(const struct nvml *nvml) {
    enum { MOST = 1024 };
    unsigned long long records[MOST][4]; /* Room for any version of nvmlProcessInfo_t. */
    unsigned count = MOST;
    int (*list)(void *card, unsigned *count, void *records);
    bool known = find_function(nvml->library, "nvmlDeviceGetComputeRunningProcesses", &list) &&
                 list(nvml->card, &count, records) == 0;
    return known ? (double)count : NAN;
}

static double nvml_used_bytes(const struct nvml *nvml) {
    /* The first version of the call counts what the driver reserves as used; nvidia-smi does not. */
    struct {
        unsigned version;
        unsigned long long total, reserved, available, used;
    } memory = {.version = (unsigned)sizeof memory | 2U << 24};
    if (nvml_ask(nvml, "nvmlDeviceGetMemoryInfo_v2", &memory)) return (double)memory.used;
    unsigned long long total_free_used[3];
    return nvml_ask(nvml, "nvmlDeviceGetMemoryInfo", total_free_used) ? (double)total_free_used[2] : NAN;
}

static void describe_with_nvml(struct gpu *gpu) {
    struct nvml nvml = {.library = dlopen("libnvidia-ml.so.1", RTLD_NOW)};
    int (*start)(void), (*version)(char *text, unsigned size);
    int (*find_card)(const char *address, void **card), (*uuid)(void *card, char *text, unsigned size);
    if (!nvml.library || !find_function(nvml.library, "nvmlInit_v2", &start) || start() != 0) return;
    if (!find_function(nvml.library, "nvmlSystemGetDriverVersion", &version) ||
        version(gpu->driver_version, sizeof gpu->driver_version) != 0)
        gpu->driver_version[0] = '\0';
    if (!find_function(nvml.library, "nvmlDeviceGetHandleByPciBusId_v2", &find_card) ||
        find_card(gpu->pci_address, &nvml.card) != 0)
        return;
    if (!find_function(nvml.library, "nvmlDeviceGetUUID", &uuid) ||
        uuid(nvml.card, gpu->uuid, sizeof gpu->uuid) != 0)
        gpu->uuid[0] = '\0';
    /* An idle card lowers its link's generation, so take the highest; a narrow slot shows in the lanes. */
    gpu->pcie_generation = nvml_number(&nvml, "nvmlDeviceGetMaxPcieLinkGeneration");
    gpu->pcie_lanes = nvml_number(&nvml, "nvmlDeviceGetCurrPcieLinkWidth");
    gpu->busy_percent = nvml_number(&nvml, "nvmlDeviceGetUtilizationRates");
    gpu->processes = nvml_processes(&nvml);
    gpu->used_bytes = nvml_used_bytes(&nvml);
}

static double pcie_gb_per_s(double generation, double lanes) {
    /* Gigabits a second in one lane, less the line code of each generation. */
    static const double lane_gbit[] = {2.5 * 8 / 10,     5.0 * 8 / 10,     8.0 * 128 / 130,
                                       16.0 * 128 / 130, 32.0 * 128 / 130, 64.0 * 242 / 256};
    if (!(generation >= 1 && lanes >= 1) || (size_t)generation > COUNT_OF(lane_gbit)) return NAN;
    return lane_gbit[(size_t)generation - 1] * lanes / 8;
}

struct gpu gpu_describe(int index) {
    struct gpu gpu = {
        .pcie_generation = NAN, .pcie_lanes = NAN, .used_bytes = NAN, .processes = NAN, .busy_percent = NAN};
    DRIVER(cuDeviceGet(&gpu.handle, index));
    DRIVER(cuDeviceGetName(gpu.name, sizeof gpu.name, gpu.handle));
    DRIVER(cuDeviceGetPCIBusId(gpu.pci_address, sizeof gpu.pci_address, gpu.handle));
    DRIVER(cuDeviceTotalMem(&gpu.memory_bytes, gpu.handle));
    double transfers_per_s = 2e3 * gpu_attribute(&gpu, GPU_MEMORY_CLOCK_RATE); /* Two a cycle; kHz. */
    double peak = transfers_per_s * gpu_attribute(&gpu, GPU_GLOBAL_MEMORY_BUS_WIDTH) / 8 / 1e9;
    gpu.peak_gb_per_s = peak > 0 ? peak : NAN;
    describe_with_nvml(&gpu);
    gpu.link_gb_per_s = pcie_gb_per_s(gpu.pcie_generation, gpu.pcie_lanes);
    return gpu;
}
