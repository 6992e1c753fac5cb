// Fetches and accesses that do not fit their texture or surface.
#include <fmt/format.h>

#include "base/words.hpp"
#include "simulator/wording/kernel_findings.hpp"

namespace warpbook::simulator::wording {
namespace {

using machine::Texture;

const char* right_fetch_for(const Texture& texture) {
    if (texture.is_indexed)
        return "lies over plain memory (cudaResourceTypeLinear), which only tex1Dfetch can read";
    if (texture.is_cube)
        return texture.is_layered ? "has layers of cubes, which only texCubemapLayered can read"
                                  : "is a cube, which only texCubemap can read";
    return texture.is_layered ? "has layers, which only tex1DLayered and tex2DLayered can read"
                              : "is a plain picture, which only tex1D, tex2D and tex3D can read";
}

const char* right_type_for(const Texture& texture) {
    if (texture.normalizes_texels)
        return "as an integer, but cudaReadModeNormalizedFloat makes it give floats. Fetch a float, or use "
               "cudaReadModeElementType";
    if (texture.gives_reals())
        return "as an integer, but it holds floats. The type in the fetch must be that of the channel "
               "description";
    return "as a float, but it holds integers. Fetch the texels' own type, or create it with "
           "cudaReadModeNormalizedFloat";
}

}  // namespace

report::Finding explain_texture_mistake(const FindingContext& context, machine::Site site,
                                        machine::Thread thread, const machine::TextureMistake& mistake) {
    using Kind = machine::TextureMistake::Kind;
    const std::string who = capitalized(context.thread(thread));
    const char* const noun = mistake.wants_surface ? "surface" : "texture";
    const auto finding = [&](report::Cause cause, std::string title, std::string message) {
        report::Finding made{cause, std::move(title), context.position(site), std::move(message)};
        const report::Position created =
            mistake.texture ? context.sources.position(mistake.texture->created_at) : report::Position{};
        if (created.line != 0) made.related = {{created, "created here"}};
        return made;
    };
    if (mistake.kind == Kind::no_such_object) {
        return finding(
            "api-misuse/texture-never-created", fmt::format("Not a {} object", noun),
            fmt::format("{} used a value that cudaCreate{}Object never gave. Did that call succeed? Pass the "
                        "object itself to the kernel, and not its array or its address.",
                        who, capitalized(noun)));
    }
    if (mistake.kind == Kind::destroyed) {
        return finding("use-after-free/destroyed-handle", fmt::format("Use of a destroyed {} object", noun),
                       fmt::format("{} used a {} object that had already been destroyed.", who, noun));
    }
    const Texture& texture = *mistake.texture;
    if (mistake.kind == Kind::wrong_shape) {
        return finding(
            "api-misuse/wrong-texture-fetch", "The wrong fetch for this texture",
            fmt::format("{} read a texture that {}. A GPU gives no error, and the value is undefined.", who,
                        right_fetch_for(texture)));
    }
    if (mistake.kind == Kind::wrong_type) {
        return finding(
            "api-misuse/wrong-texel-type", "A texture read as the wrong type",
            fmt::format("{} read a texture {}.\nA GPU gives no error, and takes the bits for the other type.",
                        who, right_type_for(texture)));
    }
    const auto [x, y, z] = mistake.at;
    if (mistake.kind == Kind::misaligned) {
        return finding(
            "misaligned/surface", "Misaligned access to a surface",
            fmt::format(
                "{} accessed {} at x = {}. On a surface, x counts bytes and not elements: multiply it by {}.",
                who, counted(mistake.bytes, "byte"), x, mistake.bytes));
    }
    const machine::Image& image = texture.levels.front();
    const bool is_flat = image.size[2] == 1 && z == 0;
    return finding("out-of-bounds/surface", "Out-of-bounds access to a surface",
                   fmt::format("{} accessed byte {} of row {}{}, but the surface has {}{} of {}. Guard the "
                               "access, or pass cudaBoundaryModeClamp or cudaBoundaryModeZero.",
                               who, x, y, is_flat ? "" : fmt::format(" of slice {}", z),
                               is_flat ? "" : counted(image.size[2], "slice") + " of ",
                               counted(image.size[1], "row"), counted(image.pitch, "byte")));
}

}  // namespace warpbook::simulator::wording
