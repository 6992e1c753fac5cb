// Writes a zip file, the same bytes for the same content.
#pragma once

#include <memory>
#include <string_view>

#include "base/files.hpp"

struct archive;

namespace warpbook::formats {

// Everything throws Error.
class ZipWriter {
public:
    explicit ZipWriter(const fs::path& file);

    void add(const std::string& name, std::string_view content, bool executable = false);
    void close();

private:
    void check(std::int64_t status) const;

    std::string name_;
    std::unique_ptr<archive, int (*)(archive*)> archive_;
};

}  // namespace warpbook::formats
