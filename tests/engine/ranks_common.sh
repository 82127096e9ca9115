# What the tests of MPI share. Their ranks are all on this machine, and talk through shared memory.
# shellcheck shell=bash source=../cli/common.sh
. "$SOURCE/tests/cli/common.sh"

build=$(dirname "$D2NNC")
if ! grep -q 'define HAVE_MPI 1' "$build/config.h" || ! command -v mpirun >/dev/null; then
    echo "skipped: needs mpirun, and a build with Open MPI"
    exit 77
fi
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_mpi_yield_when_idle=1
# Open MPI does not free all that it allocates.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0
# A hang becomes a failure.
launch=(mpirun --host localhost --oversubscribe --bind-to none --timeout 600)

# on_ranks COUNT STATUS COMMAND...: keeps what it prints in `out` and `err`.
on_ranks() {
    local count=$1 wanted=$2 status=0
    shift 2
    "${launch[@]}" -np "$count" "$@" </dev/null >out 2>err || status=$?
    ((status == wanted)) || fail "$* on $count ranks gave $status, and not $wanted"
}

says_once() {
    [[ $(grep -cE -- "$1" err) == 1 ]] || fail "not just one message like: $1"
}
