// Multiplies two square matrices of floats in tiles, checks the product, and prints the rate.
// Usage: gemm N THREADS_X THREADS_Y ROWS COLUMNS DEPTH
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

[[noreturn]] static void fail(const char *what, const char *why) {
    std::fprintf(stderr, "gemm: error: %s: %s\n", what, why);
    std::exit(1);
}

static void check(cudaError_t error, const char *call) {
    if (error != cudaSuccess) fail(call, cudaGetErrorString(error));
}
#define CUDA(call) check(call, #call)

// A thread computes ROWS x COLUMNS elements of c. Its block keeps DEPTH columns of a and DEPTH rows of b in
// shared memory.
template <int ROWS, int COLUMNS, int DEPTH>
__global__ void __launch_bounds__((ROWS * COLUMNS) < 64 ? 512 : 256)
    multiply(int n, const float *a, const float *b, float *c) {
    extern __shared__ float shared[];
    const int height = blockDim.y * ROWS;
    const int width = blockDim.x * COLUMNS;
    const int thread = threadIdx.y * blockDim.x + threadIdx.x;
    float *a_tile = shared;
    float *b_tile = shared + height * DEPTH;
    a += blockIdx.y * height * n;
    b += blockIdx.x * width;
    c += blockIdx.y * height * n + blockIdx.x * width;

    float sums[ROWS][COLUMNS] = {};
    for (int start = 0; start < n; start += DEPTH) {
        for (int i = thread; i < height * DEPTH; i += blockDim.x * blockDim.y)
            a_tile[i] = a[i / DEPTH * n + start + i % DEPTH];
        for (int k = threadIdx.y; k < DEPTH; k += blockDim.y)
            for (int j = 0; j < COLUMNS; j++) {
                const int column = j * blockDim.x + threadIdx.x;
                b_tile[k * width + column] = b[(start + k) * n + column];
            }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; k++)
            for (int i = 0; i < ROWS; i++)
                for (int j = 0; j < COLUMNS; j++)
                    sums[i][j] += a_tile[(threadIdx.y * ROWS + i) * DEPTH + k] *
                                  b_tile[k * width + j * blockDim.x + threadIdx.x];
        __syncthreads();
    }
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            c[(threadIdx.y * ROWS + i) * n + j * blockDim.x + threadIdx.x] = sums[i][j];
}

using kernel = void (*)(int, const float *, const float *, float *);

// Goes through the powers of two, so that one build holds every form of the kernel.
template <int ROWS = 1, int COLUMNS = 1, int DEPTH = 8>
static kernel find_kernel(int rows, int columns, int depth) {
    if (rows == ROWS && columns == COLUMNS && depth == DEPTH) return multiply<ROWS, COLUMNS, DEPTH>;
    if constexpr (DEPTH < 32)
        return find_kernel<ROWS, COLUMNS, 2 * DEPTH>(rows, columns, depth);
    else if constexpr (COLUMNS < 8)
        return find_kernel<ROWS, 2 * COLUMNS>(rows, columns, depth);
    else if constexpr (ROWS < 8)
        return find_kernel<2 * ROWS>(rows, columns, depth);
    else
        return nullptr;
}

// Small whole numbers, so that every sum is exact in any order.
static std::vector<float> random_numbers(size_t count) {
    static unsigned state = 1;
    std::vector<float> numbers(count);
    for (float &number : numbers) {
        state = state * 1664525 + 1013904223;
        number = 1 + (state >> 29);
    }
    return numbers;
}

static std::vector<double> times(const std::vector<float> &matrix, const std::vector<double> &vector) {
    const size_t n = vector.size();
    std::vector<double> product(n);
    for (size_t row = 0; row < n; row++)
        for (size_t k = 0; k < n; k++) product[row] += matrix[row * n + k] * vector[k];
    return product;
}

static float *copy_to_gpu(const std::vector<float> &matrix) {
    float *copy;
    CUDA(cudaMalloc(&copy, matrix.size() * sizeof(float)));
    CUDA(cudaMemcpy(copy, matrix.data(), matrix.size() * sizeof(float), cudaMemcpyHostToDevice));
    return copy;
}

int main(int argc, char **argv) {
    if (argc != 7) fail("usage", "gemm N THREADS_X THREADS_Y ROWS COLUMNS DEPTH");
    const int n = std::atoi(argv[1]);
    const dim3 block(std::atoi(argv[2]), std::atoi(argv[3]));
    const int rows = std::atoi(argv[4]);
    const int columns = std::atoi(argv[5]);
    const int depth = std::atoi(argv[6]);
    const kernel chosen = find_kernel(rows, columns, depth);
    if (!chosen) fail("no such kernel", "ROWS and COLUMNS are 1, 2, 4 or 8, and DEPTH is 8, 16 or 32");
    const int height = block.y * rows;
    const int width = block.x * columns;
    if (n < 1 || n > 32768 || height < 1 || width < 1 || n % height || n % width || n % depth)
        fail(argv[1], "N is at most 32768, and a multiple of the tile's height, width and depth");

    const std::vector<float> a = random_numbers(n * n);
    const std::vector<float> b = random_numbers(n * n);
    std::vector<float> c(n * n);
    float *on_gpu[] = {copy_to_gpu(a), copy_to_gpu(b), copy_to_gpu(c)};
    cudaEvent_t started, finished;
    CUDA(cudaEventCreate(&started));
    CUDA(cudaEventCreate(&finished));
    std::vector<float> elapsed_ms(9);
    for (float &ms : elapsed_ms) {
        CUDA(cudaEventRecord(started));
        chosen<<<dim3(n / width, n / height), block, (height + width) * depth * sizeof(float)>>>(
            n, on_gpu[0], on_gpu[1], on_gpu[2]);
        CUDA(cudaGetLastError());
        CUDA(cudaEventRecord(finished));
        CUDA(cudaEventSynchronize(finished));
        CUDA(cudaEventElapsedTime(&ms, started, finished));
    }

    // Freivalds' check: c x must equal a (b x).
    CUDA(cudaMemcpy(c.data(), on_gpu[2], c.size() * sizeof(float), cudaMemcpyDeviceToHost));
    const std::vector<float> weights = random_numbers(n);
    const std::vector<double> x(weights.begin(), weights.end());
    if (times(c, x) != times(a, times(b, x))) fail("wrong product", "c differs from a times b");

    std::sort(elapsed_ms.begin(), elapsed_ms.end());
    const double median_ms = elapsed_ms[elapsed_ms.size() / 2];
    std::printf("gflops,kernel_ms\n%.1f,%.4f\n", 2e-6 * n * n * n / median_ms, median_ms);
    return 0;
}
