#include "recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <map>
#include <optional>
#include <sstream>
#include <stdexcept>

namespace warpbook::simulator::conformance {
namespace {

constexpr size_t mismatches_shown = 4;

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    while (!text.empty()) {
        const size_t end = std::min(text.find(separator), text.size());
        if (end > 0) pieces.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return pieces;
}

std::string_view before(std::string_view text, std::string_view mark) {
    return text.substr(0, text.find(mark));
}

std::string_view after(std::string_view text, std::string_view mark) {
    const size_t at = text.find(mark);
    return at == std::string_view::npos ? std::string_view{} : text.substr(at + mark.size());
}

// A key is source text, which a formatter may space differently; so its spaces do not count.
std::string identity(std::string_view key) {
    std::string text{key};
    std::erase(text, ' ');
    return text;
}

struct Line {
    std::string_view key;
    std::string_view results;
    // The key's identity, and how many earlier lines have it too.
    std::pair<std::string, int> id;
};

std::vector<Line> parse(std::string_view text) {
    std::vector<Line> lines;
    std::map<std::string, int> seen;
    for (std::string_view line : split(text, '\n')) {
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (line.ends_with(" =")) line.remove_suffix(2);
        const std::string_view key = before(line, " = ");
        const std::string name = identity(key);
        lines.push_back({key, after(line, " = "), {name, seen[name]++}});
    }
    return lines;
}

std::optional<uint64_t> parse_hex(std::string_view text) {
    uint64_t bits = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), bits, 16);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return bits;
}

struct Format {
    std::string_view name;
    int width;
    int fraction;
    bool packed;

    uint64_t sign() const { return uint64_t{1} << (width - 1); }
    uint64_t magnitude(uint64_t bits) const { return bits & (sign() - 1); }
    uint64_t infinity() const { return sign() - (uint64_t{1} << fraction); }

    double value(uint64_t bits) const {
        const int bias = (1 << (width - fraction - 2)) - 1;
        const int exponent = std::max(static_cast<int>(magnitude(bits) >> fraction), 1);
        const uint64_t digits = magnitude(bits) - (static_cast<uint64_t>(exponent - 1) << fraction);
        const double size = std::ldexp(static_cast<double>(digits), exponent - bias - fraction);
        return (bits & sign()) != 0 ? -size : size;
    }
};

constexpr Format formats[] = {
    {"f16", 16, 10, false}, {"f16x2", 16, 10, true}, {"f32", 32, 23, false}, {"f64", 64, 52, false}};

// A mark such as "f32 ulp 2" or "f16 relative 2^-9.9".
class Tolerance {
public:
    explicit Tolerance(std::string_view mark) {
        const std::vector<std::string_view> words = split(mark, ' ');
        format_ = words.size() == 3 ? std::ranges::find(formats, words[0], &Format::name) : std::end(formats);
        if (format_ == std::end(formats) ||
            (words[1] != "ulp" && words[1] != "relative" && words[1] != "absolute")) {
            throw std::runtime_error(fmt::format("'{}' is not an error bound", mark));
        }
        measure_ = words[1];
        const std::string bound{words[2]};
        allowed_ = 2 * (bound.starts_with("2^") ? std::exp2(std::stod(bound.substr(2))) : std::stod(bound));
    }

    bool accepts(uint64_t expected, uint64_t got) const {
        if (!format_->packed) return accepts_one(expected, got);
        return accepts_one(expected & 0xffff, got & 0xffff) && accepts_one(expected >> 16, got >> 16);
    }

private:
    bool accepts_one(uint64_t expected, uint64_t got) const {
        if (got >> (format_->width - 1) > 1) return false;
        const auto [small, large] = std::minmax({format_->magnitude(expected), format_->magnitude(got)});
        if (small > format_->infinity()) return true;
        if (large >= format_->infinity() || large == 0) return expected == got;
        if (measure_ == "ulp") {
            const bool same_sign = ((expected ^ got) & format_->sign()) == 0;
            return same_sign && static_cast<double>(large - small) <= allowed_;
        }
        const double scale = measure_ == "relative" ? std::abs(format_->value(expected)) : 1;
        return std::abs(format_->value(expected) - format_->value(got)) <= allowed_ * scale;
    }

    const Format* format_ = nullptr;
    std::string_view measure_;
    double allowed_ = 0;
};

std::optional<std::string> compare_form(const Line& recorded, std::string_view results,
                                        std::string_view rows) {
    const std::vector<std::string_view> expected = split(recorded.results, ' ');
    const std::vector<std::string_view> got = split(results, ' ');
    const std::vector<std::string_view> operands = split(rows, ' ');
    if (got.size() != expected.size() || operands.size() != expected.size()) {
        return fmt::format("{}: expected {} results for {} rows of operands, got {} ({:.60})", recorded.key,
                           expected.size(), operands.size(), got.size(), results);
    }
    std::optional<Tolerance> tolerance;
    if (const std::string_view mark = after(recorded.key, " ~ "); !mark.empty()) tolerance.emplace(mark);

    size_t wrong = 0;
    std::string examples;
    for (size_t i = 0; i < expected.size(); ++i) {
        if (expected[i] == got[i]) continue;
        const std::optional<uint64_t> expected_bits = parse_hex(expected[i]), got_bits = parse_hex(got[i]);
        if (tolerance && expected_bits && got_bits && tolerance->accepts(*expected_bits, *got_bits)) continue;
        if (++wrong <= mismatches_shown) {
            examples +=
                fmt::format("\n    row {} ({}): expected {}, got {}", i, operands[i], expected[i], got[i]);
        }
    }
    if (wrong == 0) return std::nullopt;
    return fmt::format("{}: {} of {} differ{}", recorded.key, wrong, expected.size(), examples);
}

// Decimal results whose key ends in " ~ BOUND" may differ by that share of their size.
bool agree(const Line& recorded, std::string_view results) {
    const std::string bound{after(recorded.key, " ~ ")};
    if (bound.empty()) return results == recorded.results;
    const auto are_close = [share = std::stod(bound)](std::string_view expected, std::string_view got) {
        if (expected == got) return true;
        if (expected.find(',') != std::string_view::npos) return false;
        const double number = std::stod(std::string{expected});
        return std::abs(std::stod(std::string{got}) - number) <= share * std::abs(number);
    };
    return std::ranges::equal(split(recorded.results, ' '), split(results, ' '), are_close);
}

}  // namespace

std::vector<std::string> differences(std::string_view recording, std::string_view output) {
    const std::vector<Line> expected = parse(recording), got = parse(output);
    std::map<std::pair<std::string, int>, const Line*> unmatched;
    for (const Line& line : got) unmatched[line.id] = &line;

    std::vector<std::string> messages;
    std::map<std::string_view, std::string_view> operand_sets;
    std::vector<std::string_view> missing;
    const Line* previous = nullptr;
    for (const Line& recorded : expected) {
        if (recorded.key.starts_with("operands ")) operand_sets[after(recorded.key, " ")] = recorded.results;
        const auto match = unmatched.extract(recorded.id);
        if (match.empty()) {
            missing.push_back(recorded.key);
            continue;
        }
        const Line* line = match.mapped();
        if (previous != nullptr && line < previous) {
            messages.push_back(
                fmt::format("{}: expected after '{}', got before it", line->key, previous->key));
        }
        previous = line;

        if (const std::string_view set = before(after(recorded.key, " @ "), " "); !set.empty()) {
            if (auto message = compare_form(recorded, line->results, operand_sets[set])) {
                messages.push_back(std::move(*message));
            }
        } else if (!agree(recorded, line->results)) {
            messages.push_back(fmt::format("{}:\n    expected {:.200}\n    got      {:.200}", recorded.key,
                                           recorded.results, line->results));
        }
    }
    // A run that stops early misses every later line, and only the first of them says anything.
    if (!missing.empty()) {
        messages.push_back(fmt::format("{}: missing ({} missing in all)", missing.front(), missing.size()));
    }
    for (const Line& line : got) {
        if (unmatched.contains(line.id))
            messages.push_back(fmt::format("{}: not in the recording", line.key));
    }
    return messages;
}

std::string read_file(const std::filesystem::path& path) {
    const std::ifstream file(path);
    if (!file) throw std::runtime_error(fmt::format("cannot read {}", path.string()));
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
}

}  // namespace warpbook::simulator::conformance
