/* What this machine allows a process. */
#ifndef BASE_MACHINE_H
#define BASE_MACHINE_H

/* The processors that this process may use. Ranks share those that they have in common. */
int machine_processors(void);

/* Bytes to plan for: the least of the physical memory, the control groups' limits and what a cap on
 * the address space leaves. Ranks that share a machine share the first two. */
double machine_memory(void);

/* Address space that OpenBLAS takes: once, and for each product that runs at the same time. */
#define MACHINE_BLAS_BYTES 4.2e7
#define MACHINE_BLAS_BUFFER_BYTES 1.36e8
/* How many of those buffers a cap on the address space is to make room for; it may be none. */
enum { MACHINE_MOST_BLAS_BUFFERS = 48 };
int machine_blas_buffers(void);

#endif
