// Compiled objects, kept by the content of everything that went into them. An entry carries a
// checksum, and one that is damaged is not found, and so is made again.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace warpbook::toolchain {

struct CachedObject {
    fs::path path{};
    std::string log{};  // What the compiler printed.
};

class ObjectCache {
public:
    // `recipe` spells out all that decides the object, apart from the headers: text, flags and tools.
    ObjectCache(const fs::path& cache, std::string_view recipe);

    std::optional<CachedObject> find() const;

    // For those who would otherwise all make the same object at once.
    [[nodiscard]] Descriptor lock() const;

    // An object whose header changed after `started` is kept for the caller, but never found again.
    CachedObject store(const fs::path& object, const std::string& log,
                       const std::vector<std::string>& headers, fs::file_time_type started) const;

private:
    fs::path entry(const std::string& state, const char* extension) const;

    fs::path folder_;
    std::string key_;
};

// The prerequisites in a Makefile rule, as compilers write it.
std::vector<std::string> prerequisites_in(std::string_view rule);

}  // namespace warpbook::toolchain
