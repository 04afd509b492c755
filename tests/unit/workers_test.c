#include "common/base/workers.h"
#include "tests/unit/unit.h"

#include <sched.h>
#include <string.h>

enum { WORKERS = 3 };

static void note_cores(void *context, size_t number) {
    cpu_set_t *cores = context;
    sched_getaffinity(0, sizeof cores[number], &cores[number]);
}

static void a_worker_may_use_the_same_cores_as_its_maker(void) {
    cpu_set_t own, cores[WORKERS];
    memset(cores, 0, sizeof cores);
    CHECK(sched_getaffinity(0, sizeof own, &own) == 0);
    workers_run(WORKERS, note_cores, NULL, cores);
    for (size_t i = 0; i < WORKERS; i++) CHECK(CPU_EQUAL(&own, &cores[i]));
}

int main(void) {
    RUN(a_worker_may_use_the_same_cores_as_its_maker);
    return unit_finish();
}
