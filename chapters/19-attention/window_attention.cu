// Attention in a sliding window: query i sees only the keys from i - window + 1 to i. The work must grow with
// length × window, and not with the square of the length. Store no scores in global memory.
#include "exercises.hpp"

void window_attention(const __half* q, const __half* k, const __half* v, __half* out, int heads, int length,
                      int window) {
    // TODO
}
