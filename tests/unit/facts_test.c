#include "common/store/facts.h"
#include "tests/unit/random.h"
#include "tests/unit/unit.h"

enum { JOBS = 3000, USUAL_COUNT = 6, MOST_RESULTS = JOBS * (USUAL_COUNT + 2) };

static bool are_equal(const struct facts *a, const struct facts *b) {
    for (size_t i = 0; i < a->count && a->count == b->count; i++) {
        const struct fact *left = &a->items[i], *right = &b->items[i];
        if (!same(left->name, right->name) || !same(left->value.data, right->value.data) ||
            left->value.length != right->value.length)
            return false;
    }
    return a->count == b->count;
}

static struct facts snapshot(struct arena *arena, const struct facts *facts) {
    struct facts copy = {0};
    for (size_t i = 0; i < facts->count; i++)
        facts_set(arena, &copy, text_of(facts->items[i].name), facts->items[i].value);
    return copy;
}

/* Jobs mostly have the same names in the same order, but may drop, repeat or add one. */
static void a_job_gets_only_its_own_facts_and_keeps_them(void) {
    static const char *const names[] = {"plan", "host", "hosts", "cpu", "gpus", "modules", "cuda", "other"};
    static const char *const values[] = {"", "a", "ab", "b"};
    struct arena arena = {0};
    struct fact_collector collector = {.items.arena = &arena};
    struct check {
        const struct facts *collected;
        struct facts expected;
    } *checks = ARENA_NEW(&arena, struct check, MOST_RESULTS);
    size_t count = 0;
    for (size_t job = 0; job < JOBS; job++) {
        struct facts expected = {0};
        fact_collector_next_job(&collector);
        size_t length = random_below(3) ? USUAL_COUNT : random_below(USUAL_COUNT + 2);
        for (size_t i = 0; i <= length; i++) {
            if (i == length || random_below(5) == 0)
                checks[count++] =
                    (struct check){fact_collector_result(&arena, &collector), snapshot(&arena, &expected)};
            struct text name = text_of(names[random_below(8) ? i : random_below(COUNT_OF(names))]);
            struct text value = text_of(values[random_below(COUNT_OF(values))]);
            facts_set(&arena, &expected, name, value);
            fact_collector_add(&arena, &collector, name, value);
        }
    }
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++) wrong += !are_equal(checks[i].collected, &checks[i].expected);
    CHECK(count > JOBS && wrong == 0);
    arena_free(&arena);
}

static void jobs_share_a_fact_that_is_the_same(void) {
    struct arena arena = {0};
    struct fact_collector collector = {.items.arena = &arena};
    const struct facts *jobs[2];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        fact_collector_next_job(&collector);
        fact_collector_add(&arena, &collector, text_of("host"), text_of(i ? "n2" : "n1"));
        fact_collector_add(&arena, &collector, text_of("cpu"), text_of("EPYC"));
        jobs[i] = fact_collector_result(&arena, &collector);
        CHECK(fact_collector_result(&arena, &collector) == jobs[i]);
    }
    CHECK(facts_string(jobs[0], "cpu") == facts_string(jobs[1], "cpu"));
    CHECK(same(facts_string(jobs[0], "host"), "n1") && same(facts_string(jobs[1], "host"), "n2"));
    arena_free(&arena);
}

int main(void) {
    RUN(a_job_gets_only_its_own_facts_and_keeps_them);
    RUN(jobs_share_a_fact_that_is_the_same);
    return unit_finish();
}
