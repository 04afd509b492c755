#!/usr/bin/env bash
# Builds ./membench: bash build.sh cpu|cuda|sycl
# Reads CC and CFLAGS; NVCC, NVCCFLAGS and CUDA_ARCH; SYCLCC, SYCLFLAGS and GPU_ARCH.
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
    if [[ ${GPU_ARCH:-} == gfx* ]] || ! compiler "command -v ${NVCC:-nvcc}" >/dev/null; then
        echo "error: the cuda back end needs nvcc and an NVIDIA card; for AMD or Intel, give the site compilers.sycl" >&2
        exit 2
    fi
    # nvcc compiles the C too, so that one host compiler and one OpenMP runtime serve the whole program.
    nvcc="${NVCC:-nvcc} -arch=${CUDA_ARCH:-native}"
    compiler "$nvcc" -Xcompiler "$(IFS=,; echo "${c_flags[*]}"),-fopenmp" -c "${driver[@]}" "$src"/{cuda,staging}.c
    compiler "$nvcc ${NVCCFLAGS:-}" -std=c++11 -O3 -Xcompiler -fopenmp "$src/cuda_kernels.cu" "${objects[@]}" cuda.o staging.o \
        -ldl -o membench
    ;;
sycl)
    # No OpenMP threads here: they would spin on the cores that a CPU device computes on.
    compiler "${CC:-cc}" "${c_flags[@]}" -fopenmp-simd -fPIC -c "${driver[@]}"
    sycl="${SYCLCC:?is not set: the site needs compilers.sycl} ${SYCLFLAGS:-}"
    # Unless it is given a target, DPC++ makes code for Intel's devices alone.
    if [[ " $sycl " == *' -fsycl '* && $sycl != *-fsycl-targets* ]]; then
        case ${GPU_ARCH:-} in
        gfx*) sycl+=" -fsycl-targets=amd_gpu_$GPU_ARCH" ;;
        sm_*) sycl+=" -fsycl-targets=nvidia_gpu_$GPU_ARCH" ;;
        esac
    fi
    compiler "$sycl" -std=c++17 -O3 "$src/sycl.cpp" "${objects[@]}" -ldl -o membench
    ;;
*)
    echo "build.sh: expected the back end cpu, cuda or sycl, found \"${1:-}\"" >&2
    exit 2
    ;;
esac
