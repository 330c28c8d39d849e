#include "lib/sim/fiber.h"

#include <boost/context/protected_fixedsize_stack.hpp>
#include <utility>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/common_interface_defs.h>
#endif

namespace tilecalc::sim {
namespace {

namespace context = boost::context;

struct Cancelled {};

/// The allocator that Boost.Context asks for.
struct StackLoan {
  Stacks* stacks;
  context::stack_context stack;

  context::stack_context allocate() const { return stack; }
  void deallocate(context::stack_context& /*stack*/) const { stacks->give_back(stack); }
};

// AddressSanitizer must be told of each change of stack.
#ifdef __SANITIZE_ADDRESS__
void leave_for(const void* bottom, size_t size) { __sanitizer_start_switch_fiber(nullptr, bottom, size); }
void arrive_from(const void** bottom, size_t* size) { __sanitizer_finish_switch_fiber(nullptr, bottom, size); }
#else
void leave_for(const void* /*bottom*/, size_t /*size*/) {}
void arrive_from(const void** /*bottom*/, size_t* /*size*/) {}
#endif

}  // namespace

Stacks::~Stacks() {
  for (context::stack_context& stack : idle_) context::protected_fixedsize_stack(kStackBytes).deallocate(stack);
}

context::stack_context Stacks::take() {
  if (idle_.empty()) return context::protected_fixedsize_stack(kStackBytes).allocate();
  const context::stack_context stack = idle_.back();
  idle_.pop_back();
  return stack;
}

Fiber::Fiber(Stacks& stacks, std::function<void()> body)
    : stack_(stacks.take()),
      fiber_(std::allocator_arg, StackLoan{&stacks, stack_}, [this, body = std::move(body)](context::fiber&& caller) {
        arrive_from(&callers_stack_, &callers_stack_size_);
        caller_ = std::move(caller);
        try {
          if (!is_cancelled_) body();
        } catch (...) {
          thrown_ = std::current_exception();
        }
        leave_for(callers_stack_, callers_stack_size_);
        return std::move(caller_);
      }) {}

Fiber::~Fiber() {
  is_cancelled_ = true;
  if (fiber_) switch_in();
}

void Fiber::switch_in() {
  leave_for(static_cast<const char*>(stack_.sp) - stack_.size, stack_.size);
  fiber_ = std::move(fiber_).resume();
  arrive_from(nullptr, nullptr);
}

void Fiber::resume() {
  switch_in();
  if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

void Fiber::pause() {
  leave_for(callers_stack_, callers_stack_size_);
  caller_ = std::move(caller_).resume();
  arrive_from(&callers_stack_, &callers_stack_size_);
  if (is_cancelled_) throw Cancelled();
}

}  // namespace tilecalc::sim
