#include "toolchain/assembler.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "base/strings.hpp"
#include "base/words.hpp"
#include "simulator/interface/settings.hpp"
#include "toolchain/code.hpp"
#include "toolchain/gpu.hpp"

namespace warpbook::toolchain {
namespace {

constexpr std::int64_t constant_memory_bytes = 64 << 10;

// Empty if the text does not have these words.
std::string_view text_after(std::string_view text, std::string_view words) {
    const std::size_t at = text.find(words);
    return at == nowhere ? "" : text.substr(at + words.size());
}

std::int64_t leading_number(std::string_view text, int base = 10) {
    std::int64_t number = 0;
    std::from_chars(text.data(), text.data() + text.size(), number, base);
    return number;
}

std::size_t calls_of_itself(const std::string& symbol, std::string_view object) {
    std::string_view body = text_after(object, " " + symbol + "(");
    body = body.substr(0, body.find("\n}"));
    std::size_t calls = 0;
    for (; !(body = text_after(body, symbol)).empty();) calls += body.starts_with(',') ? 1 : 0;
    return calls;
}

struct ConstantVariable {
    int line = 0;
    std::string name{};
    std::int64_t bytes = 0;  // 0 if unknown.
};

// PTX declares one as ".const .align 4 .b8 SYMBOL[BYTES]".
std::int64_t bytes_of_constant(const std::string& name, std::string_view ptx) {
    for (const std::string_view line : split(ptx, '\n')) {
        if (!line.starts_with('.') || !contains(line, ".const ")) continue;
        const std::string_view head = line.substr(0, line.find('['));
        if (head.ends_with(" " + name) || head.ends_with(std::to_string(name.size()) + name + "E"))
            return leading_number(text_after(line, "["));
    }
    return 0;
}

// The largest first.
std::vector<ConstantVariable> constant_variables(const Source& source, std::string_view ptx) {
    const std::string code = code_of(source.text);
    std::vector<ConstantVariable> variables;
    int number = 0;
    for (const std::string_view line : split(code, '\n')) {
        ++number;
        std::string_view head = text_after(line, "__constant__");
        head = trimmed(head.substr(0, head.find_first_of("[=;{")));
        const std::string name(std::find_if_not(head.rbegin(), head.rend(), is_in_name).base(), head.end());
        if (!name.empty()) variables.push_back({number, name, bytes_of_constant(name, ptx)});
    }
    std::ranges::stable_sort(variables, std::greater{}, &ConstantVariable::bytes);
    return variables;
}

}  // namespace

std::string resources_in(std::string_view log, std::string_view object) {
    std::string resources;
    std::string kernel;
    std::string function;
    std::int64_t kernel_frame = 0;
    bool is_older_card = false;  // Whose limits are not the answer's fault.
    for (const std::string_view line : split(log, '\n')) {
        if (const auto entry = text_after(line, "Compiling entry function '"); !entry.empty()) {
            kernel = entry.substr(0, entry.find('\''));
            is_older_card = leading_number(text_after(entry, "'sm_")) < simulated_architecture;
        } else if (is_older_card) {
            continue;
        } else if (const auto name = text_after(line, "Function properties for "); !name.empty()) {
            function = trimmed(name);
        } else if (contains(line, " bytes stack frame")) {
            const std::int64_t frame = leading_number(trimmed(line));
            if (function == kernel) {
                kernel_frame = frame;
            } else if (frame > 0) {
                resources += function + " 0 " + std::to_string(frame) + " " +
                             std::to_string(calls_of_itself(function, object)) + "\n";
            }
        } else if (const auto used = text_after(line, ": Used "); !used.empty() && !kernel.empty()) {
            resources += kernel + " " + std::to_string(leading_number(used)) + " " +
                         std::to_string(kernel_frame) + " 0\n";
        }
    }
    return resources;
}

std::string optimised_code_in(std::string_view object) {
    const std::string_view ptx = object.substr(std::min(object.find("\n.version "), object.size()));
    constexpr char separator = simulator::settings::code_separator;
    return separator + std::string(ptx.substr(0, ptx.find('\0'))) + separator;
}

std::string without_resource_lines(std::string_view log) {
    std::string rest;
    for (const std::string_view line : split(log, '\n')) {
        if (!line.starts_with("ptxas info") && !contains(line, " bytes stack frame"))
            rest.append(line) += '\n';
    }
    return rest;
}

void explain_constant_overflow(report::Finding& finding, const Source& source, std::string_view ptx) {
    const std::int64_t bytes = leading_number(text_after(finding.message, "(0x"), 16);
    finding.title = "Too much constant memory";
    finding.message =
        "The file's __constant__ variables take " + counted(bytes, "byte") +
        " together, but constant memory holds " + grouped(constant_memory_bytes) +
        ", so nvcc refuses the file.\nDeclare a large table __device__ instead of __constant__, "
        "or pass it to the kernel as a pointer to global memory.";
    const std::vector<ConstantVariable> variables = constant_variables(source, ptx);
    if (variables.empty()) return;
    finding.where = {source.compiled_as(), variables.front().line};
    constexpr std::size_t most_shown = 4;
    for (std::size_t index = 1; index < std::min(variables.size(), most_shown); ++index)
        finding.related.push_back({{source.compiled_as(), variables[index].line}, "this counts too"});
}

}  // namespace warpbook::toolchain
