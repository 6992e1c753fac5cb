#include "simulator/detectors/undefined_values.hpp"

#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/detectors/inquiry.hpp"
#include "simulator/wording/pitch_wording.hpp"

namespace warpbook::simulator::detectors {
namespace {

using machine::Origin;

const char* remedy(const Origin& origin) {
    if (origin.place.space == Space::global && origin.written_bytes != 0)
        return "Copies and fills count bytes, not elements: is a sizeof missing?";
    switch (origin.place.space) {
        case Space::shared:
            return "Shared memory starts out holding whatever was there before: write every cell that will "
                   "be read.";
        case Space::local:
            return "Local variables do not start at zero, and each thread has its own unless they are "
                   "__shared__.";
        default:
            return "Memory that was just allocated is not zero: copy data into it, or clear it, before it is "
                   "read.";
    }
}

// The line of a copy or fill that stopped short of this element, and would have covered it had its size been
// multiplied by the element's. Line 0 if there is none.
report::Position short_filling(Sources& sources, const Origin& origin) {
    const machine::Region* region = origin.place.region;
    if (!region || origin.place.space != Space::global) return {};
    const machine::Filling& filling = region->last_filling;
    const std::uint64_t meant = filling.bytes * origin.bytes;
    const std::uint64_t end_of_element =
        region->address + origin.place.offset + origin.bytes - filling.address;
    if (end_of_element <= filling.bytes || end_of_element > meant || !region->holds(filling.address, meant))
        return {};
    report::Position where = sources.position(filling.called_at);
    return Sources::text_at(where).find("sizeof") == std::string::npos ? where : report::Position{};
}

bool is_in_a_tile(const Origin& origin) {
    if (!origin.program || origin.place.space == Space::local) return false;
    const auto lines = origin.program->lines(origin.site);
    return !lines.empty() && lines.front().file.ends_with("/crt/mma.hpp");
}

class UndefinedValues final : public Detector {
public:
    using Detector::Detector;

    void used_undefined(machine::Site site, machine::Thread, machine::Use use,
                        const Origin& origin) override {
        if (found_ || is_a_librarys_business(site, use, origin)) return;
        found_ = true;
        static constexpr const char* consequences[] = {"decides which way a branch goes",
                                                       "is used as an index", "goes into an atomic",
                                                       "goes into a result", "is printed"};
        const report::Position source = inquiry_.position(*origin.program, origin.site);
        const report::Position used = inquiry_.position(site);
        std::string consequence = consequences[static_cast<int>(use)];
        if (used != source) consequence += " at " + line_name(used, source);
        report::Finding& finding =
            inquiry_.add(explain_undefined(inquiry_.sources, origin, source, consequence), {origin.site});
        if (used != source) finding.related.push_back({used, "used here"});
    }

private:
    // CUB computes with, and even branches on, variables of its own that it then discards. What the user
    // passed in uninitialised stays marked, and is reported when the user's own code relies on the result.
    bool is_a_librarys_business(machine::Site site, machine::Use use, const Origin& origin) {
        if (origin.source == Origin::Source::memory && origin.place.space == Space::global) return false;
        const auto [known, added] = in_library_.try_emplace({site, use});
        if (added) {
            const auto lines = inquiry_.launch.program.lines(site);
            const std::span considered(lines.data(), use == machine::Use::branch
                                                         ? std::min<std::size_t>(lines.size(), 1)
                                                         : lines.size());
            known->second = use != machine::Use::address && !lines.empty() &&
                            inquiry_.sources.position(considered).line == 0;
        }
        return known->second;
    }

    bool found_ = false;
    std::map<std::pair<machine::Site, machine::Use>, bool> in_library_;
};

}  // namespace

report::Finding explain_undefined(Sources& sources, const Origin& origin, const report::Position& where,
                                  std::string_view consequence) {
    const std::string thread = capitalized(thread_name(origin.thread, origin.grid, origin.block));
    if (origin.source == Origin::Source::absent_lane) {
        return {report::Kind::warp_mask, "Shuffle from a lane that is not there", where,
                fmt::format(
                    "{} fetched a value from lane {}, which {}. That value is undefined, and it {}.\n"
                    "Keep all 32 lanes in the shuffle, giving those without data a neutral value, or ignore "
                    "what comes from the others.",
                    thread, origin.lane,
                    origin.lane_was_named ? "has already returned or does not exist" : "the mask leaves out",
                    consequence)};
    }
    report::Finding finding{report::Kind::uninitialized, "Uninitialized value", where};
    if (origin.source == Origin::Source::accumulator) {
        finding.message = fmt::format(
            "{} used an accumulator that was never given a value. What it held {}.\nA product is added to "
            "the "
            "accumulator, and that does not start at zero: clear it first, as with fill_fragment(sum, 0.0f).",
            capitalized(warp_name(origin.thread, origin.grid)), consequence);
        return finding;
    }
    if (origin.source == Origin::Source::variable) {
        finding.message = fmt::format("{} used a variable that was never given a value. That value {}.",
                                      thread, consequence);
        return finding;
    }
    const Buffer buffer(sources, origin.place, origin.bytes);
    finding.related = buffer.history();
    const std::string ruin = explain_ruin(sources, origin.place.region, origin.place.offset, where);
    if (!ruin.empty()) {
        finding.message = fmt::format("{} read {}, which had lost its value. What it found {}.\n{}", thread,
                                      buffer.element(origin.place.offset), consequence, ruin);
        return finding;
    }
    if (is_in_a_tile(origin)) {
        finding.message = fmt::format(
            "{} loaded a tile with {} in it, which nothing had written. That value {}.\nA tile is always "
            "loaded "
            "whole. Where it reaches past the edge of the matrix, fill it up with zeros.",
            capitalized(warp_name(origin.thread, origin.grid)), buffer.element(origin.place.offset),
            consequence);
        return finding;
    }
    const bool nameless = origin.place.space == Space::local && origin.place.shape.name.empty();
    const std::string state = origin.written_bytes == 0 ? "which nothing had written"
                                                        : fmt::format("with only {} of its {} bytes written",
                                                                      origin.written_bytes, origin.bytes);
    const std::string rows =
        explain_unwritten_in_rows(origin.place.region, origin.place.offset, origin.bytes);
    std::string advice = rows.empty() ? remedy(origin) : rows;
    if (const report::Position filled = short_filling(sources, origin); filled.line > 0 && rows.empty()) {
        const machine::Filling& filling = origin.place.region->last_filling;
        advice = fmt::format("{} at {} set only {}. It counts bytes, not elements: is a sizeof missing?",
                             filling.function, line_name(filled, where),
                             counted(static_cast<std::int64_t>(filling.bytes), "byte"));
        finding.related = {{filled, "this stops short"}};
    }
    finding.message = fmt::format("{} read {}, {}. That value {}.\n{}", thread,
                                  nameless ? "a local variable" : buffer.element(origin.place.offset), state,
                                  consequence, advice);
    return finding;
}

std::unique_ptr<Detector> detect_undefined_values(Inquiry& inquiry) {
    return std::make_unique<UndefinedValues>(inquiry);
}

}  // namespace warpbook::simulator::detectors
