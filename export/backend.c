/* The table of back ends, the names of their files, and the paragraphs of their sheets. */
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

void backend_paragraph(struct strbuf *text, const char *format, ...)
{
    char paragraph[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(paragraph, sizeof paragraph, format, arguments);
    va_end(arguments);
    strbuf_puts(text, "  ");
    strbuf_wrap(text, 2, paragraph);
}
