/* Telling launchers apart. mpirun and mpiexec start their helpers through srun, so what they say
 * of the count outweighs what Slurm does. */
#include "base/launcher.h"

#include <stdbool.h>
#include <stdlib.h>

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* SLURM_NTASKS tells nothing: a batch script, which runs once, has it too. And the first task of
 * srun --pty is somebody's shell. */
static bool one_of_several_tasks(void)
{
    return number_in("SLURM_PROCID") > 0 ||
           (number_in("SLURM_STEP_NUM_TASKS") > 1 && !getenv("SLURM_PTY_PORT"));
}

enum launcher launcher_detect(void)
{
    if (number_in("D2NNC_ALONE"))
        return LAUNCHER_NONE;
    if (getenv("OMPI_COMM_WORLD_SIZE"))
        return number_in("OMPI_COMM_WORLD_SIZE") > 1 ? LAUNCHER_OPEN_MPI : LAUNCHER_NONE;
    if (getenv("PMI_SIZE") && !getenv("PMIX_RANK"))
        return number_in("PMI_SIZE") > 1 ? LAUNCHER_PMI : LAUNCHER_NONE;
    if (getenv("PMIX_RANK") && number_in("SLURM_STEP_NUM_TASKS") > 1)
        return LAUNCHER_OPEN_MPI;
    /* With -pmi-port, MPICH gives no PMI_SIZE. */
    if (number_in("PMI_SIZE") > 1 || number_in("MPI_LOCALNRANKS") > 1 || number_in("PMI_ID") > 0)
        return LAUNCHER_PMI;
    return one_of_several_tasks() ? LAUNCHER_SLURM : LAUNCHER_NONE;
}
