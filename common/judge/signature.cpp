#include "judge/signature.hpp"

#include <algorithm>
#include <cctype>

#include "base/strings.hpp"
#include "toolchain/code.hpp"

namespace warpbook::judge {
namespace {

// "scale" from "space::scale(float*, int)" or from "void scale(float*".
std::string name_before_parenthesis(std::string_view text) {
    text = trimmed(text.substr(0, text.find_first_of("([")));
    return std::string(text.substr(text.find_last_of(" *&:") + 1));
}

std::string name_at_fault(const toolchain::Mistake& mistake, const toolchain::Source& answer) {
    if (const auto* undefined = dynamic_cast<const toolchain::Undefined*>(&mistake)) {
        return name_before_parenthesis(undefined->symbol);
    }
    const auto lines = split(answer.text, '\n');
    const auto line = static_cast<std::size_t>(mistake.finding.where.line);
    const bool in_answer =
        mistake.finding.where.file == answer.compiled_as() && line >= 1 && line <= lines.size();
    return in_answer && mistake.finding.cause == "compile-error/conflicting-declaration"
               ? name_before_parenthesis(lines[line - 1])
               : "";
}

}  // namespace

report::Finding explain_signature(const toolchain::Mistake& mistake, const book::Exercise& exercise,
                                  const toolchain::Source& answer) {
    // An invisible character inside a name compiles, as another name.
    if (auto stray = toolchain::find_stray_character(answer)) return *stray;

    report::Finding finding = mistake.finding;
    if (finding.where.file.empty()) finding.where.file = answer.name;
    if (exercise.is_program || exercise.is_operator) {
        if (finding.cause == "compile-error/link-undefined" && !exercise.other_files.empty())
            finding.message += " The answer is made of " + exercise.name + ".cu, " +
                               joined(exercise.other_files, ", ") + " and the headers that they include.";
        return finding;
    }
    const std::string name = name_at_fault(mistake, answer);
    const std::optional<toolchain::Source> header = toolchain::try_read_source(exercise.declarations());
    const std::optional<toolchain::Mention> wanted =
        header && !name.empty() ? toolchain::find_function(*header, name) : std::nullopt;
    if (!header || !wanted) return finding;

    const std::string declaration = header->name + ":" + std::to_string(wanted->line) +
                                    " declares it:\n\n    " + replaced(wanted->text, "\n", "\n    ") +
                                    ";\n\n";
    if (const std::optional<toolchain::Mention> written = toolchain::find_function(answer, name)) {
        return {
            .cause = "compile-error/signature-changed",
            .title = "The signature of " + name + " has changed",
            .where = {answer.name, written->line},
            .message = "The check calls " + name + " as " + declaration +
                       "Define it with exactly those types, outside any namespace and not static or inline."};
    }
    return {.cause = "compile-error/function-missing",
            .title = "The function " + name + " is missing",
            .where = {answer.name},
            .message = "The check calls " + name + " as " + declaration + "This file does not define it."};
}

}  // namespace warpbook::judge
