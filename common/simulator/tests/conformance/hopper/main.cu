#include "hopper.cuh"

int main() {
    show_bulk_copies();
    show_warpgroups();
    show_clusters();
}
