# What listens to a sampled block.
sampling_sources = files(
  'access_costs.cpp',
  'atomic_queues.cpp',
  'block_counter.cpp',
  'block_memory.cpp',
  'requests.cpp',
  'warp_clock.cpp',
)
estimate_sources = files(
  'advice.cpp',
  'arithmetic_mendings.cpp',
  'code_facts.cpp',
  'instruction_costs.cpp',
  'kernel_time.cpp',
  'l2_cache.cpp',
  'memory_mendings.cpp',
  'sampling.cpp',
  'shape_mendings.cpp',
)
