#include "net/upgrade.h"

#include <http_parser.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace throng {
namespace {

// Browsers send every cookie that the host has, whatever the port.
constexpr size_t kMaxRequestBytes = size_t{16} << 10;

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view trim_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::string_view without_port(std::string_view host) {
  return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

std::string without_default_port(std::string origin) {
  if (origin.starts_with("http://") && origin.ends_with(":80")) origin.resize(origin.size() - 3);
  if (origin.starts_with("https://") && origin.ends_with(":443")) origin.resize(origin.size() - 4);
  return origin;
}

// Sixteen bytes in base64.
bool is_valid_key(std::string_view key) {
  std::array<unsigned char, 18> decoded{};
  return key.size() == 24 && key.find('=') == 22 && key.ends_with('=') &&
         EVP_DecodeBlock(decoded.data(), reinterpret_cast<const unsigned char*>(key.data()), 24) ==
             18;
}

// RFC 6455, section 4.2.2.
std::string accept_value(std::string_view key) {
  const std::string text = std::string(key) + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  std::array<unsigned char, 29> encoded{};
  const int length = EVP_EncodeBlock(encoded.data(), digest.data(), digest.size());
  return {encoded.begin(), encoded.begin() + length};
}

UpgradeReader::Answer refusal(int status, const std::string& why) {
  return {status, why, http_refusal(status, why)};
}

}  // namespace

bool looks_like_http(std::string_view first_bytes) {
  constexpr std::array<std::string_view, 7> kMethods = {"GET ", "HEAD", "POST", "PUT ",
                                                        "DELE", "OPTI", "PATC"};
  return std::ranges::find(kMethods, first_bytes.substr(0, 4)) != kMethods.end();
}

std::string normal_origin(std::string_view origin) {
  std::string normal = lower_case(origin);
  if (normal == "*" || normal == "null") return normal;
  if (normal.ends_with('/')) normal.pop_back();
  const size_t scheme_end = normal.find("://");
  if (scheme_end == 0 || scheme_end == std::string::npos || scheme_end + 3 == normal.size() ||
      normal.find_first_of("/*?# ", scheme_end + 3) != std::string::npos) {
    throw std::runtime_error("\"" + std::string(origin) +
                             "\" is not an origin; write it as https://example.com, or * for any");
  }
  return without_default_port(normal);
}

bool origin_is_allowed(std::string_view origin, std::string_view host,
                       const GamePortOptions& options) {
  const std::string given = without_default_port(lower_case(origin));
  const std::string page = lower_case(without_port(host)) + ":" + std::to_string(options.page_port);
  return given == without_default_port("http://" + page) ||
         given == without_default_port("https://" + page) ||
         std::ranges::any_of(options.allowed_origins, [&](const std::string& allowed) {
           return allowed == "*" || allowed == given;
         });
}

std::string http_refusal(int status, std::string_view why) {
  std::string response = "HTTP/1.1 " + std::to_string(status) + " " +
                         http_status_str(static_cast<http_status>(status)) + "\r\n";
  if (status == 405) response += "Allow: GET\r\n";
  if (status == 426) response += "Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\n";
  return response + "Connection: close\r\nContent-Type: text/plain\r\nContent-Length: " +
         std::to_string(why.size() + 1) + "\r\n\r\n" + std::string(why) + "\n";
}

UpgradeReader::UpgradeReader(const GamePortOptions& options)
    : options_(options), parser_(std::make_unique<http_parser>()) {
  http_parser_init(parser_.get(), HTTP_REQUEST);
  parser_->data = this;
}

UpgradeReader::~UpgradeReader() = default;

std::optional<UpgradeReader::Answer> UpgradeReader::read(std::string_view& input) {
  if (input.empty()) return std::nullopt;  // The parser would take it as the end of the stream.
  http_parser_settings settings{};
  settings.on_header_field = [](http_parser* parser, const char* text, size_t size) {
    auto& self = *static_cast<UpgradeReader*>(parser->data);
    if (self.value_) self.name_.clear();
    self.value_ = nullptr;
    self.name_.append(text, size);
    return 0;
  };
  settings.on_header_value = [](http_parser* parser, const char* text, size_t size) {
    auto& self = *static_cast<UpgradeReader*>(parser->data);
    if (!self.value_) {
      const auto [header, is_new] = self.headers_.try_emplace(lower_case(self.name_));
      self.value_ = &header->second;
      if (!is_new) self.value_->append(", ");
    }
    self.value_->append(text, size);
    return 0;
  };
  settings.on_headers_complete = [](http_parser* parser) {
    auto& self = *static_cast<UpgradeReader*>(parser->data);
    self.complete_ = true;
    if (!parser->upgrade) self.headers_.erase("upgrade");  // It lacks "Connection: Upgrade".
    return 2;                                              // Stops the parser here.
  };

  const size_t count = http_parser_execute(parser_.get(), &settings, input.data(),
                                           std::min(input.size(), kMaxRequestBytes - bytes_read_));
  input.remove_prefix(count);
  bytes_read_ += count;
  if (parser_->http_errno != HPE_OK) return refusal(400, "this is not an HTTP request");
  if (complete_) return judge();
  if (bytes_read_ == kMaxRequestBytes) {
    return refusal(431, "the request is over " + std::to_string(kMaxRequestBytes) + " bytes");
  }
  return std::nullopt;
}

UpgradeReader::Answer UpgradeReader::judge() {
  const auto header = [this](const char* name) { return trim_end(headers_[name]); };
  if (parser_->method != HTTP_GET) return refusal(405, "a WebSocket opens with GET");
  if (lower_case(header("upgrade")) != "websocket") {
    return refusal(426, "this is Throng's game port, for WebSocket and TCP; the page is on port " +
                            std::to_string(options_.page_port));
  }
  if (parser_->http_major != 1 || parser_->http_minor < 1 || header("host").empty()) {
    return refusal(400, "a WebSocket needs HTTP/1.1 and a Host header");
  }
  if (header("sec-websocket-version") != "13") {
    return refusal(426, "Sec-WebSocket-Version must be 13");
  }
  const std::string_view key = header("sec-websocket-key");
  if (!is_valid_key(key)) return refusal(400, "Sec-WebSocket-Key must be 16 bytes in base64");
  if (headers_.contains("origin") &&
      !origin_is_allowed(header("origin"), header("host"), options_)) {
    return refusal(403, "the page's origin is not one that --allow-origin names");
  }
  return {101, "",
          "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
          "Sec-WebSocket-Accept: " +
              accept_value(key) + "\r\n\r\n"};
}

}  // namespace throng
