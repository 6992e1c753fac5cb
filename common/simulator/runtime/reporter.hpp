// Where the simulator's findings go.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "report/record/channel.hpp"

namespace warpbook::simulator::runtime {

class Reporter {
public:
    // `before_exit` runs when a message ends the process.
    Reporter(bool stop_at_first, std::function<void()> before_exit)
        : stop_at_first_(stop_at_first), before_exit_(std::move(before_exit)) {}

    void report(const report::Finding& finding);
    [[noreturn]] void report_and_exit(const report::Finding& finding);
    [[noreturn]] void give_up(const report::NotJudged& reason);
    // Keeps a finding back until `release` or the next one. A stream-order finding about the operation at
    // `issued_at` replaces it. Returns false, and drops this one, if one is held already.
    bool hold(const report::Finding& finding, const report::Position& issued_at);
    void release();
    // Each text is sent once.
    void remark(const report::Remark& remark);
    bool found_anything() const { return !sent_.empty(); }

    void expect(report::Kind kind) { expected_kinds_.push_back(kind); }
    std::vector<report::Finding> take_expected();

private:
    void send(const report::Finding& finding);
    [[noreturn]] void exit(int status);

    std::optional<std::pair<report::Finding, report::Position>> held_;
    bool stop_at_first_;
    std::function<void()> before_exit_;
    std::vector<std::pair<report::Kind, report::Position>> sent_;
    std::vector<std::string> remarked_;
    std::vector<report::Kind> expected_kinds_;
    std::vector<report::Finding> expected_;
};

}  // namespace warpbook::simulator::runtime
