#pragma once

#include <boost/context/fiber.hpp>
#include <cstdint>
#include <exception>
#include <functional>
#include <vector>

namespace tilecalc::sim {

inline constexpr int64_t kStackBytes = 8 << 20;

/// Keeps the stacks of fibers that have ended, because a new one costs more than a short block does.
class Stacks {
 public:
  Stacks() = default;
  Stacks(const Stacks&) = delete;
  Stacks& operator=(const Stacks&) = delete;
  ~Stacks();

  boost::context::stack_context take();
  void give_back(boost::context::stack_context stack) { idle_.push_back(stack); }

 private:
  std::vector<boost::context::stack_context> idle_;
};

/// A function with a stack of its own, which can pause. Destroying a paused one unwinds it.
class Fiber {
 public:
  Fiber(Stacks& stacks, std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber();

  /// Runs the body until it pauses or ends, and throws what it throws.
  void resume();

  /// Only the body may call this.
  void pause();

  bool has_ended() const { return !fiber_; }

 private:
  void switch_in();

  boost::context::stack_context stack_;
  boost::context::fiber fiber_;
  boost::context::fiber caller_;
  std::exception_ptr thrown_;
  bool is_cancelled_ = false;
  const void* callers_stack_ = nullptr;
  size_t callers_stack_size_ = 0;
};

}  // namespace tilecalc::sim
