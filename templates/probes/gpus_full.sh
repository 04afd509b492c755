# shellcheck shell=bash
# Follows gpus.sh. Each question is a call of its own, since an old driver may refuse any of them.
list_gpus_fully() {
    local listing
    listing=$(list_gpus)
    [[ -z $listing ]] || printf '%s\n' "$listing"
    [[ $listing == *'(UUID:'* && $listing != *'gave no answer'* ]] || return 0
    ask_nvidia_smi --query-gpu=index,compute_cap --format=csv || true
    [[ $listing == *'GPU 1:'* ]] || return 0
    ask_nvidia_smi topo -m || true
    ask_nvidia_smi topo -p2p r || true
}
