/* gallery.h: the figures of one section of a page. */
#ifndef QSWEEP_REPORT_GALLERY_H
#define QSWEEP_REPORT_GALLERY_H

#include "aggregate/report/study.h"

/* Adds about `room` bytes at most, and says what it leaves out. */
void gallery_write(struct buffer *out, const struct study *study, const struct section *section, size_t room);

#endif
