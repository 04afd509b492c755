# shellcheck shell=bash
# Sourced by each kernel's build.sh, which builds into the current folder.
# Compilers and flags are split into words, since a site may say "icpx -fsycl".
set -euo pipefail

src=$(dirname "$0")
read -ra c_flags <<<"-std=c11 -D_GNU_SOURCE -O3 ${CFLAGS:-}"
common_sources=("$src"/common/*.c)
export c_flags common_sources

# compiler "COMMAND AND FLAGS" ARGUMENT...
compiler() {
    local -a words
    read -ra words <<<"$1"
    "${words[@]}" "${@:2}"
}
