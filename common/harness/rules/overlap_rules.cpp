// The rules on what can run at once. To find the call that prevents it, they take away one kind of wait after
// another until it can.
#include <algorithm>
#include <functional>
#include <optional>

#include "harness/buffers/storage.hpp"
#include "harness/rules/rule_support.hpp"
#include "harness/rules/schedule.hpp"
#include "harness/session/session.hpp"
#include "harness/stream_rules.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

using Cause = Step::Cause;
using Goal = std::function<bool(const StepOrder&)>;

struct BlockingStep {
    Cause cause;
    const Step* step;
};

// The step whose call brought a link about.
std::size_t author_of(const StepOrder& order, std::size_t index, const StepOrder::Link& link) {
    if (link.cause == Cause::host)
        return order.steps[index].kind == Step::Kind::host_wait ? index : link.from;
    const bool in_default = order.steps[index].stream_kind == Step::StreamKind::legacy;
    return link.cause == Cause::default_stream && !in_default ? link.from : index;
}

// Without the links of this cause: all of them, or those that one line brought about.
StepOrder without(StepOrder order, Cause cause, const report::Position* line = nullptr) {
    for (std::size_t index = 0; index < order.steps.size(); ++index) {
        const bool host_waits = order.steps[index].kind == Step::Kind::host_wait;
        std::erase_if(order.links[index], [&](const StepOrder::Link& link) {
            if (!host_waits)
                return link.cause == cause &&
                       (!line || order.steps[author_of(order, index, link)].where == *line);
            const bool from_earlier_wait = order.steps[link.from].kind == Step::Kind::host_wait;
            return cause == Cause::host && !from_earlier_wait && (!line || order.steps[index].where == *line);
        });
    }
    return order;
}

const Step* next_work_in_stream(const StepOrder& order, const Step& step) {
    for (const Step* next = &step; next != order.steps.data() + order.steps.size(); ++next) {
        if (is_work(*next) && next->stream_handle == step.stream_handle) return next;
    }
    return nullptr;
}

// One step for each line that holds up later work in this way, the likeliest to be needless first.
std::vector<const Step*> suspects(const StepOrder& order, Cause cause) {
    const std::vector<bool> matters = order.with_earlier(order.where(is_work));
    std::vector<const Step*> found;
    for (std::size_t index = 0; index < order.steps.size(); ++index) {
        for (const StepOrder::Link& link : order.links[index]) {
            const Step& author = order.steps[author_of(order, index, link)];
            const bool known = std::any_of(found.begin(), found.end(),
                                           [&](const Step* other) { return other->where == author.where; });
            if (link.cause == cause && matters[index] && !known) found.push_back(&author);
        }
    }
    // An upload needs nothing from the GPU, and in a fork it is the later wait that is one too many.
    if (cause == Cause::event) {
        std::reverse(found.begin(), found.end());
        std::stable_partition(found.begin(), found.end(), [&](const Step* wait) {
            const Step* held_up = next_work_in_stream(order, *wait);
            return held_up && held_up->kind == Step::Kind::upload;
        });
    }
    return found;
}

std::optional<BlockingStep> blocker_of(const Goal& goal, StepOrder order) {
    for (const Cause cause : {Cause::host, Cause::default_stream, Cause::event}) {
        StepOrder freed = without(order, cause);
        const std::vector<const Step*> steps = suspects(order, cause);
        if (!steps.empty() && goal(freed)) {
            const auto enough = std::find_if(steps.begin(), steps.end(), [&](const Step* step) {
                return goal(without(order, cause, &step->where));
            });
            return BlockingStep{cause, enough != steps.end() ? *enough : steps.front()};
        }
        order = std::move(freed);
    }
    return std::nullopt;
}

std::string explain(const BlockingStep& blocker) {
    const Step& step = *blocker.step;
    if (blocker.cause == Cause::host) {
        return text(
            step.what, " makes the host wait here, so it issues nothing more until that work is done. ",
            step.what.starts_with("cudaMemcpy") ? "Use the Async form, with pinned memory and a stream."
            : step.what.starts_with("cudaFree") ? "Allocate before the work and free after it."
                                                : "Issue all the work first, and wait at the end.");
    }
    if (blocker.cause == Cause::default_stream) {
        return text(step.what,
                    " is in the default stream here. That waits for all the other streams, and they wait for "
                    "it. Give it one of your streams.");
    }
    return "this cudaStreamWaitEvent chains the work together: what follows it cannot start until the "
           "event's work is done. Wait only for work whose data, or whose buffer, is needed.";
}

std::string one_stream(const Step& step) {
    if (step.stream_kind == Step::StreamKind::graph_branch) return "one chain of a graph's nodes";
    return step.stream_kind == Step::StreamKind::legacy ? "the default stream"
                                                        : text("one stream, `", step.stream, "`");
}

template <typename Test>
std::vector<const Step*> steps_where(const StepOrder& order, const Test& test) {
    std::vector<const Step*> found;
    for (const Step& step : order.steps) {
        if (test(step)) found.push_back(&step);
    }
    return found;
}

bool share_a_lane(const std::vector<const Step*>& steps) {
    return std::all_of(steps.begin(), steps.end(),
                       [&](const Step* step) { return step->id.lane == steps.front()->id.lane; });
}

// The largest, if pageable copies are more than a trifle of all that is copied.
const Step* pageable_copy(const std::vector<const Step*>& copies) {
    const Step* largest = nullptr;
    std::uint64_t all = 0;
    std::uint64_t pageable = 0;
    for (const Step* copy : copies) {
        all += copy->bytes;
        if (!copy->pageable) continue;
        pageable += copy->bytes;
        if (!largest || copy->bytes > largest->bytes) largest = copy;
    }
    return 10 * pageable > all ? largest : nullptr;
}

struct Blame {
    const Step* step = nullptr;
    std::string why{};
};

std::optional<Blame> why_no_overlap(const StepOrder& order, double gain) {
    const auto kernels = steps_where(order, [](const Step& step) { return step.kind == Step::Kind::kernel; });
    const auto copies = steps_where(order, is_transfer);
    if (kernels.empty()) return Blame{nullptr, "no kernel was launched."};
    if (copies.empty()) return Blame{nullptr, "nothing was copied between the host and the device."};
    if (const Step* copy = pageable_copy(copies)) {
        return Blame{copy, text("this ", copy->what,
                                " uses pageable memory. The GPU copies by itself only to and from pinned "
                                "memory; otherwise the host has to take part, and the call holds it up.")};
    }
    const Goal gains = [&](const StepOrder& some) {
        // Uploads that overlap only downloads gain something too, but are no pipeline.
        const Schedule schedule = schedule_of(some);
        return schedule.copies_during_kernel && schedule.gain >= gain - 1e-9;
    };
    if (gains(order)) return std::nullopt;
    if (kernels.size() == 1) {
        return Blame{kernels[0],
                     "there is only one kernel, which needs all its data first. Split the work into chunks, "
                     "so that one is copied while another is computed."};
    }
    if (share_a_lane(steps_where(order, is_work))) {
        return Blame{kernels[1], text("all of the work is in ", one_stream(*kernels[1]),
                                      ", which does one thing at a time. Give neighbouring chunks different "
                                      "streams.")};
    }
    if (const auto blocker = blocker_of(gains, order)) return Blame{blocker->step, explain(*blocker)};
    const auto by_size = [](const Step* one, const Step* other) { return one->bytes < other->bytes; };
    const Step* upload = copies.front();
    const auto behind_download = std::find_if(copies.begin(), copies.end(), [&](const Step* copy) {
        return copy->kind == Step::Kind::download && copy->id.lane == upload->id.lane;
    });
    if (share_a_lane(copies) && behind_download != copies.end() && copies.size() > 2) {
        return Blame{*behind_download,
                     text("all the copies are in ", one_stream(*upload),
                          ", so each upload waits behind a download, and that waits for its kernel. Give "
                          "the two directions a stream each.")};
    }
    return Blame{
        *std::max_element(copies.begin(), copies.end(), by_size),
        text("in the model they gain only a factor of ", ratio(schedule_of(order).gain, 1), ", where ", gain,
             " is wanted. Nothing overlaps the first upload or the last download: use more chunks, "
             "of equal size, and give neighbouring ones different streams.")};
}

bool belongs_to(const Piece& piece, const Step& step) {
    if (piece.by == Piece::By::kernel) {
        const std::string launch = "the kernel " + piece.name;
        return step.what == launch || step.what.starts_with(launch + "<");
    }
    return is_work(step) &&
           std::find(step.writes.begin(), step.writes.end(), piece.name) != step.writes.end();
}

std::string name_of(const Piece& piece) {
    if (piece.by == Piece::By::kernel) return piece.name;
    return text("the work that writes ", piece.name);
}

bool can_run_at_once(const StepOrder& order, const Piece& one, const Piece& other) {
    const std::vector<bool> others = order.where([&](const Step& step) { return belongs_to(other, step); });
    for (std::size_t index = 0; index < order.steps.size(); ++index) {
        if (!belongs_to(one, order.steps[index])) continue;
        const std::vector<bool> earlier = order.with_earlier(order.only(index));
        const std::vector<bool> later = order.with_later(order.only(index));
        for (std::size_t at = 0; at < others.size(); ++at) {
            if (others[at] && !earlier[at] && !later[at]) return true;
        }
    }
    return false;
}

std::optional<Blame> why_not_side_by_side(const StepOrder& order, const Piece& one, const Piece& other) {
    for (const Piece* piece : {&one, &other}) {
        if (steps_where(order, [&](const Step& step) { return belongs_to(*piece, step); }).empty())
            return Blame{nullptr, text(name_of(*piece), " never ran on the GPU.")};
    }
    const Goal at_once = [&](const StepOrder& some) { return can_run_at_once(some, one, other); };
    if (at_once(order)) return std::nullopt;
    const auto both = steps_where(
        order, [&](const Step& step) { return belongs_to(one, step) || belongs_to(other, step); });
    if (!share_a_lane(both)) {
        if (const auto blocker = blocker_of(at_once, order)) return Blame{blocker->step, explain(*blocker)};
    }
    return Blame{both.back(), text("both are in ", one_stream(*both.back()),
                                   ", which does one thing at a time. Give each a stream of its own.")};
}

void report_with_timeline(const StepOrder& order, report::Title title, const std::string& lack,
                          const Blame& blame, std::string_view advice) {
    Breach breach{std::move(title), blame.step ? blame.step->where : report::Position{},
                  text(lack, ": ", blame.why)};
    if (blame.step) breach.pictures.emplace_back(timeline_of(order));
    report_breach(std::move(breach), advice);
}

}  // namespace

Piece kernel_named(std::string_view name) {
    return {Piece::By::kernel, std::string(name)};
}

Piece writers_of(const Buffer& buffer) {
    return {Piece::By::writing, buffer.storage().name()};
}

void rule::overlaps(const Observation& run, double gain, std::string_view advice) {
    if (!run.unoptimised) return;
    const StepOrder order(run.unoptimised->steps);
    if (const auto blame = why_no_overlap(order, gain)) {
        report_with_timeline(order, {"rule/copies-not-overlapped", "Copies and kernels do not overlap"},
                             "the copies do not overlap the kernels enough", *blame, advice);
    }
}

void rule::side_by_side(const Observation& run, const Piece& one, const Piece& other,
                        std::string_view advice) {
    if (!run.unoptimised) return;
    const StepOrder order(run.unoptimised->steps);
    if (const auto blame = why_not_side_by_side(order, one, other)) {
        report_with_timeline(order, {"rule/work-not-concurrent", "Independent work runs in a row"},
                             text(name_of(one), " and ", name_of(other), " cannot run side by side"), *blame,
                             advice);
    }
}

void show_timeline(const Observation& run) {
    if (!run.unoptimised) return;
    report::Timeline timeline = timeline_of(StepOrder(run.unoptimised->steps));
    if (!timeline.rows.empty()) Session::current().send(report::Illustration{std::move(timeline)});
}

}  // namespace warpbook::harness
