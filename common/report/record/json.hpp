// Messages as JSON values, for the channel, the record and the page. Not for use outside common/report.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "report/record/channel.hpp"

namespace warpbook::report {

using Json = nlohmann::json;
struct CaseVerdict;
struct Result;

Json json_of(const Finding& finding);
Json json_of(const Remark& remark);
Json json_of(const NotJudged& not_judged);
Json json_of(const Timing& timing);
Json json_of(const Counter& counter);
Json json_of(const Diagram& diagram);
Json json_of(const Stepping& stepping);
Json json_of(const Profile& profile);
Json json_of(const CaseVerdict& verdict);
Json json_of(const Result& result);  // As `check` writes it.
Json json_of_picture(const Picture& picture);

// An answer can write to the channel too. A count past this is damage, and sums of lesser ones cannot
// overflow.
inline constexpr std::int64_t largest_count = std::int64_t{1} << 46;

// These throw if the value is damaged.
std::int64_t count_in(const Json& value, std::int64_t least = 0, std::int64_t most = largest_count);
int small_count_in(const Json& value, int least = 0, int most = 1 << 24);
Position position_in(const Json& object);
std::array<unsigned, 3> extent_in(const Json& sides, std::int64_t most);
Picture picture_in(const Json& object);
Diagram diagram_in(const Json& object);
Stepping stepping_in(const Json& object);
Profile profile_in(const Json& object);

// One line, or indented. Bytes that are not UTF-8 become U+FFFD.
std::string text_of(const Json& value, int indent = -1);

}  // namespace warpbook::report
