#include "report/document/verdict.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/document/drawing.hpp"
#include "report/document/mistakes.hpp"
#include "report/document/timings.hpp"

namespace warpbook::report {
namespace {

std::string place_of(const Position& where) {
    return where.line > 0 ? where.file + ":" + std::to_string(where.line) : where.file;
}

const std::string* text_at(const Position& where, const Result& result) {
    const auto found = std::ranges::find(result.excerpts, where, &Excerpt::where);
    return found != result.excerpts.end() ? &found->text : nullptr;
}

// The blamed line and the related ones in the order of the source, the blamed line's file first.
std::vector<Related> in_order(const Position& blamed, std::vector<Related> lines) {
    const auto is_elsewhere = [&](const Related& line) {
        return line.where.line > 0 && line.where != blamed;
    };
    if (std::ranges::find(lines, blamed, &Related::where) == lines.end()) {
        lines.push_back({blamed, std::ranges::any_of(lines, is_elsewhere) ? "here" : ""});
    }
    std::ranges::stable_sort(lines, {}, [&](const Related& line) {
        return std::tuple(line.where.file != blamed.file, line.where.file, line.where.line);
    });
    return lines;
}

void write_lines(Page& page, const Position& blamed, const std::vector<Related>& related,
                 const Result& result) {
    constexpr std::size_t deepest_label = 16;
    const std::vector<Related> lines = in_order(blamed, related);
    std::size_t digits = 0;
    for (const Related& line : lines) digits = std::max(digits, std::to_string(line.where.line).size());

    if (!blamed.file.empty()) page.whole_line({{place_of(blamed), Ink::cyan}});
    page.gap();
    Position previous{blamed.file};
    for (const auto& [where, label] : lines) {
        const std::string* text = text_at(where, result);
        if (text == nullptr) {
            if (!label.empty() && where.line > 0 && where != blamed) {
                page.paragraph(place_of(where) + ": " + label, Ink::plain, Page::inset);
            }
            continue;
        }
        if (where.file != previous.file) {
            page.gap();
            page.whole_line({{place_of(where), Ink::cyan}}, Page::inset);
        }
        if (where != previous) {
            const std::string number = std::to_string(where.line);
            page.whole_line({{std::string(digits - number.size(), ' ') + number + " | ", Ink::faint},
                             {*text, where == blamed ? Ink::bold : Ink::plain}},
                            Page::inset);
        }
        if (!label.empty()) {
            const std::size_t blank = printable(text->substr(0, text->find_first_not_of(" \t"))).size();
            const auto column = static_cast<int>(digits + 3 + std::min(blank, deepest_label));
            page.paragraph("^ " + label, where == blamed ? Ink::red : Ink::yellow, Page::inset + column);
        }
        previous = where;
    }
    page.gap();
}

void write_pictures(Page& page, const std::vector<Picture>& pictures) {
    for (const Picture& picture : pictures) {
        page.gap();
        std::visit([&](const auto& content) { draw(page, content); }, picture);
    }
}

void write_finding(Page& page, const Finding& finding, const Result& result, Ink ink) {
    const std::string title = finding.title.empty() ? std::string(name_of(finding.kind())) : finding.title;
    page.gap();
    page.paragraph(title + (finding.input.empty() ? "" : ", with " + finding.input), ink);
    write_lines(page, finding.where, finding.related, result);
    page.paragraph(finding.message);
    write_pictures(page, finding.pictures);
}

void write_pointer(Page& page, const Finding& finding, const std::string& mistakes_page) {
    const std::optional<std::string_view> anchor = mistake_anchor(finding);
    if (!anchor || mistakes_page.empty()) return;
    page.gap();
    page.whole_line({{"More: ", Ink::faint}, {mistakes_page + "#" + std::string(*anchor), Ink::cyan}});
}

void write_not_judged(Page& page, const Result& result) {
    if (!result.not_judged) return;
    page.gap();
    page.paragraph(result.findings.empty() ? "Could not judge" : "Could not judge the rest", Ink::yellow);
    write_lines(page, result.not_judged->where, {}, result);
    page.paragraph(result.not_judged->reason);
}

void write_remarks(Page& page, const Result& result) {
    constexpr std::size_t most = 5;
    if (!result.remarks.empty()) page.gap();
    for (std::size_t index = 0; index < std::min(result.remarks.size(), most); ++index) {
        const auto& [where, text] = result.remarks[index];
        const std::string place =
            where.file == result.file ? "line " + std::to_string(where.line) : place_of(where);
        page.paragraph(joined({where.line > 0 ? "Note, " + place : "Note", text}, ": "));
    }
    if (result.remarks.size() > most) {
        const auto rest = static_cast<std::int64_t>(result.remarks.size() - most);
        page.paragraph("--json has " + counted(rest, "more note") + ".", Ink::faint);
    }
}

// The first lines, and the last ones too when all were kept: those are the closest to a failure.
void write_output(Page& page, const Output& output) {
    constexpr std::size_t half = 6;
    if (trimmed(output.text).empty()) return;
    const std::vector<std::string_view> lines = split(output.text, '\n');
    const bool complete = output.total_bytes <= static_cast<std::int64_t>(output.text.size());

    page.gap();
    page.paragraph("It printed:");
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (index == half && !complete) break;
        if (index == half && lines.size() > 2 * half + 1) {
            index = lines.size() - half;
            page.line({{"⋮ " + counted(static_cast<std::int64_t>(index - half), "more line"), Ink::faint}},
                      Page::inset);
        }
        std::string_view line = lines[index].substr(0, 1000);
        if (line.ends_with('\r')) line.remove_suffix(1);
        page.line({{"│ ", Ink::faint}, {std::string(line)}}, Page::inset);
    }
    if (!complete)
        page.line({{"⋮ " + counted(output.total_bytes, "byte") + " in all", Ink::faint}}, Page::inset);
}

void write_other_findings(Page& page, const std::vector<Finding>& findings) {
    constexpr std::size_t most = 5;
    if (findings.size() < 2) return;
    page.gap();
    page.paragraph("Found later, and perhaps caused by the above:");
    for (std::size_t index = 1; index < std::min(findings.size(), most + 1); ++index) {
        const Finding& finding = findings[index];
        page.whole_line({{finding.title + "  "}, {place_of(finding.where), Ink::cyan}}, Page::inset);
    }
    if (findings.size() > most + 1) {
        page.line({{"and " + grouped(static_cast<std::int64_t>(findings.size() - most - 1)) + " more"}},
                  Page::inset);
    }
}

}  // namespace

Line headline(Status status, const std::string& name) {
    // In the order of Status.
    const std::array<Span, 4> signs{
        {{"✓ ", Ink::green}, {"✗ ", Ink::red}, {"○ ", Ink::cyan}, {"? ", Ink::yellow}}};
    return {signs.at(static_cast<std::size_t>(status)), {name, Ink::bold}};
}

void write_verdict(Page& page, const Result& result, const Guidance& guidance) {
    const bool passed = result.status == Status::passed;
    const bool untouched = result.status == Status::not_started;
    Line title = headline(result.status, result.exercise);
    if (passed) title.push_back({" passed", Ink::green});
    if (untouched) title.push_back({" is not started"});
    page.heading(title, guidance.progress);
    page.gap();

    if (passed) page.paragraph(guidance.why);
    if (untouched) {
        page.paragraph(guidance.task +
                       (result.findings.empty() ? "" : "\nThis is what the starter does now:"));
    }
    if (!result.findings.empty()) {
        write_finding(page, result.findings.front(), result, untouched ? Ink::bold : Ink::red);
        // What an untouched starter does is not the learner's mistake.
        if (!untouched) write_pointer(page, result.findings.front(), guidance.mistakes_page);
    }
    write_not_judged(page, result);
    if (passed) write_pictures(page, result.pictures);
    if (result.findings.empty()) write_timings(page, result);
    write_output(page, result.output);
    write_remarks(page, result);
    page.gap();
}

void write_program_verdict(Page& page, const Result& result, const std::string& mistakes_page) {
    Line title = headline(result.status, result.file);
    const int exit_code = result.exit_code.value_or(0);
    const bool nothing_found = result.findings.empty() && !result.not_judged;
    if (nothing_found) {
        title.push_back(
            {exit_code == 0 ? ": no mistake found" : " exited with code " + std::to_string(exit_code)});
    }
    page.heading(title, "");
    if (nothing_found && exit_code != 0) {
        page.gap();
        page.paragraph(
            "The simulator saw no misuse of CUDA. If the result is wrong, look at the program's "
            "own logic: an index, a size or a formula that is legal but not the one that you meant.");
    }
    if (!result.findings.empty()) {
        write_finding(page, result.findings.front(), result, Ink::red);
        write_pointer(page, result.findings.front(), mistakes_page);
    }
    write_other_findings(page, result.findings);
    write_not_judged(page, result);
    write_remarks(page, result);
}

}  // namespace warpbook::report
