# The rules of docs/architecture.md.
load helpers

# A line FROM TO for each folder whose C files include a header of another.
includes() {
    (cd "$ROOT" && grep -rE --include='*.[ch]' '^#include "' cli runner aggregate common) |
        sed -E 's|/[^/]*:#include "| |; s|/[^/]*$||' | awk '$1 != $2' | sort -u
}

@test "no folders include each other, directly or in a ring" {
    (($(includes | wc -l) > 20))
    includes | tsort >/dev/null
}

@test "cli calls runner and aggregate, and those call only common" {
    equals "$(includes | sed -E 's|/[^ ]*||g' | awk '$1 != $2' | sort -u | paste -sd ,)" \
        'aggregate common,cli aggregate,cli common,cli runner,runner common'
}
