// Undefined values: where one came from, what it was used for, and what would have set it.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/buffer.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

using machine::Origin;

Explanation remedy_for_space(const Origin& origin) {
    if (origin.place.space == Space::global && origin.written_bytes != 0)
        return {"uninitialized/too-few-bytes",
                "Copies and fills count bytes, not elements: is a sizeof missing?"};
    switch (origin.place.space) {
        case Space::shared:
            return {"uninitialized/shared-memory",
                    "Shared memory starts out holding whatever was there before: write every cell that will "
                    "be read."};
        case Space::local:
            return {"uninitialized/local-variable",
                    "Local variables do not start at zero, and each thread has its own unless they are "
                    "__shared__."};
        default:
            return {"uninitialized/global-memory",
                    "Memory that was just allocated is not zero: copy data into it, or clear it, before it "
                    "is read."};
    }
}

// The line of a copy or fill that stopped short of this element, and would have covered it had its size been
// multiplied by the element's. Line 0 if there is none.
report::Position short_filling(Sources& sources, const Origin& origin) {
    const machine::Region* region = origin.place.region;
    if (!region || origin.place.space != Space::global) return {};
    const machine::BulkWrite& filling = region->last_bulk_write;
    const std::uint64_t meant = filling.bytes * origin.bytes;
    const std::uint64_t end_of_element =
        region->address + origin.place.offset + origin.bytes - filling.address;
    if (end_of_element <= filling.bytes || end_of_element > meant || !region->holds(filling.address, meant))
        return {};
    report::Position where = sources.position(filling.called_at);
    return Sources::text_at(where).find("sizeof") == std::string::npos ? where : report::Position{};
}

// The copy that brought the element from the host, if it was unwritten there.
const machine::BulkWrite* unwritten_upload(const Origin& origin) {
    const machine::Region* region = origin.place.region;
    if (!region) return nullptr;
    const machine::BulkWrite& upload = region->unwritten_upload;
    return region->address + origin.place.offset - upload.address < upload.bytes ? &upload : nullptr;
}

// Whether the line is like `auto scratch = *reinterpret_cast<Reduce::TempStorage*>(pool);`.
bool copies_temp_storage(const report::Position& where) {
    const std::string text = Sources::text_at(where);
    const std::size_t copied = text.find("= *");
    return copied != std::string::npos && text.find('&') > copied &&
           text.find("TempStorage") != std::string::npos;
}

bool is_in_a_tile(const Origin& origin) {
    if (!origin.program || origin.place.space == Space::local) return false;
    const auto lines = origin.program->lines(origin.site);
    return !lines.empty() && lines.front().file.ends_with("/crt/mma.hpp");
}

// `consequence` completes "That value ...".
report::Finding explain_undefined(Sources& sources, const Origin& origin, const report::Position& where,
                                  std::string_view consequence) {
    const std::string thread = capitalized(thread_name(origin.thread, origin.grid, origin.block));
    if (origin.source == Origin::Source::absent_lane) {
        return {"warp-mask/shuffle-from-absent-lane", "Shuffle from a lane that is not there", where,
                fmt::format(
                    "{} fetched a value from lane {}, which {}. That value is undefined, and it {}.\n"
                    "Keep all 32 lanes in the shuffle, giving those without data a neutral value, or ignore "
                    "what comes from the others.",
                    thread, origin.lane,
                    origin.lane_was_named ? "has already returned or does not exist" : "the mask leaves out",
                    consequence)};
    }
    std::vector<report::Related> related;
    const auto uninitialized = [&](report::Cause cause, std::string message) {
        return report::Finding{cause, "Uninitialized value", where, std::move(message), related};
    };
    if (origin.source == Origin::Source::product_under_way) {
        return {"race/sums-before-the-wait", "Sums are used while wgmma is still at work", where,
                fmt::format(
                    "{} started this product, and used its sums without waiting for it. What they held {}.\n"
                    "wgmma only starts a product. Commit the batch, and wait for it, before anything but "
                    "another wgmma "
                    "touches the sums. A wait that leaves batches pending does not cover those.",
                    capitalized(warp_name(origin.thread, origin.grid)), consequence)};
    }
    if (origin.source == Origin::Source::accumulator) {
        return uninitialized("uninitialized/accumulator",
                             fmt::format("{} used an accumulator that was never given a value. What it held "
                                         "{}.\nA product is added to the accumulator, and that does not "
                                         "start at zero: clear it first, as with {}.",
                                         capitalized(warp_name(origin.thread, origin.grid)), consequence,
                                         is_in_a_tile(origin) ? "fill_fragment(sum, 0.0f)" : "= {}"));
    }
    if (origin.source == Origin::Source::variable) {
        return uninitialized("uninitialized/local-variable",
                             fmt::format("{} used a variable that was never given a value. That value {}.",
                                         thread, consequence));
    }
    const Buffer buffer(sources, origin.place, origin.bytes);
    related = buffer.history();
    const std::string element = buffer.element(origin.place.offset);
    const auto rows = explain_unwritten_in_rows(origin.place.region, origin.place.offset, origin.bytes);
    const std::string clobbered = explain_clobbered(sources, origin.place.region, origin.place.offset, where);
    if (!clobbered.empty()) {
        return uninitialized("uninitialized/overwritten-by-library",
                             fmt::format("{} read {}, which had lost its value. What it found {}.\n{}",
                                         thread, element, consequence, clobbered));
    }
    if (is_in_a_tile(origin)) {
        return uninitialized(
            rows && origin.place.shape.used_elements != 0 ? rows->cause
                                                          : report::Cause("uninitialized/tile-edge"),
            fmt::format(
                "{} loaded a tile with {} in it, which nothing had written. That value {}.\nA tile is always "
                "loaded whole. Where it reaches past the edge of the matrix, fill it up with zeros.",
                capitalized(warp_name(origin.thread, origin.grid)), element, consequence));
    }
    const bool nameless = origin.place.space == Space::local && origin.place.shape.name.empty();
    const std::string state = origin.written_bytes == 0 ? "which nothing had written"
                                                        : fmt::format("with only {} of its {} bytes written",
                                                                      origin.written_bytes, origin.bytes);
    auto [cause, advice] = rows.value_or(remedy_for_space(origin));
    if (const report::Position filled = short_filling(sources, origin); filled.line > 0 && !rows) {
        cause = "uninitialized/too-few-bytes";
        const machine::BulkWrite& filling = origin.place.region->last_bulk_write;
        advice = fmt::format("{} at {} set only {}. It counts bytes, not elements: is a sizeof missing?",
                             filling.function, line_name(filled, where),
                             counted(static_cast<std::int64_t>(filling.bytes), "byte"));
        related = {{filled, "this stops short"}};
    }
    if (origin.place.space == Space::shared && copies_temp_storage(where)) {
        cause = "uninitialized/temp-storage-copied";
        advice =
            "This line gives each thread a private copy of the TempStorage, but the threads must share one. "
            "Declare a reference to it, as with auto&.";
    }
    if (const machine::BulkWrite* upload = unwritten_upload(origin)) {
        const report::Position copied = sources.position(upload->called_at);
        cause = "uninitialized/unwritten-on-the-host";
        advice = fmt::format(
            "{}{} copied it from memory that the host had not written either. Memory from malloc or "
            "new, and a local array, do not start at zero: fill all of it before the copy.",
            upload->function, copied.line > 0 ? " at " + line_name(copied, where) : "");
        if (copied.line > 0) related = {{copied, "copied here"}};
    }
    return uninitialized(cause,
                         fmt::format("{} read {}, {}. That value {}.\n{}", thread,
                                     nameless ? "a local variable" : element, state, consequence, advice));
}

}  // namespace

report::Finding explain_undefined_use(const FindingContext& context, const Origin& origin, machine::Site site,
                                      machine::Use use) {
    static constexpr const char* consequences[] = {"decides which way a branch goes", "is used as an index",
                                                   "goes into an atomic", "goes into a result", "is printed"};
    const report::Position source = context.position(*origin.program, origin.site);
    const report::Position used = context.position(site);
    std::string consequence = consequences[static_cast<int>(use)];
    if (used != source) consequence += " at " + line_name(used, source);
    report::Finding finding = explain_undefined(context.sources, origin, source, consequence);
    if (used != source) finding.related.push_back({used, "used here"});
    return finding;
}

report::Finding explain_undefined_result(Sources& sources, const Origin& origin,
                                         const machine::Region* destination) {
    const std::string into =
        destination ? Buffer(sources, *destination).name() : "a result that the host reads";
    return explain_undefined(sources, origin, sources.position(origin.program->lines(origin.site)),
                             "is copied into " + into);
}

}  // namespace warpbook::simulator::wording
