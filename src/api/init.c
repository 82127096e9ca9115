/* Designs to start from. */
#include "api/call.h"

#include "front/front.h"

static bool give_template(struct call *call, const char *kind)
{
    const char *design = front_template(kind);
    if (!design)
        return call_misuse(call, "choose thz, slm or litho", "there is no design for \"%s\"", kind);
    strbuf_puts(&call->text, design);
    json_add_string(call->json, "design", design);
    return true;
}

d2nnc_status d2nnc_init(const char *kind, const d2nnc_options *options, d2nnc_result **result)
{
    struct call call;
    if (call_begin(&call, options) && call_needs(&call, kind, "kind of design"))
        give_template(&call, kind);
    return call_end(&call, result);
}
