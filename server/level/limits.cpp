#include "level/limits.h"

#include "level/text.h"

namespace throng::levels {

void Limit::refuse() const {
  fail("past the limit of " + with_commas(most) + " " + std::string(of));
}

}  // namespace throng::levels
