/* rocminfo: "KEY: VALUE" lines for each agent. Processors are agents too. The cards stand in the order that
 * ROCR_VISIBLE_DEVICES counts. */
#include "common/gpu/reports.h"
#include "common/gpu/scan.h"

static void start_card(struct gpu_reader *reader, const struct gpu_report *report) {
    struct gpu_card *card = gpu_card_start(reader, GPU_ROCMINFO, (long)report->cards.count);
    card->compute_capability = scan_value(reader->arena, reader->agent.name);
    card->name = scan_value(reader->arena, reader->agent.marketing_name);
    if (!*card->name) card->name = card->compute_capability;
    if (!text_is(reader->agent.uuid, "GPU-XX")) card->uuid = scan_value(reader->arena, reader->agent.uuid);
    reader->agent.is_card = true;
}

static void read_entry(struct gpu_reader *reader, const struct gpu_report *report, struct text key,
                       struct text value) {
    struct gpu_agent *agent = &reader->agent;
    if (agent->is_card) {
        struct gpu_card *card = gpu_card_current(reader, GPU_ROCMINFO);
        bool is_first_pool = text_is(key, "Size") && card->memory_mib == GPU_UNTOLD;
        long kib = is_first_pool && scan_has(value, "KB") ? scan_number(&value) : GPU_UNTOLD;
        if (kib != GPU_UNTOLD) card->memory_mib = kib / 1024;
    } else if (text_is(key, "Name")) {
        agent->name = value;
    } else if (text_is(key, "Marketing Name")) {
        agent->marketing_name = value;
    } else if (text_is(key, "Uuid")) {
        agent->uuid = value;
    } else if (text_is(key, "Device Type") && text_is(value, "GPU")) {
        start_card(reader, report);
    }
}

bool gpu_read_rocminfo(struct gpu_reader *reader, struct text line) {
    struct gpu_report *report = gpu_report_current(reader, GPU_ROCMINFO);
    struct text rest = line;
    if (scan_past(&rest, "ROCk module version")) {
        report = gpu_report_start(reader, GPU_ROCMINFO, GPU_BY_INDEX);
        report->driver = scan_value(reader->arena, scan_word(&rest));
        reader->agent = (struct gpu_agent){0};
        return true;
    }
    long number = text_skip(&rest, "Agent ") ? scan_index(rest) : GPU_UNTOLD;
    if (number != GPU_UNTOLD) {
        if (!report || number <= reader->agent.number) gpu_report_start(reader, GPU_ROCMINFO, GPU_BY_INDEX);
        struct text none = text_of("");
        reader->agent =
            (struct gpu_agent){.number = number, .name = none, .marketing_name = none, .uuid = none};
        return true;
    }
    if (report && reader->agent.number) {
        struct text key = text_trim(text_cut(&line, ':'));
        read_entry(reader, report, key, text_trim(line));
    }
    return false; /* the line may start another format */
}
