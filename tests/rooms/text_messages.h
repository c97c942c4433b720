#pragma once

#include <google/protobuf/text_format.h>

#include <stdexcept>
#include <string>

namespace throng {

// A message from protobuf's text format, such as `move { sequence: 1 position { x: 2 } }`.
template <class Message>
Message from_text(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) {
    throw std::invalid_argument("not a message: " + text);
  }
  return message;
}

}  // namespace throng
