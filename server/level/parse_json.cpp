#include <algorithm>
#include <nlohmann/json.hpp>

#include "level/document.h"
#include "level/limits.h"
#include "level/text.h"

namespace throng::levels {
namespace {

// Refuses an outsize file in a tenth of the time that parsing takes. Returns a bound on the
// numbers in its lists.
size_t survey(std::string_view text) {
  size_t values = 0;
  size_t commas = 0;
  size_t keys = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      for (++i; i < text.size() && text[i] != '"'; ++i) i += text[i] == '\\';
    }
    commas += c == ',';
    keys += c == ':';
    values += c == '{' || c == '[';
  }
  kValues.check(std::max(keys, values));
  return commas + values;
}

// Receives nlohmann's SAX events.
struct Builder {
  bool null() {
    // An absent key means the same, but a gap in a list must be noticed.
    if (next_key.empty()) document.add("", "null");
    return used_key();
  }
  bool boolean(bool value) { return add(std::string_view(value ? "true" : "false")); }
  bool number_integer(int64_t value) { return add(static_cast<double>(value)); }
  bool number_unsigned(uint64_t value) { return add(static_cast<double>(value)); }
  bool number_float(double value, const std::string& /*spelling*/) { return add(value); }
  bool string(std::string& value) { return add(std::string_view(value)); }
  static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(Document::kMap); }
  bool start_array(size_t /*size*/) { return open(Document::kList); }
  bool end_object() { return end_array(); }
  bool end_array() {
    document.close();
    return true;
  }
  bool key(std::string& name) {
    next_key = name;
    return true;
  }
  bool parse_error(size_t offset, const std::string& /*token*/, const std::exception& error) const {
    if (offset > text.size()) fail(line_at(text, offset) + ": the JSON is cut short");
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    if (const size_t dash = cause.find(" - "); dash != cause.npos) cause.remove_prefix(dash + 3);
    fail(line_at(text, offset - 1) + ": not valid JSON: " + printable(cause.substr(0, 120)));
  }

  template <class Value>
  bool add(Value value) {
    document.add(next_key, value);
    return used_key();
  }
  bool open(Document::Type type) {
    document.open(next_key, type);
    return used_key();
  }
  bool used_key() {
    next_key.clear();
    return true;
  }

  std::string_view text;
  Document document;
  std::string next_key;
};

}  // namespace

Document parse_json(std::string_view text) {
  Builder builder{.text = text};
  builder.document.reserve_numbers(survey(text));
  nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder,
                            nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return std::move(builder.document);
}

}  // namespace throng::levels
