/* files.h: whole files, folders and paths. */
#ifndef QSWEEP_BASE_FILES_H
#define QSWEEP_BASE_FILES_H

#include "common/base/text.h"

#include <sys/types.h>

/* The content ends in a NUL. On failure errno still tells why. */
int file_read(struct arena *arena, const char *path, struct text *content, struct error *err);
/* `flags` is O_TRUNC, O_EXCL or O_APPEND. */
int file_write(const char *path, struct text content, int flags, mode_t mode, struct error *err);
/* Returns -1 with errno set. */
int write_all(int descriptor, struct text content);
bool file_exists(const char *path);
/* 1 or 0, or an error where that cannot be told, as behind a folder that may not be entered. */
int file_is_there(const char *path, struct error *err);
bool is_folder(const char *path);
struct stat;
/* The space that a file takes, as du counts it. */
uint64_t disk_bytes(const struct stat *status);

/* The names in a folder, without . and .., in byte order. */
int folder_list(struct arena *arena, const char *path, struct strings *names, struct error *err);
int folder_list_unsorted(struct arena *arena, const char *path, struct strings *names, struct error *err);
/* Shows `visit` those names, in any order, until it returns false. */
int folder_visit(const char *path, bool (*visit)(void *context, const char *name), void *context,
                 struct error *err);
/* Makes the folder and any missing parents. */
int folder_make(const char *path, struct error *err);
/* Removes what it can, following no link. */
void folder_remove(const char *path);

const char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_folder(struct arena *arena, const char *path);
const char *path_name(const char *path);
/* From the last dot of the name on, or "". */
const char *path_ending(const char *path);
/* True if `path` is `folder` or lies below it. Both are resolved. */
bool path_lies_in(const char *path, const char *folder);
/* Absolute and free of links; NULL if the path does not exist. */
const char *path_resolve(struct arena *arena, const char *path);
/* The same for a path whose last parts need not exist. NULL if the working folder has gone. */
const char *path_absolute(struct arena *arena, const char *path);
/* True if the paths end in the same name and lead to the same file. */
bool same_file(struct arena *arena, const char *a, const char *b);
/* The inode's number, or "" if the path does not exist. */
const char *path_inode(struct arena *arena, const char *path);

#endif
