// What a finding is about, as data. Advice, the manual's pointer and statistics go by this, never by wording.
#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

namespace warpbook::report {

enum class Kind {
    out_of_bounds,
    misaligned,
    race,
    barrier,
    warp_mask,
    uninitialized,
    host_pointer,
    device_pointer,
    use_after_free,
    leak,
    launch_config,
    api_misuse,
    stream_order,
    assertion,
    timeout,
    crash,
    compile_error,
    wrong_result,
    rule,
};

// The public spellings, in the order of Kind.
inline constexpr std::array<std::string_view, 19> kind_names{
    "out-of-bounds", "misaligned",    "race",           "barrier",        "warp-mask",
    "uninitialized", "host-pointer",  "device-pointer", "use-after-free", "leak",
    "launch-config", "api-misuse",    "stream-order",   "assert",         "timeout",
    "crash",         "compile-error", "wrong-result",   "rule",
};
static_assert(kind_names.size() == static_cast<std::size_t>(Kind::rule) + 1);

constexpr std::string_view name_of(Kind kind) {
    return kind_names.at(static_cast<std::size_t>(kind));
}

constexpr std::optional<Kind> kind_named(std::string_view name) {
    const auto* found = std::find(kind_names.begin(), kind_names.end(), name);
    if (found == kind_names.end()) return std::nullopt;
    return static_cast<Kind>(found - kind_names.begin());
}

// A kind, a slash, and a few words in lower case with hyphens: "race/missing-barrier". Users' scripts and
// books name causes, so a released one keeps its spelling.
class Cause {
public:
    // A literal that is no such id does not compile.
    consteval Cause(const char* id) : Cause(parse(id).value()) {}

    // "KIND/other", for a finding of which no more is known.
    static constexpr Cause other(Kind kind) { return {kind, "other"}; }

    static constexpr std::optional<Cause> parse(std::string_view id) {
        const std::size_t slash = id.find('/');
        const std::optional<Kind> kind = kind_named(id.substr(0, slash));
        if (!kind || slash == std::string_view::npos || id.size() >= capacity) return std::nullopt;
        const std::string_view detail = id.substr(slash + 1);
        if (detail.empty() || detail.find_first_not_of(letters) != std::string_view::npos)
            return std::nullopt;
        return Cause(*kind, detail);
    }

    constexpr Kind kind() const { return kind_; }
    constexpr std::string_view id() const { return id_.data(); }

    constexpr bool is(std::string_view kind_or_id) const {
        return kind_or_id == id() || kind_or_id == name_of(kind_);
    }

    bool operator==(const Cause&) const = default;

private:
    static constexpr std::size_t capacity = 63;
    static constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789-";

    constexpr Cause(Kind kind, std::string_view detail) : kind_(kind) {
        std::size_t size = name_of(kind).copy(id_.data(), capacity);
        id_.at(size++) = '/';
        detail.copy(id_.data() + size, detail.size());
    }

    Kind kind_;
    std::array<char, capacity> id_{};
};

}  // namespace warpbook::report
