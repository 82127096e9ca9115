/* Other people's programs, as judges of our files. */
#include "tests/export/programs.h"

#include <stdio.h>

static bool run(const char *command, struct strbuf *output)
{
    struct strbuf line = {0};
    strbuf_printf(&line, "{ %s; } 2>&1", command);
    FILE *pipe = popen(strbuf_text(&line), "r");
    strbuf_free(&line);
    ck_assert_ptr_nonnull(pipe);
    char bytes[4096];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, pipe)) > 0;)
        strbuf_append(output, bytes, count);
    return pclose(pipe) == 0;
}

bool program_works(const char *what, const char *command)
{
    struct strbuf output = {0};
    bool works = run(command, &output);
    strbuf_free(&output);
    if (!works)
        fprintf(stderr, "skipped: needs %s\n", what);
    return works;
}

void program_run(struct strbuf *output, const char *format, ...)
{
    struct strbuf command = {0}, unwanted = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_vprintf(&command, format, arguments);
    va_end(arguments);
    output = output ? output : &unwanted;
    bool ok = run(strbuf_text(&command), output);
    ck_assert_msg(ok, "%.500s failed:\n%.2000s", strbuf_text(&command), strbuf_text(output));
    strbuf_free(&command);
    strbuf_free(&unwanted);
}
