# A second simulator, with cuBLAS, cuSPARSE and cuFFT in it, so that a first verdict need not wait for them to compile.
simulator_with_libraries = []
foreach header : ['cublas_v2.h', 'cusparse.h', 'cufft.h']
  if not cpp.has_header(header, dependencies: cuda_dep)
    subdir_done()
  endif
endforeach

# These go through every element.
library_loops = static_library(
  'library_loops',
  'access.cpp',
  'dense.cpp',
  'fourier.cpp',
  cpp_args: simulator_flags,
  dependencies: [cuda_dep, report_dep],
  gnu_symbol_visibility: 'inlineshidden',
  override_options: ['optimization=3'],
  pic: true,
  build_by_default: false,
)

library_sources = {
  'shared': files('array.cpp', 'array_wording.cpp', 'library_call.cpp'),
  'cublas': files(
    'cublas/handle.cpp',
    'cublas/matrices.cpp',
    'cublas/precisions.cpp',
    'cublas/rotations.cpp',
    'cublas/transfers.cpp',
    'cublas/vectors.cpp',
  ),
  'cufft': files('cufft/plans.cpp', 'cufft/transforms.cpp'),
  'cusparse': files(
    'cusparse/blocks.cpp',
    'cusparse/conversions.cpp',
    'cusparse/dense_conversions.cpp',
    'cusparse/dense_descriptors.cpp',
    'cusparse/handle.cpp',
    'cusparse/products.cpp',
    'cusparse/properties.cpp',
    'cusparse/sorting.cpp',
    'cusparse/sparse_descriptors.cpp',
    'cusparse/sparse_vectors.cpp',
    'cusparse/spgemm.cpp',
    'cusparse/storage.cpp',
  ),
}
library_parts = [library_loops]
foreach name, sources : library_sources
  library_parts += static_library(
    'library_' + name,
    sources,
    dependencies: [cuda_dep, fmt_dep, report_dep],
    gnu_symbol_visibility: 'inlineshidden',
    override_options: in_one_piece,
    pic: true,
    build_by_default: false,
  )
  pieces += sources
endforeach

simulator_with_libraries = shared_library(
  'warpbook_simulator_with_libraries',
  link_whole: simulator_whole + library_parts,
  build_by_default: false,
  kwargs: simulator_linkage,
)
