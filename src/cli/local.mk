bin_PROGRAMS = d2nnc
d2nnc_SOURCES = src/cli/cli.h src/cli/main.c src/cli/commands.c src/cli/options.c
d2nnc_SOURCES += src/cli/progress.c src/cli/terminal.c
d2nnc_LDADD = libd2nnc.la
dist_man_MANS += man/d2nnc.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = src/cli/completions/d2nnc.bash
EXTRA_DIST += docs/outputs.md
