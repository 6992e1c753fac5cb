#include "report/html/run_page.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "report/html/assets.hpp"
#include "report/html/html.hpp"
#include "report/html/markup.hpp"

namespace warpbook::report {
namespace web {
namespace {

constexpr const char* opening =
    "<!doctype html>\n<html lang='en'><meta charset='utf-8'><meta name='generator' content='Warpbook'>\n";

std::vector<Section> sections_of(const Result& result) {
    std::vector<Section> sections{wrong_cells_section(result), threads_section(result),
                                  sectors_section(result),     banks_section(result),
                                  streams_section(result),     roofline_section(result)};
    // Where it does not show the mistake, the drawings that can be taken in at a glance go before it.
    Section stepper = stepper_section(result);
    const auto place = stepper.comes_first ? sections.begin() + 1 : sections.end();
    sections.insert(place, std::move(stepper));
    std::vector<Section> ordered;
    for (const bool first : {true, false}) {
        for (Section& section : sections) {
            if (section.comes_first == first) ordered.push_back(section);
        }
    }
    return ordered;
}

// The terminal's pictures give way to the page's own.
std::string verdict_html(const PageEntry& entry, bool is_drawn) {
    Result result = entry.result;
    const auto is_redrawn = [&](const Picture& picture) {
        return is_drawn && !std::holds_alternative<Table>(picture);
    };
    std::erase_if(result.pictures, is_redrawn);
    if (!result.findings.empty()) std::erase_if(result.findings.front().pictures, is_redrawn);
    Document document = Document::unbounded();
    if (result.exercise.empty()) {
        write_program_verdict(document, result, entry.guidance.mistakes_page);
    } else {
        write_verdict(document, result, entry.guidance);
    }
    return "<section class='verdict'>" + html_of(document) + "</section>\n";
}

std::string drawings_html(const std::vector<Section>& sections, const Result& result, const std::string& id) {
    std::string html;
    std::vector<std::string> absences;
    for (const Section& section : sections) {
        if (section.body.empty()) {
            if (!section.absence.empty()) absences.push_back(section.title + ": " + section.absence + ".");
            continue;
        }
        html += markup({"<section class='", section.name, "-section' id='", id, "-", section.name, "'><h2>",
                        section.title,
                        section.input.empty() ? "" : " <small>with " + as_text(section.input) + "</small>",
                        "</h2><p class='how'>", section.how_to_read, "</p>", section.body, "</section>\n"});
    }
    if (!result.diagram && html.empty()) {
        const bool compiled =
            result.findings.empty() || result.findings.front().kind() != Kind::compile_error;
        return markup({"<p class='absent'>There is nothing to draw, since ",
                       std::ranges::count(result.remarks, no_program_topic, &Remark::topic) > 0
                           ? "no program ran in the simulator."
                       : compiled ? "the run did not get far enough."
                                  : "the file did not compile, and so did not run.",
                       "</p>"});
    }
    if (absences.empty() || !result.diagram) return html;
    return markup({html, "<div class='absent'>Nothing to draw",
                   result.findings.empty() || result.exercise.empty() ? "" : " in the case that failed",
                   " for:<ul><li>", joined(absences, "<li>"), "</ul></div>"});
}

std::string listing_html(const Result& result, const std::string& id) {
    if (result.source.empty()) return "";
    const std::vector<std::string_view> lines = split(result.source, '\n');
    const std::int64_t listed = std::min(std::ssize(lines), most_listed_lines);
    std::string html = markup({"<section id='", id, "-source'><h2>Your code <small>", as_text(result.file),
                               "</small></h2><pre class='listing' tabindex='0'>"});
    for (std::int64_t line = 1; line <= listed; ++line) {
        const bool blamed = is_blamed({result.file, static_cast<int>(line)}, result);
        html += markup({"<span id='", line_anchor(result, line), "' data-line='", line,
                        blamed ? "' class='blamed'>" : "'>", as_text(lines[line - 1]), "\n</span>"});
    }
    html += "</pre>";
    if (listed < std::ssize(lines))
        html += "<p class='faint'>Not shown: " + counted(std::ssize(lines) - listed, "more line") + ".</p>";
    return html + "</section>\n";
}

std::string article_html(const PageEntry& entry, const std::string& id) {
    const std::vector<Section> sections = sections_of(entry.result);
    std::string links;
    for (const Section& section : sections) {
        if (!section.body.empty())
            links += markup({"<a href='#", id, "-", section.name, "'>", section.title, "</a> "});
    }
    if (!links.empty() && !entry.result.source.empty())
        links += markup({"<a href='#", id, "-source'>Your code</a>"});
    return markup({verdict_html(entry, !links.empty()), links.empty() ? "" : "<nav>" + links + "</nav>",
                   drawings_html(sections, entry.result, id), listing_html(entry.result, id)});
}

std::string title_of(const Result& result) {
    return as_text(result.exercise.empty() ? result.file : result.exercise);
}

std::string contents_html(const std::vector<PageEntry>& entries) {
    std::string html = "<nav id='contents'><h1>" + counted(std::ssize(entries), "answer") + "</h1><ul>";
    std::int64_t number = 0;
    for (const PageEntry& entry : entries) {
        const Result& result = entry.result;
        const std::string status(name_of(result.status));
        html +=
            markup({"<li><a href='#e", ++number, "'>", as_text(result.exercise),
                    result.file.ends_with("_tuned.cu") ? " (tuned)" : "", "</a> <span class='", status, "'>",
                    result.status == Status::failed && !result.findings.empty()
                        ? "failed: " + as_text(result.findings.front().title)
                        : replaced(status, "-", " "),
                    "</span>"});
    }
    return html + "</ul></nav>\n";
}

}  // namespace
}  // namespace web

std::string run_page(const std::vector<PageEntry>& entries) {
    using web::markup;
    const bool many = entries.size() > 1;
    std::string html =
        markup({web::opening, "<meta name='viewport' content='width=device-width, initial-scale=1'>\n<title>",
                entries.size() == 1 ? web::title_of(entries.front().result) + " · " : "",
                "Warpbook</title>\n<style>\n", web::style_sheet, web::stepper_style_sheet,
                "</style>\n<body>\n", many ? web::contents_html(entries) : ""});
    if (entries.empty())
        html += "<p>Nothing was judged, or the run has not finished. The terminal says which.</p>\n";
    std::int64_t number = 0;
    for (const PageEntry& entry : entries) {
        const std::string id = markup({"e", ++number});
        html += markup(
            {"<article id='", id, "'>",
             html.size() < page_budget
                 ? web::article_html(entry, id)
                 : web::verdict_html(entry, false) +
                       "<p class='absent'>The page is full. Check this exercise alone to have it drawn.</p>",
             many ? "<p><a href='#contents'>Back to the list</a></p>" : "", "</article>\n"});
    }
    return markup({html, "<script>\n", web::script, web::stepper_script, "</script>\n"});
}

bool is_run_page(std::string_view text) {
    return text.starts_with(web::opening);
}

}  // namespace warpbook::report
