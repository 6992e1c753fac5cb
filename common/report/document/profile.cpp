#include "report/document/profile.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/record/quantities.hpp"

namespace warpbook::report {
namespace {

constexpr std::size_t most_listed_kernels = 12;
constexpr std::size_t most_detailed_kernels = 4;

std::string shape_text(const std::array<unsigned, 3>& extent) {
    std::string text = grouped(extent[0]);
    for (int axis = 1; axis < (extent[2] > 1 ? 3 : extent[1] > 1 ? 2 : 1); ++axis)
        text += " × " + grouped(extent.at(axis));
    return text;
}

std::string line_place(const Position& where) {
    return where.line > 0 ? where.file + ":" + std::to_string(where.line) : "";
}

void write_kernel_list(Document& document, const Profile& profile) {
    std::vector<Line> rows{{{"kernel"}, {"launches"}, {"estimate"}, {"bound by"}}};
    for (const KernelProfile& kernel : profile.kernels) {
        if (rows.size() > most_listed_kernels) break;
        rows.push_back({{kernel.name},
                        {grouped(kernel.launches)},
                        {time_text(kernel.estimated_ms)},
                        {name_of(kernel.bound).title}});
    }
    const auto add_rest = [&](const std::string& what, double milliseconds) {
        if (milliseconds > 0)
            rows.push_back({{what, Style::faint}, {""}, {time_text(milliseconds), Style::faint}, {""}});
    };
    double unlisted = 0;
    for (std::size_t at = most_listed_kernels; at < profile.kernels.size(); ++at)
        unlisted += profile.kernels[at].estimated_ms;
    add_rest("other kernels", unlisted);
    add_rest("libraries, fills and copies on the GPU", profile.other_work_ms);
    add_rest("copies to and from the host", profile.transfers_ms);
    document.table(rows, "lrrl", Document::inset);
}

// The limits that are nearest, like Nsight Compute's Speed of Light.
void write_limits(Document& document, const KernelProfile& kernel) {
    constexpr int bar_columns = 20;
    std::array<std::size_t, all_bounds.size()> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](std::size_t at) { return kernel.limit_shares.at(at); });
    std::vector<Line> rows{{{"Speed of Light"}, {""}, {""}}};
    for (const std::size_t at : std::span(order).first(4)) {
        const double share = std::min(kernel.limit_shares.at(at), 1.0);
        if (share < 0.05) break;
        std::string bar;
        for (int column = 0; column < bar_columns; ++column)
            bar += column < std::lround(share * bar_columns) ? "█" : "·";
        rows.push_back({{all_bounds.at(at).title}, {percent(share)}, {bar, Style::cyan}});
    }
    document.table(rows, "lrl", Document::inset);
}

std::string roofline_text(const KernelProfile& kernel, double bandwidth) {
    const double seconds = kernel.longest_ms / 1e3;
    if (seconds <= 0 || bandwidth <= 0 || kernel.peak_flops <= 0) return "";
    if (kernel.dram_bytes < 1) {
        return "Roofline: all its data is in the caches" +
               (kernel.flops < 1
                    ? ""
                    : ", and it does " + flop_rate_text(kernel.flops / seconds) + ", " +
                          percent(kernel.flops / seconds / kernel.peak_flops) + " of the compute roof") +
               ".";
    }
    const double intensity = kernel.flops / kernel.dram_bytes;
    const bool is_under_slope = intensity * bandwidth < kernel.peak_flops;
    const std::string place =
        kernel.flops < 1 ? "no floating-point work"
                         : rounded(intensity) + " FLOP a byte, " + (is_under_slope ? "left" : "right") +
                               " of the ridge at " + rounded(kernel.peak_flops / bandwidth);
    return "Roofline: " + place + ". It " +
           (is_under_slope
                ? "moves " + bandwidth_text(kernel.dram_bytes / seconds) + " through DRAM, " +
                      percent(kernel.dram_bytes / seconds / bandwidth) + " of the memory roof."
                : "does " + flop_rate_text(kernel.flops / seconds) + ", " +
                      percent(kernel.flops / seconds / kernel.peak_flops) + " of the compute roof.");
}

// The lines of one topic are mended together, so their gain and their lesson are told once.
void write_advice(Document& document, const std::vector<Advice>& all, const Result& result,
                  const std::string& book) {
    for (std::size_t at = 0; at < all.size(); ++at) {
        const Advice& advice = all[at];
        if (at == 0 || all[at - 1].text != advice.text) document.gap();
        document.whole_line({{line_place(advice.where), Style::cyan}});
        const auto excerpt = std::ranges::find(result.excerpts, advice.where, &Excerpt::where);
        if (excerpt != result.excerpts.end())
            document.line({{std::to_string(advice.where.line) + " | ", Style::faint},
                           {std::string(trimmed(excerpt->text)), Style::bold}},
                          Document::inset);
        if (at + 1 < all.size() && all[at + 1].text == advice.text) continue;
        const bool goes_on = at + 1 < all.size() && all[at + 1].topic == advice.topic;
        const bool went_before = at > 0 && all[at - 1].topic == advice.topic;
        const std::string gain = went_before
                                     ? replaced(gain_text(advice), "That would", "Mending both lines would")
                                     : gain_text(advice);
        document.paragraph(advice.text + (goes_on ? "" : " " + gain));
        if (!goes_on)
            document.whole_line({{"Lesson: ", Style::faint}, {book + lesson_for(advice.topic), Style::cyan}});
    }
}

}  // namespace

void write_profile(Document& document, const Result& result, const std::string& book) {
    if (!result.profile) return;
    const Profile& profile = *result.profile;
    document.gap();
    document.paragraph("Profile, estimated for " + profile.card, Style::bold);
    document.gap();
    if (profile.kernels.empty()) document.paragraph("No kernel was launched.");
    if (!profile.kernels.empty() || profile.other_work_ms + profile.transfers_ms > 0)
        write_kernel_list(document, profile);
    for (std::size_t at = 0; at < std::min(profile.kernels.size(), most_detailed_kernels); ++at) {
        const KernelProfile& kernel = profile.kernels[at];
        document.gap();
        document.line(
            {{kernel.name, Style::bold},
             {"  " + time_text(kernel.longest_ms) + (kernel.launches > 1 ? " for its longest launch" : "")}});
        document.paragraph("Grid " + shape_text(kernel.grid) + ", block " + shape_text(kernel.block) + ", " +
                           counted(kernel.registers, "register") + ". Theoretical occupancy " +
                           percent(kernel.occupancy) + ", " + rounded(kernel.waves) + " waves. " +
                           roofline_text(kernel, profile.peak_bandwidth));
        document.gap();
        write_limits(document, kernel);
        write_advice(document, kernel.advice, result, book);
        if (!kernel.advice.empty()) continue;
        document.gap();
        document.paragraph("No advice: none of the usual changes would gain much.");
    }
    if (profile.kernels.size() <= most_detailed_kernels) return;
    document.gap();
    document.paragraph("--json has the details of every kernel.", Style::faint);
}

}  // namespace warpbook::report
