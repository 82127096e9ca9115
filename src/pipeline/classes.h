/* Masks send each class to a detector by its number, and a data set numbers its classes by the
 * order of their names. So data that meet a trained model are numbered again, by name. */
#ifndef PIPELINE_CLASSES_H
#define PIPELINE_CLASSES_H

#include "pipeline/project.h"

/* For a compiled folder: the data must have the classes of its model. */
bool classes_match(struct project *project);
/* For --from, which may go on to other classes: those that both have keep their detectors. */
bool classes_follow(struct project *project, const char *const *names, int count);

#endif
