#include "simulator/runtime/reporter.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace warpbook::simulator::runtime {
namespace {

constexpr std::size_t most_findings = 20;

}  // namespace

void Reporter::report(const report::Finding& finding) {
    if (held_ && finding.kind() == report::Kind::stream_order &&
        (finding.where == held_->second ||
         std::ranges::count(finding.related, held_->second, &report::Related::where) > 0))
        held_.reset();
    release();
    if (std::ranges::count(expected_kinds_, finding.kind()) > 0) {
        expected_.push_back(finding);
    } else if (stop_at_first_) {
        report_and_exit(finding);
    } else {
        send(finding);
    }
}

void Reporter::report_and_exit(const report::Finding& finding) {
    release();
    send(finding);
    exit(1);
}

void Reporter::give_up(const report::NotJudged& reason) {
    release();
    report::send(reason);
    exit(2);
}

bool Reporter::hold(const report::Finding& finding, const report::Position& issued_at) {
    if (held_) return false;
    held_.emplace(finding, issued_at);
    return true;
}

void Reporter::release() {
    if (const auto held = std::exchange(held_, std::nullopt)) report(held->first);
}

void Reporter::remark(const report::Remark& remark) {
    if (std::ranges::count(remarked_, remark.text) > 0 || remarked_.size() == most_findings) return;
    remarked_.push_back(remark.text);
    report::send(remark);
}

std::vector<report::Finding> Reporter::take_expected() {
    release();
    expected_kinds_.clear();
    return std::exchange(expected_, {});
}

void Reporter::send(const report::Finding& finding) {
    const std::pair key{finding.kind(), finding.where};
    if (std::ranges::count(sent_, key) > 0 || sent_.size() == most_findings) return;
    sent_.push_back(key);
    report::send(finding);
}

void Reporter::exit(int status) {
    before_exit_();
    std::fflush(nullptr);
    _exit(status);
}

}  // namespace warpbook::simulator::runtime
