#!/usr/bin/env bash
# Copies that a launcher starts, and that cannot share their work, leave the folder alone. The
# launchers are played by the variables that they set.
# shellcheck source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

unset "${!SLURM_@}" "${!PMI_@}" "${!PMIX_@}" "${!OMPI_@}" MPI_LOCALNRANKS D2NNC_ALONE

# under STATUS VARIABLE=VALUE...
under() {
    rm -rf built
    (export "${@:2}" && exits "$1" design.xml -o built -q --stop-after train --set train.epochs=1)
}

refused() {
    under 2 "${@:2}"
    says "error: this is one of several copies .*$1"
    [[ ! -e built ]] || fail "a copy wrote under ${*:2}"
}

runs() {
    under 0 "$@"
    [[ -f built/model.d2nn ]] || fail "nothing was trained under $*"
}

job=(SLURM_JOB_ID=7 SLURM_NTASKS=4 SLURM_NNODES=2)
step=("${job[@]}" SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=4)
for rank in 0 3; do
    refused MPICH PMI_SIZE=4 PMI_RANK=$rank MPI_LOCALNRANKS=1
    refused MPICH PMI_ID=$rank MPI_LOCALNRANKS=4
    refused srun "${step[@]}" SLURM_PROCID=$rank
    refused pmi2 "${step[@]}" SLURM_PROCID=$rank PMI_SIZE=4 PMI_RANK=$rank
    runs "${step[@]}" SLURM_PROCID=$rank D2NNC_ALONE=1
done
# A batch script, srun -n1, a job array, a shell from srun --pty, and one rank of either MPI.
runs "${job[@]}" SLURM_PROCID=0
runs "${job[@]}" SLURM_PROCID=0 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1
runs "${job[@]}" SLURM_PROCID=0 SLURM_ARRAY_TASK_ID=3 SLURM_ARRAY_TASK_COUNT=8
runs "${step[@]}" SLURM_PROCID=0 SLURM_PTY_PORT=1
runs "${step[@]}" SLURM_PROCID=1 PMI_SIZE=1 PMI_RANK=0 MPI_LOCALNRANKS=1
runs "${step[@]}" SLURM_PROCID=1 OMPI_COMM_WORLD_SIZE=1 PMIX_RANK=0
