#include "harness/compare/explanation.hpp"

#include "harness/compare/naming.hpp"
#include "harness/rules/activity_facts.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

std::string capitalised(std::string sentence) {
    if (sentence.starts_with("the ")) sentence[0] = 'T';
    return sentence;
}

std::string bare_facts(const Comparison& comparison, const Census& census) {
    const std::size_t bad = census.wrong + census.unwritten;
    if (comparison.got.size == 1) {
        const auto [expected, got] = shown_apart(comparison.expected, comparison.got, 0);
        return capitalised(text(element_name(comparison.name, comparison.extent, 0), " should be ", expected,
                                census.unwritten > 0 && comparison.started_as_poison
                                    ? ", but it was never written"
                                    : ", but it is " + got,
                                "."));
    }
    const std::string facts = bad == comparison.got.size
                                  ? text("None of the ", bad, " elements of ", comparison.name, " is right")
                                  : text(bad, " of the ", comparison.got.size, " elements of ",
                                         comparison.name, bad == 1 ? " is" : " are", " wrong");
    if (census.unwritten == 0) return facts + ".";
    return text(facts, ", and ", census.unwritten, " of those ", census.unwritten == 1 ? "was" : "were",
                comparison.started_as ? " left unchanged." : " never written.");
}

report::Table examples(const Comparison& comparison, const Census& census) {
    report::Table table;
    const auto add_row = [&](const std::string& element, const auto& of_input, const std::string& expected,
                             const std::string& got) {
        auto& row = table.rows.emplace_back(1, element);
        // Inputs say nothing about an element that nobody wrote.
        if (census.wrong > 0) {
            for (const Comparison::Input& input : comparison.inputs) row.push_back(of_input(input));
        }
        row.insert(row.end(), {expected, got});
    };
    add_row(
        "element", [](const Comparison::Input& input) { return input.name; }, "expected", "got");
    for (const std::size_t index : census.first_bad) {
        auto [expected, got] = shown_apart(comparison.expected, comparison.got, index);
        if (comparison.cell(index) == Comparison::Cell::unwritten) {
            got = comparison.started_as ? text(got, " (unchanged)") : "never written";
        }
        const auto value = [&](const Comparison::Input& input) { return shown_element(input.values, index); };
        add_row(element_name(comparison.name, comparison.extent, index), value, expected, got);
    }
    return table;
}

Explanation best_explanation(const Evidence& evidence, Alternatives alternatives) {
    const std::string facts = bare_facts(evidence.comparison, evidence.census);
    // An in-out buffer that nobody touched can equal an alternative by chance.
    if (evidence.census.unwritten < evidence.comparison.got.size && !evidence.comparison.is_as_it_started()) {
        for (const Alternative& alternative : alternatives) {
            if (!evidence.comparison.matches_all(alternative.values)) continue;
            return {"Wrong result", text(facts, "\n", alternative.explanation)};
        }
    }
    if (auto gaps = explain_gaps(evidence)) return *gaps;
    if (auto pattern = explain_pattern(evidence)) {
        return {pattern->title, text(facts, "\n", pattern->message), pattern->where};
    }
    return {"Wrong result", facts};
}

}  // namespace

report::Finding explain(const Comparison& comparison, Alternatives alternatives,
                        const simulator::Activity* activity) {
    const Census census = comparison.census();
    const Explanation explanation = best_explanation({comparison, census, activity}, alternatives);
    report::Finding finding{
        .cause = report::Kind::wrong_result,
        .title = explanation.title,
        .where = explanation.where.line > 0 ? explanation.where : line_that_wrote(activity, comparison.name),
        .message = explanation.message};
    if (census.wrong + census.unwritten < comparison.got.size) finding.pictures.emplace_back(census.map);
    if (comparison.got.size > 1 || (census.wrong > 0 && !comparison.inputs.empty())) {
        finding.pictures.emplace_back(examples(comparison, census));
    }
    return finding;
}

}  // namespace warpbook::harness
