#pragma once

#include <cstddef>

namespace throng {

// out[i] = heading_of({x[i], y[i]}), to the bit. `count` must be a multiple of 16.
void headings_of(const float* x, const float* y, size_t count, float* out);

}  // namespace throng
