/* Listing the devices of a report's passes. A reused pass keeps those that computed it. */
#include "report/devices.h"

#include <string.h>

struct share {
    const char *card; /* NULL for the processor */
    int count;
    const char *passes[PASS_COUNT];
};

/* The cards come first. */
struct shares {
    int count;
    struct share list[PASS_COUNT + 1];
};

static void add_share(struct shares *shares, const char *card, enum pass pass)
{
    struct share *share = shares->list;
    while (share < shares->list + shares->count &&
           (card ? strcmp(card, share->card) != 0 : share->card != NULL))
        share++;
    shares->count += share == shares->list + shares->count;
    share->card = card;
    share->passes[share->count++] = pass_name(pass);
}

static struct shares shares_of(const struct results *results)
{
    struct shares shares = {0};
    for (int pass = 0; pass < PASS_COUNT; pass++)
        if (results->pass[pass].done && pass != PASS_EMIT && results->pass[pass].devices.card[0])
            add_share(&shares, results->pass[pass].devices.card, pass);
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        const struct devices *devices = &results->pass[pass].devices;
        if (results->pass[pass].done && pass != PASS_EMIT &&
            (devices->processor || !devices->card[0]))
            add_share(&shares, NULL, pass);
    }
    return shares;
}

/* The card that this command ended on, if that did any of its passes. A command that ran none
 * speaks for those before it. */
static const char *main_card(const struct report *report, const struct shares *shares)
{
    bool ran = false, on_card = false;
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        const struct pass_result *result = &report->results->pass[pass];
        ran |= result->done && !result->reused;
        on_card |= result->done && !result->reused && result->devices.card[0];
    }
    return !ran ? shares->list->card : on_card ? report->card : NULL;
}

static struct json_cursor name_device(struct json_cursor object, const char *card)
{
    json_add_string(object, "kind", card ? "opencl" : "cpu");
    json_add_string(object, "name", card ? card : "processor");
    return object;
}

struct json_cursor devices_json(struct json_cursor parent, const char *card)
{
    return name_device(json_add_object(parent, "compute"), card);
}

void report_devices_json(const struct report *report, struct json_cursor root)
{
    struct shares shares = shares_of(report->results);
    struct json_cursor list =
        json_add_array(devices_json(root, main_card(report, &shares)), "devices");
    for (const struct share *share = shares.list; share < shares.list + shares.count; share++)
        json_add_strings(name_device(json_add_object(list, NULL), share->card), "passes",
                         share->passes, (size_t)share->count);
}

void report_devices_text(const struct report *report, struct strbuf *text,
                         void (*put)(struct strbuf *text, const char *name))
{
    struct shares shares = shares_of(report->results);
    for (int i = 0; i < shares.count || i == 0; i++) {
        const struct share *share = &shares.list[i];
        strbuf_puts(text, i ? " and " : "");
        put(text, share->card ? share->card : "the processor");
        strbuf_puts(text, share->card ? " by OpenCL" : "");
        for (int pass = 0; shares.count > 1 && pass < share->count; pass++)
            strbuf_printf(text, "%s%s%s", pass ? ", " : " (", share->passes[pass],
                          pass + 1 < share->count ? "" : ")");
    }
}
