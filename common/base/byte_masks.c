#include "common/base/byte_masks.h"

_Alignas(16) uint16_t bit_positions[256][8];
uint8_t bit_counts[256];

__attribute__((constructor)) static void list_bit_positions(void) {
    for (unsigned mask = 0; mask < 256; mask++)
        for (unsigned bit = 0; bit < 8; bit++)
            if (mask >> bit & 1) bit_positions[mask][bit_counts[mask]++] = (uint16_t)(bit + 1);
}
