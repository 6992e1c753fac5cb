#include "harness/library_rules.hpp"

#include <algorithm>
#include <cctype>

#include "harness/buffers/storage.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/rules/rule_support.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

using simulator::Step;

bool is_call_of(const Step& step, std::string_view routine) {
    constexpr std::string_view separator = " or ";
    if (const std::size_t at = routine.find(separator); at != std::string_view::npos)
        return is_call_of(step, routine.substr(0, at)) ||
               is_call_of(step, routine.substr(at + separator.size()));
    const auto same_letter = [](unsigned char one, unsigned char other) {
        return std::tolower(one) == std::tolower(other);
    };
    const std::string& name = step.what;
    return is_library_routine(step) &&
           std::search(name.begin(), name.end(), routine.begin(), routine.end(), same_letter) != name.end();
}

const Step* first_call_of(const std::vector<Step>& steps, std::string_view routine) {
    const auto found =
        std::ranges::find_if(steps, [&](const Step& step) { return is_call_of(step, routine); });
    return found == steps.end() ? nullptr : &*found;
}

// Empty if the routine, and nothing else, used the buffer where it lies.
Breach detour_of(const Storage& buffer, const std::vector<Step>& steps, std::string_view routine) {
    const report::Title title{"rule/needless-copy", "The data takes a detour"};
    const bool is_input = buffer.role() == Buffer::Role::input;
    bool used = false;
    for (const Step& step : steps) {
        if (is_call_of(step, routine)) {
            used = used || (is_input ? reads(step, buffer.name()) : writes(step, buffer.name()));
        } else if (reads(step, buffer.name())) {
            return {title, step.where,
                    text(step.what, " makes an extra pass over ", buffer.name(), ", which takes time.")};
        }
    }
    if (used) return {};
    const Step& call = *first_call_of(steps, routine);
    return {title, call.where,
            text(call.what, " works on a copy of ", buffer.name(), ", which takes time and memory.")};
}

}  // namespace

namespace rule {

void computed_by(const Observation& run, std::string_view routine, std::string_view advice) {
    if (!run.unoptimised || first_call_of(run.unoptimised->steps, routine)) return;
    report_breach(
        {{"rule/library-not-used", "The library does not do the work"},
         {},
         text("this exercise is about calling the library, and no ", routine, " routine computed anything.")},
        advice);
}

void used_in_place(const Observation& run, std::string_view routine,
                   std::initializer_list<const Buffer*> buffers, std::string_view advice) {
    if (!run.unoptimised) return;
    if (!first_call_of(run.unoptimised->steps, routine)) return computed_by(run, routine, advice);
    for (const Buffer* buffer : buffers) {
        Breach breach = detour_of(buffer->storage(), run.unoptimised->steps, routine);
        if (!breach.title.words.empty()) return report_breach(std::move(breach), advice);
    }
}

void few_library_calls(const Observation& run, int at_most, std::string_view advice) {
    if (!run.unoptimised) return;
    const auto calls = std::ranges::count_if(run.unoptimised->steps, is_library_routine);
    if (calls <= at_most) return;
    report_breach(
        {{"rule/too-many-library-calls", "Too many library calls"},
         last_library_routine(*run.unoptimised)->where,
         text("it took ", calls,
              " calls. Each launches at least one kernel, and a small piece of the work leaves most "
              "of the GPU idle.")},
        advice);
}

}  // namespace rule
}  // namespace warpbook::harness
