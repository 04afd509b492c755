#!/usr/bin/env bash
# Builds ./membench: bash build.sh cpu|cuda|sycl
# Reads CC and CFLAGS; NVCC, NVCCFLAGS and CUDA_ARCH; SYCLCC and SYCLFLAGS.
# shellcheck source-path=SCRIPTDIR source=../common/build.sh
source "$(dirname "$0")/common/build.sh"

driver=("$src"/{main,measure,data}.c "${common_sources[@]}")
objects=("${driver[@]##*/}")
objects=("${objects[@]/%.c/.o}")

case ${1:-} in
cpu)
    compiler "${CC:-cc}" "${c_flags[@]}" -fopenmp "${driver[@]}" "$src/cpu.c" -ldl -o membench
    ;;
cuda)
    # nvcc compiles the C too, so that one host compiler and one OpenMP runtime serve the whole program.
    nvcc="${NVCC:-nvcc} -arch=${CUDA_ARCH:-native}"
    compiler "$nvcc" -Xcompiler "$(IFS=,; echo "${c_flags[*]}"),-fopenmp" -c "${driver[@]}" "$src"/{cuda,staging}.c
    compiler "$nvcc ${NVCCFLAGS:-}" -std=c++11 -O3 -Xcompiler -fopenmp "$src/cuda_kernels.cu" "${objects[@]}" cuda.o staging.o \
        -ldl -o membench
    ;;
sycl)
    # No OpenMP threads here: they would spin on the cores that a CPU device computes on.
    compiler "${CC:-cc}" "${c_flags[@]}" -fopenmp-simd -fPIC -c "${driver[@]}"
    compiler "${SYCLCC:?is not set: the site needs compilers.sycl} ${SYCLFLAGS:-}" -std=c++17 -O3 \
        "$src/sycl.cpp" "${objects[@]}" -ldl -o membench
    ;;
*)
    echo "build.sh: expected the back end cpu, cuda or sycl, found \"${1:-}\"" >&2
    exit 2
    ;;
esac
