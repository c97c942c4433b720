#include "library/link.h"

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ssl.hpp>
#include <asio/write.hpp>
#include <future>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "proto/framing.h"
#include "throng/v1/throng.pb.h"

namespace throng::client {
namespace {

using asio::ip::tcp;
using Clock = std::chrono::steady_clock;

// One TLS record, and about ten typical snapshots.
constexpr size_t kReadBytes = 16 << 10;
// Minutes of play: a server that has not taken this much is gone.
constexpr size_t kMaxUnsentBytes = 4 << 20;
// Small, so that the server soon feels a slow reader.
constexpr int kSlowReceiveBufferBytes = 8 << 10;
// Holds a typical message, so that parsing it allocates next to nothing.
constexpr size_t kArenaBytes = 64 << 10;
// A server that restarts may come back at another address.
constexpr std::chrono::seconds kAddressLifetime{5};

struct Addresses {
  std::vector<tcp::endpoint> endpoints;
  std::string error;
};

struct Trust {
  std::shared_ptr<asio::ssl::context> context;
  std::string error;
};

bool is_numeric(const std::string& host) {
  asio::error_code error;
  asio::ip::make_address(host, error);
  return !error;
}

Addresses resolve(const std::string& host, uint16_t port) try {
  asio::io_context io;
  Addresses found;
  for (const auto& entry : tcp::resolver(io).resolve(host, std::to_string(port))) {
    found.endpoints.push_back(entry.endpoint());
  }
  return found;
} catch (const std::system_error& error) {
  return {{}, error.code().message()};
}

// A look-up cannot be interrupted, and Asio's own resolver thread would make the destructor wait
// for it. So this thread is left to finish alone.
std::shared_future<Addresses> look_up(const std::string& host, uint16_t port) {
  std::promise<Addresses> promise;
  std::shared_future<Addresses> future = promise.get_future().share();
  if (is_numeric(host)) {
    promise.set_value({{tcp::endpoint(asio::ip::make_address(host), port)}, {}});
  } else {
    std::thread([promise = std::move(promise), host, port]() mutable {
      promise.set_value(resolve(host, port));
    }).detach();
  }
  return future;
}

Trust load_trust(const std::string& ca_file) {
  auto context = std::make_shared<asio::ssl::context>(asio::ssl::context::tls_client);
  SSL_CTX_set_min_proto_version(context->native_handle(), TLS1_2_VERSION);
  context->set_verify_mode(asio::ssl::verify_peer);
  if (ca_file.empty()) {
    SSL_CTX_set_default_verify_paths(context->native_handle());
#if defined(_WIN32) && OPENSSL_VERSION_NUMBER >= 0x30200000
    SSL_CTX_load_verify_store(context->native_handle(), "org.openssl.winstore://");
#endif
  } else if (SSL_CTX_load_verify_locations(context->native_handle(), ca_file.c_str(), nullptr) !=
             1) {
    return {nullptr, "cannot read PEM certificates from " + ca_file};
  }
  return {context, {}};
}

template <class T>
bool is_pending(const std::shared_future<T>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) != std::future_status::ready;
}

}  // namespace

struct Network::State {
  std::string host;
  uint16_t port = 0;
  std::shared_future<Trust> trust;  // Not valid without TLS.
  std::shared_future<Addresses> addresses;
  Clock::time_point looked_up;
  std::vector<char> arena_block = std::vector<char>(kArenaBytes);
  asio::io_context io{1};
  asio::executor_work_guard<asio::io_context::executor_type> never_stop{io.get_executor()};
  std::vector<std::weak_ptr<Link::Connection>> waiting;  // For the addresses and the trust.

  std::string where() const { return host + ":" + std::to_string(port); }

  void refresh_addresses() {
    if (is_pending(addresses)) return;
    if (addresses.valid() && addresses.get().error.empty() &&
        Clock::now() - looked_up < kAddressLifetime) {
      return;
    }
    addresses = look_up(host, port);
    looked_up = Clock::now();
  }
};

class Link::Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Network::State& network, Receiver receiver, Reading reading)
      : network_(network),
        receiver_(std::move(receiver)),
        throttled_(reading == Reading::kAsAllowed),
        socket_(network.io) {}

  void start() {
    if (network_.trust.valid() && !network_.trust.get().context) {
      return fail({Reason::kUntrusted, network_.trust.get().error});
    }
    const Addresses& addresses = network_.addresses.get();
    if (addresses.endpoints.empty()) {
      return fail({Reason::kUnreachable, "cannot find " + network_.host + ": " + addresses.error});
    }
    untried_.assign(addresses.endpoints.rbegin(), addresses.endpoints.rend());
    connect();
  }

  void send(const v1::ClientMessage& message) {
    if (failure) return;
    append_frame(queued_, message);
    if (queued_.size() > kMaxUnsentBytes) {
      fail({Reason::kConnectionLost, network_.where() + " has stopped reading"});
    }
  }

  // A failed write is left for the read to report, since a Goodbye may still be waiting there.
  void flush() {
    if (!open_ || queued_.empty() || !writing_.empty()) return;
    if (!tls_) {
      asio::error_code ignored;
      queued_.erase(0, socket_.write_some(asio::buffer(queued_), ignored));
      if (queued_.empty()) return;
    }
    writing_.swap(queued_);
    auto done = [self = shared_from_this()](asio::error_code error, size_t) {
      self->writing_.clear();
      if (!error) self->flush();
    };
    if (tls_) {
      asio::async_write(*tls_, asio::buffer(writing_), std::move(done));
    } else {
      asio::async_write(socket_, asio::buffer(writing_), std::move(done));
    }
  }

  void allow(size_t bytes) {
    allowed_ = std::min(allowed_ + bytes, std::max(bytes, kReadBytes));
    read();
  }

  void fail(Failure cause) {
    if (failure) return;
    failure = std::move(cause);
    open_ = false;
    asio::error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  std::optional<Failure> failure;
  uint64_t bytes_received = 0;

 private:
  void connect() {
    const tcp::endpoint endpoint = untried_.back();
    untried_.pop_back();
    asio::error_code ignored;  // If the socket cannot be opened, connecting says why.
    std::ignore = socket_.close(ignored);
    std::ignore = socket_.open(endpoint.protocol(), ignored);
    if (throttled_) {
      std::ignore =
          socket_.set_option(tcp::socket::receive_buffer_size(kSlowReceiveBufferBytes), ignored);
    }
    socket_.async_connect(endpoint, [self = shared_from_this()](asio::error_code error) {
      if (!self->failure) self->on_connect(error);
    });
  }

  void on_connect(asio::error_code error) {
    if (!error) std::ignore = socket_.set_option(tcp::no_delay(true), error);
    if (!error) std::ignore = socket_.non_blocking(true, error);
    if (!error) return network_.trust.valid() ? shake_hands() : open();
    if (!untried_.empty()) return connect();
    fail({Reason::kUnreachable, "cannot connect to " + network_.where() + ": " + error.message()});
  }

  void shake_hands() {
    tls_ =
        std::make_unique<asio::ssl::stream<tcp::socket&>>(socket_, *network_.trust.get().context);
    SSL* ssl = tls_->native_handle();
    const char* host = network_.host.c_str();
    X509_VERIFY_PARAM* checks = SSL_get0_param(ssl);
    const bool named = is_numeric(network_.host)
                           ? X509_VERIFY_PARAM_set1_ip_asc(checks, host) == 1
                           : *host != '\0' && X509_VERIFY_PARAM_set1_host(checks, host, 0) == 1 &&
                                 SSL_set_tlsext_host_name(ssl, host) == 1;
    if (!named) {
      return fail({Reason::kUntrusted, "no certificate can name \"" + network_.host + "\""});
    }
    tls_->async_handshake(asio::ssl::stream_base::client,
                          [self = shared_from_this()](asio::error_code error) {
                            if (!self->failure) self->on_handshake(error);
                          });
  }

  void on_handshake(asio::error_code error) {
    if (!error) return open();
    const auto verdict = SSL_get_verify_result(tls_->native_handle());
    if (verdict != X509_V_OK) {
      return fail({Reason::kUntrusted, "the certificate of " + network_.where() + " is refused: " +
                                           X509_verify_cert_error_string(verdict)});
    }
    const bool answered = error.category() == asio::error::get_ssl_category();
    fail({answered ? Reason::kUntrusted : Reason::kConnectionLost,
          "no TLS handshake with " + network_.where() + ": " + error.message() +
              "; was the server started with --tls-cert?"});
  }

  void open() {
    open_ = true;
    flush();
    read();
  }

  void read() {
    const size_t room = throttled_ ? std::min(allowed_, kReadBytes) : kReadBytes;
    if (!open_ || reading_ || room == 0) return;
    reading_ = true;
    auto done = [self = shared_from_this()](asio::error_code error, size_t bytes) {
      if (!self->failure) self->on_read(error, bytes);
    };
    if (tls_) {
      tls_->async_read_some(asio::buffer(buffer_.get(), room), std::move(done));
    } else {
      socket_.async_read_some(asio::buffer(buffer_.get(), room), std::move(done));
    }
  }

  void on_read(asio::error_code error, size_t bytes) {
    if (error) return fail({Reason::kConnectionLost, describe_loss(error)});
    bytes_received += bytes;
    allowed_ -= std::min(allowed_, bytes);
    std::string_view input(buffer_.get(), bytes);
    while (!failure) {
      const Frame frame = frames_.next(input, kMaxServerFrameBytes);
      if (frame.status == Frame::kIncomplete) break;
      const bool is_first = !heard_message_;
      if (frame.status == Frame::kTooLarge || !deliver(frame.payload)) {
        fail({Reason::kBadReply, network_.where() + " does not speak Throng's protocol" + hint()});
      }
      if (is_first) std::exchange(frames_, {});  // Frees the room that the level took.
    }
    reading_ = false;
    read();
  }

  bool deliver(std::string_view payload) {
    google::protobuf::Arena arena(network_.arena_block.data(), network_.arena_block.size());
    auto* message = v1::ServerMessage::default_instance().New(&arena);
    if (!message->ParseFromArray(payload.data(), static_cast<int>(payload.size()))) return false;
    heard_message_ = true;
    if (message->has_goodbye()) {
      const v1::Goodbye& goodbye = message->goodbye();
      const auto reason = static_cast<Reason>(goodbye.reason());
      fail({reason == Reason::kNone ? Reason::kConnectionLost : reason, goodbye.detail()});
    } else {
      receiver_(*message);
    }
    return true;
  }

  std::string describe_loss(asio::error_code error) const {
    const bool closed = error == asio::error::eof || error == asio::ssl::error::stream_truncated;
    return (closed ? network_.where() + " closed the connection"
                   : "lost " + network_.where() + ": " + error.message()) +
           hint();
  }

  std::string hint() const {
    return heard_message_ || tls_ ? "" : "; is that its game port, and does it need TLS?";
  }

  Network::State& network_;
  Receiver receiver_;
  bool throttled_;
  tcp::socket socket_;
  std::unique_ptr<asio::ssl::stream<tcp::socket&>> tls_;
  std::vector<tcp::endpoint> untried_;
  bool open_ = false;
  bool reading_ = false;
  bool heard_message_ = false;
  size_t allowed_ = 0;
  // Not zeroed, so that pages which no read reaches cost no memory.
  std::unique_ptr<char[]> buffer_{new char[kReadBytes]};
  FrameReader frames_;
  std::string queued_;
  std::string writing_;
};

Network::Network(const Options& options) : state_(std::make_unique<State>()) {
  state_->host = options.host;
  state_->port = options.port;
  // Reading the system's certificates takes several frames.
  if (options.tls || !options.ca_file.empty()) {
    state_->trust = std::async(std::launch::async, load_trust, options.ca_file).share();
  }
}

Network::~Network() = default;

bool Network::poll(std::chrono::microseconds budget) {
  State& state = *state_;
  if (!state.waiting.empty() && !is_pending(state.addresses) && !is_pending(state.trust)) {
    for (const auto& waiting : std::exchange(state.waiting, {})) {
      const auto connection = waiting.lock();
      if (connection && !connection->failure) connection->start();
    }
  }
  const Clock::time_point deadline = Clock::now() + budget;
  while (state.io.poll_one() > 0) {
    if (Clock::now() > deadline) return false;
  }
  return true;
}

Link::Link(Network& network, Receiver receiver, Reading reading)
    : connection_(std::make_shared<Connection>(*network.state_, std::move(receiver), reading)) {
  network.state_->refresh_addresses();
  network.state_->waiting.push_back(connection_);
}

Link::~Link() { connection_->fail({}); }

void Link::send(const v1::ClientMessage& message) { connection_->send(message); }
void Link::flush() { connection_->flush(); }
void Link::allow(size_t bytes) { connection_->allow(bytes); }
uint64_t Link::bytes_received() const { return connection_->bytes_received; }
void Link::fail(Failure failure) { connection_->fail(std::move(failure)); }
const std::optional<Failure>& Link::failure() const { return connection_->failure; }

}  // namespace throng::client
