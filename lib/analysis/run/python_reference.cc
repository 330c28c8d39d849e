#include "lib/analysis/run/python_reference.h"

#include <sys/socket.h>

#include <mutex>

#include "lib/base/files/file.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/system/process.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

constexpr const char* kServer =
#include "reference_server.inc"
    ;

struct Function {
  std::string file;
  std::string name;
};

Function function_of(const std::string& reference, std::string_view op) {
  const size_t colon = reference.rfind(':');
  if (colon == std::string::npos || extension_of(reference) == ".py") {
    return {.file = reference, .name = snake_case(op)};
  }
  return {.file = reference.substr(0, colon), .name = reference.substr(colon + 1)};
}

bool is_complex(Dtype dtype) { return to_text(dtype).starts_with("complex"); }

/// Describes a tensor as NumPy holds it. `declared` is its type in the case, and `tensor` has the computable one.
json::Value array_json(const TensorParameter& parameter, const TensorType& declared, const Tensor& tensor,
                       bool is_input) {
  const TensorType& type = tensor.type();
  const bool stays_whole = is_input && is_integer(type.dtype);
  const bool has_pairs = is_complex(declared.dtype);
  const bool is_whole_tensor = computable(declared).shape == type.shape;
  const std::string_view real = stays_whole ? to_text(type.dtype) : "float64";
  const Shape pairs = is_whole_tensor ? declared.shape : Shape{tensor.elements() / 2};
  return json::Object{{"name", parameter.name},
                      {"is_list", parameter.position.has_value()},
                      {"position", parameter.position ? json::Value(*parameter.position) : json::Value()},
                      {"dtype", has_pairs ? "complex128" : real},
                      {"shape", json::array_of(has_pairs ? pairs : type.shape)},
                      {"bytes", stays_whole ? type.bytes() : tensor.elements() * int64_t{sizeof(double)}}};
}

json::Value request_json(const Function& function, const Case& request, const Result& result,
                         const GlobalMemory& memory) {
  const Signature& signature = request.op->signature;
  json::Value others = json::Object();  // the attributes, and what stands for an input until it has a tensor
  json::Array inputs;
  json::Array outputs;
  for (size_t index = 0; index < signature.inputs.size(); ++index) {
    const TensorParameter& parameter = signature.inputs[index];
    if (others.find(parameter.name) == nullptr) {
      others.add(parameter.name, parameter.position ? json::Value(json::Array()) : json::Value());
    }
    if (request.inputs[index]) {
      inputs.push_back(array_json(parameter, request.input(index), memory.inputs[index], true));
    }
  }
  for (size_t index = 0; index < signature.attributes.size(); ++index) {
    others.add(signature.attributes[index].name, attribute_json(request.attribute_value(index)));
  }
  for (size_t index = 0; index < signature.outputs.size(); ++index) {
    if (result.outputs[index].written) {
      outputs.push_back(array_json(signature.outputs[index], result.outputs[index].type, memory.outputs[index], false));
    }
  }
  return json::Object{{"file", function.file},
                      {"function", function.name},
                      {"inputs", inputs},
                      {"others", others},
                      {"outputs", outputs}};
}

class Server {
 public:
  explicit Server(std::pair<Descriptor, Descriptor> sockets)
      : process_({python(), "-B", "-c", kServer}, {{&sockets.second, 3}}), socket_(std::move(sockets.first)) {}

  void send(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const ssize_t count = ::send(socket_.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count < 0 && errno != EINTR) report_end();
      bytes = bytes.subspan(std::max<ssize_t>(count, 0));
    }
  }

  void send(const Tensor& tensor) {
    constexpr int64_t kPiece = 65536;
    if (is_integer(tensor.type().dtype)) return send(tensor.bytes());
    for (const Range piece : pieces_of({.size = tensor.elements()}, kPiece)) {
      const std::vector<double> values = tensor.read(piece.begin, piece.size);
      send(std::as_bytes(std::span(values)));
    }
  }

  void receive(std::span<std::byte> bytes, const Threads& threads) {
    while (!bytes.empty()) {
      wait_for_input(socket_, threads);
      // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the threads take turns with the one process
      const ssize_t count = recv(socket_.number(), bytes.data(), bytes.size(), 0);
      if (count <= 0) report_end();
      bytes = bytes.subspan(count);
    }
  }

  std::string receive_line(const Threads& threads) {
    std::string line;
    for (std::byte letter{}; receive({&letter, 1}, threads), letter != std::byte{'\n'};) {
      line += static_cast<char>(letter);
    }
    return line;
  }

 private:
  static std::string python() { return std::string(environment("PYTHON").empty() ? "python3" : environment("PYTHON")); }
  [[noreturn]] void report_end() { fail("{} {}", printable(python()), exit_text(process_.wait())); }

  Process process_;
  Descriptor socket_;
};

}  // namespace

struct PythonReference::State {
  std::mutex mutex;
  std::unique_ptr<Server> server;
};

PythonReference::PythonReference() : state_(std::make_unique<State>()) {}
PythonReference::~PythonReference() = default;

void PythonReference::require_file(const std::string& reference) {
  InputFile::open_regular(function_of(reference, {}).file);
}

std::vector<std::optional<Tensor>> PythonReference::answers(const std::string& reference, const Case& request,
                                                            const Result& result, const GlobalMemory& memory,
                                                            const Threads& threads) {
  require_file(reference);
  const Function function = function_of(reference, request.op->name);
  const std::scoped_lock lock(state_->mutex);
  std::vector<std::optional<Tensor>> answers(memory.outputs.size());
  try {
    // The server is kept only if the exchange has come to its end.
    std::unique_ptr<Server> server = std::move(state_->server);
    if (!server) server = std::make_unique<Server>(socket_pair("connect to Python"));
    const std::string line = json::to_line(request_json(function, request, result, memory)) + '\n';
    server->send(std::as_bytes(std::span(line)));
    for (size_t index = 0; index < request.inputs.size(); ++index) {
      if (request.inputs[index]) server->send(memory.inputs[index]);
    }
    const json::Value reply = json::parse(server->receive_line(threads));
    const auto error = json::Node(reply).find("error");
    const std::vector<bool> given =
        error ? std::vector<bool>() : read_items(json::Node(reply).require("given"), &json::Node::boolean);
    for (size_t index = 0, next = 0; index < answers.size() && !error; ++index) {
      if (!result.outputs[index].written || !given.at(next++)) continue;
      server->receive(answers[index]
                          .emplace(TensorType{.shape = {memory.outputs[index].elements()}, .dtype = Dtype::kFloat64})
                          .bytes(),
                      threads);
    }
    state_->server = std::move(server);
    if (error) throw Error(printable(error->string()));
  } catch (const Error& error) {
    fail("{}: {}", printable(function.file), error.what());
  }
  return answers;
}

}  // namespace tilecalc
