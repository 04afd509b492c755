/* peers.h: the rate of copies from each GPU to each, as a matrix. */
#ifndef QSWEEP_AGGREGATE_REPORT_PEERS_H
#define QSWEEP_AGGREGATE_REPORT_PEERS_H

#include "aggregate/report/canvas.h"

#define PEER_FROM "device"
#define PEER_TO "peer"
#define PEER_ACCESS "peer_access"
#define PEER_RATE "copy_gb_per_s"

/* The section is grouped by the first three of those columns, and has the last as its only metric. */
struct figure peers_figure(struct arena *arena, const struct section *section);
void peers_draw(struct canvas *canvas, const struct figure *figure, const struct panel *panel);

#endif
