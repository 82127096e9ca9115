/* A cap on the address space, as `ulimit -v` or `ulimit -d` sets. It counts what is mapped, whether
 * or not that is ever used. Both functions give bytes, and infinity when there is no cap. */
#ifndef BASE_CAP_H
#define BASE_CAP_H

double cap_bytes(void);
/* What may still be mapped, less a margin; so it may be negative. The margin is for what cannot
 * survive a refusal: the growth of the stack, and the allocations of FFTW and other libraries. */
double cap_room(void);

#endif
