/* Listing where d2nnc can compute. */
#include "api/call.h"

#include "base/machine.h"
#include "base/numeric.h"
#include "base/pool.h"
#include "gpu/gpu.h"
#include "report/summary.h"

static struct json_cursor add_device(struct json_cursor list, const char *compute, const char *kind,
                                     const char *name, double memory)
{
    struct json_cursor entry = json_add_object(list, NULL);
    json_add_string(entry, "compute", compute);
    json_add_string(entry, "kind", kind);
    json_add_string(entry, "name", name);
    json_add_number(entry, "bytes", memory);
    return entry;
}

static void list_processor(struct call *call, struct json_cursor list)
{
    int threads = pool_threads_for(call->request.threads);
    json_add_integer(add_device(list, "cpu", "cpu", "processor", machine_memory()), "threads",
                     threads);
    strbuf_printf(&call->text, "%-10s the processor\n%-10s %d thread%s, %s\n", "cpu", "", threads,
                  threads == 1 ? "" : "s", show_bytes(machine_memory()).text);
}

static void list_card(struct call *call, struct json_cursor list, int index,
                      const struct gpu_info *card, bool first)
{
    struct shown compute = show_text("opencl:%d", index);
    struct json_cursor entry = add_device(list, compute.text, "opencl", card->name, card->memory);
    json_add_bool(entry, "gpu", card->is_gpu);
    json_add_integer(entry, "units", card->units);
    json_add_number(entry, "clock", 1e6 * card->megahertz);
    json_add_string(entry, "driver", card->driver);
    strbuf_printf(&call->text, "%-10s %s\n%-10s %d unit%s at %.0f MHz, %s%s\n", compute.text,
                  card->name, "", card->units, card->units == 1 ? "" : "s", card->megahertz,
                  show_bytes(card->memory).text,
                  !card->is_gpu ? "; not a GPU, so auto never takes it"
                  : first       ? "; auto takes it where it should be faster"
                                : "");
}

static void list_devices(struct call *call)
{
    struct json_cursor list = json_add_array(call->json, "devices");
    const struct gpu_info *cards;
    const char *why;
    int count = gpu_list(&cards);
    int first = compute_card((struct compute){.kind = COMPUTE_AUTO}, &why);
    list_processor(call, list);
    for (int index = 0; index < count; index++)
        list_card(call, list, index, &cards[index], index == first);
    if (count <= 0)
        strbuf_printf(&call->text, "\nThere is no other: %s.\n", why);
}

d2nnc_status d2nnc_devices(const d2nnc_options *options, d2nnc_result **result)
{
    struct call call;
    if (call_begin(&call, options))
        list_devices(&call);
    return call_end(&call, result);
}
