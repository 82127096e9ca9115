/* Reads a YAML file into a tree, with libyaml's document loader. */
#include "front/preset_yaml.h"

#include "base/text.h"

#include <string.h>
#include <yaml.h>

enum { LARGEST_FILE = 8 << 20, DEEPEST = 12, MOST_ENTRIES = 20000 };

static int line_of(yaml_mark_t mark)
{
    return (int)mark.line + 1;
}

static bool report_syntax(const yaml_parser_t *parser, const char *path, struct diag *diag)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return diag_no_memory(diag);
    int line = parser->error == YAML_READER_ERROR ? 0 : line_of(parser->problem_mark);
    return diag_error(diag, ((struct place){path, line}),
                      "write \"key: value\", indent with spaces and never tabs, and put a text "
                      "that holds \": \" in quotes",
                      "this is not valid YAML: %s", parser->problem ? parser->problem : "?");
}

/* The loader has no limits, and its time grows as the square of the depth and of the anchors. */
static bool is_modest(yaml_parser_t *parser, const char *path, struct diag *diag)
{
    int depth = 0, entries = 0;
    for (yaml_event_t event; yaml_parser_parse(parser, &event);) {
        yaml_event_type_t type = event.type;
        struct place place = {path, line_of(event.start_mark)};
        yaml_event_delete(&event);
        bool opens = type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT;
        depth += opens - (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        entries += opens || type == YAML_SCALAR_EVENT;
        if (type == YAML_ALIAS_EVENT)
            return diag_error(diag, place,
                              "write the value out, and put a text that starts with * in quotes",
                              "a preset cannot use YAML aliases");
        if (entries > MOST_ENTRIES || depth > DEEPEST)
            return diag_error(diag, place, "see d2nnc-material(5)",
                              "a preset may have %d entries, nested %d deep, at most", MOST_ENTRIES,
                              DEEPEST);
        if (type == YAML_DOCUMENT_END_EVENT || type == YAML_STREAM_END_EVENT)
            return true;
    }
    return report_syntax(parser, path, diag);
}

/* Delete the document if this is true. */
static bool load(const struct strbuf *text, yaml_document_t *document, const char *path,
                 struct diag *diag)
{
    bool good = true;
    for (int loading = 0; good && loading <= 1; loading++) {
        yaml_parser_t parser;
        if (!yaml_parser_initialize(&parser))
            return diag_no_memory(diag);
        yaml_parser_set_input_string(&parser, (const unsigned char *)text->data, text->length);
        good = loading ? yaml_parser_load(&parser, document) || report_syntax(&parser, path, diag)
                       : is_modest(&parser, path, diag);
        yaml_parser_delete(&parser);
    }
    return good;
}

struct builder {
    const char *path;
    struct arena *arena;
    struct diag *diag;
    struct entry *entries; /* one for each node, by the loader's numbers, which start at 1 */
};

static bool take_text(const struct builder *builder, const yaml_node_t *node, struct entry *entry)
{
    bool block = node->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
    char *text = arena_strdup(builder->arena, (const char *)node->data.scalar.value);
    entry->text = block || !text ? text : text_trim(text);
    entry->text_line += block;
    return text || diag_no_memory(builder->diag);
}

static bool take_list(const struct builder *builder, const yaml_node_t *node, struct entry *list)
{
    struct strbuf joined = {0};
    struct entry **end = &list->first;
    for (const yaml_node_item_t *number = node->data.sequence.items.start;
         number < node->data.sequence.items.top; number++) {
        struct entry *item = *end = &builder->entries[*number];
        end = &item->next;
        if (item->form == ENTRY_TEXT)
            strbuf_printf(&joined, "%s%s", joined.length ? " " : "", item->text);
    }
    list->form = ENTRY_LIST;
    list->text = joined.failed ? NULL : arena_strdup(builder->arena, strbuf_text(&joined));
    strbuf_free(&joined);
    return list->text || diag_no_memory(builder->diag);
}

static bool take_map(const struct builder *builder, const yaml_node_t *node, struct entry *map)
{
    struct entry **end = &map->first;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const struct entry *key = &builder->entries[pair->key];
        struct entry *value = *end = &builder->entries[pair->value];
        end = &value->next;
        value->key = key->text;
        value->line = key->line;
        if (key->form != ENTRY_TEXT)
            return diag_error(builder->diag, ((struct place){builder->path, key->line}),
                              "write \"key: value\"", "a key must be a word");
    }
    map->form = ENTRY_MAP;
    return true;
}

static const struct entry *build(struct builder *builder, yaml_document_t *document)
{
    const yaml_node_t *root = yaml_document_get_root_node(document);
    if (!root || root->type != YAML_MAPPING_NODE) {
        diag_fail(builder->diag, D2NNC_BAD_INPUT, IN_FILE(builder->path), "see d2nnc-material(5)",
                  "there are no \"key: value\" lines in this preset");
        return NULL;
    }
    size_t count = (size_t)(document->nodes.top - root);
    builder->entries = ARENA_NEW(builder->arena, struct entry, count + 1);
    bool good = builder->entries || diag_no_memory(builder->diag);
    for (size_t number = count; good && number > 0; number--) { /* children come after parents */
        const yaml_node_t *node = &root[number - 1];
        struct entry *entry = &builder->entries[number];
        int line = line_of(node->start_mark);
        *entry = (struct entry){.key = "", .text = "", .line = line, .text_line = line};
        good = node->type == YAML_SCALAR_NODE     ? take_text(builder, node, entry)
               : node->type == YAML_SEQUENCE_NODE ? take_list(builder, node, entry)
                                                  : take_map(builder, node, entry);
    }
    return good ? &builder->entries[1] : NULL;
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
    struct strbuf text = {0};
    yaml_document_t document;
    bool good = text_read(path, LARGEST_FILE, &text, diag);
    if (good) {
        comment_out_fences(text.data);
        good = load(&text, &document, path, diag);
    }
    strbuf_free(&text);
    if (!good)
        return NULL;
    const struct entry *root = build(&(struct builder){path, arena, diag, NULL}, &document);
    yaml_document_delete(&document);
    return root;
}

const struct entry *entry_find(const struct entry *map, const char *key)
{
    for (const struct entry *entry = map->first; entry; entry = entry->next)
        if (text_same(entry->key, key))
            return entry;
    return NULL;
}
