/* The table of back ends. */
#include "export/backend.h"

const struct backend *backend_for(enum process process)
{
    static const struct backend *const backends[] = {
        [PROCESS_IDEAL] = &ideal_backend,
        [PROCESS_PRINT] = &print_backend,
        [PROCESS_LITHOGRAPHY] = &litho_backend,
        [PROCESS_SLM] = &slm_backend,
    };
    return backends[process];
}
