// Replaces one run's files by the next one's, and never destroys a file that a person wrote or changed.
#pragma once

#include <fstream>
#include <map>
#include <string>
#include <vector>

#include "base/files.hpp"

namespace warpbook::grader {

namespace fs = std::filesystem;

// A file that is written piece by piece. Throws Error, as when the disk is full.
class Stream {
public:
    explicit Stream(fs::path path);

    void write(std::string_view text);
    // Closes the other file, and copies it to the end of this one.
    void append(Stream& other);
    void close();

private:
    void check() const;

    fs::path path_;
    std::ofstream file_;
};

class OutputFolder {
public:
    // `names` are the files and folders that this job writes in `folder`; other jobs' files are left alone.
    // Throws Error if something that this job never wrote has one of those names.
    OutputFolder(fs::path folder, const std::string& job, const std::vector<std::string>& names);
    OutputFolder(const OutputFolder&) = delete;
    OutputFolder& operator=(const OutputFolder&) = delete;
    ~OutputFolder();

    // Where to write what will appear under this name.
    fs::path staged(const fs::path& name) const { return drafts_ / "new" / name; }
    // Where to write what will not appear.
    fs::path scratch(const fs::path& name) const { return drafts_ / "scratch" / name; }

    // Returns a sentence on the user's files that had to move, or nothing.
    std::string publish();

private:
    using Digests = std::multimap<std::string, std::string>;  // By path.

    Digests read_list() const;
    void write_list(const Digests& digests) const;
    void clear_way(const std::string& name, const Digests& ours);

    fs::path folder_;
    fs::path list_;  // What was written, with the digests by which a change shows.
    fs::path drafts_;
    Descriptor lock_;
    fs::path refuge_{};
    int moved_ = 0;
};

}  // namespace warpbook::grader
