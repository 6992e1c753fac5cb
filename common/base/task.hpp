// Work on another thread, which is called off when nobody waits for it any longer.
#pragma once

#include <future>
#include <stop_token>

namespace warpbook {

template <class Value>
class Task {
public:
    // `work` takes a std::stop_token. If deferred, it is done by the first `get`, or never.
    template <class Work>
    explicit Task(Work work, std::launch when = std::launch::async)
        : value_(std::async(when, std::move(work), stop_.get_token())) {}
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task() { stop_.request_stop(); }

    // Waits, and throws what the work threw.
    const Value& get() const { return value_.get(); }

private:
    std::stop_source stop_;
    std::shared_future<Value> value_;
};

}  // namespace warpbook
