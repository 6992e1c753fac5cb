#include "toolchain/diagnostics.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "toolchain/assembler.hpp"
#include "toolchain/code.hpp"
#include "toolchain/compile_advice.hpp"
#include "toolchain/compilers.hpp"

namespace warpbook::toolchain {
namespace {

constexpr std::size_t longest_text = 400;

// Takes a number off the end of the text. Returns 0 if there is none.
int take_number(std::string_view& text) {
    const std::size_t start = text.find_last_not_of("0123456789") + 1;
    int number = 0;
    std::from_chars(text.data() + start, text.data() + text.size(), number);
    text = text.substr(0, start);
    return number;
}

// nvcc writes "FILE(LINE)", the host compiler "FILE:LINE:COLUMN". Anything else is a tool's name.
report::Position position_in(std::string_view place) {
    if (place.ends_with(')')) place.remove_suffix(1);
    int line = take_number(place);
    if (line == 0 || place.empty()) return {};
    const bool may_be_column = place.back() == ':';
    if (!may_be_column && place.back() != '(') return {};
    place.remove_suffix(1);
    if (std::string_view before = place; may_be_column) {
        if (const int earlier = take_number(before); earlier > 0 && before.ends_with(':')) {
            line = earlier;
            place = before.substr(0, before.size() - 1);
        }
    }
    return {std::string(place), line};
}

std::optional<Diagnostic> diagnostic_in(std::string_view line) {
    if (line.starts_with("ptxas ")) {
        const std::size_t colon = line.find(" : ");
        const std::string_view label = line.substr(0, colon);
        if (colon == nowhere || contains(line, "aborted due to errors")) return std::nullopt;
        if (!contains(label, "error") && !contains(label, "fatal")) return std::nullopt;
        return Diagnostic{.is_error = true, .text = std::string(line.substr(colon + 3))};
    }
    if (line.starts_with(' ')) return std::nullopt;
    std::size_t first = nowhere;
    for (const char* label : {": error", ": fatal error", ": catastrophic error", ": Error", ": warning"}) {
        first = std::min(first, line.find(label));
    }
    const std::size_t colon = first == nowhere ? nowhere : line.find(": ", first + 1);
    if (colon == nowhere) return std::nullopt;
    return Diagnostic{!line.substr(first).starts_with(": warning"), position_in(line.substr(0, first)),
                      std::string(line.substr(colon + 2, longest_text))};
}

// A message from inside a library's template ends with a trail of "... at line N of FILE".
void follow_trail(Diagnostic& diagnostic, std::string_view line) {
    constexpr std::string_view marker = " at line ";
    const std::size_t at = line.rfind(marker);
    const std::size_t of = line.find(" of ", at);
    if (at == nowhere || of == nowhere || !is_system_file(diagnostic.where.file)) return;
    std::string_view number = line.substr(0, of);
    const std::string_view file = trimmed(line.substr(of + 4));
    if (!is_system_file(file)) diagnostic.where = {std::string(file), take_number(number)};
}

// nvcc blames the next token for a missing semicolon, and that is usually on a later line.
std::optional<int> line_without_semicolon(const Diagnostic& error, const Source& source) {
    if (error.text != "expected a \";\"" || error.where.file != source.compiled_as()) return std::nullopt;
    const std::string code = code_of(source.text);
    const auto lines = split(code, '\n');
    for (int line = std::min(error.where.line, static_cast<int>(lines.size()) + 1) - 1; line > 0; --line) {
        const std::string_view text = trimmed(lines[line - 1]);
        if (text.empty()) continue;
        if (text.starts_with('#') || contains(";{},", text.substr(text.size() - 1))) break;
        return line;
    }
    return std::nullopt;
}

// By the compiler's words, of which the first that match count.
report::Cause cause_of(std::string_view error) {
    struct Known {
        std::string_view words;
        report::Cause cause;
    };
    static constexpr auto known = std::to_array<Known>({
        {"cannot overload", "compile-error/conflicting-declaration"},
        {"declaration is incompatible", "compile-error/conflicting-declaration"},
        {"redeclared", "compile-error/conflicting-declaration"},
        {"and later 'static'", "compile-error/conflicting-declaration"},
        {"linkage specification", "compile-error/conflicting-declaration"},
        {"be configured", "compile-error/launch-syntax"},
        {"__host__", "compile-error/host-or-device"},
        {"__global__", "compile-error/host-or-device"},
        {"device code", "compile-error/host-or-device"},
        {"variable length array", "compile-error/shared-array-size"},
        {"too much shared data", "compile-error/shared-array-size"},
        {"must have a constant value", "compile-error/not-a-constant"},
        {"too much global constant data", too_many_constants},
        {"overloaded function \"atomic", "compile-error/argument-type"},
        {"is incompatible with parameter", "compile-error/argument-type"},
        {"Unresolved extern function", "compile-error/link-undefined"},
        {"\" is undefined", "compile-error/undefined-name"},
        {"expected a", "compile-error/syntax"},
    });
    for (const Known& one : known) {
        if (contains(error, one.words)) return one.cause;
    }
    return "compile-error/other";
}

}  // namespace

std::vector<Diagnostic> parse_diagnostics(std::string_view log) {
    constexpr std::size_t most = 200;
    std::vector<Diagnostic> all;
    for (const std::string_view line : split(log, '\n')) {
        if (all.size() == most) break;
        if (std::optional<Diagnostic> diagnostic = diagnostic_in(line)) {
            all.push_back(std::move(*diagnostic));
        } else if (!all.empty() && (trimmed(line).starts_with("argument types are:") ||
                                    trimmed(line).starts_with("operand types are:"))) {
            all.back().text += "; " + std::string(trimmed(line).substr(0, longest_text));
        } else if (!all.empty()) {
            follow_trail(all.back(), line);
        }
    }
    std::vector<Diagnostic> distinct;
    for (Diagnostic& diagnostic : all) {
        if (std::ranges::count(distinct, diagnostic) == 0) distinct.push_back(std::move(diagnostic));
    }
    return distinct;
}

std::optional<report::Finding> compile_error_in(const std::vector<Diagnostic>& diagnostics,
                                                const Source& source) {
    constexpr std::size_t most_shown = 3;
    std::vector<Diagnostic> errors = diagnostics;
    std::erase_if(errors, [](const Diagnostic& diagnostic) { return !diagnostic.is_error; });
    if (errors.empty()) return std::nullopt;
    if (auto stray = find_stray_character(source)) return stray;

    report::Finding finding{
        .cause = cause_of(errors[0].text),
        .title = "Compile error",
        .where = errors[0].where.line > 0 ? errors[0].where : report::Position{source.name},
        .message = "nvcc says: " + errors[0].text};
    if (const std::optional<int> line = line_without_semicolon(errors[0], source)) {
        finding.message += "\nIt is probably missing from the end of line " + std::to_string(*line) + ".";
        finding.related.push_back({{source.name, *line}, "this line has no semicolon"});
    } else if (errors[0].where.file == source.compiled_as()) {
        const std::string advice = compile_advice(errors[0].text, code_of(source.text), errors[0].where.line);
        if (!advice.empty()) finding.message += "\n" + advice;
    }
    for (std::size_t index = 1; index < std::min(errors.size(), most_shown); ++index) {
        // A second message about the same line only puts the first in other words.
        if (errors[index].where.line > 0 && errors[index].where != errors[0].where)
            finding.related.push_back({errors[index].where, "also: " + errors[index].text});
    }
    if (errors.size() > 1) {
        finding.message += "\nThat is the first of " + counted(std::ssize(errors), "error") +
                           ". Mend it first, since the others often follow from it.";
    }
    return finding;
}

void add_warnings(report::Result& result, const std::vector<Diagnostic>& warnings, bool unexplained_failure) {
    for (const Diagnostic& warning : warnings) {
        if (warning.where.line == 0 || is_system_file(warning.where.file)) continue;
        if (!unexplained_failure || !contains(warning.text, "is used before its value is set")) {
            const auto blames_line = [&](const report::Finding& finding) {
                return finding.kind() == report::Kind::uninitialized && finding.where == warning.where;
            };
            if (std::ranges::none_of(result.findings, blames_line)) {
                const std::string advice = compile_advice(warning.text);
                result.remarks.push_back(
                    {warning.where, "nvcc warns: " + warning.text + (advice.empty() ? "" : ". ") + advice});
            }
            continue;
        }
        result.findings.insert(result.findings.begin(),
                               {.cause = "uninitialized/unset-variable",
                                .title = "Variable used before it is set",
                                .where = warning.where,
                                .message = "The result is wrong, and nvcc warns that " + warning.text +
                                           ". A local variable does not start at zero: it holds whatever was "
                                           "there before. Give it a value where it is declared."});
        unexplained_failure = false;
    }
}

}  // namespace warpbook::toolchain
