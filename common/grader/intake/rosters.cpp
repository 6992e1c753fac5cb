#include "grader/intake/rosters.hpp"

#include <array>
#include <cstdlib>
#include <regex>

#include "base/encoding.hpp"
#include "base/strings.hpp"

namespace warpbook::grader {
namespace {

constexpr std::size_t longest_line = 1000;
constexpr std::size_t window_bytes = 1 << 20;

// The start of each line, as UTF-8. With every earlier attempt's output, a roster can be too large to hold.
void for_each_line(const Entry& file, const std::function<void(std::string_view)>& take) {
    std::string waiting;
    const auto take_lines = [&](std::size_t bytes) {
        const std::string text = decode_text(waiting.substr(0, bytes)).value_or(Decoded{}).text;
        for (const std::string_view line : split(text, '\n')) take(line.substr(0, longest_line));
        waiting.erase(0, bytes);
    };
    file.read([&](std::string_view bytes) {
        waiting += bytes;
        if (waiting.size() < window_bytes) return;
        take_lines(waiting.rfind('\n') + 1);
        if (waiting.size() >= window_bytes) waiting.resize(longest_line);
    });
    take_lines(waiting.size());
}

std::string utf8_of(unsigned long code) {
    const std::array<char, 8> bytes{'\xFF',
                                    '\xFE',
                                    0,
                                    0,
                                    static_cast<char>(code),
                                    static_cast<char>(code >> 8),
                                    static_cast<char>(code >> 16),
                                    0};
    return decode_text({bytes.data(), bytes.size()}).value_or(Decoded{"?"}).text;
}

// A YAML scalar that fits on one line.
std::string scalar_in(std::string_view text) {
    if (text.starts_with("! ")) text.remove_prefix(2);
    if (text == "~" || text == "null") return "";
    if (text.size() < 2 || text.front() != text.back()) return std::string(text);
    const std::string inside(text.substr(1, text.size() - 2));
    if (text.front() == '\'') return replaced(inside, "''", "'");
    if (text.front() != '"') return std::string(text);

    std::string value;
    for (std::size_t at = 0; at < inside.size(); ++at) {
        const bool escaped = inside[at] == '\\' && at + 1 < inside.size();
        const char letter = inside[escaped ? ++at : at];
        const std::size_t digits = !escaped        ? 0
                                   : letter == 'x' ? 2
                                   : letter == 'u' ? 4
                                   : letter == 'U' ? 8
                                                   : 0;
        value += digits == 0 ? std::string(1, letter)
                             : utf8_of(std::strtoul(inside.substr(at + 1, digits).c_str(), nullptr, 16));
        at += digits;
    }
    return value;
}

// Gradescope writes the file with Ruby's YAML, in block style. Only a submission's own fields count: the same
// keys come again, further indented, in its history, and students' output can hold anything.
class RosterReader {
public:
    void take(std::string_view line) {
        const std::size_t indent = line.find_first_not_of(" -");
        if (indent == nowhere || line[indent] == '#') return;
        const std::size_t colon = line.find(':', indent + 1);
        if (colon == nowhere) return;
        const std::size_t start = line[indent] == ':' ? indent + 1 : indent;
        const std::string key = scalar_in(line.substr(start, colon - start));
        const std::string value = scalar_in(trimmed(line.substr(colon + 1)));
        if (indent == 0) {
            current_ = &submissions[key];
            field_indent_ = 0;
            in_submitters_ = false;
        } else if (current_ != nullptr && (field_indent_ == 0 || indent == field_indent_)) {
            field_indent_ = indent;
            in_submitters_ = key == "submitters";
            if (key == "created_at") current_->created_at = read_timestamp(value);
        } else if (in_submitters_) {
            if (line.find('-') < indent || current_->people.empty()) current_->people.emplace_back();
            Person& person = current_->people.back();
            if (key == "name") person.name = value;
            if (!value.empty() && (key == "sid" || (key == "email" && person.id.empty()))) person.id = value;
        }
    }

    std::map<std::string, Submission> submissions;

private:
    Submission* current_ = nullptr;
    std::size_t field_indent_ = 0;
    bool in_submitters_ = false;
};

}  // namespace

Timestamp read_timestamp(const std::string& text) {
    using namespace std::chrono;
    static const std::regex pattern(
        R"((\d{4})-(\d\d)-(\d\d)[-T ](\d\d)[-:](\d\d)[-:](\d\d)(?:\.\d+)? ?(?:Z|UTC|([-+])(\d\d):?(\d\d))?)");
    std::smatch parts;
    if (!std::regex_match(text, parts, pattern)) return std::nullopt;
    const auto number = [&](int part) { return parts[part].matched ? std::stoi(parts[part]) : 0; };
    const year_month_day date = year(number(1)) / number(2) / number(3);
    if (!date.ok()) return std::nullopt;
    const minutes zone = (parts[7] == "-" ? -1 : 1) * (hours(number(8)) + minutes(number(9)));
    return sys_days(date) + hours(number(4)) + minutes(number(5)) + seconds(number(6)) - zone;
}

std::optional<Person> read_receipt(const Entry& receipt) {
    static const std::regex pattern(R"([^:]+:\s*(.*\S)\s*\(([^()]+)\))");
    std::optional<Person> person;
    for_each_line(receipt, [&](std::string_view line) {
        const std::string text(trimmed(line));
        std::smatch parts;
        // "Name" is in the site's language, so the line is known by its user name, which the file's name has
        // too.
        if (!person && std::regex_match(text, parts, pattern) &&
            contains(receipt.path.back(), "_" + parts.str(2) + "_")) {
            person = {parts[2], parts[1]};
        }
    });
    return person;
}

std::map<std::string, Submission> read_gradescope_roster(const Entry& metadata) {
    RosterReader reader;
    for_each_line(metadata, [&](std::string_view line) { reader.take(line); });
    return std::move(reader.submissions);
}

}  // namespace warpbook::grader
