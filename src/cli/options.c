/* Reading the command line. Options may stand anywhere, and "--" ends them. */
#include "cli/cli.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct option_row {
    const char *name;
    char letter;
    const char *value, *help;
} rows[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"--output", 'o', "DIR", "the folder to write into"},
    [OPTION_SET] = {"--set", 0, "ELEMENT.ATTR=VALUE", "override the design; repeatable"},
    [OPTION_FROM] = {"--from", 0, "MODEL", "start training from a trained model"},
    [OPTION_STOP_AFTER] = {"--stop-after", 0, "PASS", "train, quantize, harden, emit or verify"},
    [OPTION_FORCE] = {"--force", 0, NULL, "reuse nothing"},
    [OPTION_VARY] = {"--vary", 0, "ELEMENT.ATTR=A,B", "sweep: values to try; repeatable"},
    [OPTION_PLANE] = {"--plane", 0, NULL, "run: write a picture of the output plane"},
    [OPTION_SCAN] = {"--scan", 0, NULL, "run: write the output plane as CSV"},
    [OPTION_DATA_DIR] = {"--data-dir", 0, "DIR", "look here first for named data sets"},
    [OPTION_THREADS] = {"--threads", 'j', "N", "threads; the default is every processor"},
    [OPTION_MEMORY] = {"--memory", 0, "SIZE", "the most memory to use, such as 2G"},
    [OPTION_JSON] = {"--json", 0, NULL, "print the result as JSON"},
    [OPTION_QUIET] = {"--quiet", 'q', NULL, "no progress, notes or summary of a compile"},
    [OPTION_HELP] = {"--help", 'h', NULL, "print this"},
    [OPTION_VERSION] = {"--version", 0, NULL, "print the version"},
};

bool usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("d2nnc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n  hint: d2nnc --help lists the commands and options\n", stderr);
    va_end(arguments);
    return false;
}

const char *option_name(enum option option)
{
    return rows[option].name;
}

void options_print_help(void)
{
    for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++) {
        int width = row->letter ? printf("  -%c, ", row->letter) : printf("      ");
        width += printf("%s %s", row->name, row->value ? row->value : "");
        printf("%*s%s\n", 32 - width, "", row->help);
    }
}

static bool read_threads(const char *text, int *threads)
{
    char *end;
    long count = strtol(text, &end, 10);
    if (*end || count < 1 || count > INT_MAX)
        return usage_error("-j takes a whole number of threads, from 1, and not \"%s\"", text);
    *threads = (int)count;
    return true;
}

/* As in GNU's tools, "G" and "GiB" are powers of 1024, and "GB" is a power of 1000. */
static bool read_size(const char *text, double *bytes)
{
    static const char prefixes[] = "KkMmGgTt";
    char *unit;
    double number = strtod(text, &unit);
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    bool decimal = prefix && strcasecmp(unit + 1, "B") == 0;
    if (!prefix || !(number > 0) || !isfinite(number) ||
        !(decimal || !unit[1] || strcasecmp(unit + 1, "iB") == 0))
        return usage_error(
            "--memory takes a size with its unit, such as 2G or 500M, and not \"%s\"", text);
    for (*bytes = number; prefix >= prefixes + 2; prefix -= 2)
        *bytes *= decimal ? 1000 : 1024;
    *bytes *= decimal ? 1000 : 1024;
    return true;
}

static bool store(struct invocation *invocation, enum option option, const char *value)
{
    d2nnc_options *options = &invocation->options;
    switch (option) {
    case OPTION_OUTPUT:
        invocation->output = value;
        return true;
    case OPTION_SET:
        invocation->settings[options->setting_count++] = value;
        return true;
    case OPTION_VARY:
        invocation->variations[invocation->variation_count++] = value;
        return true;
    case OPTION_FROM:
        options->from = value;
        return true;
    case OPTION_STOP_AFTER:
        options->stop_after = value;
        return true;
    case OPTION_DATA_DIR:
        options->data_dir = value;
        return true;
    case OPTION_THREADS:
        return read_threads(value, &options->threads);
    case OPTION_MEMORY:
        return read_size(value, &options->memory);
    default:
        return true;
    }
}

/* Sets `*value` to what is attached to the option, as in "-j2" and "--from=old", or NULL. */
static const struct option_row *find_row(const char *word, const char **value)
{
    size_t length = strcspn(word, "=");
    for (const struct option_row *row = rows; row < rows + OPTION_COUNT; row++) {
        bool named = strlen(row->name) == length && strncmp(word, row->name, length) == 0;
        if (named || (word[1] == row->letter && (row->value || !word[2]))) {
            *value = named ? (word[length] ? word + length + 1 : NULL) : word[2] ? word + 2 : NULL;
            return row;
        }
    }
    return NULL;
}

/* Reads the option at `*next`, and moves past its value if that is the next word. */
static bool read_option(struct invocation *invocation, char ***next)
{
    const char *word = **next, *value = NULL;
    const struct option_row *row = find_row(word, &value);
    if (!row)
        return usage_error("there is no option %s", word);
    if (value && !row->value)
        return usage_error("%s takes no value", row->name);
    if (!value && row->value && (*next)[1] && strncmp((*next)[1], "--", 2) != 0)
        value = *++*next;
    if (row->value && (!value || !*value))
        return usage_error("%s needs a value: %s", word, row->value);
    invocation->given |= 1U << (row - rows);
    return !value || store(invocation, (enum option)(row - rows), value);
}

bool invocation_read(struct invocation *invocation, int argc, char **argv)
{
    const char **lists = calloc(3 * (size_t)argc + 1, sizeof *lists);
    *invocation = (struct invocation){.words = lists};
    if (!lists) {
        fputs("d2nnc: error: out of memory\n", stderr);
        exit(D2NNC_SYSTEM_FAILURE);
    }
    invocation->options.settings = invocation->settings = lists + argc;
    invocation->variations = lists + 2 * (size_t)argc;
    bool more_options = true;
    for (char **next = argv + (argc > 0); *next; next++) {
        if (more_options && strcmp(*next, "--") == 0)
            more_options = false;
        else if (!more_options || (*next)[0] != '-' || !(*next)[1])
            invocation->words[invocation->word_count++] = *next;
        else if (!read_option(invocation, &next))
            return false;
    }
    invocation->options.force = invocation->given & OPTION_BIT(FORCE);
    return true;
}

void invocation_free(struct invocation *invocation)
{
    free(invocation->words);
}
