/* The key of a pass: a hash of exactly the inputs that its result depends on. */
#ifndef PIPELINE_KEYS_H
#define PIPELINE_KEYS_H

#include "pipeline/project.h"

/* Each takes the earlier passes from the project's state. */
uint64_t key_of_train(const struct project *project);
uint64_t key_of_quantize(const struct project *project);
uint64_t key_of_harden(const struct project *project);
uint64_t key_of_emit(const struct project *project);
uint64_t key_of_verify(const struct project *project);
uint64_t key_of_tolerance(const struct project *project);

/* The key of what a pass's figures are measured against. */
uint64_t key_of_scoring(const struct project *project, enum pass pass);
/* Whether two such keys differ in their images at most. */
bool key_has_same_simulation(uint64_t scoring, uint64_t other);
uint64_t key_of_checkpoint(uint64_t pass_key);
/* Never 0. */
uint64_t key_of_model(const struct model *model);

#endif
