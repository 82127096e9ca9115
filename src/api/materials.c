/* Listing and evaluating presets. */
#include "api/call.h"

#include "base/numeric.h"
#include "base/text.h"
#include "front/presets.h"
#include "report/summary.h"

#include <stdio.h>
#include <string.h>

enum { KEY_WIDTH = 18 };

static void add_identity(struct json_cursor object, const struct preset *preset)
{
    json_add_string(object, "name", preset->name);
    json_add_string(object, "kind", preset_kind_name(preset->kind));
    json_add_string(object, "title", preset->title);
    json_add_string(object, "source", preset->source);
    json_add_string(object, "note", preset->note);
    json_add_string(object, "path", preset->path);
    if (preset->kind == PRESET_MATERIAL)
        json_add_numbers(object, "range", (double[]){preset->shortest, preset->longest}, 2);
}

static void list_one(struct call *call, const struct preset *preset, int width)
{
    strbuf_puts(&call->text, "  ");
    summary_cell(&call->text, -width, preset->name);
    if (preset->kind == PRESET_MATERIAL)
        summary_cell(&call->text, -24,
                     show_text("%s to %s", show_length(preset->shortest).text,
                               show_length(preset->longest).text)
                         .text);
    strbuf_printf(&call->text, "%s\n", preset->title);
}

static void list_all(struct call *call)
{
    struct preset_list list = {0};
    if (preset_list_load(&list, &call->diag)) {
        struct json_cursor presets = json_add_array(call->json, "presets");
        int width = 0;
        for (size_t i = 0; i < list.count; i++)
            width = MAX(width, summary_width(list.presets[i].name) + 2);
        for (size_t i = 0; i < list.count; i++) {
            const struct preset *preset = &list.presets[i];
            if (i == 0 || preset->kind != preset[-1].kind)
                strbuf_printf(&call->text, "%s%s\n", i ? "\n" : "", preset_kind_name(preset->kind));
            list_one(call, preset, width);
            add_identity(json_add_object(presets, NULL), preset);
        }
    }
    preset_list_free(&list);
}

static void add_line(struct call *call, const char *key, const char *value)
{
    if (!value[0])
        return;
    summary_cell(&call->text, 1 - KEY_WIDTH, key);
    strbuf_puts(&call->text, " ");
    strbuf_wrap(&call->text, KEY_WIDTH, value);
}

static void describe(struct call *call, const struct preset *preset)
{
    add_identity(call->json, preset);
    struct json_cursor facts = json_add_object(call->json, "facts");
    add_line(call, preset_kind_name(preset->kind), preset->name);
    add_line(call, "title", preset->title);
    for (int i = 0; i < preset->fact_count; i++) {
        add_line(call, preset->facts[i].key, preset->facts[i].value);
        json_add_string(facts, preset->facts[i].key, preset->facts[i].value);
    }
    add_line(call, "source", preset->source);
    add_line(call, "note", preset->note);
    add_line(call, "file", preset->path);
}

static void add_index(struct call *call, double wavelength, double n, double k)
{
    double absorption = 2 * TWO_PI * k / wavelength, turn = wavelength / fabs(n - 1);
    strbuf_printf(&call->text, "\nAt %s (%s):\n", show_length(wavelength).text,
                  show_quantity(UNIT_FREQUENCY, SPEED_OF_LIGHT / wavelength).text);
    add_line(call, "n", show_text("%.7g", n).text);
    add_line(call, "k", show_text("%.5g", k).text);
    add_line(call, "power loss", show_text("%.4g /cm", absorption / 100).text);
    if (isfinite(turn))
        add_line(call, "height of a turn", show_length(turn).text);
    json_add_number(call->json, "wavelength", wavelength);
    json_add_number(call->json, "n", n);
    json_add_number(call->json, "k", k);
    json_add_number(call->json, "absorption", absorption);
    json_add_number(call->json, "turn_height", turn);
}

static bool read_wavelength(struct call *call, const char *text, double *wavelength)
{
    char copy[64];
    double value = 0;
    snprintf(copy, sizeof copy, "%s", text);
    char *number = text_trim(copy);
    const char *unit = units_number(number, 0, &value);
    unit = unit ? unit + strspn(unit, " ") : NULL;
    if (unit && value > 0 && units_quantity(UNIT_LENGTH, number, unit, wavelength))
        return true;
    if (unit && value > 0 && units_quantity(UNIT_FREQUENCY, number, unit, &value)) {
        *wavelength = SPEED_OF_LIGHT / value;
        return true;
    }
    return call_misuse(call, "give it with its unit, as in 633nm or 0.4THz",
                       "\"%s\" is not a wavelength or a frequency", text);
}

static void show_one(struct call *call, const char *name, const char *at)
{
    struct preset preset = {0};
    double wavelength = 0, n = 1, k = 0;
    if ((!at || read_wavelength(call, at, &wavelength)) &&
        preset_load(at ? PRESET_MATERIAL : PRESET_ANY, name, NULL, NOWHERE, &preset, &call->diag) &&
        (!at || preset_index(&preset, wavelength, NOWHERE, &n, &k, &call->diag))) {
        describe(call, &preset);
        if (at)
            add_index(call, wavelength, n, k);
    }
    preset_free(&preset);
}

d2nnc_status d2nnc_materials(const char *name, const char *wavelength, const d2nnc_options *options,
                             d2nnc_result **result)
{
    struct call call;
    if (call_begin(&call, options)) {
        if (!name && !wavelength)
            list_all(&call);
        else if (call_needs(&call, name, "name of a preset"))
            show_one(&call, name, wavelength);
    }
    return call_end(&call, result);
}
