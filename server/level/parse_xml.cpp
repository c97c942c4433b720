#include <algorithm>
#include <pugixml.hpp>

#include "level/document.h"
#include "level/limits.h"
#include "level/text.h"

namespace throng::levels {
namespace {

// Refuses an outsize file before pugixml spends 64 bytes on each element.
void survey(std::string_view text) {
  size_t values = 0;
  size_t depth = 0;
  for (size_t i = 0; i + 1 < text.size(); ++i) {
    const char c = text[i];
    const char next = text[i + 1];
    if ((c == '<' && next == '/') || (c == '/' && next == '>')) {
      depth -= depth > 0;
    } else if (c == '<' && next != '!' && next != '?') {
      kNesting.check(++depth);
      ++values;
    } else if (c == '=' && (next == '"' || next == '\'')) {
      ++values;
    }
  }
  kValues.check(values);
}

// Tiled's oldest encoding has an element for each tile. It becomes the list that JSON would have.
void add_tile_elements(pugi::xml_node element, Document& document) {
  document.open("data", Document::kList);
  for (const pugi::xml_node tile : element.children("tile")) {
    const std::string_view gid = tile.attribute("gid").as_string("0");
    if (const std::optional<double> number = number_in(gid)) {
      document.add("", *number);
    } else {
      document.add("", gid);
    }
  }
  document.close();
}

void add_element(pugi::xml_node element, Document& document) {
  const std::string_view tag = element.name();
  document.open(tag, Document::kMap);
  for (const pugi::xml_attribute attribute : element.attributes()) {
    document.add(attribute.name(), attribute.value());
  }
  if ((tag == "data" || tag == "chunk") && element.child("tile")) {
    add_tile_elements(element, document);
  } else {
    if (element.text()) document.add(Document::kText, element.text().get());
    for (const pugi::xml_node child : element.children()) {
      if (child.type() == pugi::node_element) add_element(child, document);
    }
  }
  document.close();
}

}  // namespace

Document parse_xml(std::string text) {
  survey(text);
  // Parsing in place overwrites some line ends, so their places are noted first.
  std::vector<bool> is_line_end(text.size());
  for (size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) {
    is_line_end[at] = true;
  }
  const size_t last_tag = text.rfind('<');
  pugi::xml_document xml;
  const pugi::xml_parse_result result =
      xml.load_buffer_inplace(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    const size_t offset = std::min<size_t>(result.offset, text.size());
    const auto line = 1 + std::count(is_line_end.begin(), is_line_end.begin() + offset, true);
    fail("line " + std::to_string(line) + ": not valid XML: " + result.description() +
         (offset >= last_tag ? "; the file may be cut short" : ""));
  }
  Document document;
  add_element(xml.document_element(), document);
  return document;
}

}  // namespace throng::levels
