/* new_plan.h: what every plan that is added to a store needs. */
#ifndef QSWEEP_SUBMIT_NEW_PLAN_H
#define QSWEEP_SUBMIT_NEW_PLAN_H

#include "common/store/store.h"
#include "runner/host/place.h"

/* The plan that would follow the store's last, with its number, name, time and home. Its path is the one on
 * this machine. */
struct plan plan_next(struct arena *arena, const struct store_place *place, const struct store *store,
                      const char *sweep_name);
/* Marks a store of an older format as this one, so that a release which would misread new plans refuses it.
 */
int store_upgrade(struct arena *arena, const struct store_place *place, const struct store *store,
                  struct error *err);
/* Writes the file `store` into a folder that exists. */
int store_write_identity(struct arena *arena, const struct store_place *place, const struct store *store,
                         struct error *err);

#endif
