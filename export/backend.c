/* The table of back ends, and the names of their files. */
#include "export/backend.h"

#include <stdio.h>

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

struct file_name backend_layer_name(const struct stack *stack, int layer, const char *ending)
{
    struct file_name name;
    snprintf(name.text, sizeof name.text, "%slayer_%02d%s", stack->prefix, layer + 1, ending);
    return name;
}
