#!/usr/bin/env bats
load helpers
load gpu

setup() {
    enter_sandbox
    cp "$ROOT"/tests/fixtures/gpus/* .
    mkdir bin
}

# reads FILE... prints the rows for these files put together.
reads() {
    cat "$@" >saved.txt
    expect 0 gpus saved.txt --format csv
    equals "${output%%$'\n'*}" index,name,memory_mib,driver,compute_capability,peers
    output=${output#*$'\n'}
}

# Puts an nvidia-smi on PATH that logs its calls and runs the given `case` branches.
stand_in() {
    printf '#!/bin/bash\necho "$*" >>calls\ncase "$*" in\n%s\nesac\n' "$1" >bin/nvidia-smi
    chmod +x bin/nvidia-smi
    PATH=$PWD/bin:$PATH
}

# As a driver from before compute_cap answers.
old_driver() {
    stand_in '-L) cat list.txt ;;
        *compute_cap*) echo "Field \"compute_cap\" is not a valid field to query."; exit 2 ;;
        --query-gpu=index,memory.total,memory.used,driver_version\ *)
            echo "index, memory.total [MiB], memory.used [MiB], driver_version"
            printf "%s, %s MiB, 0 MiB, 470.82.01\n" 0 15109 1 16160 2 16160 ;;
        "topo -m") cat links.txt ;;
        "topo -p2p r") cat access.txt ;;
        *) exit 2 ;;'
}

as_a_job() { probe 'set -euo pipefail; list_gpus; echo done'; }

@test "a table gives a row for each card, none for a process, and says that names are cut" {
    reads table.txt
    prints_only "0,Tesla T4,15109,470.82.01,,
1,Tesla V100-SXM2...,16160,470.82.01,,
2,Tesla V100-SXM2...,16160,470.82.01,,"
    says "nvidia-smi -L"
}

@test "deviceQuery alone keeps CUDA's order and gives no driver" {
    reads device_query.txt
    prints_only "0,Tesla V100-SXM2-16GB,16160,,7.0,1
1,Tesla V100-SXM2-16GB,16160,,7.0,0
2,Tesla T4,15110,,7.5,none"
}

@test "deviceQuery's cards are matched to nvidia-smi's by PCI address, and full names win" {
    local rows="0,Tesla T4,15109,470.82.01,7.5,none
1,Tesla V100-SXM2-16GB,16160,470.82.01,7.0,2
2,Tesla V100-SXM2-16GB,16160,470.82.01,7.0,1"
    reads table.txt device_query.txt
    prints_only "$rows"
    reads device_query.txt table.txt list.txt table.txt device_query.txt
    prints_only "$rows"
    reads list.txt device_query.txt
    prints "0,Tesla T4,15110,,7.5,none" "2,Tesla V100-SXM2-16GB,16160,,7.0,1"
}

@test "peers are left out where deviceQuery's cards cannot be told from their twins" {
    { cat list.txt && echo "GPU 3: Tesla V100-SXM2-16GB (UUID: GPU-bb3)"; } >four.txt
    reads four.txt device_query.txt
    prints_only "0,Tesla T4,,,7.5,
1,Tesla V100-SXM2-16GB,,,7.0,
2,Tesla V100-SXM2-16GB,,,7.0,
3,Tesla V100-SXM2-16GB,,,,"
}

@test "a link is not taken for peer access" {
    reads links.txt
    prints "1,,,,,0:PHB? 2:NV2?"
    reads links.txt access.txt
    prints_only "0,,,,,none
1,,,,,2:NV2
2,,,,,1:NV2"
}

@test "MIG devices are not cards, and their memory is not the card's" {
    reads mig_table.txt mig_list.txt
    prints_only "0,NVIDIA H200,,610.10.01,,"
    says "GPU 0 is split by MIG into 3g.71gb, 1g.18gb"
}

@test "-q gives the memory of the card, not that of BAR1 or of a slice" {
    reads log.txt
    prints_only "0,NVIDIA A30,24576,610.10.01,,
1,NVIDIA L4,23034,610.10.01,,"
    says "into 5952 MiB"
}

@test "a listing that was cut short says so" {
    head -n 7 device_query.txt >short.txt
    reads short.txt
    says "announces 3 GPUs and describes 1"
}

@test "a CSV logged in a loop counts each card once" {
    local round=$'12:00, GPU-1, Tesla T4, 15109 MiB\n12:00, GPU-2, Tesla T4, [N/A]'
    printf '%s\n' "timestamp, uuid, name, memory.total [MiB]" "$round" "$round" >loop.csv
    reads loop.csv
    prints_only $'0,Tesla T4,15109,,,\n1,Tesla T4,,,,'
    cut -d, -f1,3 loop.csv >nameless.csv
    reads nameless.csv
    prints_only ",Tesla T4,,,,"
    says "cards of one model count as one"
}

@test "a CSV from a spreadsheet reads the same" {
    printf '\xef\xbb\xbf"Index";"Name";"memory.total [MiB]";notes\r\n;;;\r\n0;"Tesla T4";15109;\r\n' >sheet.csv
    reads sheet.csv
    prints_only "0,Tesla T4,15109,,,"
}

@test "a program's own output is not taken for cards" {
    printf '%s\n' "name, memory.total [MiB]" "Tesla T4, 15109 MiB" "copy, fast" "triad, 800" \
        "index,name" "1,copy" '"pci.bus_id" or "gpu_bus_id"' "some words" >job.log
    reads job.log
    prints_only "0,Tesla T4,15109,,,"
}

@test "a table pasted with collapsed spaces and CRLF reads the same" {
    reads table.txt
    local clean=$output
    tr -s ' ' <table.txt | sed 's/^/    /; s/$/\r/' >pasted.txt
    reads pasted.txt
    prints_only "$clean"
}

@test "the listings of two machines in one file are refused" {
    cat list.txt mig_list.txt >two.txt
    expect 1 gpus two.txt
    says "two.txt: lines 1 and 4 differ on the name"
}

@test "a file with no card fails and names the cause" {
    printf 'date\nFailed to initialize NVML: Driver/library version mismatch\n' >nvml.txt
    expect 1 gpus nvml.txt
    says "nvml.txt: no GPU: line 2" "version mismatch"
    printf 'cudaGetDeviceCount returned 100\n-> no CUDA-capable device is detected\n' >cuda.txt
    expect 1 gpus cuda.txt
    says "returned 100" "no CUDA-capable device"
    : >empty.txt
    expect 1 gpus empty.txt
    says "is empty"
    iconv -t UTF-16 list.txt >wide.txt
    expect 1 gpus wide.txt
    says "UTF-16"
    echo hello >other.txt
    expect 1 gpus other.txt
    says "expected the output of"
    expect 1 gpus missing.txt
    says "missing.txt"
}

@test "more than 256 cards are refused" {
    { echo name && printf 'Tesla T4%.0s\n' {1..257}; } >many.csv
    expect 1 gpus many.csv
    says "line 258: more than 256 GPUs"
}

@test "this machine is read even if its driver refuses a field, and -o saves the table" {
    old_driver
    expect 0 gpus -o gpus.csv
    equals "$(tail -n +2 gpus.csv)" "0,Tesla T4,15109,470.82.01,,none
1,Tesla V100-SXM2-16GB,16160,470.82.01,,2:NV2
2,Tesla V100-SXM2-16GB,16160,470.82.01,,1:NV2"
}

@test "a job lists its cards in two calls" {
    old_driver
    as_a_job
    equals "$(wc -l <calls)" 2
    echo "$output" >job.txt
    reads job.txt
    prints "0,Tesla T4,15109,470.82.01,," "2,Tesla V100-SXM2-16GB,16160,470.82.01,,"
}

@test "a job under MIG also stores the sizes of the slices" {
    stand_in '-L) cat mig_list.txt ;; "") cat mig_table.txt ;; *) exit 2 ;;'
    as_a_job
    prints 1g.18gb 16384MiB "done"
}

@test "a broken driver is asked once, stops no job, and is quoted" {
    stand_in '*) echo "NVIDIA-SMI has failed because of the driver"; exit 9 ;;'
    as_a_job
    prints "has failed" "done"
    equals "$(wc -l <calls)" 1
    expect 1 gpus
    says "has failed because of the driver"
}

@test "a call that times out is reported" {
    stand_in '*) exit 124 ;;'
    expect 1 gpus
    says "nvidia-smi gave no answer"
}

@test "without nvidia-smi a job prints nothing, and gpus says what is missing" {
    ln -s "$BASH" bin/bash
    probe "PATH=$PWD/bin; set -eu; list_gpus; echo done"
    prints_only "done"
    run -1 env PATH="$PWD/bin" "$QSWEEP" gpus
    prints "none of nvidia-smi, rocminfo" "is on PATH"
}

@test "rocminfo gives the cards, and not the processors" {
    reads rocminfo.txt
    prints_only $'0,AMD Instinct MI210,65520,6.8.5,gfx90a,\n1,AMD Instinct MI100,32752,6.8.5,gfx908,'
}

@test "rocm-smi's cards take rocminfo's numbers and names, which are those that programs see" {
    reads rocm_smi.txt
    prints_only $'0,Arcturus [Instinct MI100],,6.8.5,,\n1,Aldebaran [Instinct MI210],,6.8.5,,'
    reads rocm_smi.txt rocminfo.txt
    prints_only $'0,AMD Instinct MI210,65520,6.8.5,gfx90a,\n1,AMD Instinct MI100,32752,6.8.5,gfx908,'
}

@test "rocm-smi's JSON reads the same on one line, indented, and in any order" {
    local one='"card10": {"Card series": "MI100", "VRAM Total Memory (B)": "34342961152"}'
    local two='"card2": {"Card Series": "MI210", "GFX Version": "gfx90a"}' system='"system": {"Driver version": "6.3"}'
    echo "{$two, $one, $system}" >line.json
    echo "{$system, $one, $two}" | sed 's/[{,]/&\n  /g' >indented.json
    local file
    for file in line.json indented.json; do
        reads $file
        prints_only $'2,MI210,,6.3,gfx90a,\n10,MI100,32752,6.3,,'
    done
}

@test "rocm-smi's table marks a name that fills its column as cut" {
    printf '%s\n' '=== Concise Info ===' 'Device  [Model : Revision]  VRAM%' '  Name (20 chars)' '===' \
        '0  [0x740c : 0x01]  0%' '  AMD INSTINCT MI200 (' '1  [0x738c : 0x01]  0%' '  Instinct MI100' '===' >concise.txt
    reads concise.txt
    prints_only $'0,AMD INSTINCT MI200 (...,,,,\n1,Instinct MI100,,,,'
}

@test "amd-smi gives the driver's version and the card's memory, not those of other sections" {
    printf '%s\n' 'CPU: 0' '  SMU:' 'GPU: 0' '  ASIC:' '    MARKET_NAME: MI210' '  DRIVER:' '    VERSION: 6.8.5' \
        '  VBIOS:' '    VERSION: 022' '  VRAM:' '    SIZE: 65520 MB' '  CACHE:' '    SIZE: 8 MB' \
        'GPU: 1' 'time: 3 s' >static.txt
    reads static.txt
    prints_only 0,MI210,65520,6.8.5,,
}

@test "xpu-smi's page of one card adds to its list" {
    printf '| %s | %s |\n' 1 'Device Type: GPU' '' 'Memory Physical Size: 131072.00 MiB' '' 'Driver Version: I915_23' >page.txt
    reads xpu_smi.txt page.txt
    prints_only $'0,Intel(R) Data Center GPU Max 1550,,,,\n1,Intel(R) Data Center GPU Max 1550,131072,I915_23,,'
}

@test "this machine is read through rocminfo, whatever ROCR_VISIBLE_DEVICES hides" {
    amd_cards
    ROCR_VISIBLE_DEVICES=1 expect 0 gpus --format csv
    prints 0,AMD 1,AMD
}

@test "--gpu-info tags rows with AMD's and Intel's cards" {
    printf 'n,seconds\n1,2\n' >result.csv
    expect 0 aggregate result.csv --gpu-info rocminfo.txt
    prints "AMD Instinct MI210+AMD Instinct MI100"
    expect 0 aggregate result.csv --gpu-info xpu_smi.txt
    prints "Intel(R) Data Center GPU Max 1550,"
}
