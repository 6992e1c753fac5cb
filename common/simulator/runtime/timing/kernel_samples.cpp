#include "simulator/runtime/timing/kernel_samples.hpp"

#include "simulator/machine/decoding/value_use.hpp"
#include "simulator/runtime/call.hpp"

namespace warpbook::simulator::runtime {
namespace {

constexpr std::size_t most_known_samples = 32;

// Whether a value that it loads can change which instructions it runs, or which addresses it uses.
bool depends_on_data(const estimate::Workload& workload) {
    constexpr int most_loads_followed = 64;
    int loads = 0;
    return std::ranges::any_of(workload.sites, [&](const estimate::SiteWork& site) {
        const auto reads_device = [](const estimate::AccessWork& access) {
            return access.direction != Direction::store &&
                   (access.space == Space::global || access.space == Space::constant);
        };
        if (std::ranges::none_of(site.accesses, reads_device)) return false;
        if (++loads > most_loads_followed) return true;
        const machine::ValueUse use = machine::follow_value(*workload.program, site.site);
        return use.lost || use.decides || use.addresses;
    });
}

}  // namespace

std::shared_ptr<const estimate::Sample> KernelSamples::of(const Call& call, machine::Program& program,
                                                          const machine::Configuration& configuration,
                                                          const report::CardConstants& card,
                                                          std::uint64_t most_instructions) {
    const auto known = std::ranges::find_if(known_, [&](const Known& one) {
        return one.program == &program && one.configuration == configuration;
    });
    const bool has_depended = known != known_.end();
    if (known != known_.end()) {
        known_.splice(known_.begin(), known_, known);
        const estimate::Sample& sample = *known->sample;
        if (!known->depends_on_data) known->depends_on_data = depends_on_data(sample.workload);
        if (!*known->depends_on_data || (sample.inputs && sample.inputs->are_unchanged()))
            return known->sample;
        known_.pop_front();
    }
    Runtime& runtime = call.runtime;
    const auto resources = runtime.resources.find(program.kernel().name);
    auto sample = std::make_shared<const estimate::Sample>(runtime.devices.sample(
        optimised(call, program), configuration,
        resources ? resources->registers : machine::limits::assumed_registers, card, most_instructions));
    known_.push_front({&program, configuration, sample, has_depended ? std::optional(true) : std::nullopt});
    if (known_.size() > most_known_samples) known_.pop_back();
    return sample;
}

machine::Program& KernelSamples::optimised(const Call& call, machine::Program& program) {
    if (!program.definition().unit->is_debug_build()) return program;
    const auto [twin, is_new] = twins_.try_emplace(&program);
    if (!is_new) return twin->second ? *twin->second : program;
    machine::Loader& loader = program.loader();
    try {
        const auto& code = call.runtime.resources.optimised_code();
        while (loaded_twins_ < code.size()) loader.load_twin(code[loaded_twins_++]);
        if (const auto definition = loader.twin_of(program.definition()))
            return *(twin->second = std::make_unique<machine::Program>(loader, *definition));
    } catch (const ptx::ParseError&) {  // NOLINT(bugprone-empty-catch): the remark below says so.
    }
    call.runtime.reporter.remark({.text = "The time of " + machine::source_name(program.kernel().name) +
                                          " is estimated from unoptimised code, so it is too long. With "
                                          "--unchecked, the optimised code is used.",
                                  .topic = report::estimate_topic});
    return program;
}

}  // namespace warpbook::simulator::runtime
