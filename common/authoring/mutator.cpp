#include "authoring/mutator.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <optional>
#include <string_view>

#include "base/strings.hpp"
#include "toolchain/code.hpp"

namespace warpbook::authoring {
namespace {

using Words = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Words words) {
    return std::ranges::count(words, word) > 0;
}

struct Token {
    std::string_view text{};
    std::size_t begin = 0;

    std::size_t end() const { return begin + text.size(); }
};

std::size_t token_length(std::string_view rest) {
    const bool is_number = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
    const auto continues = [&](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || (is_number && (letter == '.' || letter == '\''));
    };
    if (continues(rest[0])) return std::ranges::find_if_not(rest, continues) - rest.begin();
    constexpr std::array long_symbols{"<<<", ">>>", "<<=", ">>=", "<=>", "<<", ">>", "<=", ">=", "==",
                                      "!=",  "->",  "++",  "--",  "+=",  "-=", "::", "&&", "||"};
    for (const std::string_view symbol : long_symbols) {
        if (rest.starts_with(symbol)) return symbol.size();
    }
    return 1;
}

// Leaves out what never runs: the preprocessor's lines and static assertions.
std::vector<Token> tokens_of(std::string_view code) {
    std::vector<Token> tokens;
    for (std::size_t at = 0; (at = code.find_first_not_of(" \t\r\n", at)) != nowhere;) {
        const Token token{code.substr(at, token_length(code.substr(at))), at};
        if (token.text == "#" || token.text == "static_assert") {
            at = code.find(token.text == "#" ? '\n' : ';', at);
        } else {
            tokens.push_back(token);
            at = token.end();
        }
    }
    return tokens;
}

struct Edit {
    Operator made_by{};
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string replacement{};
};

// Each operator looks at one token, and says what it would change there.
class MutationSites {
public:
    explicit MutationSites(std::string_view code) : tokens_(tokens_of(code)) {}

    std::vector<Edit> edits() const {
        std::vector<Edit> found;
        for (int at = 0; at < std::ssize(tokens_); ++at) {
            for (const auto& edit : {drop_wait(at), drop_choice(at), drop_clamp(at), swap_axis(at),
                                     move_boundary(at), subtract_one(at), start_late(at)}) {
                if (edit) found.push_back(*edit);
            }
            for (const Edit& edit : drop_tests(at)) found.push_back(edit);
        }
        return found;
    }

private:
    std::string_view text(int at) const {
        return at >= 0 && at < std::ssize(tokens_) ? tokens_[at].text : "";
    }

    // The nearest of `stops` in that direction outside any brackets, or else the enclosing bracket.
    int find(int at, int step, Words stops) const {
        for (int depth = 0; !text(at).empty(); at += step) {
            if (depth == 0 && is_among(text(at), stops)) break;
            if (is_among(text(at), {"(", "[", "{"})) depth += step;
            if (is_among(text(at), {")", "]", "}"})) depth -= step;
            if (depth < 0) break;
        }
        return at;
    }

    Edit replace(Operator made_by, int first, int last, std::string replacement) const {
        return {made_by, tokens_.at(first).begin, tokens_.at(last).end(), std::move(replacement)};
    }

    std::optional<Edit> drop_wait(int at) const {
        const std::string_view name = text(at);
        const bool waits = name.starts_with("__sync") || name.starts_with("__threadfence") ||
                           name.ends_with("Synchronize") ||
                           is_among(name, {"cudaStreamWaitEvent", "__pipeline_wait_prior", "proxy_fence",
                                           "wait_for_stores"});
        if (!waits || text(at + 1) != "(") return std::nullopt;
        return replace(Operator::drop_wait, at, find(at + 2, 1, {}),
                       name.starts_with("cuda") ? "cudaSuccess" : "");
    }

    // Each test of an `if` by itself. Without its only one, a way out is never taken and any other statement
    // always runs.
    std::vector<Edit> drop_tests(int at) const {
        if (text(at) != "if" || text(at + 1) != "(") return {};
        const int close = find(at + 2, 1, {});
        const bool leaves = is_among(text(close + (text(close + 1) == "{" ? 2 : 1)),
                                     {"return", "break", "continue", "throw", "mexErrMsgIdAndTxt"});
        std::vector<Edit> edits;
        const int start = text(find(at + 2, 1, {";"})) == ";" ? find(at + 2, 1, {";"}) + 1 : at + 2;
        for (int first = start; first < close;) {
            const int end = find(first, 1, {"&&", "||"});
            const std::string_view joint = text(end < close ? end : first - 1);
            const bool holds = joint == "&&" || (joint != "||" && !leaves);
            edits.push_back(replace(Operator::drop_guard, first, end - 1, holds ? "true" : "false"));
            first = end + 1;
        }
        return edits;
    }

    std::optional<Edit> drop_clamp(int at) const {
        if (!is_among(text(at), {"min", "max"}) || text(at + 1) != "(") return std::nullopt;
        const int comma = find(at + 2, 1, {","});
        if (text(comma) != ",") return std::nullopt;
        std::string kept = "(";
        for (int part = at + 2; part < comma; ++part) {
            if (part > at + 2 && tokens_[part - 1].end() < tokens_[part].begin) kept += ' ';
            kept += text(part);
        }
        return replace(Operator::drop_guard, text(at - 1) == "::" ? at - 2 : at, find(comma, 1, {}),
                       kept + ")");
    }

    std::optional<Edit> drop_choice(int at) const {
        if (text(at) != "?") return std::nullopt;
        const int before = find(at - 1, -1, {"=", "+=", "-=", ",", ":", ";", "return"});
        return replace(Operator::drop_guard, before + 1, at - 1, "true");
    }

    bool has_member(std::string_view name) const {
        return std::ranges::adjacent_find(tokens_, [&](const Token& dot, const Token& member) {
                   return dot.text == "." && member.text == name;
               }) != tokens_.end();
    }

    std::optional<Edit> swap_axis(int at) const {
        if (text(at - 1) != "." || !is_among(text(at), {"x", "y"})) return std::nullopt;
        const std::string other = text(at) == "x" ? "y" : "x";
        if (!has_member(other)) return std::nullopt;
        return replace(Operator::swap_axis, at, at, other);
    }

    std::optional<Edit> move_boundary(int at) const {
        const Token& token = tokens_[at];
        if (!is_among(token.text, {"<", "<=", ">", ">="}) || text(at - 1).empty() || text(at + 1).empty() ||
            tokens_[at - 1].end() == token.begin || tokens_[at + 1].begin == token.end())
            return std::nullopt;
        return replace(Operator::move_boundary, at, at,
                       token.text[0] + std::string(token.text.size() == 1 ? "=" : ""));
    }

    // Downwards, since one more would mostly just add an idle block to a grid.
    std::optional<Edit> subtract_one(int at) const {
        if (text(at) != "1" || !is_among(text(at - 1), {"+", "-"})) return std::nullopt;
        return replace(Operator::off_by_one, at, at, text(at - 1) == "+" ? "0" : "2");
    }

    std::optional<Edit> start_late(int at) const {
        if (text(at) != "for") return std::nullopt;
        const int equals = find(at + 2, 1, {"=", ";"});
        if (text(equals) != "=" || !is_among(text(equals - 2), {"int", "unsigned", "size_t", "mwIndex"}))
            return std::nullopt;
        const std::size_t end = tokens_.at(find(equals, 1, {";", ","})).begin;
        return Edit{Operator::off_by_one, end, end, " + 1"};
    }

    std::vector<Token> tokens_;
};

std::string change_of(const std::string& code, const Edit& edit) {
    const std::size_t line_begin = code.rfind('\n', edit.begin) + 1;
    const std::size_t line_end = std::min(code.find('\n', edit.end), code.size());
    std::string change = code.substr(line_begin, edit.begin - line_begin);
    if (edit.end > edit.begin) change += "[-" + code.substr(edit.begin, edit.end - edit.begin) + "-]";
    if (!edit.replacement.empty()) change += "{+" + edit.replacement + "+}";
    change += code.substr(edit.end, line_end - edit.end);

    std::ranges::replace_if(
        change, [](unsigned char letter) { return std::isspace(letter) != 0; }, ' ');
    const auto both_spaces = [](char left, char right) { return left == ' ' && right == ' '; };
    change.erase(std::unique(change.begin(), change.end(), both_spaces), change.end());
    return std::string(trimmed(change));
}

}  // namespace

std::vector<Mutant> mutants_of(const std::string& source) {
    const std::string code = toolchain::code_of(source);
    std::vector<Mutant> mutants;
    std::map<std::string, int> seen;
    for (const Edit& edit : MutationSites(code).edits()) {
        std::string change = change_of(code, edit);
        if (const int times = ++seen[change]; times > 1) change += " (" + std::to_string(times) + ")";
        const int line = 1 + std::ranges::count(std::string_view(code).substr(0, edit.begin), '\n');
        mutants.push_back({edit.made_by, line, change,
                           source.substr(0, edit.begin) + edit.replacement + source.substr(edit.end)});
    }
    return mutants;
}

std::vector<Mutant> sample_of(const std::vector<Mutant>& mutants, std::size_t most) {
    std::vector<Mutant> sample;
    for (const Mutant& mutant : mutants) {
        const std::string digest = digest_of(mutant.change);
        const std::size_t ahead = std::ranges::count_if(mutants, [&](const Mutant& other) {
            return other.made_by == mutant.made_by && digest_of(other.change) < digest;
        });
        if (mutant.made_by == Operator::drop_wait || ahead < most) sample.push_back(mutant);
    }
    return sample;
}

}  // namespace warpbook::authoring
