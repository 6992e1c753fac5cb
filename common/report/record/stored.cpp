#include <nlohmann/json.hpp>
#include <stdexcept>

#include "base/strings.hpp"
#include "report/record/json.hpp"
#include "report/record/result.hpp"

namespace warpbook::report {
namespace {

std::vector<Message> messages_of(const Result& result) {
    std::vector<Message> messages(result.findings.begin(), result.findings.end());
    if (result.not_judged) messages.emplace_back(*result.not_judged);
    messages.insert(messages.end(), result.remarks.begin(), result.remarks.end());
    messages.insert(messages.end(), result.timings.begin(), result.timings.end());
    messages.insert(messages.end(), result.counters.begin(), result.counters.end());
    for (const Picture& picture : result.pictures) messages.emplace_back(Illustration{picture});
    if (result.diagram) messages.emplace_back(*result.diagram);
    return messages;
}

struct ResultBuilder {
    Result& result;

    void operator()(const Finding& finding) const { result.findings.push_back(finding); }
    void operator()(const NotJudged& reason) const { result.not_judged = reason; }
    void operator()(const Remark& remark) const { result.remarks.push_back(remark); }
    void operator()(const Timing& timing) const { result.timings.push_back(timing); }
    void operator()(const Counter& counter) const { result.counters.push_back(counter); }
    void operator()(const Illustration& shown) const { result.pictures.push_back(shown.picture); }
    void operator()(const Diagram& diagram) const { result.diagram = diagram; }
    void operator()(const CaseStarted&) const {}
    void operator()(const Finished&) const {}
    void operator()(const TestStarted&) const {}
    void operator()(const Profile&) const {}
};

Status status_in(const Json& object) {
    for (const Status status : {Status::passed, Status::failed, Status::not_started, Status::not_judged}) {
        if (name_of(status) == object.at("status").get<std::string>()) return status;
    }
    throw std::invalid_argument("unknown status");
}

CaseVerdict case_in(const Json& object) {
    return {object.at("title"),
            object.at("hidden"),
            status_in(object),
            object.value("compares", false),
            Cause::parse(object.value("cause", "")).value_or(Cause::other(Kind::crash)),
            object.value("input", "")};
}

Result result_in(const Json& head) {
    Result result{.status = status_in(head), .exercise = head.at("exercise"), .file = head.at("file")};
    if (head.contains("hidden_case")) result.hidden_case = head.at("hidden_case").get<std::string>();
    for (const Json& one : head.value("cases", Json::array())) result.cases.push_back(case_in(one));
    result.source = head.value("source", "");
    result.output = {head.at("output"), count_in(head.at("output_bytes"))};
    for (const Json& excerpt : head.at("excerpts")) {
        result.excerpts.push_back({position_in(excerpt), excerpt.at("text")});
    }
    if (head.contains("speed_target")) result.speed_target = head.at("speed_target").get<double>();
    if (head.contains("exit_code")) result.exit_code = small_count_in(head.at("exit_code"), -1);
    return result;
}

}  // namespace

std::string stored_text(const Result& result) {
    const std::vector<Message> messages = messages_of(result);
    Json head{{"status", name_of(result.status)},
              {"exercise", result.exercise},
              {"file", result.file},
              {"output", result.output.text},
              {"output_bytes", result.output.total_bytes},
              {"excerpts", Json::array()},
              {"messages", messages.size()}};
    for (const auto& [where, text] : result.excerpts) {
        head["excerpts"].push_back({{"file", where.file}, {"line", where.line}, {"text", text}});
    }
    for (const CaseVerdict& one : result.cases) head["cases"].push_back(json_of(one));
    if (result.hidden_case) head["hidden_case"] = *result.hidden_case;
    if (!result.source.empty()) head["source"] = result.source;
    if (result.speed_target) head["speed_target"] = *result.speed_target;
    if (result.exit_code) head["exit_code"] = *result.exit_code;

    std::string text = text_of(head) + '\n';
    for (const Message& message : messages) text += encode(message) + '\n';
    return text;
}

std::optional<Result> read_stored(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    try {
        const Json head = Json::parse(lines.at(0));
        Result result = result_in(head);
        if (head.at("messages") != lines.size() - 1) return std::nullopt;
        for (std::size_t index = 1; index < lines.size(); ++index) {
            const std::optional<Message> message = decode(lines[index]);
            if (!message) return std::nullopt;
            std::visit(ResultBuilder{result}, *message);
        }
        return result;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

}  // namespace warpbook::report
