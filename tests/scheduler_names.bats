# A scheduler is its two files, so no other code may know one.
load helpers

@test "no file outside the schedulers' own knows a scheduler's name or commands" {
    cd "$ROOT" || return
    local names words
    names=$(basename -s .lua lua/schedulers/*.lua | grep -vx -e local -e here | paste -sd '|')
    words="$names|sbatch|srun|squeue|scancel|scontrol|sinfo|salloc|ccc_[a-z]+|msub|qsub|qstat|qdel|bsub|bjobs|oarsub"
    # Comments may give a scheduler as a reason. Slurm's logs are a kind of file that users bring.
    run grep -rniE "(^|[^[:alnum:]])($words)([^[:alnum:]]|\$)" <(
        find cli runner common aggregate lua templates -type f ! -path '*/schedulers/*' ! -path aggregate/views/guess.c \
            -exec grep -Hn '' {} + | sed -E 's/^([^:]*\.[ch]:[0-9]+:)( *\*[ \/].*)$/\1/; /^[^:]*\.[ch]:/s/\/\*.*//
                /^[^:]*\.lua:/s/(: *| )--+( |@|[A-Z]).*//; /^[^:]*\.sh:/s/(: *| )# .*//'
    )
    equals "$output" ""
}
