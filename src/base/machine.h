/* What this machine allows a process. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

/* Bytes: the least of the physical memory, the control groups' limits and the address space limit.
 * Ranks that share a machine share the first two. */
double machine_memory(void);

#endif
