#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace throng::levels {

class Node;

// A JSON or XML file as one kind of tree, so that Tiled's two dialects share a reader. It is flat,
// and packs lists of whole numbers, because a tile costs 16 to 100 bytes in the parsers' own trees.
// An XML element is a map of its attributes, its children by tag, and its text under kText.
class Document {
 public:
  static constexpr std::string_view kText = "#text";
  enum Type : uint8_t { kNumber, kString, kList, kMap };

  // Takes UTF-8, and tells the two languages apart by the first character.
  static Document parse(std::string_view text);

  Node root() const;
  size_t value_count() const { return entries_.size(); }

  // For the parsers, in the order of the file.
  void open(std::string_view key, Type type);
  void close();
  void add(std::string_view key, std::string_view text);
  void add(std::string_view key, double number);
  // The list must have nothing but such numbers so far.
  void add_to_new_list(uint32_t number) {
    packed_.push_back(number);
    ++entries_.back().range.size;
  }
  void reserve_numbers(size_t count) { packed_.reserve(count); }

 private:
  friend class Node;

  struct Range {
    uint32_t start;
    uint32_t size;
  };
  struct Entry {
    uint32_t key_start;
    uint32_t end;  // The index after its last descendant.
    uint8_t key_size;
    Type type;
    union {
      double number;
      Range range;  // A string's characters, or a list's packed numbers.
    };
  };

  Entry& append(std::string_view key, Type type);

  std::deque<Entry> entries_;
  std::string characters_;
  std::vector<uint32_t> packed_;
  std::vector<uint32_t> open_;
};

Document parse_json(std::string_view text);
Document parse_xml(std::string_view text);

// A value in a Document. One that is absent or null is false, and has no children.
class Node {
 public:
  Node() = default;
  Node(const Document* document, uint32_t index) : document_(document), index_(index) {}

  explicit operator bool() const { return document_ != nullptr; }
  bool is(Document::Type type) const { return *this && entry().type == type; }
  std::string_view key() const;

  // The first child with this key.
  Node operator[](std::string_view key) const;
  // Without the packed numbers.
  std::vector<Node> children() const;
  std::vector<Node> children(std::string_view key) const;
  // This node, or the other if this is absent.
  Node otherwise(Node other) const { return *this ? *this : other; }

  // Empty unless it is a string.
  std::string_view text() const;
  // A string, or a number written out.
  std::string as_string() const;
  // A string that spells a number will do. These throw for anything else.
  double number(double if_absent = 0) const;
  int64_t whole(int64_t if_absent = 0) const;
  // True for `true`, a number other than 0, and the strings that spell them.
  bool flag() const;
  // A list of whole numbers from 0 to 2^32 - 1. Throws if it holds anything else.
  std::span<const uint32_t> whole_numbers() const;
  // An item of a list of any numbers.
  double number_at(size_t index) const;
  // The child with this key, which must be a number above 0.
  double positive(std::string_view key) const;

 private:
  const Document::Entry& entry() const { return document_->entries_[index_]; }
  std::span<const uint32_t> packed() const;
  [[noreturn]] void refuse(std::string_view wanted) const;

  const Document* document_ = nullptr;
  uint32_t index_ = 0;
};

}  // namespace throng::levels
