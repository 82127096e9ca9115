bin_PROGRAMS = d2nnc
d2nnc_SOURCES = src/cli/cli.h src/cli/main.c src/cli/commands.c src/cli/options.c
d2nnc_SOURCES += src/cli/process.c src/cli/progress.c src/cli/terminal.c
d2nnc_LDADD = libd2nnc.la
dist_man_MANS += man/d2nnc.1
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = src/cli/d2nnc
EXTRA_DIST += src/cli/completion.bash
CLEANFILES += src/cli/d2nnc

# Bash finds a completion by the name of its command.
src/cli/d2nnc: src/cli/completion.bash
	$(AM_V_GEN)$(MKDIR_P) src/cli && cat $(srcdir)/src/cli/completion.bash >$@

cli_tests = tests/cli/commands.sh tests/cli/designs.sh tests/cli/format1.sh tests/cli/installed.sh
cli_tests += tests/cli/nothing_lost.sh tests/cli/reuse.sh tests/cli/usage.sh
TESTS += tests/cli/manual.sh
EXTRA_DIST += tests/cli/manual.sh
TESTS += $(cli_tests)
EXTRA_DIST += $(cli_tests) tests/cli/common.sh
