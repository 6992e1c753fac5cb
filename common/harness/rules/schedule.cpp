#include "harness/rules/schedule.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <limits>

namespace warpbook::harness {
namespace {

double cost_of(const Step& step) {
    return is_work(step) ? static_cast<double>(std::max<std::uint64_t>(step.bytes, 1)) : 0;
}

class Scheduler {
public:
    explicit Scheduler(const StepOrder& order)
        : steps_(order.steps), followers_(steps_.size()), awaited_(steps_.size()), left_(steps_.size()) {
        schedule_.slots.resize(steps_.size());
        const Step* staged = nullptr;
        for (std::size_t index = 0; index < steps_.size(); ++index) {
            for (const StepOrder::Link& link : order.links[index]) follow(link.from, index);
            // The host itself moves pageable memory, so it issues nothing more meanwhile.
            if (staged) follow(static_cast<std::size_t>(staged - steps_.data()), index);
            if (is_transfer(steps_[index]) && steps_[index].pageable) staged = &steps_[index];
            left_[index] = cost_of(steps_[index]);
            if (awaited_[index] == 0) ready_.push_back(index);
        }
    }

    Schedule run() {
        while (start_what_is_ready()) advance();
        double in_a_row = 0;
        for (const Step& step : steps_) in_a_row += cost_of(step);
        if (schedule_.length > 0) schedule_.gain = in_a_row / schedule_.length;
        return schedule_;
    }

private:
    enum Engine : std::uint8_t { to_device, to_host, compute };

    void follow(std::size_t earlier, std::size_t later) {
        followers_[earlier].push_back(later);
        ++awaited_[later];
    }

    void finish(std::size_t index) {
        schedule_.slots[index].end = schedule_.length;
        for (const std::size_t follower : followers_[index]) {
            if (--awaited_[follower] == 0) ready_.push_back(follower);
        }
    }

    // Returns whether anything is running.
    bool start_what_is_ready() {
        for (; !ready_.empty(); ready_.pop_front()) {
            const std::size_t index = ready_.front();
            const Step& step = steps_[index];
            schedule_.slots[index].begin = schedule_.length;
            if (!is_work(step)) {
                finish(index);
            } else if (is_transfer(step)) {
                queues_[step.kind == Step::Kind::upload ? to_device : to_host].push_back(index);
            } else {
                running_[compute].push_back(index);
            }
        }
        for (const Engine engine : {to_device, to_host}) {
            std::vector<std::size_t>& queue = queues_[engine];
            if (!running_[engine].empty() || queue.empty()) continue;
            const auto first_issued = std::min_element(queue.begin(), queue.end());
            running_[engine].push_back(*first_issued);
            schedule_.slots[*first_issued].begin = schedule_.length;
            queue.erase(first_issued);
        }
        return !(running_[to_device].empty() && running_[to_host].empty() && running_[compute].empty());
    }

    // To the moment when the next step ends.
    void advance() {
        constexpr double nothing_left = 1e-6;
        double span = std::numeric_limits<double>::max();
        for (const auto& sharing : running_) {
            for (const std::size_t index : sharing) span = std::min(span, left_[index] * sharing.size());
        }
        schedule_.length += span;
        const bool copying = !running_[to_device].empty() || !running_[to_host].empty();
        for (const std::size_t index : running_[compute]) {
            if (copying && steps_[index].kind == Step::Kind::kernel) schedule_.copies_during_kernel = true;
        }
        for (auto& sharing : running_) {
            for (const std::size_t index : sharing) {
                left_[index] -= span / sharing.size();
                if (left_[index] < nothing_left) finish(index);
            }
            std::erase_if(sharing, [&](std::size_t index) { return left_[index] < nothing_left; });
        }
    }

    std::span<const Step> steps_;
    std::vector<std::vector<std::size_t>> followers_;
    std::vector<std::size_t> awaited_;
    std::vector<double> left_;
    std::deque<std::size_t> ready_;
    std::array<std::vector<std::size_t>, 2> queues_;
    std::array<std::vector<std::size_t>, 3> running_;
    Schedule schedule_;
};

}  // namespace

Schedule schedule_of(const StepOrder& order) {
    return Scheduler(order).run();
}

report::Timeline timeline_of(const StepOrder& order) {
    const Schedule schedule = schedule_of(order);
    report::Timeline timeline = simulator::timeline_to_draw(order.steps, schedule.slots, schedule.length);
    timeline.gain = schedule.gain;
    return timeline;
}

}  // namespace warpbook::harness
