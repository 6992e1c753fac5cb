#include "harness/session/session.hpp"

#include <cstdlib>
#include <utility>

#include "harness/buffers/scramble.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

Session* current_session = nullptr;

}  // namespace

Session::Session(Settings chosen, MessageSink& sink)
    : settings(std::move(chosen)), sink_(sink), outer_(std::exchange(current_session, this)) {
    if (!settings.probe) return;
    settings.probe->start_counting();
    if (!settings.diagrams) return;
    diagram_collector_.emplace(settings.run == Run::count);
    settings.probe->map_touches();
    settings.probe->before_exit([this] {
        diagram_case(DiagramCollector::Rank::was_stopped);
        send_diagram();
    });
}

Session::~Session() {
    if (settings.probe) settings.probe->stop_counting();
    if (settings.probe && settings.diagrams) settings.probe->before_exit({});
    current_session = outer_;
}

Session& Session::current() {
    return *current_session;
}

void Session::end(int exit_code) {
    sink_.end(exit_code);
    std::abort();
}

void Session::fail(report::Finding finding) {
    if (!yardstick.empty())
        blame_check(text("its yardstick, ", yardstick, ", went wrong. ", finding.message));
    if (finding.input.empty()) finding.input = case_name();
    if (trials.is_second_call && finding.kind() == report::Kind::wrong_result) {
        finding.cause = "wrong-result/second-call";
        finding.message +=
            "\nThis was the second call with these pointers, and the values behind them had changed since "
            "the first. If your function keeps anything from one call to the next, look there.";
    }
    send(finding);
    diagram_case(DiagramCollector::Rank::failed);
    send_diagram();
    end(1);
}

void Session::give_up(const std::string& reason) {
    send(report::NotJudged{.reason = reason});
    end(2);
}

void Session::blame_check(const std::string& fault) {
    give_up(text("The exercise's check is at fault, not your answer: ", fault));
}

void Session::defer(report::Finding finding) {
    finding.input = case_name();
    if (deferred_) return;
    deferred_ = std::move(finding);
    deferred_in_ = test.started;
    diagram_case(DiagramCollector::Rank::broke_a_rule);
}

void Session::fail_if_deferred() {
    if (!deferred_) return;
    if (deferred_in_.number > 0) send(deferred_in_);
    send(report::CaseStarted{deferred_->input});
    send_diagram();
    fail(*deferred_);
}

std::string Session::case_name() const {
    std::string name;
    for (const std::string& part : case_names) {
        if (!part.empty()) name += name.empty() ? part : ", " + part;
    }
    return name;
}

void Session::announce_case() {
    send(report::CaseStarted{case_name()});
}

std::uint64_t Session::next_seed() {
    return scramble(scramble(settings.seed) + ++seeds_drawn_);
}

void Session::forget_activity() {
    const Pause pause;
    if (diagram_collector_) {
        diagram_collector_->consider(activity_, activity_case_, DiagramCollector::Rank::ordinary);
        activity_case_ = case_name();
        settings.probe->start_case();
    }
    activity_ = {};
}

void Session::collect_activity() {
    simulator::Activity latest = settings.probe->stop_counting();
    for (auto& launch : latest.launches) activity_.launches.push_back(std::move(launch));
    for (auto& call : latest.calls) activity_.calls.push_back(std::move(call));
    for (auto& step : latest.steps) activity_.steps.push_back(std::move(step));
    for (auto& trace : latest.traces) activity_.traces.push_back(std::move(trace));
}

void Session::diagram_case(DiagramCollector::Rank rank) {
    if (!diagram_collector_) return;
    const Pause pause;
    collect_activity();  // Again, since a finding can come while a Pause is collecting.
    diagram_collector_->consider(activity_, activity_case_, rank);
}

void Session::send_diagram() {
    diagram_case(DiagramCollector::Rank::ordinary);
    if (const auto book = std::exchange(diagram_collector_, std::nullopt)) send(book->diagram());
}

void Session::start_trial(Trial trial) {
    trials.current = trial;
    values_only_at.reset();
    diagram_collector_.reset();
    collect_activity();
    ++pauses_;
}

Session::Pause::Pause() {
    Session& session = current();
    if (session.pauses_++ == 0 && session.settings.probe) session.collect_activity();
}

Session::Pause::~Pause() {
    Session& session = current();
    if (--session.pauses_ == 0 && session.settings.probe) session.settings.probe->start_counting();
}

}  // namespace warpbook::harness
