#include "common/gpu/scan.h"

#include <ctype.h>
#include <stdlib.h>

static struct text take_front(struct text *rest, size_t length) {
    struct text front = {rest->data, length};
    if (length) *rest = (struct text){rest->data + length, rest->length - length};
    return front;
}

struct text scan_word(struct text *rest) {
    *rest = text_trim(*rest);
    size_t length = 0;
    while (length < rest->length && !isspace((unsigned char)rest->data[length])) length++;
    return take_front(rest, length);
}

long scan_number(struct text *rest) {
    *rest = text_trim(*rest);
    size_t length = 0;
    while (length < rest->length && isdigit((unsigned char)rest->data[length])) length++;
    uint64_t number;
    return text_to_count(take_front(rest, length), &number) && number <= INT32_MAX ? (long)number
                                                                                   : GPU_UNTOLD;
}

bool scan_past(struct text *rest, const char *marker) {
    size_t length = strlen(marker);
    const char *found = rest->length ? memmem(rest->data, rest->length, marker, length) : NULL;
    if (found) take_front(rest, (size_t)(found - rest->data) + length);
    return found != NULL;
}

bool scan_has(struct text text, const char *marker) {
    return scan_past(&text, marker);
}

long scan_index(struct text word) {
    long number = scan_number(&word);
    return word.length == 0 && number < GPU_MOST_CARDS ? number : GPU_UNTOLD;
}

long scan_mib(struct text text) {
    long number = scan_number(&text);
    struct text unit = scan_word(&text);
    bool in_mib = !unit.length || text_is(unit, "MiB") || text_is(unit, "MB") || text_is(unit, "MBytes");
    return in_mib ? number : GPU_UNTOLD;
}

static long hexadecimal(struct text text) {
    char digits[9] = "", *end;
    if (!text.length || text.length >= sizeof digits) return GPU_UNTOLD;
    long number = strtol(memcpy(digits, text.data, text.length), &end, 16);
    return *end ? GPU_UNTOLD : number;
}

long scan_pci_address(struct text word) {
    long domain = hexadecimal(text_cut(&word, ':'));
    long bus = hexadecimal(text_cut(&word, ':'));
    long device = hexadecimal(text_cut(&word, '.'));
    return word.length == 1 ? pci_address_of(domain, bus, device) : GPU_UNTOLD;
}

long pci_address_of(long domain, long bus, long device) {
    return domain < 0 || bus < 0 || device < 0 ? GPU_UNTOLD : (domain * 256 + bus) * 256 + device;
}

bool scan_is_no_value(struct text text) {
    static const char *const starts[] = {"[", "N/A", "ERR!", "Unknown Error", "GPU is lost", "GPU requires"};
    for (size_t i = 0; text.length && i < COUNT_OF(starts); i++)
        if (text.data[0] == starts[i][0] && text_skip(&text, starts[i])) return true;
    return false;
}

const char *scan_value(struct arena *arena, struct text text) {
    text = text_trim(text);
    return scan_is_no_value(text) ? "" : text_string(arena, text);
}
