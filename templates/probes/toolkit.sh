# shellcheck shell=bash
# toolkit_of NVCC...: the folder that has its include/. The nvcc on PATH may be a link or a wrapper in another folder.
toolkit_of() {
    local nvcc top=$'[$] TOP=([^\n]+)'
    nvcc=$(command -v "$1") || return
    if [[ $nvcc == */bin/nvcc && -e ${nvcc%/bin/nvcc}/include/cuda_runtime.h ]]; then
        echo "${nvcc%/bin/nvcc}"
    else
        [[ $("$@" --dryrun -E -x cu /dev/null 2>&1) =~ $top ]] && readlink -e "${BASH_REMATCH[1]}"
    fi
}
