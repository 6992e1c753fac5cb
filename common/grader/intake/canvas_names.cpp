#include "grader/intake/canvas_names.hpp"

#include <algorithm>
#include <cctype>
#include <regex>

#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "grader/intake/class_list.hpp"

namespace warpbook::grader {
namespace {

std::int64_t attachment_in(const std::ssub_match& digits) {
    return digits.matched ? std::stoll(digits) : 0;
}

// Each way to take two numbers in it for the user's and the attachment's, from the left.
std::vector<Label> readings_of(const std::string& name) {
    static const std::regex rest(R"(_(LATE_|late_)?(\d+)_(?:(\d{1,18})_(.+)|((?:text|link)\.html)))");
    std::vector<Label> readings;
    for (std::size_t at = name.find('_'); at != nowhere; at = name.find('_', at + 1)) {
        std::smatch parts;
        if (!std::regex_match(name.begin() + static_cast<std::ptrdiff_t>(at), name.end(), parts, rest))
            continue;
        if (!readings.empty() && readings.back().late && at == readings.back().person.name.size() + 5)
            continue;
        readings.push_back({.owner = parts[2],
                            .person = {parts[2], name.substr(0, at)},
                            .late = parts[1].matched,
                            .attachment = attachment_in(parts[3]),
                            .file = parts.str(4) + parts.str(5)});
    }
    return readings;
}

// In team_1_4711_9001_x.cu the first number is too short for a user's. In ada_4711_9001_2027_x.cu it is not.
bool has_group_number_for_user(const Label& reading, const Label& next) {
    return next.late || (next.attachment > reading.attachment && next.owner.size() >= reading.owner.size() &&
                         (reading.owner.size() <= 2 || sounds_like_a_group(reading.person.name)));
}

}  // namespace

bool is_canvas_spelling(std::string_view start, std::string_view name) {
    const auto letters_of = [](std::string_view text) {
        std::string letters = folded(text);
        std::erase_if(letters, [](unsigned char byte) { return std::isalnum(byte) == 0; });
        std::ranges::sort(letters);  // The family name may come first or last.
        return letters;
    };
    return letters_of(start) == letters_of(name);
}

std::optional<Label> canvas_label(const std::string& name, const KnownNames& known) {
    static const std::regex anonymous(R"((LATE_)?anon_([A-Za-z0-9]+)_(?:(\d{1,18})_)?(.+))");
    if (std::smatch parts; std::regex_match(name, parts, anonymous)) {
        return Label{.owner = parts[2],
                     .person = {parts[2], "anonymous " + parts.str(2)},
                     .late = parts[1].matched,
                     .attachment = attachment_in(parts[3]),
                     .file = parts[4]};
    }
    const std::vector<Label> readings = readings_of(name);
    if (readings.empty()) return std::nullopt;
    for (const Label& reading : readings) {
        const auto [first, last] = known.equal_range(reading.owner);
        if (std::any_of(first, last, [&](const auto& entry) {
                return is_canvas_spelling(reading.person.name, entry.second);
            }))
            return reading;
    }

    std::size_t likeliest = 0;
    while (likeliest + 1 < readings.size() &&
           has_group_number_for_user(readings[likeliest], readings[likeliest + 1]))
        ++likeliest;
    std::vector<Label> possible;
    std::copy_if(readings.begin() + static_cast<std::ptrdiff_t>(likeliest), readings.end(),
                 std::back_inserter(possible),
                 [&](const Label& reading) { return known.contains(reading.owner); });
    if (possible.size() > 1) {
        throw Error("Nobody was graded, because " + name + " could be the work of the student " +
                    possible[0].owner + " or " + possible[1].owner +
                    ". Give Canvas's export of the groups with --roster.");
    }
    return possible.empty() ? readings[likeliest] : possible.front();
}

}  // namespace warpbook::grader
