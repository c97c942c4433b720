#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "net/options.h"

struct http_parser;

namespace throng {

// Whether a stream's first four bytes begin an HTTP request. As a length they would be over 1 GiB.
bool looks_like_http(std::string_view first_bytes);

// Whether a page from `origin` may open a WebSocket that it addressed to `host`.
bool origin_is_allowed(std::string_view origin, std::string_view host,
                       const GamePortOptions& options);

// Gives an origin as browsers write it: lower case, with no default port and no final slash.
// Throws std::runtime_error if it is neither that nor "*" nor "null".
std::string normal_origin(std::string_view origin);

// A whole HTTP response that refuses, for the reason given.
std::string http_refusal(int status, std::string_view why);

// Reads the HTTP request that opens a WebSocket.
class UpgradeReader {
 public:
  struct Answer {
    int status = 0;  // 101 accepts.
    std::string why;
    std::string response;
  };

  explicit UpgradeReader(const GamePortOptions& options);
  ~UpgradeReader();

  // Takes the request from the front of `input`, and answers once it is whole or hopeless.
  std::optional<Answer> read(std::string_view& input);

 private:
  Answer judge();

  const GamePortOptions& options_;
  std::unique_ptr<http_parser> parser_;
  std::map<std::string, std::string> headers_;  // Names are in lower case.
  std::string name_;
  std::string* value_ = nullptr;  // Of the header being read, once its name has ended.
  size_t bytes_read_ = 0;
  bool complete_ = false;
};

}  // namespace throng
