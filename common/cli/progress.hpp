// What is remembered about a learner, in .warpbook/progress.
#pragma once

#include <map>
#include <string>

#include "base/files.hpp"

namespace warpbook::cli {

// A table of "FIELD EXERCISE VALUE" lines under a line with the format's version. Fields that this release
// does not know are kept.
class Progress {
public:
    // Throws Error for a file that is not in this format, rather than overwrite it later.
    explicit Progress(fs::path folder);

    // Empty if it is not set.
    std::string get(const std::string& field, const std::string& exercise) const;

    // Stores at once, and keeps what other processes have stored meanwhile. An empty value unsets.
    void set(const std::string& field, const std::string& exercise, const std::string& value);

private:
    void load();

    fs::path folder_;
    std::map<std::string, std::string> values_;  // By "FIELD EXERCISE".
};

}  // namespace warpbook::cli
