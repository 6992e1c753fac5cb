// The files in which a platform says who submitted: Blackboard's receipts and Gradescope's metadata.
#pragma once

#include <map>
#include <string>

#include "formats/file_entries.hpp"
#include "grader/intake/upload.hpp"

namespace warpbook::grader {

// "2026-03-01-14-05-09" or "2026-03-01 14:05:09.5 -08:00". Without a zone it is taken as UTC.
Timestamp read_timestamp(const std::string& text);

// From the line "Name: Ada Lovelace (alovelace)". Throws Unreadable.
std::optional<Person> read_receipt(const formats::FileEntry& receipt);

struct Submission {
    std::vector<Person> people{};
    Timestamp created_at{};
};

// By the name of each one's folder. Throws Unreadable.
std::map<std::string, Submission> read_gradescope_roster(const formats::FileEntry& metadata);

}  // namespace warpbook::grader
