/* numbering.h: gives a campaign's combinations their repeats, identities and builds. */
#ifndef QSWEEP_POINTS_NUMBERING_H
#define QSWEEP_POINTS_NUMBERING_H

#include "runner/points/campaign.h"

/* Fills in the points, combinations and builds. A combination that comes twice counts once. */
int number_points(struct arena *arena, struct strings names, const struct combinations *expanded,
                  struct campaign *campaign, struct error *err);

#endif
