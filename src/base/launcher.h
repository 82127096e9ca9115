/* Whether a launcher has started this process as one of several, from what it leaves in the
 * environment. */
#ifndef BASE_LAUNCHER_H
#define BASE_LAUNCHER_H

enum launcher {
    LAUNCHER_NONE,     /* or one that started just this process */
    LAUNCHER_OPEN_MPI, /* its mpirun, or srun --mpi=pmix */
    LAUNCHER_PMI,      /* the mpiexec of MPICH and its kin, or srun --mpi=pmi2 */
    LAUNCHER_SLURM     /* any other srun */
};

enum launcher launcher_detect(void);

#endif
