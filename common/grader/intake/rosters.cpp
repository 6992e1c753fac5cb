#include "grader/intake/rosters.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <fstream>
#include <regex>

#include "base/encoding.hpp"
#include "base/errors.hpp"
#include "base/strings.hpp"

namespace warpbook::grader {
namespace {

constexpr std::size_t longest_line = 1000;
constexpr std::size_t most_receipt_bytes = 1 << 20;

// Takes the file's scalars one at a time, since with every earlier attempt's output it can be too large to
// hold. Only a submission's own fields count: the same keys come again in its history.
class RosterReader : public YAML::EventHandler {
public:
    std::map<std::string, Submission> submissions;

private:
    // A map or a list that has begun, and in a map the key whose value comes next.
    struct Level {
        bool is_map = false;
        std::optional<std::string> key{};
    };

    void OnDocumentStart(const YAML::Mark&) override {}
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark&, YAML::anchor_t) override { take(""); }
    void OnAlias(const YAML::Mark&, YAML::anchor_t anchor) override { take(anchors_[anchor]); }
    void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t anchor,
                  const std::string& text) override {
        if (anchor != YAML::NullAnchor) anchors_[anchor] = text.substr(0, longest_line);
        take(text.substr(0, longest_line));
    }
    void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                         YAML::EmitterStyle::value) override {
        levels_.emplace_back();
    }
    void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t,
                    YAML::EmitterStyle::value) override {
        if (levels_.size() == 3 && key_at(1) == "submitters") submissions[key_at(0)].people.emplace_back();
        levels_.push_back({.is_map = true});
    }
    void OnSequenceEnd() override { OnMapEnd(); }
    void OnMapEnd() override {
        levels_.pop_back();
        take("");
    }

    // Ruby writes its symbols with a colon in front.
    std::string key_at(std::size_t depth) const {
        const std::string key = levels_[depth].key.value_or("");
        return key.substr(key.starts_with(':') ? 1 : 0);
    }

    void take(const std::string& text) {
        if (levels_.empty() || !levels_.back().is_map) return;
        if (!levels_.back().key) {
            levels_.back().key = text;
            return;
        }
        const std::string key = key_at(levels_.size() - 1);
        if (levels_.size() == 2 && key == "created_at")
            submissions[key_at(0)].created_at = read_timestamp(text);
        if (levels_.size() == 4 && key_at(1) == "submitters") {
            Person& person = submissions[key_at(0)].people.back();
            if (key == "name") person.name = text;
            if (!text.empty() && (key == "sid" || (key == "email" && person.id.empty()))) person.id = text;
        }
        levels_.back().key.reset();
    }

    std::vector<Level> levels_;
    std::map<YAML::anchor_t, std::string> anchors_;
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

std::optional<Person> read_receipt(const formats::FileEntry& receipt) {
    static const std::regex pattern(R"([^:]+:\s*(.*\S)\s*\(([^()]+)\))");
    std::string bytes;
    receipt.read([&](std::string_view more) { bytes += more.substr(0, most_receipt_bytes - bytes.size()); });
    const Decoded decoded = decode_text(bytes).value_or(Decoded{});
    for (const std::string_view line : split(decoded.text, '\n')) {
        const std::string text(trimmed(line.substr(0, longest_line)));
        std::smatch parts;
        // "Name" is in the site's language, so the line is known by its user name, which the file's name has
        // too.
        if (std::regex_match(text, parts, pattern) && contains(receipt.path.back(), "_" + parts.str(2) + "_"))
            return Person{parts[2], parts[1]};
    }
    return std::nullopt;
}

std::map<std::string, Submission> read_gradescope_roster(const formats::FileEntry& metadata) {
    // An archive pushes its bytes, and the parser pulls them.
    const ScratchFolder scratch;
    std::fstream file(scratch.path() / "roster",
                      std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
    metadata.read([&](std::string_view bytes) { file << bytes; });
    if (!file.flush() || !file.seekg(0))
        throw Error("Cannot write in " + shown(scratch.path()) + ". Is the disk full?");
    RosterReader reader;
    try {
        YAML::Parser(file).HandleNextDocument(reader);
    } catch (const YAML::Exception& error) {
        throw formats::Unreadable(fmt::format("has a {} that is not YAML (line {}: {})", metadata.path.back(),
                                              error.mark.line + 1, error.msg));
    }
    return std::move(reader.submissions);
}

}  // namespace warpbook::grader
