// What becomes a verdict: a compiler's log, an answer's channel and stored results. An answer can write the
// first two as it likes, so each is taken all the way to the page.
#include "base/strings.hpp"
#include "base/tests/fuzzing/target.hpp"
#include "report/document/verdict.hpp"
#include "report/html/html.hpp"
#include "report/html/run_page.hpp"
#include "report/record/bench_run.hpp"
#include "report/terminal/terminal.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/diagnostics.hpp"

namespace warpbook::fuzz {
namespace {

using namespace report;

void show(const Result& result) {
    Document terminal(60);
    write_verdict(terminal, result, {});
    require(!contains(report::text_of(terminal), "\033"), "no escape reaches the terminal");
    Document document = Document::unbounded();
    write_verdict(document, result, {});
    require(!contains(html_of(document), "<script"), "text stays text");
    require(!contains(run_page({{result}}), "<script>alert"), "text stays text");
    check_json({result});
    require(read_stored(stored_text(result)).has_value(), "what is stored can be read");
}

void read_log(std::string_view log) {
    toolchain::prerequisites_in(log);
    const auto diagnostics = toolchain::parse_diagnostics(log);
    Result result{.status = Status::failed, .file = "a.cu"};
    const toolchain::Source source{.name = "a.cu", .path = "/a.cu", .text = "int a;\nint b\n"};
    if (const auto finding = toolchain::compile_error_in(diagnostics, source)) result.findings = {*finding};
    toolchain::add_warnings(result, diagnostics, !result.findings.empty());
    if (!result.findings.empty()) show(result);
}

void read_channel(std::string_view bytes) {
    Result result{.status = Status::passed, .exercise = "01-first/add", .file = "a.cu"};
    for (const std::string_view line : split(bytes, '\n')) {
        const std::optional<Message> message = decode(line);
        if (!message) continue;
        if (const auto* finding = std::get_if<Finding>(&*message)) result.findings.push_back(*finding);
        if (const auto* remark = std::get_if<Remark>(&*message)) result.remarks.push_back(*remark);
        if (const auto* timing = std::get_if<Timing>(&*message)) result.timings.push_back(*timing);
        if (const auto* counter = std::get_if<Counter>(&*message)) result.counters.push_back(*counter);
        if (const auto* diagram = std::get_if<Diagram>(&*message)) result.diagram = *diagram;
        if (const auto* shown = std::get_if<Illustration>(&*message))
            result.pictures.push_back(shown->picture);
    }
    if (!result.findings.empty()) result.status = Status::failed;
    show(result);
}

void read_stored_results(std::string_view text) {
    if (const std::optional<Result> result = read_stored(text)) show(*result);
    if (const std::optional<BenchRun> run = read_bench_json(text)) bench_json(*run);
}

const Registration verdict_targets({{"compiler-log", read_log},
                                    {"channel", read_channel},
                                    {"stored", read_stored_results}});

}  // namespace
}  // namespace warpbook::fuzz
