// The keys by which an author picks out a finding, in a clue or in a known answer.
#pragma once

#include "formats/toml_table.hpp"
#include "report/record/cause.hpp"

namespace warpbook::book {

// The table's `cause`, or else its `finding`, which is a kind: "race/missing-barrier", or "race".
inline std::string kind_or_cause_in(const formats::TomlTable& table,
                                    const std::string& kind_key = "finding") {
    const std::optional<std::string> id = table.find<std::string>("cause");
    if (!id) {
        std::string kind = table.required_text(kind_key);
        if (!report::kind_named(kind)) table.refuse(kind_key, "\"" + kind + "\" is no kind of finding");
        return kind;
    }
    const std::optional<report::Cause> cause = report::Cause::parse(*id);
    if (!cause)
        table.refuse("cause", "\"" + *id + "\" is no cause. Copy it from the `cause` that --json gives.");
    if (const std::string kind = table.text(kind_key); !kind.empty() && kind != name_of(cause->kind()))
        table.refuse(kind_key, "the cause " + *id + " is not of the kind " + kind);
    return *id;
}

}  // namespace warpbook::book
