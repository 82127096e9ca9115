/* A network and its masks in a message. */
#ifndef ENGINE_PACK_NETWORK_H
#define ENGINE_PACK_NETWORK_H

#include "engine/message.h"
#include "ir/network.h"

void pack_shape(struct message *message, struct shape *shape);
/* Places in the design file stay behind: only rank 0 reports. */
void pack_network(struct message *message, struct network *network);
/* `*model` may be NULL. Its masks and weights go, but not its head, which only rank 0 runs; so what
 * is read has no vector of values. */
void pack_model(struct message *message, const struct model **model);
void pack_surfaces(struct message *message, const struct surface **surfaces, int count);

#endif
