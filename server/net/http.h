#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

struct http_parser;

namespace throng {

struct HttpRequest {
  std::string method;
  std::string target;
  bool is_http_1_1 = false;
  bool wants_upgrade = false;
  // Names are in lower case, and the values of a repeated name are joined by commas.
  std::map<std::string, std::string, std::less<>> headers;

  std::string_view header(std::string_view name) const;  // Empty if absent.
};

// Reads the head of one request.
class HttpRequestReader {
 public:
  enum class Status { kIncomplete, kComplete, kMalformed, kTooLarge };

  // Browsers send every cookie that the host has, whatever the port.
  static constexpr size_t kMaxBytes = size_t{16} << 10;

  HttpRequestReader();
  ~HttpRequestReader();

  Status read(std::string_view& input);  // Takes from the front, and leaves what follows the head.
  const HttpRequest& request() const { return request_; }

 private:
  std::unique_ptr<http_parser> parser_;
  HttpRequest request_;
  std::string name_;
  std::string* value_ = nullptr;  // Of the header being read, once its name has ended.
  size_t bytes_read_ = 0;
};

struct HttpResponse {
  int status = 200;
  std::string body;
  std::string content_type = "text/plain; charset=utf-8";
  std::string more_headers;  // Each ends with CRLF.

  std::string head() const;  // It says that the connection will close.
};

// The answer to a request that is malformed or too large.
HttpResponse unreadable_request(HttpRequestReader::Status status);

std::string ascii_lower_case(std::string_view text);

}  // namespace throng
