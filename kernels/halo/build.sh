#!/usr/bin/env bash
# Builds ./halo: bash build.sh
# Reads MPICC and CFLAGS. CUDA buffers need the driver at run time, and no toolkit.
# shellcheck source-path=SCRIPTDIR source=../common/build.sh
source "$(dirname "$0")/common/build.sh"

compiler "${MPICC:-mpicc}" "${c_flags[@]}" "$src"/*.c "${common_sources[@]}" -ldl -o halo
