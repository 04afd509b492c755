#!/usr/bin/env bash
# Checks each compiler, and leaves ./ranks where MPI works. A compiler may come with options, so it is split.
# shellcheck disable=SC2086,SC2154 source-path=SCRIPTDIR
source "$SRC/findings.sh"

is_named() { [[ $named == *":$1:"* ]]; }
severity() { if is_named "$1"; then echo failed; else echo warning; fi; }

# compiles KEY COMMAND ARGUMENT...: reports only a failure.
compiles() {
    if ! command -v "${2%% *}" >/dev/null; then
        finding "$(severity "$1")" "compilers.$1" "there is no ${2%% *} on $(uname -n)" \
            "add the module that has it, or correct compilers.$1$([[ $1 != nvcc ]] || echo ' or cuda.path')$elsewhere"
    elif ! timeout 120 $2 "${@:3}" >log 2>&1; then
        finding "$(severity "$1")" "compilers.$1" "$2 does not compile: $(cause_in log)" \
            "correct compilers.$1, or the modules and env that it needs"
    else
        return 0
    fi
    return 1
}

check_compiler() { compiles "$@" && finding ok "compilers.$1" "$($2 --version 2>/dev/null | grep -am 1 . || echo "$2")"; }

# A login node's own card says nothing of the compute nodes'.
check_nvcc() {
    local arch=$site_arch release known
    [[ -n $arch || $stage == login || $CUDA_ARCH == native ]] || arch=$CUDA_ARCH
    echo '__global__ void kernel() {} int main() { kernel<<<1, 1>>>(); }' >probe.cu
    release=$($NVCC --version 2>/dev/null | grep -o 'release [0-9.]*')
    if [[ -n $arch ]] && timeout 120 $NVCC -arch="$arch" probe.cu -o probe >log 2>&1; then
        finding ok compilers.nvcc "$NVCC, $release"
        finding ok cuda.arch "nvcc compiles for $arch"
    elif compiles nvcc "$NVCC" probe.cu -o probe; then
        finding ok compilers.nvcc "$NVCC, $release"
        [[ -n $arch ]] || return 0
        known=$($NVCC --list-gpu-code 2>/dev/null | sort -V | xargs)
        finding failed cuda.arch "nvcc $release does not compile for $arch${known:+; it knows $known}" \
            "correct cuda.arch, or choose a CUDA that has it with cuda.path or a module"
    fi
}

elsewhere=''
if [[ $stage == job && $on_compute_node == true ]]; then
    elsewhere='; if only the login node has compilers, write build_on = "login"'
fi

echo 'int main(void) { return 0; }' >probe.c
check_compiler cc "$CC" probe.c -o probe
echo '#include <vector>
int main() { return std::vector<int>().size(); }' >probe.cpp
check_compiler cxx "$CXX" probe.cpp -o probe
check_compiler mpicc "$MPICC" "$SRC/ranks.c" -o ranks
if is_named mpicxx; then
    echo '#include <mpi.h>
int main() { return MPI_Init(nullptr, nullptr); }' >probe.cpp
    check_compiler mpicxx "$MPICXX" probe.cpp -o probe
fi
if is_named fc; then
    printf '%s\n' 'program probe' 'end program' >probe.f90
    check_compiler fc "$FC" probe.f90 -o probe
fi
if is_named mpifc; then
    printf '%s\n' 'program probe' 'use mpi' 'integer :: status' 'call MPI_Init(status)' 'end program' >probe.f90
    check_compiler mpifc "$MPIFC" probe.f90 -o probe
fi
if [[ -n $SYCLCC ]]; then
    echo '#if __has_include(<sycl/sycl.hpp>)
#include <sycl/sycl.hpp>
#else
#include <CL/sycl.hpp>
namespace sycl = cl::sycl;
#endif
int main() { sycl::queue().submit([](sycl::handler &h) { h.single_task<class probe>([] {}); }); }' >probe.cpp
    check_compiler sycl "$SYCLCC" -std=c++17 probe.cpp -o probe
fi
if is_named nvcc || ((site_gpus > 0)); then check_nvcc; fi
exit 0
