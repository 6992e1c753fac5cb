// Judges an answer to an exercise: detect, count, and measure if there is a GPU.
#pragma once

#include <functional>
#include <future>
#include <string>

#include "judge/checks.hpp"
#include "judge/request.hpp"
#include "judge/timing_barrier.hpp"
#include "report/record/result.hpp"
#include "toolchain/gpu.hpp"
#include "toolchain/toolchain.hpp"

namespace warpbook::judge {

struct Answer {
    const book::Exercise& exercise;
    fs::path file{};
    std::string name{};  // Of the file, for the verdict.
    bool may_be_starter = true;
    CompiledCheck check{};  // If empty, it comes from the cache, and so does the next.
    CompiledCheck hidden_check{};
    std::vector<fs::path> own_headers{};  // Those that a confined answer brings along.
    std::function<void(const std::string& stage)> on_stage = [](const std::string&) {};
};

struct Judgement {
    report::Result result{};
    std::string fingerprint{};  // Of the text that was judged; the file may have changed since.
};

// May be used from several threads at once. Their GPU runs take turns, and none of them compiles meanwhile.
class Judge {
public:
    // Starts looking for the GPU.
    explicit Judge(Request request);

    // Answers that must share nothing get a toolchain each.
    Judgement judge(const Answer& answer, const toolchain::Toolchain& toolchain = {}) const;

    const Request& request() const { return request_; }
    const toolchain::Gpu& gpu() const { return gpu_.get(); }
    TimingBarrier& timing_barrier() const { return barrier_; }

private:
    Request request_;
    std::shared_future<toolchain::Gpu> gpu_;
    mutable TimingBarrier barrier_;
};

}  // namespace warpbook::judge
