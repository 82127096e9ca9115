/* File paths. Each `char *` result is new, for mem_free, and NULL when memory runs out. */
#ifndef BASE_PATHS_H
#define BASE_PATHS_H

#include <stdbool.h>

/* `name` in `directory`; an absolute `name` stays as it is. */
char *path_join(const char *directory, const char *name);
/* The folder that holds `path`: "." for a bare name. */
char *path_directory(const char *path);
/* The part of `path` after its last slash. */
const char *path_base(const char *path);
/* A path that was written in the file `beside` (NULL for none), as it works from here. A leading
 * "~/" is the home folder, and backslashes are slashes unless a file has that very name. */
char *path_beside(const char *beside, const char *path);
/* With links, "." and ".." resolved as far as the path exists. */
char *path_absolute(const char *path);
/* The way from `directory` to `path`, such as "../data/train.csv". Neither need exist. */
char *path_relative(const char *directory, const char *path);

bool path_is_file(const char *path);
bool path_is_directory(const char *path);
bool path_same_file(const char *a, const char *b);

/* The program's own data, such as "materials": `name` under $D2NNC_HOME if that is set; otherwise
 * in the source tree when the program runs where it was built, or else where it was installed. */
char *path_own_data(const char *name);
/* A module of ours for dlopen. Once installed, it lies in a folder beside the library. */
char *path_own_module(const char *name);

#endif
