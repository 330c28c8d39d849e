# What `tilecalc build` compiles a user's sources against. It is laid out in the build folder as it is when installed.
set(staged ${PROJECT_BINARY_DIR}/share/tilecalc/host_api)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.cc)
file(GLOB_RECURSE stale RELATIVE ${staged} ${staged}/runtime/*)
foreach(file IN LISTS stale)
  if(NOT file IN_LIST files)
    file(REMOVE ${staged}/${file})
  endif()
endforeach()
foreach(file IN LISTS files)
  configure_file(${file} ${staged}/${file} COPYONLY)
endforeach()
configure_file(../../abi/interface.h ${staged}/include/tilecalc/interface.h COPYONLY)

# The matmul tiling API is one source, with the search of the built-in operators at its usual include paths.
file(GLOB search CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib/base/range.h
  ${PROJECT_SOURCE_DIR}/lib/tiling/cube/*.h ${PROJECT_SOURCE_DIR}/lib/tiling/cube/*.cc)
foreach(file IN LISTS search)
  configure_file(${PROJECT_SOURCE_DIR}/${file} ${staged}/matmul/${file} COPYONLY)
endforeach()
list(FILTER search INCLUDE REGEX "\\.cc$")
list(APPEND search settings.cc results.cc)
list(TRANSFORM search REPLACE "(.+)" "#include \"\\1\"\n")
string(CONCAT text ${search})
file(CONFIGURE OUTPUT ${staged}/matmul/matmul_api.cc CONTENT "${text}")

# Makes a header at each of CANN's PATHS, bare and under each of the folders ALSO_UNDER, that includes what it GIVES.
# A header that GIVES_WAY is not part of the runtime. The builder knows it by the word --with in its comment.
function(cann_headers)
  cmake_parse_arguments(the "GIVES_WAY" "" "GIVES;PATHS;ALSO_UNDER" ${ARGN})
  set(text "// Stands for CANN's header of this name.\n")
  if(the_GIVES_WAY)
    string(APPEND text "// If a tree of --with has that header, it is taken instead.\n")
  endif()
  foreach(header IN LISTS the_GIVES)
    string(APPEND text "#include \"tilecalc/${header}\"\n")
  endforeach()
  foreach(path IN LISTS the_PATHS)
    foreach(folder . ${the_ALSO_UNDER})
      file(CONFIGURE OUTPUT ${staged}/include/${folder}/${path} CONTENT "${text}")
    endforeach()
  endforeach()
endfunction()

cann_headers(GIVES core.h PATHS
  register/op_impl_registry.h register/tilingdata_base.h register/device_op_impl_registry.h
  tiling/platform/platform_ascendc.h graph/utils/type_utils.h
  platform/soc_spec.h platform/platform_infos_def.h platform/platform_ascendc.h platform/platform_info.h
  platform/platform_info_def.h graph/ascend_string.h graph/types.h graph/c_types.h graph/ge_error_codes.h
  register/register_types.h register/op_impl_kernel_registry.h utils/tiling/platform/platform_ascendc.h
  securec.h utils/extern_math_util.h aclnn/opdev/platform.h)
cann_headers(GIVES graph.h PATHS graph/tensor.h graph/operator.h graph/graph.h register/op_def.h
  register/op_def_registry.h)
cann_headers(GIVES_WAY GIVES core.h kernel_tiling.h PATHS kernel_tiling/kernel_tiling.h)
cann_headers(GIVES core.h ALSO_UNDER exe_graph PATHS
  runtime/tiling_context.h runtime/infer_shape_context.h runtime/shape.h runtime/tiling_parse_context.h runtime/tensor.h
  runtime/infer_datatype_context.h runtime/infer_shape_range_context.h runtime/storage_shape.h runtime/runtime_attrs.h
  runtime/kernel_run_context.h runtime/continuous_vector.h runtime/extended_kernel_context.h runtime/compute_node_info.h
  runtime/storage_format.h)
cann_headers(GIVES_WAY GIVES tiling_api.h matmul_tiling.h PATHS tiling/tiling_api.h)
cann_headers(GIVES_WAY GIVES core.h matmul_tiling.h PATHS
  tiling/matmul/matmul_tiling.h tiling/matmul/bmm_tiling.h tiling/matmul/matmul_tiling_base.h
  tiling/matmul/matmul_tilingdata.h lib/matmul/matmul_tiling.h lib/matmul/bmm_tiling.h)
cann_headers(GIVES template_key.h ALSO_UNDER ascendc/host_api PATHS tiling/template_argument.h)
cann_headers(GIVES log.h ALSO_UNDER op_common PATHS log/log.h log/error_code.h)
cann_headers(GIVES log.h PATHS base/err_msg.h)
cann_headers(GIVES log_modules.h ALSO_UNDER base toolchain PATHS alog_pub.h dlog_pub.h log_types.h slog.h)
cann_headers(GIVES log_modules.h ALSO_UNDER common/util PATHS error_manager/error_manager.h)
cann_headers(GIVES acl.h PATHS acl/acl_rt.h)
cann_headers(GIVES hccl.h PATHS hccl/hcom.h hccl/hccl_types.h)
cann_headers(GIVES operator_reg.h PATHS graph/operator_reg.h)
cann_headers(GIVES_WAY GIVES tiling_api.h log.h ops_base/math_util.h ops_base/platform_util.h ops_base/tiling_base_util.h
  ALSO_UNDER op_common PATHS atvoss/broadcast/broadcast_tiling.h atvoss/elewise/elewise_tiling.h)
cann_headers(GIVES_WAY ALSO_UNDER op_host op_common/op_host PATHS util/opbase_export.h)
foreach(path
    util/math_util.h util/platform_util.h util/shape_util.h util/const_util.h util/fp16.h util/bfloat16.h
    tiling_base_util.h tiling_base_class.h
    infershape_elewise_util.h infershape_broadcast_util.h infershape_reduce_util.h)
  cmake_path(GET path FILENAME name)
  cann_headers(GIVES_WAY GIVES ops_base/${name} ALSO_UNDER op_host op_common/op_host PATHS ${path})
endforeach()

# Nothing links this. It puts the runtime, and the sources of the examples and tests, under the warnings and clang-tidy.
if(TILECALC_TESTS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    runtime/*.cc matmul/*.cc ${PROJECT_SOURCE_DIR}/examples/*.cpp ${PROJECT_SOURCE_DIR}/test/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/tests/ut/|/op_kernel/|/kernels/programs/")
  add_library(plugin_sources OBJECT ${sources})
  set_target_properties(plugin_sources PROPERTIES CXX_STANDARD 17)
  target_include_directories(plugin_sources PRIVATE include ${staged}/include ${PROJECT_SOURCE_DIR})
  # CANN's macros are written with a semicolon after them or without, and -Wpedantic allows only one of the two.
  target_compile_options(plugin_sources PRIVATE -O0 -Wall -Wextra -Wshadow $<$<BOOL:${TILECALC_WERROR}>:-Werror>)
endif()
