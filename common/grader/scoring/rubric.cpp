#include "grader/scoring/rubric.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <regex>
#include <sstream>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"
#include "base/unicode.hpp"
#include "grader/scoring/score.hpp"
#include "grader/user_file.hpp"
#include "judge/checks.hpp"

namespace warpbook::grader {
namespace {

using book::Exercise;

constexpr int largest_mebibytes = 1;
constexpr double most_points = 1e6;

using Keys = std::vector<std::string>;

const Keys top_names{"title", "seed", "scale",   "points",   "partial",
                     "speed", "late", "weights", "override", "comment"};

// What people write that is not TOML, and how to say it.
std::string remedy_for(std::string_view line) {
    const std::string_view key = line.substr(0, line.find('='));
    const std::string_view value = line.substr(key.size());
    const auto has = contains;
    if (has(line, "“") || has(line, "”")) return "Use plain quotes (\"), not curly ones.";
    if (has(line, "‘") || has(line, "’") || has(line, "„")) return "Use plain quotes (\"), not curly ones.";
    if (has(line, "＝") || has(line, "［") || has(line, "\u3000"))
        return "The line has a full-width character; use a plain one.";
    if (has(line, "\u00A0")) return "The line has a no-break space; use a plain one.";
    if (has(key, "/") && !has(key, "\"")) return "Put the name in quotes, as in \"03/ragged_tail\" = 2.";
    if (trimmed(key) == "due") return "Write the time in quotes, as in due = \"2027-03-01 17:00\".";
    if (has(value, "\"") || has(value, "{")) return "";
    if (has(value, ",")) return "Write a decimal point, as in 0.5.";
    return value.empty() ? "" : "Text goes in quotes, as in \"50%\".";
}

class Reader {
public:
    Reader(Rubric& rubric, const book::Book& book) : rubric_(rubric), book_(book) {}

    void read(const Keys& only) {
        const toml::table all = parse();
        allow_only(all, top_names);
        if (const toml::node* title = all.get("title")) rubric_.title = text_in(*title);
        if (const toml::node* seed = all.get("seed")) {
            rubric_.seed = text_in(*seed);
            if (rubric_.seed.empty())
                refuse(*seed, "Write some text here, or remove the line to get a private seed.");
        }
        if (const toml::node* scale = all.get("scale")) rubric_.scale = flag_in(*scale);

        const toml::table* points = section(all, "points");
        if (points != nullptr && points->empty()) refuse(*points, "No exercise is listed under this.");
        for (const Exercise& exercise : book_.exercises) {
            const toml::node* worth = points != nullptr ? entry_for(exercise, *points) : nullptr;
            if (points == nullptr || worth != nullptr)
                rubric_.items.push_back({exercise, worth != nullptr ? points_in(*worth) : 1});
        }
        if (const toml::table* partial = section(all, "partial")) read_partial(*partial);
        if (const toml::table* speed = section(all, "speed")) read_speed(*speed);
        if (const toml::table* late = section(all, "late")) read_lateness(*late);
        if (const toml::table* weights = section(all, "weights")) read_weights(*weights);
        if (const toml::table* overrides = section(all, "override")) read_overrides(*overrides);
        if (const toml::table* comments = section(all, "comment")) read_comments(*comments);
        narrow_to(only);
    }

private:
    [[noreturn]] void refuse(std::size_t line, std::string_view message) const {
        throw Error(fmt::format("{}:{}: {}\n    {}", shown(rubric_.file), line, trimmed(message),
                                line_at(line).substr(0, 200)));
    }

    [[noreturn]] void refuse(const toml::node& node, std::string_view message) const {
        refuse(node.source().begin.line, message);
    }

    std::string_view line_at(std::size_t line) const {
        const auto lines = split(rubric_.text, '\n');
        return line >= 1 && line <= lines.size() ? trimmed(lines[line - 1]) : "";
    }

    toml::table parse() const {
        try {
            return toml::parse(rubric_.text);
        } catch (const toml::parse_error& error) {
            const std::size_t line = error.source().begin.line;
            const bool repeats = contains(error.description(), "redefine");
            refuse(line, fmt::format("This is not TOML. {}. {}", error.description(),
                                     repeats ? "" : remedy_for(line_at(line))));
        }
    }

    // Such a setting belongs to the last section above it, which nobody means.
    void refuse_if_misplaced(const toml::key& key, const toml::node& node) const {
        if (std::ranges::count(top_names, key.str()) > 0)
            refuse(node, fmt::format("`{}` must stand above the first [section].", key.str()));
    }

    void allow_only(const toml::table& table, const Keys& names) const {
        for (const auto& [key, node] : table) {
            if (std::ranges::count(names, key.str()) > 0) continue;
            refuse_if_misplaced(key, node);
            refuse(node,
                   fmt::format("`{}` is not known here. These are: {}.", key.str(), joined(names, ", ")));
        }
    }

    const toml::table* section(const toml::table& table, std::string_view name) const {
        const toml::node* node = table.get(name);
        if (node != nullptr && !node->is_table())
            refuse(*node, fmt::format("`{}` must be a section, with a line for each entry.", name));
        return node != nullptr ? node->as_table() : nullptr;
    }

    std::string text_in(const toml::node& node) const {
        if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
        const auto* text = node.as_string();
        if (text == nullptr || text->get().find('\0') != nowhere)
            refuse(node, "This must be a text in quotes.");
        return text->get();
    }

    bool flag_in(const toml::node& node) const {
        if (!node.is_boolean()) refuse(node, "This must be true or false.");
        return node.value_or(false);
    }

    double points_in(const toml::node& node) const {
        const double points = node.is_number() ? node.value_or(-1.0) : -1;
        if (!(points >= 0 && points <= most_points))
            refuse(node, "Points must be a number from 0 to 1,000,000, without quotes.");
        return points;
    }

    // 0.5 or "50%".
    double part_in(const toml::node& node, double most = 1) const {
        static const std::regex form(R"((\d{1,6}(?:[.,]\d{1,12})?|\.\d{1,12}) *(%?))");
        double part = node.is_number() ? node.value_or(-1.0) : -1;
        const std::string text(trimmed(normalised(node.value_or(std::string()).substr(0, 64))));
        std::smatch parts;
        const bool is_percentage = std::regex_match(text, parts, form) && parts.length(2) > 0;
        if (!parts.empty()) part = std::stod(replaced(parts[1], ",", ".")) / (is_percentage ? 100 : 1);
        if (part == 1 && most == 1 && !is_percentage)
            refuse(node, "A bare 1 could mean one point, 1% or everything. Write \"1%\" or \"100%\".");
        if (!(part >= 0 && part <= most))
            refuse(node, fmt::format("This must be from 0 to {}, as in 0.5 or \"50%\".", most));
        return part;
    }

    std::vector<const Exercise*> meant_by(const toml::key& key, const toml::node& node) const {
        const bool is_exercise = std::ranges::count(book_.exercises, key.str(), &Exercise::name) > 0;
        if (!is_exercise || node.is_boolean() || node.is_string()) refuse_if_misplaced(key, node);
        try {
            return book_.find(std::string(key.str()));
        } catch (const Error& error) {
            refuse(node, error.what());
        }
    }

    // An exercise's own line overrules its chapter's.
    const toml::node* entry_for(const Exercise& exercise, const toml::table& table) const {
        std::map<std::size_t, const toml::node*> by_reach;
        for (const auto& [key, node] : table) {
            const auto meant = meant_by(key, node);
            if (std::ranges::count(meant, &exercise) == 0) continue;
            const auto [other, is_first] = by_reach.emplace(meant.size(), &node);
            if (!is_first) {
                refuse(node, fmt::format("Line {} is about {} too. Remove one of the two.",
                                         other->second->source().begin.line, exercise.id()));
            }
        }
        return by_reach.empty() ? nullptr : by_reach.begin()->second;
    }

    void read_partial(const toml::table& table) {
        Keys kinds;
        for (int kind = 0; kind <= static_cast<int>(report::Kind::rule); ++kind)
            kinds.emplace_back(report::name_of(static_cast<report::Kind>(kind)));
        kinds.emplace_back("cases");
        allow_only(table, kinds);
        if (const toml::node* cases = table.get("cases")) rubric_.by_cases = flag_in(*cases);
        for (const auto& [key, node] : table) {
            if (const auto kind = report::kind_named(key.str())) rubric_.partial[*kind] = part_in(node);
        }
    }

    Rubric::Item* item_for(const Exercise& exercise) const {
        const auto found = std::ranges::find(rubric_.items, exercise.id(),
                                             [](const Rubric::Item& item) { return item.exercise.id(); });
        return found != rubric_.items.end() ? &*found : nullptr;
    }

    void read_speed(const toml::table& table) {
        for (const auto& [key, node] : table) {
            const auto meant = meant_by(key, node);
            if (std::ranges::none_of(meant, [](const Exercise* one) { return one->speed.has_value(); }))
                refuse(node, "Only exercises with a `speed` in their exercises.toml have a yardstick.");
            if (std::ranges::none_of(meant,
                                     [&](const Exercise* one) { return one->speed && item_for(*one); }))
                refuse(node, "This must be under [points] too; 0 points will do.");
        }
        for (const Exercise& exercise : book_.exercises) {
            Rubric::Item* item = item_for(exercise);
            const toml::node* entry = entry_for(exercise, table);
            if (item == nullptr || entry == nullptr || !exercise.speed) continue;
            item->speed_share = *exercise.speed;
            if (const toml::table* details = entry->as_table()) {
                allow_only(*details, {"points", "share"});
                if (!details->contains("points")) refuse(*entry, "This needs `points`.");
                if (const toml::node* share = details->get("share")) item->speed_share = part_in(*share, 5);
                entry = details->get("points");
            }
            item->speed_points = points_in(*entry);
        }
    }

    Moment moment_in(const toml::node& node) const {
        std::ostringstream text;
        if (const auto* time = node.as_date_time()) text << time->get();
        if (const auto* date = node.as_date()) text << date->get();
        if (const auto* quoted = node.as_string()) text << quoted->get();
        const std::optional<Moment> moment = read_moment(text.str());
        if (!moment)
            refuse(node, "Write the time as in \"2027-03-01 17:00\" or \"2027-03-01 17:00 -05:00\".");
        return *moment;
    }

    void read_lateness(const toml::table& table) {
        allow_only(table, {"per_day", "at_most", "due", "days"});
        if (!table.contains("per_day")) refuse(table, "This needs `per_day`, as in per_day = \"10%\".");
        Rubric::Lateness& late = rubric_.late.emplace(Rubric::Lateness{part_in(*table.get("per_day"))});
        if (const toml::node* most = table.get("at_most")) late.at_most = part_in(*most);
        if (const toml::node* due = table.get("due")) late.due = moment_in(*due);
        const toml::table* days = section(table, "days");
        if (days == nullptr) return;
        for (const auto& [id, node] : *days) {
            refuse_if_misplaced(id, node);
            const int count = node.is_integer() ? node.value_or(-1) : -1;
            if (count < 0) refuse(node, "Write a student's id in quotes and whole days, as in \"1001\" = 2.");
            entry_at(id, node, late.days) = count;
        }
    }

    void read_weights(const toml::table& table) {
        if (!rubric_.by_cases) refuse(table, "Weights need `cases = true` under [partial].");
        for (const auto& [key, node] : table) {
            const auto meant = meant_by(key, node);
            if (meant.size() != 1 || !node.is_table())
                refuse(node,
                       "Name one exercise, as in [weights.ragged_tail], and under it give each case's title "
                       "a weight.");
            Rubric::Item* item = item_for(*meant[0]);
            if (item == nullptr) refuse(node, "This must be under [points] too.");
            const Keys titles = judge::case_titles(*meant[0]);
            for (const auto& [title, weight] : *node.as_table()) {
                if (std::ranges::count(titles, title.str()) == 0)
                    refuse(weight, fmt::format("{} has no such case. It has \"{}\".", meant[0]->id(),
                                               joined(titles, "\", \"")));
                item->weights[std::string(title.str())] = points_in(weight);
            }
        }
    }

    template <class Value>
    Value& entry_at(const toml::key& key, const toml::node& node, std::map<std::string, Value>& by_id) const {
        refuse_if_misplaced(key, node);
        if (node.is_table()) refuse(node, "Write the student's id in quotes, as in \"ada.l\" = 8.");
        const auto [entry, is_new] = by_id.try_emplace(std::string(trimmed(folded(key.str()))));
        if (!is_new)
            refuse(node, "This student has another line here, in another spelling. Remove one of the two.");
        return entry->second;
    }

    void read_overrides(const toml::table& table) {
        for (const auto& [key, node] : table) {
            double& points = entry_at(key, node, rubric_.overrides);
            points = points_in(node);
        }
    }

    void read_comments(const toml::table& table) {
        for (const auto& [key, node] : table) {
            std::string& comment = entry_at(key, node, rubric_.comments);
            comment = text_in(node);
        }
    }

    void narrow_to(const Keys& only) {
        for (const std::string& wanted : only) {
            if (std::ranges::none_of(book_.find(wanted),
                                     [&](const Exercise* one) { return item_for(*one); })) {
                throw Error(
                    fmt::format("--only names {}, but {} gives it no points.", wanted, shown(rubric_.file)));
            }
        }
        Keys kept;
        for (const Exercise* exercise : book_.find_all(only)) kept.push_back(exercise->id());
        std::erase_if(rubric_.items, [&](const Rubric::Item& item) {
            return std::ranges::count(kept, item.exercise.id()) == 0;
        });
    }

    Rubric& rubric_;
    const book::Book& book_;
};

}  // namespace

std::vector<std::string> Rubric::exercises() const {
    Keys ids;
    ids.reserve(items.size());
    for (const Item& item : items) ids.push_back(item.exercise.id());
    return ids;
}

bool Rubric::needs_gpu() const {
    return std::ranges::any_of(items, [](const Item& item) { return item.speed_points > 0; });
}

bool Rubric::gives_partial_credit() const {
    return by_cases || std::ranges::any_of(partial, [](const auto& entry) { return entry.second > 0; });
}

double Rubric::max_score() const {
    double sum = 0;
    for (const Item& item : items) sum += item.points + item.speed_points;
    return without_noise(sum);
}

Rubric read_rubric(const std::filesystem::path& file, const book::Book& book, const Keys& only) {
    Rubric rubric{.file = file};
    if (!file.empty()) {
        const auto decoded = decode_text(read_user_file(file, "rubric", largest_mebibytes));
        if (!decoded) throw Error("The rubric " + shown(file) + " is not plain text.");
        rubric.text = decoded->text;
    }
    Reader(rubric, book).read(only);
    return rubric;
}

}  // namespace warpbook::grader
