// Step through: the frame that stepper.js fills, and the traces that it reads.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/strings.hpp"
#include "report/document/document.hpp"
#include "report/document/stepping.hpp"
#include "report/html/markup.hpp"
#include "report/record/json.hpp"

namespace warpbook::report::web {
namespace {

constexpr const char* stepper_frame =
    "<noscript><p>Stepping needs JavaScript.</p></noscript>"
    "<div class='controls'><label>Block <select class='which-block'></select></label>"
    "<label>Follow <select class='which-warp'></select></label></div>"
    "<p class='culprits'></p>"
    "<div class='dashboard'><div class='controls'>"
    "<button class='previous-barrier' title='To the barrier before (Shift and left arrow)'>◂◂ "
    "Barrier</button>"
    "<button class='back' title='One step back (left arrow)'>◂ Back</button>"
    "<button class='forward' title='One step on (right arrow)'>Step ▸</button>"
    "<button class='next-barrier' title='To the next barrier (Shift and right arrow)'>Barrier ▸▸</button>"
    "<input type='range' min='0' aria-label='Step'></div><output aria-live='polite'></output></div>"
    "<div class='panes'><div><h3>Source</h3><pre class='source' tabindex='0'></pre>"
    "<h3>Threads</h3><div class='lanes'></div><p class='legend'>"
    "<span><i class='active'></i>ran this line</span> <span><i class='idle'></i>did not</span> "
    "<span><i class='held'></i>waits at a barrier</span> <span><i class='finished'></i>has "
    "finished</span></p></div>"
    "<div><h3 class='whose'></h3><p class='constants'></p><div class='variables' "
    "tabindex='0'></div></div></div>"
    "<div class='shared'></div><p class='ending faint'></p>";

// A kernel's finding gives way to a missing wait that explains it, and a check may expect one.
void drop_unreported_finding(std::shared_ptr<const Trace>& trace, const Result& result) {
    if (trace->finding.empty() || std::ranges::count(result.findings, trace->finding, &Finding::title) > 0)
        return;
    Trace plain = *trace;
    plain.finding.clear();
    plain.culprits.clear();
    plain.moment = 0;
    trace = std::make_shared<const Trace>(std::move(plain));
}

}  // namespace

Section stepper_section(const Result& result) {
    Section section{
        .name = "stepper",
        .title = "Step through",
        .how_to_read =
            "One block, replayed line by line. In each step, lanes of one warp run one line, and you see the "
            "values "
            "after it. The simulator runs a warp until it has to wait; a GPU may take the warps in any other "
            "order. "
            "The left and right arrow keys step, and with Shift they go to a barrier. Home and End work too.",
        .absence = "no kernel of yours ran"};
    if (!result.diagram) return section;
    if (result.diagram->threads.launches_in_all > 0)
        section.absence =
            "the kernels are a library's, or came late in a long run. <code>--launch</code> chooses one";
    if (std::ranges::count(result.remarks, results_only_topic, &Remark::topic) > 0)
        section.absence = "with <code>--unchecked</code> the code is optimised, and has lost its variables";
    Stepping stepping = result.diagram->stepping;
    for (auto& trace : stepping.traces) drop_unreported_finding(trace, result);
    std::string notes;
    for (const std::string& note : notes_on_stepping(stepping))
        notes += "<p class='yellow'>" + as_text(note) + "</p>";
    std::erase_if(stepping.traces, [](const auto& trace) { return trace->steps.empty(); });
    section.input = stepping.input;
    section.body = notes;
    if (stepping.traces.empty()) return section;

    for (Stepping::Line& line : stepping.source) line.text = printable(replaced(line.text, "\t", "    "));
    section.comes_first = std::ranges::any_of(stepping.traces, [&](const auto& trace) {
        return trace->is_chosen ||
               (!result.findings.empty() && trace->finding == result.findings.front().title);
    });
    // With no "<" in it, nothing in the data can end the element.
    section.body += markup({"<div class='stepper' tabindex='0' role='group' aria-label='Step through'>",
                            stepper_frame, "<script type='application/json'>",
                            replaced(text_of(json_of(stepping)), "<", "\\u003c"), "</script></div>"});
    return section;
}

}  // namespace warpbook::report::web
