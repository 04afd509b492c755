#include "common/gpu/cards.h"
#include "common/gpu/listing.h"
#include "tests/unit/unit.h"

#define T4 "GPU 0: Tesla T4 (UUID: GPU-aa00)\n"
#define MIXED T4 "GPU 1: NVIDIA A30 (UUID: GPU-bb10)\nGPU 2: NVIDIA A30 (UUID: GPU-bb20)\n"
#define TWINS T4 "GPU 1: Tesla T4 (UUID: GPU-aa10)\n"
#define OF_FOUR "GPUs on the node: 4\n"
#define LOST "Unable to determine the device handle for gpu 0000:05:00.0: Unknown Error\n"
#define QUERY "index, memory.total [MiB], memory.used [MiB], driver_version\n"
#define SLICED                                                                                               \
    "GPU 0: NVIDIA H200 (UUID: GPU-cc00)\n  MIG 3g.71gb Device 0: (UUID: MIG-dd00)\n  MIG 1g.18gb Device "   \
    "1: (UUID: MIG-ee00)\n"
#define SLICE_TABLE                                                                                          \
    "| 0 NVIDIA H200 On | 0000:19:00.0 Off | On |\n| N/A 30C P0 80W / 700W | 28MiB / 143771MiB | N/A "       \
    "Default |\n| | | Enabled |\n| 0 1 0 0 | 20MiB / 71424MiB | 60 0 |\n| 0 9 0 1 | 8MiB / 16384MiB | 16 0 " \
    "|\n"

static struct arena arena;

static struct gpu_identity identify(const char *listing, const char *visible, size_t count) {
    return gpu_identify(&arena, text_of(listing), visible, count);
}

static bool is_named(const char *listing, const char *visible, size_t count, const char *name) {
    return same(identify(listing, visible, count).name, name);
}

static void a_job_is_tagged_with_its_own_card(void) {
    struct gpu_identity card =
        identify(QUERY "0, 15109 MiB, 0 MiB, 535.54\n1, 24576 MiB, 0 MiB, 535.54\n" MIXED, "1", 1);
    CHECK(same(card.name, "NVIDIA A30") && same(card.uuid, "GPU-bb10"));
    CHECK(same(card.memory_mib, "24576") && same(card.driver, "535.54"));
}

static void equal_models_give_one_name_and_mixed_ones_are_joined(void) {
    CHECK(is_named(MIXED, "1,2", 2, "NVIDIA A30"));
    CHECK(same(identify(MIXED, "1,2", 0).uuid, "GPU-bb10+GPU-bb20"));
    CHECK(is_named(MIXED, "2,0,1", 3, "NVIDIA A30+Tesla T4"));
    CHECK(is_named(MIXED, NULL, 0, "Tesla T4+NVIDIA A30"));
}

static void only_the_first_cards_count(void) {
    CHECK(is_named(MIXED, "2,0", 1, "NVIDIA A30"));
    CHECK(is_named(MIXED, NULL, 1, "Tesla T4"));
    CHECK(is_named(MIXED, "1,-1,0", 0, "NVIDIA A30"));
}

static void amd_cards_are_told_apart_only_by_numbers_that_programs_use(void) {
    CHECK(is_named("Agent 1\nName: gfx90a\nDevice Type: GPU\nAgent 2\nName: gfx908\nDevice Type: GPU\n", "1",
                   1, "gfx908"));
    CHECK(is_named("GPU[0] : Card series: MI100\nGPU[1] : Card series: MI210\n", "1", 1, "unknown"));
    CHECK(is_named("GPU[0] : Card series: MI100\nGPU[1] : Card series: MI100\n", "1", 1, "MI100"));
}

static void a_tile_is_tagged_with_its_card(void) {
    CHECK(is_named("| 0 | Device Name: Flex |\n| 1 | Device Name: Max |\n", "1.0", 1, "Max"));
}

static void a_uuid_may_be_a_unique_prefix(void) {
    CHECK(same(identify(MIXED, "GPU-bb2", 1).uuid, "GPU-bb20"));
    CHECK(is_named(MIXED, "GPU-aa00", 1, "Tesla T4"));
    CHECK(is_named(MIXED, "GPU-bb", 1, "unknown"));
    CHECK(is_named(T4, "GPU-ff", 1, "unknown"));
}

static void what_cannot_be_told_is_unknown(void) {
    const char *const values[] = {"", "NoDevFiles", "-1", "7", "0,7,1,2", "all", "GPU-", ","};
    for (size_t i = 0; i < COUNT_OF(values); i++) CHECK(is_named(TWINS, values[i], 2, "unknown"));
    CHECK(is_named(T4, "NoDevFiles", 1, "unknown"));
    CHECK(is_named("", "0", 1, "unknown"));
    CHECK(is_named("No devices were found\n", NULL, 1, "unknown"));
    CHECK(is_named(QUERY "0, 15109 MiB, 0 MiB, 535.54\n", "0", 1, "unknown"));
}

static void a_confined_job_has_all_the_listed_cards(void) {
    CHECK(same(identify(T4 OF_FOUR, "3", 1).uuid, "GPU-aa00"));
    CHECK(is_named(MIXED OF_FOUR, "1,2,3", 3, "Tesla T4+NVIDIA A30"));
    CHECK(is_named(MIXED OF_FOUR, "1,2,3", 1, "unknown"));
    CHECK(is_named(TWINS OF_FOUR, "2,3", 1, "Tesla T4") && !*identify(TWINS OF_FOUR, "2,3", 1).uuid);
    CHECK(is_named(TWINS OF_FOUR, "3,3", 2, "unknown"));
    CHECK(is_named(T4 OF_FOUR, "4", 1, "unknown") && is_named(T4, "1", 1, "unknown"));
}

static void numbers_are_not_trusted_beside_a_failed_card(void) {
    CHECK(is_named(MIXED LOST, "1", 1, "unknown"));
    CHECK(is_named(MIXED LOST, "GPU-bb10", 1, "NVIDIA A30"));
    CHECK(is_named(TWINS LOST, "1", 1, "Tesla T4"));
    CHECK(is_named(T4 LOST, "1", 1, "unknown"));
}

static void a_slice_is_never_tagged_as_its_card(void) {
    struct gpu_identity slice = identify(SLICE_TABLE SLICED, "MIG-ee00", 1);
    CHECK(same(slice.name, "NVIDIA H200 MIG 1g.18gb") && same(slice.uuid, "MIG-ee00"));
    CHECK(same(slice.memory_mib, "16384"));
    CHECK(!*identify(QUERY "0, 143771 MiB, 0 MiB, 590.1\n" SLICED, "MIG-ee00", 1).memory_mib);
    CHECK(is_named(SLICED, "0", 1, "unknown") && is_named(SLICED, "GPU-cc00", 1, "unknown"));
    CHECK(is_named(SLICED, NULL, 1, "unknown"));
    CHECK(is_named(SLICE_TABLE, "0", 1, "NVIDIA H200 MIG"));
    CHECK(is_named(T4 "  MIG 1g.5gb Device 0: (UUID: MIG-ff00)\n", "0", 1, "Tesla T4 MIG 1g.5gb"));
}

static void the_old_name_of_a_slice_works_on_old_and_new_drivers(void) {
    const char *old = "GPU 0: A100 (UUID: GPU-cc00)\n  MIG 3g.20gb Device 0: (UUID: MIG-GPU-cc00/1/0)\n"
                      "  MIG 1g.5gb Device 1: (UUID: MIG-GPU-cc00/13/0)\n";
    CHECK(is_named(old, "MIG-GPU-cc00/13/0", 1, "A100 MIG 1g.5gb"));
    CHECK(is_named(old, "MIG-GPU-cc00/2/0", 1, "unknown"));
    CHECK(is_named(SLICE_TABLE SLICED, "MIG-GPU-cc00/9/0", 1, "NVIDIA H200 MIG 1g.18gb"));
}

static void cards_and_slices_have_their_used_memory(void) {
    struct gpu_cards cards;
    struct error err = {0};
    bool parsed = gpu_cards_parse(&arena, text_of(SLICED SLICE_TABLE), &cards, &err) == 0;
    CHECK(parsed && cards.count == 1 && cards.items[0].used_mib == 28);
    CHECK(parsed && cards.items[0].slice_count == 2 && cards.items[0].slices[1].used_mib == 8);
    error_clear(&err);
}

static void a_torn_listing_gives_the_right_name_or_none(void) {
    struct text listing = text_of(QUERY "0, 15109 MiB, 0 MiB, 535.54\n" MIXED);
    for (; listing.length; listing.length--) {
        const char *name = gpu_identify(&arena, listing, "1", 1).name;
        CHECK(same(name, "NVIDIA A30") || same(name, "unknown"));
    }
}

int main(void) {
    RUN(a_job_is_tagged_with_its_own_card);
    RUN(equal_models_give_one_name_and_mixed_ones_are_joined);
    RUN(only_the_first_cards_count);
    RUN(amd_cards_are_told_apart_only_by_numbers_that_programs_use);
    RUN(a_tile_is_tagged_with_its_card);
    RUN(a_uuid_may_be_a_unique_prefix);
    RUN(what_cannot_be_told_is_unknown);
    RUN(a_confined_job_has_all_the_listed_cards);
    RUN(numbers_are_not_trusted_beside_a_failed_card);
    RUN(a_slice_is_never_tagged_as_its_card);
    RUN(the_old_name_of_a_slice_works_on_old_and_new_drivers);
    RUN(cards_and_slices_have_their_used_memory);
    RUN(a_torn_listing_gives_the_right_name_or_none);
    arena_free(&arena);
    return unit_finish();
}
