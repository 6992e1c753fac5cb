#include "judge/judge.hpp"

#include "base/errors.hpp"
#include "judge/answer_text.hpp"
#include "judge/judging_run.hpp"
#include "judge/signature.hpp"

namespace warpbook::judge {

using report::Status;

Judge::Judge(Request request)
    : request_(std::move(request)), gpu_(std::async(std::launch::async, [device = request_.device] {
          return device == Device::simulator ? toolchain::Gpu{} : toolchain::find_gpu();
      })) {}

Judgement Judge::judge(const Answer& answer, const toolchain::Toolchain& toolchain) const {
    const book::Exercise& exercise = answer.exercise;
    Judgement judgement{{.exercise = exercise.id(), .file = answer.name, .speed_target = exercise.speed}};
    report::Result& result = judgement.result;
    std::vector<toolchain::Source> sources;
    try {
        sources = read_answer(exercise, answer.file, answer.name);
        judgement.fingerprint = fingerprint_of(sources);
        if (request_.diagrams) result.source = sources[0].text;
        run_answer(*this, toolchain, answer, sources, result);
    } catch (const toolchain::Mistake& mistake) {
        result.findings = {sources.empty() ? mistake.finding
                                           : explain_signature(mistake, exercise, sources[0])};
    } catch (const Error& error) {
        result.not_judged = {.reason = error.what()};
    }

    for (report::Finding& finding : result.findings) {
        if (finding.where.file.empty()) finding.where.file = answer.name;
    }
    const bool untouched =
        answer.may_be_starter && !sources.empty() && judgement.fingerprint == exercise.fingerprint;
    if (result.findings.empty() && result.not_judged) {
        result.status = Status::not_judged;
    } else if (untouched) {
        result.status = Status::not_started;
    } else {
        result.status = result.findings.empty() ? Status::passed : Status::failed;
    }
    // The answer's own headers can be quoted too.
    for (const fs::path& header : answer.own_headers) {
        if (auto source = toolchain::try_read_source(header)) {
            source->name = header.filename();
            sources.push_back(std::move(*source));
        }
    }
    toolchain::attach_sources(result, sources, toolchain.confines());
    return judgement;
}

}  // namespace warpbook::judge
