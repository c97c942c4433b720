#include "net/http.h"

#include <http_parser.h>

namespace throng {

std::string_view HttpRequest::header(std::string_view name) const {
  const auto found = headers.find(name);
  if (found == headers.end()) return {};
  const std::string_view value = found->second;
  return value.substr(0, value.find_last_not_of(" \t") + 1);
}

HttpRequestReader::HttpRequestReader() : parser_(std::make_unique<http_parser>()) {
  http_parser_init(parser_.get(), HTTP_REQUEST);
  parser_->data = this;
}

HttpRequestReader::~HttpRequestReader() = default;

HttpRequestReader::Status HttpRequestReader::read(std::string_view& input) {
  if (input.empty()) return Status::kIncomplete;  // The parser would take it as the stream's end.
  http_parser_settings settings{};
  settings.on_url = [](http_parser* parser, const char* text, size_t size) {
    static_cast<HttpRequestReader*>(parser->data)->request_.target.append(text, size);
    return 0;
  };
  settings.on_header_field = [](http_parser* parser, const char* text, size_t size) {
    auto& self = *static_cast<HttpRequestReader*>(parser->data);
    if (self.value_) self.name_.clear();
    self.value_ = nullptr;
    self.name_.append(text, size);
    return 0;
  };
  settings.on_header_value = [](http_parser* parser, const char* text, size_t size) {
    auto& self = *static_cast<HttpRequestReader*>(parser->data);
    if (!self.value_) {
      const auto [header, is_new] = self.request_.headers.try_emplace(ascii_lower_case(self.name_));
      self.value_ = &header->second;
      if (!is_new) self.value_->append(", ");
    }
    self.value_->append(text, size);
    return 0;
  };
  settings.on_headers_complete = [](http_parser* parser) {
    HttpRequest& request = static_cast<HttpRequestReader*>(parser->data)->request_;
    request.method = http_method_str(static_cast<http_method>(parser->method));
    request.is_http_1_1 = parser->http_major == 1 && parser->http_minor >= 1;
    request.wants_upgrade = parser->upgrade;
    return 2;  // Stops the parser here.
  };

  const std::string_view allowed = input.substr(0, kMaxBytes - bytes_read_);
  const size_t count =
      http_parser_execute(parser_.get(), &settings, allowed.data(), allowed.size());
  input.remove_prefix(count);
  bytes_read_ += count;
  if (parser_->http_errno != HPE_OK) return Status::kMalformed;
  if (!request_.method.empty()) return Status::kComplete;
  return bytes_read_ == kMaxBytes ? Status::kTooLarge : Status::kIncomplete;
}

std::string HttpResponse::head() const {
  return "HTTP/1.1 " + std::to_string(status) + " " +
         http_status_str(static_cast<http_status>(status)) +
         "\r\nConnection: close\r\nCache-Control: no-cache\r\nX-Content-Type-Options: nosniff\r\n" +
         more_headers + "Content-Type: " + content_type +
         "\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n";
}

HttpResponse unreadable_request(HttpRequestReader::Status status) {
  if (status == HttpRequestReader::Status::kMalformed) return {400, "this is not an HTTP request"};
  return {431, "the request is over " + std::to_string(HttpRequestReader::kMaxBytes) + " bytes"};
}

std::string ascii_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace throng
