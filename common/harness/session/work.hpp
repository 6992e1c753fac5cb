// A borrowed lambda: what std::function is used for, at a fraction of its compile time.
#pragma once

#include <concepts>

namespace warpbook::harness {

// Only for parameters: it must not outlive the lambda that it was made from.
class Work {
public:
    template <std::invocable Function>
    Work(const Function& function)
        : function_(&function),
          call_([](const void* erased) { (*static_cast<const Function*>(erased))(); }) {}

    void operator()() const { call_(function_); }

private:
    const void* function_;
    void (*call_)(const void*);
};

}  // namespace warpbook::harness
