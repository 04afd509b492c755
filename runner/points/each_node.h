/* each_node.h: --each: puts every point on each usable node of the partition, or on each of their cards. */
#ifndef QSWEEP_POINTS_EACH_NODE_H
#define QSWEEP_POINTS_EACH_NODE_H

#include "runner/host/host.h"
#include "runner/points/campaign.h"

/* Call it before the campaign has points. It names the nodes that it leaves out on stderr. */
int spread_over_nodes(struct arena *arena, const struct campaign_request *request,
                      const struct campaign *campaign, struct host *host, struct error *err);

#endif
