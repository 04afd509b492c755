#include "common/base/hash.h"
#include "common/base/shell.h"
#include "common/store/fields.h"
#include "runner/host/host.h"
#include "runner/scheduler/nodes.h"
#include "runner/scheduler/replies.h"
#include "tests/unit/unit.h"

static struct arena arena;

/* The value is that of `openssl mac -macopt hexkey:00...00 -macopt size:8 SIPHASH`. */
static void the_hash_is_siphash_however_its_input_is_split(void) {
    const char text[] = "one sweep, many machines";
    for (size_t cut = 0; cut < sizeof text; cut++) {
        struct hash hash = hash_start();
        hash_bytes(&hash, text, cut);
        hash_bytes(&hash, text + cut, sizeof text - 1 - cut);
        CHECK(hash_end(hash) == UINT64_C(0x24f781541925b0ac));
    }
}

static const char *random_text(uint32_t *seed) {
    static const char alphabet[] = "'\"\\$`#\n\r\t !~*;(){}a\1\177\303\251\377";
    char *text = arena_alloc(&arena, 13);
    for (size_t i = 0; i < 12; i++) {
        *seed = *seed * 1664525 + 1013904223;
        text[i] = alphabet[(*seed >> 16) % sizeof alphabet]; /* its NUL ends some early */
    }
    return text;
}

static void any_text_survives_a_field_and_a_real_bash(void) {
    struct host host = {0};
    struct error err = {0};
    uint32_t seed = 1;
    for (int i = 0; i < 500; i++) {
        const char *text = random_text(&seed);
        struct buffer line = {.arena = &arena};
        field_line(&line, "key", text);
        CHECK(same(field_lookup(&arena, buffer_text(&line), "key"), text));
        struct text echoed = {0};
        CHECK(host_do(&arena, &host, "printf %s", STRINGS(text), &echoed, &err) == 0 &&
              text_is(echoed, text));
        /* A long request takes another way. */
        CHECK(host_do(&arena, &host, "printf %.0s%s", STRINGS(arena_printf(&arena, "%300s", ""), text),
                      &echoed, &err) == 0 &&
              text_is(echoed, text));
        CHECK(!strstr(shell_word(&arena, text), "\n#") && !strchr(shell_word(&arena, text), '\r'));
    }
    host_close(&host);
    error_clear(&err);
}

static bool replies(int status, const char *output, enum outcome outcome, const char *text) {
    struct submit_reply reply;
    struct error err = {0};
    if (reply_to_submit(&arena, "slurm", (struct answer){status, text_of(output)}, &reply, &err) < 0)
        return false;
    return reply.outcome == outcome && (!text || same(reply.text, text));
}

static void a_submit_is_accepted_only_with_an_id_and_status_0(void) {
    CHECK(replies(0, "123\n", OUTCOME_ACCEPTED, "123"));
    CHECK(replies(0, "Quota 9\n123;other\n", OUTCOME_ACCEPTED, "123"));
    CHECK(replies(0, "Submitted batch job 7 on cluster b\n", OUTCOME_ACCEPTED, "7"));
    CHECK(replies(0, "verbose\nSubmitted Batch Session 88\n", OUTCOME_ACCEPTED, "88"));
    CHECK(replies(0, "", OUTCOME_UNCERTAIN, NULL));
    CHECK(replies(124, "", OUTCOME_UNCERTAIN, "no answer in time"));
    CHECK(replies(255, "", OUTCOME_REFUSED, "exit status 255, with no message"));
    CHECK(replies(1, "error: AssocMaxSubmitJobLimit\nerror: Job violates policy\n", OUTCOME_DEFERRED, NULL));
    CHECK(replies(1,
                  "error: QOSMaxWallDurationPerJobLimit\nerror: Job violates accounting/QOS policy (job "
                  "submit limit)\n",
                  OUTCOME_REFUSED, NULL));
}

static struct queue queue_in(const char *listing) {
    struct queue queue = {0};
    struct error err = {0};
    CHECK(reply_to_ask(&arena, "slurm", (struct answer){0, text_of(listing)}, &queue, &err) == 0);
    return queue;
}

static void a_queue_counts_each_live_task(void) {
    struct queue queue = queue_in(
        "CLUSTER: "
        "b\n12_[4-9%2]|PENDING|50|N/A||JobArrayTaskLimit|a|b.job\n12_3|RUNNING|50|200|n1|None|a|b.job\n"
        "13_[0-8:4,11]|PENDING|50|N/A||None|c\n14|TIMEOUT|50|90|n2|TimeLimit|d.job\n15+1|NOVEL|50|N/"
        "A||None|e\nnow=100\n");
    CHECK(!queue.silence && queue.live_count == 6 + 1 + 4 + 1);
    struct script script = {.name = "job"};
    CHECK(queue_find(&arena, &queue, &(struct plan){.name = "a|b"}, &script).count == 2);
    struct queue_listing listed = queue_find(&arena, &queue, &(struct plan){.name = "d"}, &script);
    const struct queue_entry *ended = listed.count ? listed.entries[0] : NULL;
    CHECK(ended && ended->phase == PHASE_ENDED && ended->started && ended->ended_s_ago == 10);
    CHECK(!queue_find(&arena, &queue, &(struct plan){.name = "a"}, &script).count);
}

static void a_listing_that_is_cut_off_is_no_answer(void) {
    struct queue queue = queue_in("12|RUNNING|50|200|n1|None|a\n");
    CHECK(queue.silence && queue.entry_count == 0);
}

static void a_queue_of_100000_jobs_is_read_whole(void) {
    struct buffer listing = {.arena = &arena};
    for (int i = 0; i < 100000; i++)
        buffer_printf(&listing, "%d_%d|PENDING|50|N/A||Priority|sweep-0123456789ab.job-%d\n", 1000 + i / 100,
                      i % 100, i / 100);
    buffer_add(&listing, "now=100\n");
    struct queue queue = queue_in(listing.data);
    CHECK(queue.live_count == 100000 && queue.entries[queue.entry_count - 1].last_task == 99);
}

static bool expands(const char *list, const char *expected) {
    struct strings names;
    struct error err = {0};
    bool is_valid = node_names_expand(&arena, list, &names, &err) == 0;
    error_clear(&err);
    return is_valid ? expected && same(strings_join(&arena, names, " "), expected) : !expected;
}

static void a_node_list_expands_its_ranges_and_a_faulty_one_is_refused(void) {
    CHECK(expands("n[1-3,07],gpu1, n2", "n1 n2 n3 n07 gpu1"));
    CHECK(expands("r[1-2]c[09-10]", "r1c09 r1c10 r2c09 r2c10"));
    const char *faulty[] = {
        "", "n[1-", "n[3-1]", "n[]", "n[a]", "n;x", "-n", "n[1-99999999999]", "n[1-999]c[1-999]"};
    for (size_t i = 0; i < COUNT_OF(faulty); i++) CHECK(expands(faulty[i], NULL));
}

int main(void) {
    RUN(the_hash_is_siphash_however_its_input_is_split);
    RUN(any_text_survives_a_field_and_a_real_bash);
    RUN(a_submit_is_accepted_only_with_an_id_and_status_0);
    RUN(a_queue_counts_each_live_task);
    RUN(a_listing_that_is_cut_off_is_no_answer);
    RUN(a_queue_of_100000_jobs_is_read_whole);
    RUN(a_node_list_expands_its_ranges_and_a_faulty_one_is_refused);
    arena_free(&arena);
    return unit_finish();
}
