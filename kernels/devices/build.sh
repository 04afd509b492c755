#!/usr/bin/env bash
# Builds ./devices: bash build.sh
# Reads CC and CFLAGS. It needs the NVIDIA driver at run time, and no CUDA toolkit.
# shellcheck source-path=SCRIPTDIR source=../common/build.sh
source "$(dirname "$0")/common/build.sh"

compiler "${CC:-cc}" "${c_flags[@]}" "$src"/*.c "${common_sources[@]}" -ldl -o devices
