/* names.h: what the name of a column tells, and how names and values are shown. */
#ifndef QSWEEP_AGGREGATE_VIEWS_NAMES_H
#define QSWEEP_AGGREGATE_VIEWS_NAMES_H

#include "common/base/text.h"

/* True if a word of `name` is among the blank-separated `words`, in any letter case. */
bool name_has_word(const char *name, const char *words);
/* True if all of `name` is. */
bool name_is_one_of(const char *name, const char *words);
/* t_PHASE_us */
bool name_is_phase(const char *name);
/* Whether a column of this name, with this as its largest value, counts bytes. */
bool name_counts_bytes(const char *name, double largest);
/* For an axis: copy_in_gb_per_s gives "copy in (GB/s)". */
const char *name_with_unit(struct arena *arena, const char *name, const char *unit);

/* Rounded as in a summary's table. */
const char *number_label(struct arena *arena, double value);
/* Such as "0.97 to 1.05"; "" if there is none. */
const char *interval_label(struct arena *arena, double low, double high);
/* Such as "1.5 MiB", if that is exact; otherwise in bytes. */
const char *bytes_label(struct arena *arena, double bytes);

/* The first few, with commas. */
const char *list_some(struct arena *arena, struct strings list);

#endif
