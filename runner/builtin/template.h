/* template.h: fills in a file of templates/.
 *
 *   #@include FILE@   that template, without its line for ShellCheck
 *   #@NAME@           the values of NAME, as they are
 *   #WORD ... @NAME@  a directive: written once for each value of NAME, so not at all if it has none
 */
#ifndef QSWEEP_BUILTIN_TEMPLATE_H
#define QSWEEP_BUILTIN_TEMPLATE_H

#include "common/base/text.h"

/* Arrays of these end in a zeroed row. */
struct placeholder {
    const char *name;
    struct strings values;
};

void template_fill(struct buffer *out, const char *file, const struct placeholder *placeholders);

#endif
