# shellcheck shell=bash disable=SC2034,SC2154
# Compilers sign what they make in its .comment section. That tells which one a Makefile or a wrapper really called.

# read_elf FILE: prints the signatures in a 64-bit ELF file, and "gfortran" if it calls that compiler's library.
read_elf() {
    local header words names='' offset size
    read -r -a header < <(od -An -v -w64 -N64 -tu2 -- "$1")
    ((header[2] % 256 == 2)) || return 0
    # A section's header is its name and type, its flags, its address, its offset and its size, and then more.
    while read -r -a words; do
        offset=$((words[6] + (words[7] << 32))) size=$((words[8] < 262144 ? words[8] : 262144))
        if ((words[1] == 3)) && [[ -z $names ]]; then
            names=$(tail -c "+$((offset + 1))" -- "$1" | head -c "$size" | tr -c '[:graph:]' ' ')
        elif ((words[1] == 1 && words[2] == 48 && size < 4096)); then
            tail -c "+$((offset + 1))" -- "$1" | head -c "$size" | tr '\0' '\n'
        fi
    done < <(od -An -v -w64 -tu4 -j "$((header[20] + (header[21] << 16) + (header[22] << 32)))" -N "$((header[30] * 64))" -- "$1")
    [[ $names != *_gfortran_* ]] || echo gfortran
} 2>/dev/null

# add_compiler TEXT: to the caller's list.
add_compiler() { [[ -z $1 || "; $compilers; " == *"; $1; "* ]] || compilers+=${compilers:+; }$1; }

# add_signers FILE: every program also has GCC's signature, from the C library's start files, which come first.
add_signers() {
    local line gnu=() others='' name=gcc
    while IFS= read -r line; do
        case $line in
            gfortran) name='GNU Fortran' ;;
            'GCC: '*) gnu+=("${line#GCC: }") ;;
            *[cf]lang\ version* | Intel\(R\)*Compiler* | *Cray*) others=yes && add_compiler "$line" ;;
        esac
    done < <(read_elf "$1")
    ((${#gnu[@]})) && [[ -z $others || $name != gcc ]] || return 0
    add_compiler "$name ${gnu[1]:-${gnu[0]}}"
}

# add_made_by BUILD: looks at the first programs and libraries that are newer than the build's start, or else objects.
add_made_by() {
    local file magic count=0 objects=() LC_ALL=C
    shopt -s globstar nullglob
    for file in "$1"/** "$1".src/**; do
        [[ ($file == *.o || -x $file) && -f $file && ! -L $file && $file != */CMakeFiles/[0-9]* ]] || continue
        [[ $file != "$1".src/* || $file -nt $qs_sources/${file#"$1".src/} ]] || continue
        IFS= read -r -d '' -n 4 magic <"$file"
        [[ $magic == $'\177ELF' ]] || continue
        [[ $file != *.o ]] || { objects+=("$file") && continue; }
        add_signers "$file"
        ((++count < 8)) || return 0
    done
    ((count)) || for file in "${objects[@]:0:8}"; do add_signers "$file"; done
}

# add_named TEXT PATTERN: asks the compilers that the text names, directly or through a variable, if they match.
# shellcheck disable=SC2086 # a compiler may be given with options
add_named() {
    local word command version
    set -f
    for word in ${1//[^[:alnum:]_+.\/\$-]/ }; do
        command=$word
        [[ ${word#\$} != @(CC|CXX|FC|MPICC|MPICXX|MPIFC|SYCLCC) ]] || { word=${word#\$} && command=${!word-}; }
        word=${command%% *}
        [[ ${word##*/} =~ ^($2)(-[0-9.]+)?$ ]] || continue
        while read -r version && [[ -z $version ]]; do :; done < <($command --version 2>/dev/null </dev/null)
        add_compiler "$version"
    done
}

# describe_compilers BUILD TEXT: the facts about a build, whose commands and values are TEXT.
describe_compilers() (
    local compilers='' unsigned='nvc|nvc\+\+|nvfortran|pgcc|pgc\+\+|pgf90|pgfortran|icc|icpc|ifort|xlc|xlC|xlf|xlf90'
    local signed='cc|c\+\+|CC|ftn|gcc|g\+\+|gfortran|clang|clang\+\+|flang|flang-new|icx|icpx|ifx|hipcc|acpp|syclcc|dpcpp'
    add_named "$2" "$unsigned"
    set +f
    [[ -n $compilers ]] || add_made_by "$1"
    [[ -n $compilers ]] || add_named "$2" "$signed|mpi[a-z0-9+]*(cc|cxx|c\+\+|f77|f90|fort|icx|icpx|ifx)"
    echo "#fact compiler $compilers"
    # shellcheck disable=SC2086 # it may have options
    [[ -z $qs_uses_gpus || ! $($NVCC --version 2>/dev/null) =~ ,\ V([0-9.]+) ]] || echo "#fact cuda ${BASH_REMATCH[1]}"
)
