#include "ops/escape.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>

namespace throng {
namespace {

struct Character {
  uint32_t code = 0;
  size_t bytes = 0;  // 0 if the text does not begin with UTF-8.
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const auto bytes = static_cast<size_t>(std::countl_one(lead));
  if (bytes < 2 || bytes > 4 || bytes > text.size()) return {};
  uint32_t code = lead & (0x7fU >> bytes);
  for (const char byte : text.substr(1, bytes - 1)) {
    if ((byte & 0xc0) != 0x80) return {};
    code = code << 6 | (byte & 0x3fU);
  }
  constexpr std::array<uint32_t, 5> kLeastCode = {0, 0, 0x80, 0x800, 0x10000};
  if (code < kLeastCode[bytes] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return {};
  return {code, bytes};
}

// Control characters, line and paragraph separators, and changes of writing direction.
bool is_unsafe(uint32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::string escape(std::string_view text, bool for_json) {
  std::string escaped;
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (bytes == 0) {
      escaped += "\\ufffd";
    } else if (code == '\n') {
      escaped += "\\n";
    } else if (is_unsafe(code)) {
      std::array<char, 12> digits{};
      std::snprintf(digits.data(), digits.size(), "\\u%04x", code);
      escaped += digits.data();
    } else {
      if (for_json && (code == '"' || code == '\\')) escaped += '\\';
      escaped += text.substr(0, bytes);
    }
    text.remove_prefix(bytes == 0 ? 1 : bytes);
  }
  return escaped;
}

}  // namespace

std::string escape_for_terminal(std::string_view text) { return escape(text, false); }

std::string escape_for_json(std::string_view text) { return escape(text, true); }

}  // namespace throng
