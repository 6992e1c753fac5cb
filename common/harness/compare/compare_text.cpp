#include "harness/compare/compare_text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "base/words.hpp"
#include "harness/text.hpp"

namespace warpbook::harness {
namespace {

constexpr std::string_view blanks = " \t\r\v\f";

// The lines that are not blank, one at a time.
class TextLines {
public:
    explicit TextLines(std::string_view all) : rest_(all) {}

    std::optional<std::string_view> next() {
        while (!rest_.empty()) {
            const std::string_view line = rest_.substr(0, rest_.find('\n'));
            rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
            ++number_;
            if (line.find_first_not_of(blanks) != std::string_view::npos)
                return line.substr(0, line.find_last_not_of(blanks) + 1);
        }
        return std::nullopt;
    }

    std::int64_t number() const { return number_; }

    std::int64_t count_rest() {
        std::int64_t count = 0;
        while (next()) ++count;
        return count;
    }

private:
    std::string_view rest_;
    std::int64_t number_ = 0;
};

// A number, a word, or one sign. So "sum=1.5," is four.
struct Token {
    std::string_view spelling{};
    std::optional<double> number{};
};

Token take_token(std::string_view& line) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    const auto is_letter = [](unsigned char byte) {
        return std::isalpha(byte) != 0 || byte == '_' || byte >= 0x80;
    };
    Token token;
    std::size_t size = std::ranges::find_if_not(line, is_letter) - line.begin();
    if (size == 0 && !line.empty()) {
        double value = 0;
        const char* start = line.data() + (line.starts_with('+') ? 1 : 0);
        const auto [end, error] = std::from_chars(start, line.data() + line.size(), value);
        if (error == std::errc() && std::isfinite(value)) token.number = value;
        size = token.number ? end - line.data() : 1;
    }
    token.spelling = line.substr(0, size);
    line.remove_prefix(size);
    return token;
}

double allowed_for(double expected, Closeness closeness) {
    return closeness.absolute + closeness.relative * std::abs(expected);
}

bool agrees(const Token& got, const Token& wanted, Closeness closeness) {
    if (wanted.spelling == "*") return !got.spelling.empty();
    if (got.spelling == wanted.spelling) return true;
    if (!got.number || !wanted.number) return false;
    // A double cannot tell long whole numbers apart.
    const auto is_whole = [](const Token& token) {
        return token.spelling.find_first_of(".eE+") == std::string_view::npos;
    };
    const double allowed = allowed_for(*wanted.number, closeness);
    if (allowed == 0 && std::abs(*wanted.number) >= 0x1p53 && is_whole(got) && is_whole(wanted)) return false;
    return std::abs(*got.number - *wanted.number) <= allowed;
}

// The part of a long line around `at`.
std::string quoted_line(std::string_view line, std::size_t at = 0) {
    constexpr std::size_t before = 30;
    constexpr std::size_t most = 70;
    const std::size_t start = line.size() > most && at > before ? at - before : 0;
    return text(start > 0 ? "..." : "", line.substr(start, most), line.size() > start + most ? "..." : "");
}

std::optional<report::Finding> compare_line(const std::string& place, std::string_view got_line,
                                            std::string_view wanted_line, Closeness closeness) {
    for (std::string_view got_rest = got_line, wanted_rest = wanted_line;
         !got_rest.empty() || !wanted_rest.empty();) {
        const Token got = take_token(got_rest);
        const Token wanted = take_token(wanted_rest);
        if (agrees(got, wanted, closeness)) continue;
        report::Finding finding{
            .cause = "wrong-result/output-text",
            .title = "Wrong result",
            .message = text(place, " differs:\n\n    expected  ",
                            quoted_line(wanted_line, wanted_line.size() - wanted_rest.size()),
                            "\n    got       ", quoted_line(got_line, got_line.size() - got_rest.size()))};
        if (got.number && wanted.number) {
            const double allowed = allowed_for(*wanted.number, closeness);
            finding.cause = "wrong-result/output-number";
            finding.message += text("\n\n", got.spelling.substr(0, 40), " should be ", wanted.spelling,
                                    allowed > 0 ? text(", give or take ", allowed, ".") : ".");
        }
        return finding;
    }
    return std::nullopt;
}

}  // namespace

std::optional<report::Finding> compare_text(const std::string& name, std::string_view got,
                                            std::string_view expected, Closeness closeness) {
    TextLines got_lines(got);
    TextLines wanted_lines(expected);
    for (std::int64_t compared = 0;; ++compared) {
        const std::optional<std::string_view> line = got_lines.next();
        const std::optional<std::string_view> wanted = wanted_lines.next();
        if (!line && !wanted) return std::nullopt;
        if (line && wanted) {
            if (auto finding =
                    compare_line(text("Line ", got_lines.number(), " of ", name), *line, *wanted, closeness))
                return finding;
            continue;
        }
        const std::string lines = counted(compared + (wanted ? 1 + wanted_lines.count_rest() : 0), "line");
        if (wanted && compared == 0) {
            return report::Finding{
                .cause = "wrong-result/nothing-written",
                .title = "Wrong result",
                .message = text("The program wrote nothing to ", name, ", which should have ", lines,
                                ". The first is:\n\n    ", quoted_line(*wanted))};
        }
        return report::Finding{
            .cause = "wrong-result/output-length",
            .title = "Wrong result",
            .message = text("There should be ", lines, " in ", name,
                            wanted ? ". The first that is missing is:" : ". The first that is too many is:",
                            "\n\n    ", quoted_line(wanted.value_or(line.value_or(""))))};
    }
}

}  // namespace warpbook::harness
