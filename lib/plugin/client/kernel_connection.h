#pragma once

#include <memory>
#include <span>
#include <string>

#include "lib/base/system/process.h"
#include "lib/base/system/threads.h"
#include "lib/plugin/client/build/device.h"

namespace tilecalc::plugin {

/// The memory through which tensors reach a kernel's worker, and come back.
class TensorFileInMemory {
 public:
  TensorFileInMemory();

  const Descriptor& descriptor() const { return file_; }

  /// Gives back the memory of an earlier, larger case.
  void resize(int64_t bytes) const;
  void write(int64_t offset, std::span<const std::byte> bytes) const;
  void read(int64_t offset, std::span<std::byte> bytes) const;

 private:
  Descriptor file_;
};

std::vector<std::string> worker_command(const DeviceLibraries& libraries);

/// The connection to the worker that holds one compiled kernel. After a crash it starts a new worker.
class KernelConnection {
 public:
  KernelConnection(DeviceLibraries libraries, const TensorFileInMemory& tensors);
  ~KernelConnection();

  sim::Outcome exchange(const sim::Launch& launch, const Threads& threads);

 private:
  struct Worker;

  DeviceLibraries libraries_;
  const TensorFileInMemory& tensors_;
  std::unique_ptr<Worker> worker_;
};

}  // namespace tilecalc::plugin
