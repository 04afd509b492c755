/* scan.h: private to this folder. The pieces of a line, however many blanks stand between them. */
#ifndef QSWEEP_GPU_SCAN_H
#define QSWEEP_GPU_SCAN_H

#include "common/gpu/cards.h"

/* These take from the front of `rest`. A number that is not there is GPU_UNTOLD. */
struct text scan_word(struct text *rest);
long scan_number(struct text *rest);
/* Moves `rest` past the first `marker` in it, if there is one. */
bool scan_past(struct text *rest, const char *marker);

bool scan_has(struct text text, const char *marker);
/* A word that is all digits and below GPU_MOST_CARDS. */
long scan_index(struct text word);
/* From "81559 MiB", "81559MiB" or "81559". */
long scan_mib(struct text text);
/* From "00000000:3B:00.0". */
long scan_pci_address(struct text word);
long pci_address_of(long domain, long bus, long device);
/* What nvidia-smi prints in place of a value, such as "[N/A]" and "ERR!". */
bool scan_is_no_value(struct text text);
/* A trimmed copy, or "" for no value. */
const char *scan_value(struct arena *arena, struct text text);

#endif
