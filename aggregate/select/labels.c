#include "aggregate/select/labels.h"

#include <stdlib.h>

bool selector_is_relative(const char *selector) {
    struct text rest = text_of(selector);
    return same(selector, "latest") || same(selector, "previous") || text_skip(&rest, "previous:");
}

static int compare_dates(const void *a, const void *b) {
    const struct dated_label *left = a, *right = b;
    int order = strcmp(left->created, right->created);
    return order ? order : strverscmp(left->name, right->name);
}

int labels_choose(struct arena *arena, const char *selector, struct dated_label *labels, size_t count,
                  struct strings *chosen, struct error *err) {
    uint64_t wanted = 1;
    struct text number = text_of(selector);
    if (text_skip(&number, "previous:") && (!text_to_count(number, &wanted) || wanted == 0))
        return error_mistake(err, "@%s: expected a number of labels, as in @previous:7", selector);
    if (!count)
        return error_mistake(err, "@%s: these runs have no label; give each run one with --label", selector);

    qsort(labels, count, sizeof *labels, compare_dates);
    struct strings in_order = {0};
    for (size_t i = 0; i < count; i++) strings_add_once(arena, &in_order, labels[i].name);
    size_t end = in_order.count - !same(selector, "latest");
    if (!end) return error_mistake(err, "@%s: %s is the only label so far", selector, in_order.items[0]);
    if (wanted > end) wanted = end;
    *chosen = (struct strings){.items = in_order.items + end - wanted, .count = wanted};
    return 0;
}
