/* Reads a YAML file into a tree, from libyaml's events. */
#include "front/preset_yaml.h"

#include "base/text.h"

#include <string.h>
#include <yaml.h>

enum { LARGEST_FILE = 8 << 20, DEEPEST = 12, MOST_ENTRIES = 20000 };

struct level {
    struct entry *parent, *last;
    bool wants_value; /* `last` is a key that has no value yet */
};

struct builder {
    const char *path;
    struct arena *arena;
    struct diag *diag;
    struct entry *root;
    int depth, entries;
    struct level level[DEEPEST];
};

static struct entry *append_entry(struct builder *builder, int line)
{
    struct entry *entry = ARENA_NEW(builder->arena, struct entry, 1);
    if (!entry)
        return NULL;
    *entry = (struct entry){.key = "", .text = "", .line = line};
    if (builder->depth <= 0)
        return builder->root = entry;
    struct level *level = &builder->level[builder->depth - 1];
    *(level->last ? &level->last->next : &level->parent->first) = entry;
    return level->last = entry;
}

static bool take_node(struct builder *builder, const yaml_event_t *event, enum entry_form form)
{
    struct place place = {builder->path, (int)event->start_mark.line + 1};
    struct level *level = builder->depth > 0 ? &builder->level[builder->depth - 1] : NULL;
    bool is_value = level && level->wants_value;
    bool is_key = level && !is_value && level->parent->form == ENTRY_MAP;
    if (++builder->entries > MOST_ENTRIES || (form != ENTRY_TEXT && builder->depth == DEEPEST))
        return diag_error(builder->diag, place, "see d2nnc-material(5)",
                          "a preset may have %d entries, nested %d deep, at most", MOST_ENTRIES,
                          DEEPEST);
    if (is_key && form != ENTRY_TEXT)
        return diag_error(builder->diag, place, "write \"key: value\"", "a key must be a word");
    struct entry *entry = is_value ? level->last : append_entry(builder, place.line);
    const char *source = form == ENTRY_TEXT ? (const char *)event->data.scalar.value : "";
    char *text = arena_strdup(builder->arena, source);
    if (!entry || !text)
        return diag_no_memory(builder->diag);
    if (level)
        level->wants_value = is_key;
    if (is_key) {
        entry->key = text;
        return true;
    }
    bool block = form == ENTRY_TEXT && event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
    entry->form = form;
    entry->text = block ? text : text_trim(text);
    entry->text_line = place.line + block;
    if (form != ENTRY_TEXT)
        builder->level[builder->depth++] = (struct level){.parent = entry};
    return true;
}

static bool join_items(struct builder *builder, struct entry *list)
{
    struct strbuf joined = {0};
    for (const struct entry *item = list->first; item; item = item->next)
        if (item->form == ENTRY_TEXT)
            strbuf_printf(&joined, "%s%s", joined.length ? " " : "", item->text);
    list->text = joined.failed ? NULL : arena_strdup(builder->arena, strbuf_text(&joined));
    strbuf_free(&joined);
    return list->text || diag_no_memory(builder->diag);
}

static bool end_node(struct builder *builder)
{
    if (builder->depth <= 0)
        return true;
    struct entry *node = builder->level[--builder->depth].parent;
    return node->form != ENTRY_LIST || join_items(builder, node);
}

static bool take_event(struct builder *builder, const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return take_node(builder, event, ENTRY_TEXT);
    case YAML_SEQUENCE_START_EVENT:
        return take_node(builder, event, ENTRY_LIST);
    case YAML_MAPPING_START_EVENT:
        return take_node(builder, event, ENTRY_MAP);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return end_node(builder);
    case YAML_ALIAS_EVENT:
        return diag_error(builder->diag,
                          ((struct place){builder->path, (int)event->start_mark.line + 1}),
                          "write the value out, and put a text that starts with * in quotes",
                          "a preset cannot use YAML aliases");
    default:
        return true;
    }
}

static bool report_syntax(const struct builder *builder, const yaml_parser_t *parser)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return diag_no_memory(builder->diag);
    int line = parser->error == YAML_READER_ERROR ? 0 : (int)parser->problem_mark.line + 1;
    return diag_error(builder->diag, ((struct place){builder->path, line}),
                      "write \"key: value\", indent with spaces and never tabs, and put a text "
                      "that holds \": \" in quotes",
                      "this is not valid YAML: %s", parser->problem ? parser->problem : "?");
}

static bool parse(struct builder *builder, const struct strbuf *text)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return diag_no_memory(builder->diag);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text->data, text->length);
    bool good = true;
    for (bool ended = false; good && !ended;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            good = report_syntax(builder, &parser);
            break;
        }
        ended = event.type == YAML_DOCUMENT_END_EVENT || event.type == YAML_STREAM_END_EVENT;
        good = take_event(builder, &event);
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return good;
}

/* A preset copied from a manual may have kept its Markdown fences. */
static void comment_out_fences(char *text)
{
    for (char *at = text; (at = strstr(at, "```")); at++)
        if (at == text || at[-1] == '\n')
            *at = '#';
}

const struct entry *entry_read(const char *path, struct arena *arena, struct diag *diag)
{
    struct builder builder = {.path = path, .arena = arena, .diag = diag};
    struct strbuf text = {0};
    bool good = text_read(path, LARGEST_FILE, &text, diag);
    if (good) {
        comment_out_fences(text.data);
        good = parse(&builder, &text);
    }
    strbuf_free(&text);
    if (good && (!builder.root || builder.root->form != ENTRY_MAP))
        good = diag_error(diag, IN_FILE(path), "see d2nnc-material(5)",
                          "there are no \"key: value\" lines in this preset");
    return good ? builder.root : NULL;
}

const struct entry *entry_find(const struct entry *map, const char *key)
{
    for (const struct entry *entry = map->first; entry; entry = entry->next)
        if (text_same(entry->key, key))
            return entry;
    return NULL;
}
