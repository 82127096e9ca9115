/* Reads XML through libxml2's SAX interface. No handler loads anything, and a declaration of an
 * entity ends the parse, so neither outside files nor entity bombs are ever expanded. */
#include "front/document.h"

#include "base/text.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <stdio.h>
#include <string.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError *parser_error;
#else
typedef xmlError *parser_error;
#endif

#define SPACE " \t\n"
/* libxml2 gives each attribute as five pointers. */
enum { FIELD_NAME, FIELD_PREFIX, FIELD_SPACE, FIELD_VALUE, FIELD_END, FIELD_COUNT };

struct parser {
    xmlParserCtxt *context;
    const char *path;
    const char *text, *start; /* the whole file, and what libxml2 is given */
    const char *counted;      /* `line` is the line of this character */
    int line, depth;
    struct node *root, *current;
    const struct node *has_text;
    bool failed;
    struct arena *arena;
    struct diag *diag;
};

struct node *node_add_child(struct node *parent, const char *name, struct place place,
                            struct arena *arena)
{
    struct node *node = ARENA_NEW(arena, struct node, 1);
    if (!node || !(name = arena_strdup(arena, name)))
        return NULL;
    *node = (struct node){.name = name, .place = place, .parent = parent};
    if (parent) {
        *(parent->last_child ? &parent->last_child->next : &parent->children) = node;
        parent->last_child = node;
    }
    return node;
}

struct entry *node_add_entry(struct node *node, const char *name, const char *value,
                             struct place place, struct arena *arena)
{
    struct entry *entry = ARENA_NEW(arena, struct entry, 1), **end = &node->entries;
    if (!entry || !(name = arena_strdup(arena, name)) || !(value = arena_strdup(arena, value)))
        return NULL;
    *entry = (struct entry){.name = name, .value = value, .place = place};
    while (*end)
        end = &(*end)->next;
    return *end = entry;
}

struct node *node_child(const struct node *parent, const char *name, int index)
{
    for (struct node *node = parent ? parent->children : NULL; node; node = node->next)
        if (text_same(node->name, name) && index-- == 0)
            return node;
    return NULL;
}

struct entry *node_entry(const struct node *node, const char *name)
{
    for (struct entry *entry = node ? node->entries : NULL; entry; entry = entry->next)
        if (text_same(entry->name, name))
            return entry;
    return NULL;
}

struct place node_place(const struct node *node, const char *name)
{
    const struct entry *entry = node_entry(node, name);
    return entry ? entry->place : node->place;
}

void node_remove_entry(struct node *node, const char *name)
{
    for (struct entry **link = &node->entries; *link;)
        if (text_same((*link)->name, name))
            *link = (*link)->next;
        else
            link = &(*link)->next;
}

static struct place place_of(struct parser *parser, const char *at)
{
    for (; parser->counted < at && *parser->counted; parser->counted++)
        parser->line += *parser->counted == '\n';
    return (struct place){parser->path, parser->line};
}

/* Where libxml2 has got to. */
static const char *position(const struct parser *parser)
{
#if LIBXML_VERSION >= 21500
    unsigned long consumed = 0;
    (void)xmlCtxtGetInputPosition(parser->context, 0, NULL, NULL, NULL, &consumed);
#else
    const xmlParserInput *input = parser->context->input;
    size_t consumed = input ? input->consumed + (size_t)(input->cur - input->base) : 0;
#endif
    return parser->start + consumed;
}

static void stop(struct parser *parser)
{
    parser->failed = true;
    xmlStopParser(parser->context);
}

static void refuse(struct parser *parser, const char *hint, const char *message)
{
    if (!parser->failed)
        diag_fail(parser->diag, D2NNC_BAD_INPUT, place_of(parser, position(parser)), hint, "%s",
                  message);
    stop(parser);
}

/* libxml2 keeps no line for an attribute, so its name is looked for in the tag, outside quotes. */
static const char *find_attribute(const char *tag, const char *name)
{
    size_t length = strlen(name);
    char quote = 0;
    for (const char *at = tag + 1; *at && (quote || *at != '>'); at++) {
        if (quote || *at == '"' || *at == '\'')
            quote = (char)(!quote ? *at : *at == quote ? 0 : quote);
        else if (strchr(SPACE, at[-1]) && strncmp(at, name, length) == 0 &&
                 strchr(SPACE "=", at[length]))
            return at;
    }
    return tag;
}

/* With entities left unexpanded, libxml2 hands over each ampersand as "&#38;". */
static void copy_value(const char *value, const char *end, struct strbuf *out)
{
    static const char ampersand[] = "&#38;";
    const size_t length = sizeof ampersand - 1;
    while (value < end) {
        strbuf_append(out, value, 1);
        bool escaped = (size_t)(end - value) >= length && memcmp(value, ampersand, length) == 0;
        value += escaped ? length : 1;
    }
}

static bool add_attribute(struct parser *parser, const char *tag, const xmlChar **field)
{
    if (field[FIELD_PREFIX]) /* such as xsi:noNamespaceSchemaLocation, for editors */
        return true;
    const char *name = (const char *)field[FIELD_NAME];
    struct strbuf value = {0};
    copy_value((const char *)field[FIELD_VALUE], (const char *)field[FIELD_END], &value);
    struct place place = place_of(parser, find_attribute(tag, name));
    bool added = !value.failed &&
                 node_add_entry(parser->current, name, strbuf_text(&value), place, parser->arena);
    strbuf_free(&value);
    return added;
}

static void on_start(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *space,
                     int space_count, const xmlChar **spaces, int count, int defaulted,
                     const xmlChar **fields)
{
    (void)prefix, (void)space, (void)space_count, (void)spaces, (void)defaulted;
    struct parser *parser = user;
    if (++parser->depth > DOCUMENT_MOST_DEPTH || count > DOCUMENT_MOST_ATTRIBUTES) {
        refuse(parser, "an element with no children ends in \"/>\"",
               count > DOCUMENT_MOST_ATTRIBUTES ? "an element may have at most 64 attributes"
                                                : "elements may be nested at most 8 deep");
        return;
    }
    const char *tag = position(parser) - 1;
    while (tag > parser->start && *tag != '<')
        tag--;
    struct node *node =
        node_add_child(parser->current, (const char *)name, place_of(parser, tag), parser->arena);
    bool added = node;
    parser->root = parser->root ? parser->root : node;
    parser->current = node;
    for (int i = 0; added && i < count; i++)
        added = add_attribute(parser, tag, fields + (size_t)i * FIELD_COUNT);
    if (!added) {
        (void)diag_no_memory(parser->diag);
        stop(parser);
    }
}

static void on_end(void *user, const xmlChar *name, const xmlChar *prefix, const xmlChar *space)
{
    (void)name, (void)prefix, (void)space;
    struct parser *parser = user;
    parser->depth--;
    if (parser->current)
        parser->current = parser->current->parent;
}

static void on_text(void *user, const xmlChar *characters, int length)
{
    struct parser *parser = user;
    const char *text = (const char *)characters;
    int first = 0;
    while (first < length && strchr(SPACE, text[first]))
        first++;
    if (first == length || !parser->current || parser->has_text == parser->current)
        return;
    parser->has_text = parser->current;
    const char *at = parser->counted; /* within the last start tag */
    for (const char *end = position(parser), *scan = at; scan < end; scan++)
        if (*scan == '>')
            at = scan + 1;
    diag_fail(parser->diag, D2NNC_BAD_INPUT, place_of(parser, at + strspn(at, SPACE)),
              "values are attributes, as in <layers count=\"5\"/>, and a comment is <!-- ... -->",
              "stray text in <%.40s>", parser->current->name);
}

static void refuse_declaration(void *user)
{
    refuse(user, "remove the DOCTYPE, and write each value in place",
           "a design may not declare entities or attributes");
}

static void on_entity(void *user, const xmlChar *name, int type, const xmlChar *public_name,
                      const xmlChar *system_name, xmlChar *content)
{
    (void)name, (void)type, (void)public_name, (void)system_name, (void)content;
    refuse_declaration(user);
}

static void on_attribute_list(void *user, const xmlChar *element, const xmlChar *name, int type,
                              int presence, const xmlChar *fallback, xmlEnumeration *values)
{
    (void)element, (void)name, (void)type, (void)presence, (void)fallback;
    xmlFreeEnumeration(values);
    refuse_declaration(user);
}

static const char *syntax_hint(const struct parser *parser, int code)
{
    switch (code) {
    case XML_ERR_ATTRIBUTE_NOT_STARTED:
    case XML_ERR_ATTRIBUTE_NOT_FINISHED:
    case XML_ERR_LT_IN_ATTRIBUTE:
        return strstr(parser->text, "\u201d") || strstr(parser->text, "\u201c")
                   ? "use straight quotes, as in count=\"5\", and not curly ones"
                   : "put each value between straight quotes, as in count=\"5\"";
    case XML_ERR_TAG_NAME_MISMATCH:
    case XML_ERR_TAG_NOT_FINISHED:
        return "an element with no children ends in \"/>\", and the file in </design>";
    case XML_ERR_HYPHEN_IN_COMMENT:
        return "XML allows no \"--\" inside a comment";
    case XML_ERR_ENTITYREF_SEMICOL_MISSING:
    case XML_ERR_UNDECLARED_ENTITY:
    case XML_WAR_UNDECLARED_ENTITY:
        return "write & as &amp;, and other characters as themselves";
    case XML_ERR_ATTRIBUTE_REDEFINED:
        return "remove one of the two";
    default:
        return "a design is XML: `d2nnc init thz` prints one to start from";
    }
}

/* Only the first error is told: the rest follow from it. */
static void on_error(void *user, parser_error error)
{
    struct parser *parser = user;
    if (parser->failed || error->level < XML_ERR_ERROR || error->domain == XML_FROM_NAMESPACE)
        return;
    parser->failed = true;
    if (error->code == XML_ERR_NO_MEMORY) {
        (void)diag_no_memory(parser->diag);
        return;
    }
    const char *message = error->message ? error->message : "";
    int skipped = 0;
    for (const char *at = parser->text; at < parser->start; at++)
        skipped += *at == '\n';
    diag_fail(parser->diag, D2NNC_BAD_INPUT, (struct place){parser->path, error->line + skipped},
              syntax_hint(parser, error->code), "this is not well-formed XML: %.*s",
              (int)strcspn(message, "\n"), message);
}

/* The text is UTF-8 by now, whatever its declaration says. */
static bool parse(struct parser *parser)
{
    xmlInitParser();
    parser->context = xmlCreateMemoryParserCtxt(parser->start, (int)strlen(parser->start));
    if (!parser->context)
        return diag_no_memory(parser->diag);
    xmlCtxtUseOptions(parser->context, XML_PARSE_NONET | XML_PARSE_IGNORE_ENC);
    *parser->context->sax = (xmlSAXHandler){.initialized = XML_SAX2_MAGIC,
                                            .startElementNs = on_start,
                                            .endElementNs = on_end,
                                            .characters = on_text,
                                            .cdataBlock = on_text,
                                            .entityDecl = on_entity,
                                            .attributeDecl = on_attribute_list,
                                            .serror = on_error};
    parser->context->userData = parser;
    bool parsed = xmlParseDocument(parser->context) == 0 && parser->root;
    xmlFreeDoc(parser->context->myDoc);
    xmlFreeParserCtxt(parser->context);
    if (!parsed && !parser->failed)
        return diag_error(parser->diag, IN_FILE(parser->path), syntax_hint(parser, 0),
                          "this is not well-formed XML");
    return !parser->failed;
}

struct node *document_read(const char *path, struct arena *arena, struct diag *diag)
{
    struct strbuf text = {0};
    struct parser parser = {.path = path, .line = 1, .arena = arena, .diag = diag};
    bool read = text_read(path, DOCUMENT_MOST_BYTES, &text, diag);
    parser.text = parser.counted = strbuf_text(&text);
    parser.start = parser.text + strspn(parser.text, SPACE);
    if (read && !*parser.start)
        read = diag_error(diag, IN_FILE(path), syntax_hint(&parser, 0), "the file is empty");
    read = read && parse(&parser);
    strbuf_free(&text);
    return read ? parser.root : NULL;
}
