/* utf8.h: the characters of text that may not be valid UTF-8. It needs no locale, and any thread may use it.
 */
#ifndef QSWEEP_TABLE_UTF8_H
#define QSWEEP_TABLE_UTF8_H

#include "common/base/text.h"

/* The length in bytes of the character that starts `text`, which is not empty. 0 if those bytes are no
 * character: cut short, longer than needed, a surrogate, or past U+10FFFF. */
static inline size_t utf8_decode(struct text text, uint32_t *character) {
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)text.data;
    *character = bytes[0];
    if (bytes[0] < 0x80) return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || length > text.length) return 0;
    uint32_t value = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80) return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    if (value < least[length] || value > 0x10ffff || (value >= 0xd800 && value < 0xe000)) return 0;
    *character = value;
    return length;
}

#endif
