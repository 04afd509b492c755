#include "runner/host/claim.h"

#include "common/base/files.h"
#include "common/base/shell.h"
#include "common/store/fields.h"
#include "runner/host/mirror.h"

enum { TAKEN = 1, HOST_SAYS_TAKEN = 3, MOST_TRIES = 50 };

/* A path for a store on the other machine. */
struct slot {
    const char *name;
    const char *id;      /* of the store, or "" while there is none */
    bool has_revision;   /* one of its plans has the claimant's revision */
    const char *project; /* that claims it, or "" for a store of release 0.1.0 */
    const char *copy;    /* HOST:PATH of that project's copy */
};

struct search {
    struct arena *arena;
    struct store_place *place;
    const struct claimant *claimant;
    const char *copy;        /* HOST:PATH of our copy */
    const char *copy_id;     /* of the store that it is a copy of, or "" */
    const char *copy_origin; /* where that store was, or "" */
    const char *folder;      /* DIR/SWEEP, absolute */
    struct slot *slots;
    size_t slot_count;
};

/* "" if the folder holds no store that can be read. */
static const char *store_id_at(struct arena *arena, const char *path) {
    struct error ignored = {0};
    struct text lines;
    int rc = file_read(arena, path_join(arena, path, "store"), &lines, &ignored);
    error_clear(&ignored);
    return rc < 0 ? "" : field_lookup(arena, lines, "id");
}

static const char *path_part(const char *host_and_path) {
    const char *colon = strchr(host_and_path, ':');
    return colon ? colon + 1 : "";
}

static bool is_on_this_host(struct arena *arena, const char *host_and_path) {
    struct text rest = text_of(host_and_path);
    return text_is(text_cut(&rest, ':'), this_host_name(arena));
}

static int list_slots(struct search *search, struct error *err) {
    struct arena *arena = search->arena;
    const struct claimant *claimant = search->claimant;
    struct buffer command = {.arena = arena};
    buffer_add(&command, "list_stores ");
    shell_expand(&command, claimant->dir, EXPAND_PATH_STRICTLY);
    buffer_printf(&command, "/%s", shell_word(arena, claimant->sweep));
    struct text listing;
    if (host_do(arena, search->place->host, command.data, STRINGS(claimant->site, claimant->revision),
                &listing, err) < 0)
        return -1;
    search->folder = text_cut(&listing, '\0').data;
    search->slots = NULL;
    search->slot_count = 0;
    while (listing.length) {
        struct slot *slot = ARENA_PUSH(arena, search->slots, search->slot_count);
        slot->name = text_cut(&listing, '\0').data;
        slot->id = text_cut(&listing, '\0').data;
        slot->has_revision = text_cut(&listing, '\0').length > 0;
        struct text claim = text_cut(&listing, '\0');
        slot->project = field_lookup(arena, claim, "project");
        slot->copy = field_lookup(arena, claim, "copy");
    }
    return 0;
}

static const char *slot_path(const struct search *search, const char *name) {
    return path_join(search->arena, search->folder, name);
}

static const struct slot *slot_of_copy(const struct search *search) {
    const struct slot *found = NULL;
    for (const struct slot *slot = search->slots; slot < search->slots + search->slot_count; slot++)
        if (same(slot->id, search->copy_id) &&
            (!found || same(slot_path(search, slot->name), search->copy_origin)))
            found = slot;
    return found;
}

/* True if the project that claims the slot is another one, and still has its own copy. Ours was then copied
 * from that project, and was not moved. */
static bool is_still_used_by_another(const struct search *search, const struct slot *slot) {
    if (same(slot->project, search->claimant->project) || same(slot->copy, search->copy)) return false;
    return is_on_this_host(search->arena, slot->copy) &&
           same(store_id_at(search->arena, path_part(slot->copy)), slot->id) &&
           !same(path_inode(search->arena, path_part(slot->copy)),
                 path_inode(search->arena, search->place->path));
}

/* True if the claim may be ours under an older name: from before a move, or from another login node. */
static bool may_be_ours(const struct search *search, const struct slot *slot) {
    const char *folder = path_part(slot->project);
    return !*slot->project || same(slot->copy, search->copy) ||
           same(folder, path_part(search->claimant->project)) ||
           (is_on_this_host(search->arena, slot->project) && !file_exists(folder));
}

static const struct slot *slot_of_project(const struct search *search) {
    const struct slot *found = NULL;
    for (const struct slot *slot = search->slots; slot < search->slots + search->slot_count; slot++) {
        if (same(slot->project, search->claimant->project)) return slot;
        if (!found && slot->has_revision && may_be_ours(search, slot)) found = slot;
    }
    return found;
}

static bool is_in_use(const struct search *search, const char *name) {
    for (const struct slot *slot = search->slots; slot < search->slots + search->slot_count; slot++)
        if (same(slot->name, name)) return *slot->id || *slot->project;
    return false;
}

static struct slot free_slot(const struct search *search) {
    const char *name = search->claimant->site;
    for (size_t number = 2; is_in_use(search, name); number++)
        name = arena_printf(search->arena, "%s+%zu", search->claimant->site, number);
    return (struct slot){.name = name, .id = "", .project = "", .copy = ""};
}

/* Returns TAKEN if another project was first. */
static int write_claim(const struct search *search, const struct slot *slot, struct error *err) {
    struct arena *arena = search->arena;
    if (same(slot->project, search->claimant->project) && same(slot->copy, search->copy)) return 0;
    struct buffer claim = {.arena = arena};
    field_line(&claim, "project", search->claimant->project);
    field_line(&claim, "copy", search->copy);
    const char *file = slot_path(search, arena_printf(arena, ".%s.project", slot->name));
    struct answer answer;
    if (host_run(arena, search->place->host, *slot->project ? "replace_claim" : "claim_store",
                 STRINGS(file, claim.data), &answer, err) < 0)
        return -1;
    if (answer.status == HOST_SAYS_TAKEN) return TAKEN;
    return answer.status ? host_failure(search->place->host, answer.output, err) : 0;
}

/* A project that was copied gets a copy of the store, as it would on this machine. */
static int copy_store(const struct search *search, const struct slot *from, const struct slot *to,
                      struct error *err) {
    const char *original = slot_path(search, from->name), *path = slot_path(search, to->name);
    note("%s:%s belongs to the project in %s, so this project goes on with its own copy, %s",
         search->place->host->ssh_host, original, path_part(from->project), path);
    return host_do(search->arena, search->place->host, "copy_store", STRINGS(original, path), NULL, err);
}

static void note_unclaimed_store(const struct search *search, const struct slot *ours) {
    const struct slot *first = search->slots;
    if (!search->slot_count || !*first->id || !may_be_ours(search, first)) return;
    note("%s:%s has no run of this code and may be another project's, so this project uses %s",
         search->place->host->ssh_host, slot_path(search, first->name), slot_path(search, ours->name));
}

/* Returns TAKEN if the search must start over. */
static int try_to_claim(struct search *search, const char **name, struct error *err) {
    if (list_slots(search, err) < 0) return -1;
    const struct slot *copied = *search->copy_id ? slot_of_copy(search) : NULL;
    if (*search->copy_id && !copied)
        return mirror_refuse(search->place, slot_path(search, search->claimant->site), err);
    bool needs_own_store = copied && is_still_used_by_another(search, copied);
    const struct slot *ours = copied && !needs_own_store ? copied : slot_of_project(search);
    const struct slot fresh = free_slot(search);
    if (!ours || (needs_own_store && ours == copied)) ours = &fresh;
    int rc = write_claim(search, ours, err);
    if (rc != 0) return rc;
    *name = ours->name;
    if (needs_own_store) return *ours->id ? 0 : copy_store(search, copied, ours, err);
    if (ours == &fresh) note_unclaimed_store(search, ours);
    return 0;
}

int claim_remote_store(struct arena *arena, struct store_place *place, const struct claimant *claimant,
                       struct error *err) {
    const char *copy_path = path_absolute(arena, place->path);
    if (!copy_path) return error_system(err, "find", place->path);
    struct mirror_origin origin = {.path = ""};
    if (mirror_origin(arena, place->path, &origin, err) < 0) return -1;
    struct search search = {.arena = arena,
                            .place = place,
                            .claimant = claimant,
                            .copy = arena_printf(arena, "%s:%s", this_host_name(arena), copy_path),
                            .copy_id = store_id_at(arena, place->path),
                            .copy_origin = origin.path};
    for (size_t try = 0; try < MOST_TRIES; try++) {
        const char *name = "";
        int rc = try_to_claim(&search, &name, err);
        if (rc < 0) return -1;
        if (rc == 0) return place_locate(arena, place, shell_word(arena, slot_path(&search, name)), err);
    }
    return error_set(err, "%s: cannot read the files .%s*.project in %s", place->host->ssh_host,
                     claimant->site, search.folder);
}
