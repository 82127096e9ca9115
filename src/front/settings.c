/* --set element.attribute=value. It changes the tree, so the value is then read like any other.
 * "place[2].x" names the second <place>, and an empty value removes the attribute. */
#include "front/reader.h"

#include "base/numeric.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct setting {
    char *element, *attribute, *value;
    long number; /* from 1; 0 when not given */
    struct place place;
};

static bool split(char *text, struct setting *setting)
{
    char *equals = strchr(text, '='), *dot = strchr(text, '.'), *bracket = strchr(text, '[');
    if (!equals || !dot || dot > equals)
        return false;
    *dot = *equals = '\0';
    if (bracket && bracket < dot) {
        *bracket = '\0';
        setting->number = strtol(bracket + 1, &bracket, 10);
        if (setting->number < 1 || setting->number > MOST_DETECTORS || strcmp(bracket, "]") != 0)
            return false;
    }
    setting->element = text_trim(text);
    setting->attribute = text_trim(dot + 1);
    setting->value = text_trim(equals + 1);
    return true;
}

/* The element's node, which is added if it would be the next of its kind. NULL after an error. */
static struct node *find_node(struct reader *reader, const struct tag *element, long number,
                              struct place place)
{
    if (!element->parent)
        return reader->root;
    /* A component's place in the train matters, and a setting cannot give one. */
    bool in_train = strcmp(element->parent, "optics") == 0;
    struct node *parent = reader->root;
    if (element->listing) {
        parent = node_child(parent, element->parent, 0);
        if (!parent && !in_train)
            parent = node_add_child(reader->root, element->parent, place, &reader->arena);
    }
    int count = 0;
    while (node_child(parent, element->name, count))
        count++;
    if (in_train ? MAX(number, 1) > count || (!number && count > 1)
                 : element->listing && (number ? number > count + 1 : count > 1)) {
        diag_fail(reader->diag, D2NNC_BAD_USAGE, place,
                  in_train ? "name one that <optics> lists, counting from 1, as in gap[2].length"
                           : "say which, counting from 1, as in place[2].x=100",
                  "the design has %d <%s> elements", count, element->name);
        return NULL;
    }
    struct node *node = node_child(parent, element->name, number ? (int)number - 1 : 0);
    return node || !parent ? node : node_add_child(parent, element->name, place, &reader->arena);
}

static bool is_written(const struct reader *reader, const struct tag *element)
{
    const struct node *parent =
        element->listing ? node_child(reader->root, element->parent, 0) : reader->root;
    return !element->parent || node_child(parent, element->name, 0);
}

static void apply(struct reader *reader, const struct setting *setting)
{
    const struct tag *element = language_element(setting->element);
    if (!element) {
        report_unknown_element(setting->element, NULL, D2NNC_BAD_USAGE, setting->place,
                               reader->diag);
        return;
    }
    const struct attribute *attribute = language_attribute(element, setting->attribute);
    if (!attribute) {
        report_unknown_attribute(setting->attribute, element, D2NNC_BAD_USAGE, setting->place,
                                 reader->diag);
        return;
    }
    if (!*setting->value && !is_written(reader, element))
        return;
    struct node *node = find_node(reader, element, setting->number, setting->place);
    if (!node)
        return;
    node_remove_entry(node, attribute->name);
    if (!*setting->value)
        return;
    if (attribute->excludes)
        node_remove_entry(node, attribute->excludes);
    struct entry *entry =
        node_add_entry(node, attribute->name, setting->value, setting->place, &reader->arena);
    if (entry)
        entry->from_setting = true;
}

void settings_apply(struct reader *reader, const char *text)
{
    char *label = arena_adopt(&reader->syntax.design.arena, mem_printf("--set %.200s", text));
    char *copy = arena_strdup(&reader->arena, text);
    struct setting setting = {.place = IN_FILE(label)};
    if (!label || !copy)
        reader->arena.failed = true;
    else if (split(copy, &setting))
        apply(reader, &setting);
    else
        diag_fail(reader->diag, D2NNC_BAD_USAGE, setting.place,
                  "write it as in --set layers.count=3, or --set \"layers.pitch=0.5 mm\"",
                  "a setting has the form element.attribute=value");
}
