/* Joining and leaving the other processes of an MPI job. */
#include "engine/distribute.h"
#include "engine/follower.h"

#include <d2nnc/d2nnc.h>

bool d2nnc_ranks_join(const d2nnc_callbacks *callbacks, d2nnc_status *status)
{
    struct diag diag = {.callbacks = callbacks ? *callbacks : (d2nnc_callbacks){0}};
    bool leads = ranks_join(&diag);
    if (leads && ranks_own()) {
        follower_run(&diag);
        ranks_leave();
        leads = false;
    }
    if (status)
        *status = diag.status;
    diag_free(&diag);
    return leads;
}

void d2nnc_ranks_leave(void)
{
    distribute_order(ORDER_DISMISS);
    ranks_leave();
}
