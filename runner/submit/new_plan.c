#include "runner/submit/new_plan.h"

#include <ctype.h>
#include <inttypes.h>
#include <time.h>

static const char *time_now(struct arena *arena) {
    struct timespec now;
    struct tm parts;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &parts));
    return arena_printf(arena, "%s.%06ldZ", seconds, now.tv_nsec / 1000);
}

/* The sweep's name is there for people who read the queue. */
static const char *unique_name(struct arena *arena, const char *sweep) {
    char *name = arena_printf(arena, "%.24s-%s", sweep, random_name(arena));
    for (char *letter = name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && (*letter != '-' || letter == name)) *letter = '_';
    return name;
}

struct plan plan_next(struct arena *arena, const struct store_place *place, const struct store *store,
                      const char *sweep_name) {
    uint64_t number = store->last_number + 1;
    return (struct plan){.number = number,
                         .path = arena_printf(arena, "%s/%" PRIu64, place->path, number),
                         .name = unique_name(arena, sweep_name),
                         .created = time_now(arena),
                         .format = STORE_FORMAT,
                         .home_host = place->home_host,
                         .home_path = place->home_path,
                         .home_inode = place->home_inode,
                         .submitter_host = place->home_host,
                         .submitter_process = ""};
}

int store_write_identity(struct arena *arena, const struct store_place *place, const struct store *store,
                         struct error *err) {
    struct parcel_file file = {.content = store_format(arena, store)};
    const struct parcel parcel = {.target = "store", .files = &file, .file_count = 1, .durable = true};
    return place_publish(arena, place, &parcel, err) < 0 ? -1 : 0;
}

int store_upgrade(struct arena *arena, const struct store_place *place, const struct store *store,
                  struct error *err) {
    return store->id && !same(store->format, STORE_FORMAT) ? store_write_identity(arena, place, store, err)
                                                           : 0;
}
