// The cluster's barrier, addresses in its other blocks, and Hopper's other instructions that only keep order.
#include "simulator/machine/execution/cluster.hpp"
#include "simulator/machine/instructions/hopper/waits.hpp"
#include "simulator/machine/instructions/lanewise.hpp"

namespace warpbook::simulator::machine {
namespace {

void run_cluster_arrive(Warp& warp, const Op&, Mask lanes) {
    warp.launch.require_serial();
    warp.block.cluster().arrive(warp, lanes);
}

void run_cluster_wait(Warp& warp, const Op& op, Mask lanes) {
    // The last thread that it lacks may have exited.
    if ((lanes & warp.hopper.at_cluster_barrier) != 0) warp.block.cluster().release_if_complete();
    conclude_poll(warp, op, lanes, lanes & warp.hopper.at_cluster_barrier, Poll::For::cluster);
}

void decode_cluster_barrier(Decoder& decoder) {
    decoder.take("cluster");
    decoder.take("aligned");
    decoder.take_one_of({"release", "relaxed", "acquire"});
    if (decoder.take("wait")) return emit_wait(decoder, run_cluster_wait);
    unsupported_if(!decoder.take("arrive"));
    decoder.emit(run_cluster_arrive);
}

// Only the low word of an address changes.
void run_map_address(Warp& warp, const Op& op, Mask lanes) {
    Row mapped{};
    for (const int lane : Lanes(lanes)) {
        const auto address =
            warp.block.address_in(warp.registers[op.in[1].row][lane], warp.registers[op.in[0].row][lane]);
        if (!address) {
            warp.launch.announce(&Observer::unsupported, warp.site(op),
                                 "so many __shared__ variables in so large a cluster");
            warp.launch.abandon(Outcome::unsupported);
        }
        mapped[lane] = *address;
    }
    warp.registers.set(op.out[0].row, mapped, lanes);
}

void decode_map_address(Decoder& decoder) {
    decoder.take("shared::cluster");
    const Operand from = decoder.source(1, decoder.type());
    const Operand rank = decoder.source(2, word_type);
    const Operand to = decoder.destination(0, decoder.type());
    decoder.emit(run_map_address, Propagation::compute, {to.word(0)}, {from.word(0), rank});
    if (to.rows() == 2) decoder.emit_copy(to.word(1), from.word(1));
}

void run_rank_of_address(Warp& warp, const Op& op, Mask lanes) {
    const Row& addresses = warp.registers[op.in[0].row];
    set_lanes(warp.registers, op.out[0].row, lanes,
              [&](int lane) { return warp.block.rank_at(addresses[lane]); });
}

void decode_rank_of_address(Decoder& decoder) {
    decoder.take("shared::cluster");
    const Operand address = decoder.source(1, decoder.type());
    decoder.emit(run_rank_of_address, Propagation::compute, {decoder.destination(0, word_type)},
                 {address.word(0)});
}

void run_proxy_fence(Warp& warp, const Op&, Mask lanes) {
    warp.launch.announce(&Observer::proxy_fenced, warp, lanes);
}

// Of these, only one that covers shared memory and the asynchronous proxy changes what the simulator allows.
void decode_special_fence(Decoder& decoder) {
    if (decoder.take("async") && !decoder.has("global")) decoder.emit(run_proxy_fence);
    for (const std::string_view modifier :
         {"proxy", "mbarrier_init", "tensormap::generic", "alias", "global", "shared::cta", "shared::cluster",
          "acquire", "release", "cta", "cluster", "gpu", "sys"})
        decoder.take(modifier);
}

// The kernel before has always ended here, so there is nothing to wait for.
void run_grid_wait(Warp& warp, const Op&, Mask) {
    warp.launch.announce(&Observer::earlier_kernel_awaited, warp);
}

void decode_grid_dependency(Decoder& decoder) {
    if (decoder.take("wait")) decoder.emit(run_grid_wait);
    decoder.take("launch_dependents");
}

const Family cluster_family = {
    {"barrier", decode_cluster_barrier, [](const Decoder& decoder) { return decoder.has("cluster"); }},
    {"fence", decode_special_fence,
     [](const Decoder& decoder) { return decoder.has("proxy") || decoder.has("mbarrier_init"); }},
    {"mapa", decode_map_address},
    {"getctarank", decode_rank_of_address},
    {"griddepcontrol", decode_grid_dependency},
};

}  // namespace
}  // namespace warpbook::simulator::machine
