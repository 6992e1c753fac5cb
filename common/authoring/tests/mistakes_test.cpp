// docs/mistakes.md is true: its links lead somewhere, its messages are the runtime's, and its examples go
// wrong as it says. All the examples are one program, so that nvcc runs once.
#include <doctest/doctest.h>

#include <algorithm>
#include <cctype>
#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "base/installation.hpp"
#include "base/process.hpp"
#include "base/strings.hpp"
#include "report/document/mistakes.hpp"

namespace {

using namespace warpbook;
namespace fs = std::filesystem;

const fs::path page_path = installation().source_root / "docs/mistakes.md";

std::string text_of(const fs::path& path) {
    return read_file(path).value_or("");
}

// As GitHub makes it from a heading.
std::string anchor_of(std::string_view heading) {
    std::string anchor;
    for (const unsigned char letter : trimmed(heading.substr(heading.find(' ')))) {
        if (letter == ' ' || letter == '-') anchor += '-';
        if (std::isalnum(letter) != 0 || letter == '_') anchor += static_cast<char>(std::tolower(letter));
    }
    return anchor;
}

std::set<std::string> anchors_in(const fs::path& path) {
    const std::string text = text_of(path);
    std::set<std::string> anchors;
    for (const std::string_view line : split(text, '\n')) {
        if (line.starts_with("## ") || line.starts_with("### ")) anchors.insert(anchor_of(line));
    }
    return anchors;
}

// A code block, with the comment on the line before it.
struct Block {
    std::string anchor;
    std::string claim;  // "draws race"
    std::vector<std::string> lines{};

    // One side of a diff.
    std::string without(char sign) const {
        std::string code;
        for (const std::string& line : lines) {
            if (!line.starts_with(sign)) code += line.substr(1) + '\n';
        }
        return code;
    }
};

std::vector<Block> blocks_of(const std::string& page) {
    std::vector<Block> blocks;
    std::string anchor;
    std::string claim;
    bool is_inside = false;
    for (const std::string_view line : split(page, '\n')) {
        if (line.starts_with("```")) {
            is_inside = !is_inside;
            if (is_inside) blocks.push_back({anchor, std::exchange(claim, {})});
        } else if (is_inside) {
            blocks.back().lines.emplace_back(line);
        } else if (line.starts_with("##")) {
            anchor = anchor_of(line);
        } else if (line.starts_with("<!-- ")) {
            claim = line.substr(5, line.size() - 9);
        }
    }
    return blocks;
}

struct Message {
    std::string name;
    std::string text;
};

// From the rows that begin: | `text` | `cudaErrorName` |
std::vector<Message> messages_of(const std::string& page) {
    std::vector<Message> messages;
    for (const std::string_view line : split(page, '\n')) {
        const auto parts = split(line, '`');
        if (parts.size() > 4 && parts[0] == "| " && parts[3].starts_with("cudaError"))
            messages.push_back({std::string(parts[3]), std::string(parts[1])});
    }
    return messages;
}

// The page's own `main`, whose `example` runs the one that the variable EXAMPLE names.
std::string program_of(const std::string& page) {
    std::string program = "#include <cassert>\n#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n";
    std::string choices;
    std::string frame;
    const auto add = [&](const std::string& name, const std::string& code) {
        program += "namespace " + name + " {\n" + code + "}\n";
        choices += "if (!strcmp(getenv(\"EXAMPLE\"), \"" + name + "\")) " + name + "::example(data);\n";
    };
    int number = 0;
    for (const Block& block : blocks_of(page)) {
        if (block.claim == "frame") {
            frame = joined(block.lines, "\n");
            continue;
        }
        add("wrong_" + std::to_string(++number), block.without('+'));
        add("fixed_" + std::to_string(number), block.without('-'));
    }
    std::string prints;
    for (const Message& message : messages_of(page))
        prints += "printf(\"" + message.name + " <%s>\\n\", cudaGetErrorString(" + message.name + "));\n";
    add("messages", "void example(float*) {\n" + prints + "}\n");
    return program + "void example(float* data) {\n" + choices + "}\n" + frame + '\n';
}

struct Verdict {
    int exit_code;
    std::string text;
    std::string kind;
    std::string cause;
};

class Program {
public:
    explicit Program(const std::string& source) { write_file(folder_.path() / "page.cu", source); }

    Verdict run(const std::string& example, const std::string& seconds = "60") const {
        const auto outcome = run_process({.arguments = {installation().command(), "run", "page.cu", "--json",
                                                        "run.json", "--time-limit", seconds},
                                          .environment = {{"EXAMPLE", example}},
                                          .folder = folder_.path()});
        const auto findings = nlohmann::json::parse(text_of(folder_.path() / "run.json")).at("findings");
        if (findings.empty()) return {outcome.exit_code, outcome.output.text, "", ""};
        return {outcome.exit_code, outcome.output.text, findings[0].at("kind"), findings[0].at("cause")};
    }

private:
    ScratchFolder folder_;
};

// It ran in another folder, so the path must be whole.
bool points_to(const Verdict& verdict, const std::string& anchor) {
    return contains(verdict.text, page_path.lexically_normal().string() + "#" + anchor + "\n");
}

}  // namespace

TEST_CASE("every section that a verdict can point to is there") {
    const auto anchors = anchors_in(page_path);
    for (const report::MistakeSection& section : report::mistake_sections()) {
        const std::string anchor(section.anchor);
        CHECK_MESSAGE(anchors.contains(anchor), anchor);
    }
}

TEST_CASE("every link leads to a file, and to a section of it") {
    const std::string page = text_of(page_path);
    int links = 0;
    for (std::size_t at = page.find("]("); at != nowhere; at = page.find("](", at + 1), ++links) {
        const std::string link = page.substr(at + 2, page.find(')', at) - at - 2);
        const std::size_t hash = link.find('#');
        const fs::path file = hash == 0 ? page_path : page_path.parent_path() / link.substr(0, hash);
        CHECK_MESSAGE(fs::exists(file), link);
        if (hash != nowhere) CHECK_MESSAGE(anchors_in(file).contains(link.substr(hash + 1)), link);
    }
    CHECK(links > 50);
}

TEST_CASE("the messages are the runtime's, and each example goes wrong as claimed until it is fixed") {
    const std::string page = text_of(page_path);
    const Program program(program_of(page));

    const std::string printed = program.run("messages").text;

    REQUIRE(messages_of(page).size() > 20);
    for (const Message& message : messages_of(page))
        REQUIRE_MESSAGE(contains(printed, message.name + " <" + message.text + ">"), message.name, "\n",
                        printed);

    int number = 0;
    for (const Block& block : blocks_of(page)) {
        if (block.claim == "frame") continue;
        const Verdict wrong =
            program.run("wrong_" + std::to_string(++number), block.claim == "hangs" ? "1" : "60");
        const Verdict fixed = program.run("fixed_" + std::to_string(number));
        INFO(block.anchor, "\n", wrong.text, "\n", fixed.text);
        CHECK(fixed.exit_code == 0);
        if (block.claim == "fails its test") {
            CHECK(wrong.kind == "assert");
        } else {
            CHECK((block.claim == "hangs" ? "draws timeout" : block.claim) == "draws " + wrong.kind);
            CHECK(points_to(wrong, block.anchor));
        }
    }
    CHECK(number > 15);
}

TEST_CASE("each cause that has no example goes wrong too") {
    const std::string page = text_of(page_path);
    const std::string source =
        text_of(installation().source_root / "common/authoring/tests/mistake_causes.cu");
    const Program program(source);
    const std::regex entry(R"entry(// "(.*)" (draws|says) (.*)\nCAUSE\((\w+)\))entry");
    int causes = 0;
    for (std::sregex_iterator at(source.begin(), source.end(), entry), end; at != end; ++at, ++causes) {
        const std::string claim = at->str(3);
        const Verdict verdict = program.run(at->str(4), claim.starts_with("timeout") ? "1" : "60");
        INFO(at->str(), "\n", verdict.text);
        CHECK(contains(page, at->str(1)));
        CHECK((at->str(2) == "draws" ? verdict.cause.starts_with(claim) : contains(verdict.text, claim)));
    }
    CHECK(causes > 50);
}

TEST_CASE("a compile error points to the page only if the page has it") {
    const Verdict known = Program("__global__ void k() {}\nint main() { k(); }\n").run("");
    CHECK(points_to(known, "compile-errors"));
    CHECK(contains(known.text, "a __global__ function call must be configured"));
    CHECK_FALSE(report::mistake_anchor("compile-error/syntax"));
}
