#include "report/record/channel.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "report/record/json.hpp"

namespace warpbook::report {
namespace {

// Each in the order of its enum.
constexpr std::array<std::string_view, 4> role_names{"cpu-reference", "kernel", "with-transfers",
                                                     "yardstick"};
constexpr std::array<std::string_view, 2> unit_names{"sector", "bank"};
constexpr std::array<std::string_view, 5> doing_names{"upload", "kernel", "download", "other", "waiting"};
constexpr std::string_view cell_letters = ".x?";

template <class Enum, class Names, class Name>
Enum named(const Names& names, const Name& name) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) throw std::invalid_argument("unknown name");
    return static_cast<Enum>(found - names.begin());
}

template <class Names, class Enum>
auto name_in(const Names& names, Enum value) {
    return names.at(static_cast<std::size_t>(value));
}

std::string text_at(const Json& object, const char* key) {
    return object.at(key).get<std::string>();
}

// JSON has no NaN or infinity: they travel as null.
double number_at(const Json& object, const char* key) {
    const Json& value = object.at(key);
    return value.is_null() ? 0 : value.get<double>();
}

Json json_of(const CellMap& map) {
    Json cells = Json::array();
    for (const auto& row : map.cells) {
        std::string letters;
        for (const CellMap::Cell cell : row) letters += name_in(cell_letters, cell);
        cells.push_back(letters);
    }
    return {{"type", "cell-map"},
            {"buffer", map.buffer},
            {"had_values", map.had_values},
            {"rows", map.rows},
            {"columns", map.columns},
            {"rows_per_cell", map.rows_per_cell},
            {"columns_per_cell", map.columns_per_cell},
            {"cells", cells}};
}

Json json_of(const Table& table) {
    return {{"type", "table"}, {"rows", table.rows}};
}

Json json_of(const AccessPattern& pattern) {
    Json lanes = Json::array();
    for (const auto& lane : pattern.lanes) lanes.push_back({{"lane", lane.lane}, {"offset", lane.offset}});
    return {{"type", "access-pattern"},
            {"unit", name_in(unit_names, pattern.unit)},
            {"buffer", pattern.buffer},
            {"bytes_per_lane", pattern.bytes_per_lane},
            {"lanes", lanes}};
}

Json json_of(const Timeline& timeline) {
    Json rows = Json::array();
    for (const auto& row : timeline.rows) {
        Json bars = Json::array();
        for (const auto& [operation, begin, end, what] : row.bars)
            bars.push_back(
                {{"doing", name_in(doing_names, operation)}, {"begin", begin}, {"end", end}, {"what", what}});
        rows.push_back({{"name", row.name}, {"bars", bars}});
    }
    return {{"type", "timeline"}, {"rows", rows}, {"gain", timeline.gain}};
}

Json json_of(const Illustration& illustration) {
    return {{"picture", json_of_picture(illustration.picture)}};
}

Json json_of(const CaseStarted& started) {
    return {{"input", started.input}};
}

Json json_of(const TestStarted& started) {
    return {{"number", started.number}, {"title", started.title}, {"seal", started.seal}};
}

Json json_of(const Finished& finished) {
    return {{"cases_run", finished.cases_run}, {"verdict_token", finished.verdict_token}};
}

CellMap cell_map_in(const Json& object) {
    CellMap map{text_at(object, "buffer"), count_in(object.at("rows")), count_in(object.at("columns")),
                small_count_in(object.at("rows_per_cell")), small_count_in(object.at("columns_per_cell"))};
    map.had_values = object.value("had_values", false);
    for (const Json& letters : object.at("cells")) {
        auto& row = map.cells.emplace_back();
        for (const char letter : letters.get<std::string>()) {
            row.push_back(named<CellMap::Cell>(cell_letters, letter));
        }
    }
    return map;
}

Timeline timeline_in(const Json& object) {
    Timeline timeline{.gain = number_at(object, "gain")};
    for (const Json& row : object.at("rows")) {
        timeline.rows.push_back({text_at(row, "name")});
        for (const Json& bar : row.at("bars")) {
            timeline.rows.back().bars.push_back(
                {named<Timeline::Operation>(doing_names, text_at(bar, "doing")), number_at(bar, "begin"),
                 number_at(bar, "end"), bar.value("what", "")});
        }
    }
    return timeline;
}

Message finding_in(const Json& object) {
    const auto kind = kind_named(text_at(object, "kind"));
    if (!kind) throw std::invalid_argument("unknown kind");
    // Release 0.1 stored no causes.
    Finding finding{.cause = Cause::parse(object.value("cause", "")).value_or(Cause::other(*kind)),
                    .title = text_at(object, "title"),
                    .where = position_in(object),
                    .message = text_at(object, "message"),
                    .input = text_at(object, "input")};
    for (const Json& related : object.at("related")) {
        finding.related.push_back({position_in(related), text_at(related, "label")});
    }
    for (const Json& picture : object.at("pictures")) finding.pictures.push_back(picture_in(picture));
    return finding;
}

Message timing_in(const Json& object) {
    return Timing{named<Timing::Role>(role_names, text_at(object, "role")),
                  text_at(object, "label"),
                  text_at(object, "workload"),
                  text_at(object, "hardware"),
                  number_at(object, "median_ms"),
                  number_at(object, "spread"),
                  number_at(object, "bytes"),
                  number_at(object, "flops")};
}

struct MessageType {
    std::string_view name;
    Message (*read)(const Json& object);
};

// In the order of Message's alternatives.
constexpr std::array<MessageType, std::variant_size_v<Message>> message_types{{
    {"finding", finding_in},
    {"remark",
     [](const Json& in) -> Message {
         return Remark{position_in(in), text_at(in, "text"), in.value("topic", "")};
     }},
    {"not-judged",
     [](const Json& in) -> Message {
         return NotJudged{position_in(in), text_at(in, "reason")};
     }},
    {"case-started", [](const Json& in) -> Message { return CaseStarted{text_at(in, "input")}; }},
    {"timing", timing_in},
    {"counter",
     [](const Json& in) -> Message {
         return Counter{text_at(in, "label"), number_at(in, "value")};
     }},
    {"illustration", [](const Json& in) -> Message { return Illustration{picture_in(in.at("picture"))}; }},
    {"diagram", [](const Json& in) -> Message { return diagram_in(in); }},
    {"finished",
     [](const Json& in) -> Message {
         return Finished{small_count_in(in.at("cases_run")), in.value("verdict_token", "")};
     }},
    {"test-started",
     [](const Json& in) -> Message {
         return TestStarted{small_count_in(in.at("number")), text_at(in, "title"), text_at(in, "seal")};
     }},
    {"profile", [](const Json& in) -> Message { return profile_in(in); }},
}};

// The names sort in the order of time.
int open_in_channel_folder() {
    const char* folder = std::getenv(channel_folder_variable);
    if (folder == nullptr) return -1;
    const auto now = std::chrono::system_clock::now().time_since_epoch().count();
    const std::string path =
        std::string(folder) + "/" + std::to_string(now) + "-" + std::to_string(::getpid());
    return ::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
}

}  // namespace

int channel_descriptor() {
    const char* number = std::getenv(channel_variable);
    const long descriptor = number != nullptr ? std::strtol(number, nullptr, 10) : 0;
    if (descriptor > 0) return static_cast<int>(descriptor);
    static const int in_folder = open_in_channel_folder();
    return in_folder >= 0 ? in_folder : STDERR_FILENO;
}

std::int64_t count_in(const Json& value, std::int64_t least, std::int64_t most) {
    if (!value.is_number_integer() || value.get<double>() < static_cast<double>(least) ||
        value.get<double>() > static_cast<double>(most))
        throw std::out_of_range("not a plausible count");
    return value.get<std::int64_t>();
}

int small_count_in(const Json& value, int least, int most) {
    return static_cast<int>(count_in(value, least, most));
}

Position position_in(const Json& object) {
    return {text_at(object, "file"), small_count_in(object.at("line"), 0, std::numeric_limits<int>::max())};
}

Picture picture_in(const Json& object) {
    const std::string type = text_at(object, "type");
    if (type == "cell-map") return cell_map_in(object);
    if (type == "timeline") return timeline_in(object);
    if (type == "table") return Table{object.at("rows").get<decltype(Table::rows)>()};
    AccessPattern pattern{named<AccessPattern::Unit>(unit_names, text_at(object, "unit")),
                          text_at(object, "buffer"), small_count_in(object.at("bytes_per_lane"))};
    for (const Json& lane : object.at("lanes")) {
        pattern.lanes.push_back({small_count_in(lane.at("lane"), 0, 31),
                                 static_cast<std::uint64_t>(count_in(lane.at("offset")))});
    }
    return pattern;
}

Json json_of_picture(const Picture& picture) {
    return std::visit([](const auto& drawn) { return json_of(drawn); }, picture);
}

Json json_of(const Finding& finding) {
    Json related = Json::array();
    for (const Related& other : finding.related) {
        related.push_back({{"file", other.where.file}, {"line", other.where.line}, {"label", other.label}});
    }
    Json pictures = Json::array();
    for (const Picture& picture : finding.pictures) pictures.push_back(json_of_picture(picture));
    return {{"kind", name_of(finding.kind())}, {"cause", finding.cause.id()}, {"title", finding.title},
            {"file", finding.where.file},      {"line", finding.where.line},  {"message", finding.message},
            {"input", finding.input},          {"related", related},          {"pictures", pictures}};
}

Json json_of(const Remark& remark) {
    Json object{{"file", remark.where.file}, {"line", remark.where.line}, {"text", remark.text}};
    if (!remark.topic.empty()) object["topic"] = remark.topic;
    return object;
}

Json json_of(const NotJudged& not_judged) {
    return {{"file", not_judged.where.file}, {"line", not_judged.where.line}, {"reason", not_judged.reason}};
}

Json json_of(const Timing& timing) {
    return {{"role", name_in(role_names, timing.role)},
            {"label", timing.label},
            {"workload", timing.workload},
            {"hardware", timing.hardware},
            {"median_ms", timing.median_ms},
            {"spread", timing.spread},
            {"bytes", timing.bytes},
            {"flops", timing.flops}};
}

Json json_of(const Counter& counter) {
    return {{"label", counter.label}, {"value", counter.value}};
}

std::string text_of(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string encode(const Message& message) {
    Json object = std::visit([](const auto& content) { return json_of(content); }, message);
    object["type"] = message_types.at(message.index()).name;
    return text_of(object);
}

std::optional<Message> decode(std::string_view line) {
    try {
        const Json object = Json::parse(line);
        const auto type = std::ranges::find(message_types, text_at(object, "type"), &MessageType::name);
        if (type == message_types.end()) return std::nullopt;
        return type->read(object);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

std::string take_verdict_token() {
    char* value = std::getenv(verdict_token_variable);
    if (value == nullptr) return "";
    std::string verdict_token = value;
    std::fill_n(value, verdict_token.size(),
                '-');  // In place, since /proc/self/environ shows these very bytes.
    return verdict_token;
}

std::string seal_of(const std::string& verdict_token) {
    return std::to_string(std::hash<std::string>{}(verdict_token));
}

void send(const Message& message) {
    const std::string line = encode(message) + '\n';
    const int descriptor = channel_descriptor();
    for (std::string_view rest = line; !rest.empty();) {
        const ssize_t written = ::write(descriptor, rest.data(), rest.size());
        if (written < 0 && errno != EINTR) return;
        if (written > 0) rest.remove_prefix(static_cast<std::size_t>(written));
    }
}

}  // namespace warpbook::report
