/* d2nnc: picks the command, runs it, and prints its result. */
#include "cli/cli.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void print_help(void)
{
    puts("d2nnc compiles a diffractive optical neural network into files to fabricate.\n");
    for (const struct command *command = commands; command < commands + command_count; command++) {
        bool named = command != commands;
        printf("  d2nnc %s%s%s\n        %s\n", named ? command->name : "", named ? " " : "",
               command->usage, command->purpose);
    }
    puts("\nOptions:");
    options_print_help();
    puts("\nTo begin:  d2nnc init thz > design.xml && d2nnc design.xml -o layers/\n\n"
         "Exit status: 0 done; 1 the design or its data is wrong; 2 the command line is\n"
         "wrong; 3 the system failed; 4 built, but below accept.\n"
         "See d2nnc(1), and d2nnc-design(5) for the design language.");
}

/* Takes the command's name off the words. A word that is no command is a design. */
static const struct command *pick_command(struct invocation *line)
{
    const char *first = line->words[0];
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(first, commands[i].name) == 0) {
            memmove(line->words, line->words + 1, (size_t)--line->word_count * sizeof *line->words);
            return &commands[i];
        }
    }
    if (strpbrk(first, "./") || access(first, F_OK) == 0)
        return commands;
    usage_error("\"%s\" is neither a command nor a design file", first);
    return NULL;
}

static bool suits(const struct invocation *line, const struct command *command)
{
    unsigned takes = command->takes | OPTION_BIT(JSON) | OPTION_BIT(QUIET);
    for (int option = 0; option < OPTION_COUNT; option++)
        if (line->given & ~takes & 1U << option)
            return usage_error("%s does not take %s", command->name, option_name(option));
    if (line->word_count > command->most_words)
        return usage_error("\"%s\" is one word too many for: d2nnc %s %s (quote a value that has "
                           "a space in it)",
                           line->words[command->most_words], command->name, command->usage);
    if (line->word_count < command->least_words || (command->needs & ~line->given))
        return usage_error("something is missing from: d2nnc %s %s", command->name, command->usage);
    return true;
}

/* Dying of the signal, rather than exiting, also stops a shell's loop. */
static int end_by_signal(const struct command *command, int caught)
{
    fprintf(stderr, "d2nnc: interrupted%s\n",
            command->compiles ? "; the same command goes on from here" : "");
    d2nnc_ranks_leave();
    caught = caught ? caught : SIGTERM; /* it was another rank's */
    signal(caught, SIG_DFL);
    raise(caught);
    return 128 + caught;
}

static int run_command(struct invocation *line, const struct command *command)
{
    bool quiet = line->given & OPTION_BIT(QUIET);
    d2nnc_result *result = NULL;
    line->options.callbacks = terminal_open(quiet);
    d2nnc_status status = command->run(line, &result);
    int caught = terminal_close();
    if (line->given & OPTION_BIT(JSON))
        fputs(d2nnc_result_json(result), stdout);
    else if ((status == D2NNC_OK || status == D2NNC_BELOW_ACCEPT) && !(quiet && command->compiles))
        fputs(d2nnc_result_text(result), stdout);
    d2nnc_result_free(result);
    if (status != D2NNC_INTERRUPTED)
        return (int)status;
    fflush(stdout);
    return end_by_signal(command, caught);
}

static int dispatch(struct invocation *line)
{
    if (line->given & OPTION_BIT(HELP)) {
        print_help();
        return D2NNC_OK;
    }
    if (line->given & OPTION_BIT(VERSION)) {
        printf("d2nnc %s\n", d2nnc_version());
        return D2NNC_OK;
    }
    if (line->lists_devices)
        return run_command(line, &devices_command);
    if (line->word_count == 0) {
        usage_error("no design was given; the usual command is: d2nnc design.xml -o layers/");
        return D2NNC_BAD_USAGE;
    }
    const struct command *command = pick_command(line);
    return command && suits(line, command) ? run_command(line, command) : D2NNC_BAD_USAGE;
}

int main(int argc, char **argv)
{
    process_arrange();
    d2nnc_callbacks callbacks = terminal_open(true);
    d2nnc_status joining;
    if (!d2nnc_ranks_join(&callbacks, &joining))
        return (int)joining;
    struct invocation line;
    int status = invocation_read(&line, argc, argv) ? dispatch(&line) : D2NNC_BAD_USAGE;
    invocation_free(&line);
    d2nnc_ranks_leave();
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "d2nnc: error: cannot write to standard output: %s\n", strerror(errno));
    return D2NNC_SYSTEM_FAILURE;
}
