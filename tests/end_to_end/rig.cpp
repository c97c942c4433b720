#include "end_to_end/rig.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <regex>
#include <sstream>
#include <thread>

#include "proto/framing.h"
#include "rooms/text_messages.h"

namespace throng::rig {
namespace {

using Clock = std::chrono::steady_clock;
using Body = v1::ServerMessage;

std::vector<char*> c_strings(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

Words server_command(const Words& flags) {
  Words command = {THRONG_SERVER_PROGRAM, THRONG_YARD_WORLD};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

// The first of two variables with one name holds, so a test can override these.
Words with_server_defaults(Words variables) {
  variables.insert(variables.end(), {"THRONG_PORT=0", "THRONG_HTTP_PORT=0",
                                     std::string("THRONG_DIRECTOR_TOKEN=") + kDirectorToken});
  return variables;
}

}  // namespace

void wait_until(const std::string& what, const std::function<bool()>& holds) {
  const auto deadline = Clock::now() + kPatience;
  while (!holds()) {
    if (Clock::now() > deadline) throw std::runtime_error("gave up waiting for " + what);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

Process::Process(Words command, Words variables) {
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (!text.starts_with("THRONG_") && !text.starts_with("AGONES_")) variables.emplace_back(text);
  }
  std::string path = std::filesystem::temp_directory_path() / "throng-output-XXXXXX";
  const int output = mkostemp(path.data(), O_CLOEXEC);
  if (output < 0) throw std::runtime_error("cannot create " + path);
  output_ = path;

  const std::vector<char*> arguments = c_strings(command);
  const std::vector<char*> environment = c_strings(variables);
  pid_ = fork();
  if (pid_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // A test that crashes leaves no server behind.
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execve(arguments[0], arguments.data(), environment.data());
    _exit(127);
  }
  close(output);
  if (pid_ < 0) throw std::runtime_error("cannot start " + command[0]);
}

Process::~Process() {
  if (!status_) {
    signal(SIGKILL);
    waitpid(pid_, nullptr, 0);
  }
  std::error_code ignored;
  std::filesystem::remove(output_, ignored);
}

void Process::signal(int number) const {
  if (!status_) kill(pid_, number);
}

bool Process::is_running() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  }
  return !status_;
}

int Process::wait() {
  wait_until("the program to exit", [this] { return !is_running(); });
  return *status_;
}

std::string Process::output() const {
  std::ostringstream text;
  text << std::ifstream(output_).rdbuf();
  return text.str();
}

std::string Process::wait_for_output(const std::string& pattern) {
  const std::regex wanted(pattern);
  std::string text;
  std::smatch match;
  wait_until(pattern, [&] {
    const bool may_say_more = is_running();
    text = output();
    if (std::regex_search(text, match, wanted)) return true;
    if (may_say_more) return false;
    throw std::runtime_error("the program ended without saying " + pattern + ":\n" + text);
  });
  return match[match.size() > 1 ? 1 : 0];
}

Peer::Peer(uint16_t port) : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{.tv_sec = kPatience.count()};
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    hang_up();
    throw std::runtime_error("cannot connect to port " + std::to_string(port));
  }
}

Peer::Peer(Peer&& other) noexcept
    : welcome(std::move(other.welcome)),
      socket_(std::exchange(other.socket_, -1)),
      commands_(other.commands_),
      events_(std::move(other.events_)) {}

std::string Peer::frame(const std::string& text) {
  std::string bytes;
  append_frame(bytes, from_text<v1::ClientMessage>(text));
  return bytes;
}

void Peer::send_bytes(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) return;
    bytes.remove_prefix(sent);
  }
}

void Peer::hang_up() {
  if (socket_ >= 0) close(std::exchange(socket_, -1));
}

bool Peer::read_bytes(std::string& out, size_t count) const {
  out.resize(count);
  for (size_t filled = 0; filled < count;) {
    const ssize_t got = recv(socket_, out.data() + filled, count - filled, 0);
    if (got < 0 && errno == EAGAIN) throw std::runtime_error("the server said nothing more");
    if (got <= 0) return false;
    filled += got;
  }
  return true;
}

std::optional<Body> Peer::read() {
  std::string bytes;
  if (!read_bytes(bytes, kFramePrefixBytes)) return std::nullopt;
  size_t length = 0;
  for (const char byte : bytes) length = length << 8 | static_cast<unsigned char>(byte);
  if (!read_bytes(bytes, length)) return std::nullopt;
  Body message;
  if (!message.ParseFromString(bytes)) throw std::runtime_error("the server sent no message");
  events_.insert(events_.end(), message.events().events().begin(), message.events().events().end());
  return message;
}

Body Peer::next(Body::BodyCase body) {
  const std::string wanted(Body::descriptor()->FindFieldByNumber(body)->name());
  for (const auto deadline = Clock::now() + kPatience; Clock::now() < deadline;) {
    const std::optional<Body> message = read();
    if (!message) throw std::runtime_error("the server closed before any " + wanted);
    if (message->body_case() == body) return *message;
    if (message->has_goodbye()) {
      throw std::runtime_error("goodbye instead of " + wanted + ": " + message->goodbye().detail());
    }
  }
  throw std::runtime_error("gave up waiting for " + wanted);
}

v1::Event Peer::event(v1::Event::WhatCase what) {
  while (true) {
    const auto found = std::ranges::find(events_, what, &v1::Event::what_case);
    if (found != events_.end()) {
      v1::Event event = *found;
      events_.erase(found);
      return event;
    }
    next(Body::kEvents);
  }
}

v1::Goodbye Peer::goodbye() {
  v1::Goodbye goodbye = next(Body::kGoodbye).goodbye();
  if (goodbye.detail().empty()) throw std::runtime_error("a Goodbye has no detail");
  if (read()) throw std::runtime_error("a message followed the Goodbye");
  hang_up();
  return goodbye;
}

void Peer::sync() {
  send("ping {}");
  next(Body::kPong);
}

v1::CommandResult Peer::try_command(const std::string& action) {
  send("command { id: " + std::to_string(++commands_) + " " + action + " }");
  v1::CommandResult result = next(Body::kCommandResult).command_result();
  if (result.id() != commands_) throw std::runtime_error(action + " got another's result");
  return result;
}

v1::CommandResult Peer::command(const std::string& action) {
  v1::CommandResult result = try_command(action);
  if (!result.error().empty()) throw std::runtime_error(action + " failed: " + result.error());
  return result;
}

Server::Server(const Words& flags, Words variables)
    : Process(server_command(flags), with_server_defaults(std::move(variables))),
      port(static_cast<uint16_t>(std::stoi(wait_for_output("serving .* port (\\d+),")))) {}

Peer Server::knock(const std::string& fields) const {
  Peer peer = connect();
  peer.send("hello { protocol_version: 1 " + fields + " }");
  return peer;
}

Peer Server::join(const std::string& fields) const {
  Peer peer = knock(fields);
  peer.welcome = peer.next(Body::kWelcome).welcome();
  return peer;
}

Peer Server::director(const std::string& fields) const {
  return join("role: ROLE_DIRECTOR token: '" + std::string(kDirectorToken) + "' " + fields);
}

}  // namespace throng::rig
