# What a user's kernel is compiled against. It is laid out in the build folder as it is when installed.
set(staged ${PROJECT_BINARY_DIR}/share/tilecalc/kernel_api)

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.h *.cc)
foreach(file IN LISTS files)
  configure_file(${file} ${staged}/${file} COPYONLY)
endforeach()
file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/lib/sim/interface/*.h)
file(MAKE_DIRECTORY ${staged}/include/tilecalc/interface)
foreach(file IN LISTS files)
  configure_file(${file} ${staged}/include/tilecalc/interface COPYONLY)
endforeach()

# In a program, the name would lead to the host's header. There the kernel's has been included already.
set(text "// Stands for CANN's header of this name.\n")
string(APPEND text "#ifndef TILECALC_KERNEL_CORE_H_\n#include \"tilecalc/core.h\"\n#endif\n")
# Some kernels define this qualifier for the device's compiler before they include anything.
string(APPEND text "#undef __aicore__\n#define __aicore__\n")
set(paths kernel_operator.h kernel_operator_intf.h kernel_basic_intf.h kernel_vec_intf.h kernel_common.h kernel_tensor.h
  kernel_tpipe.h kernel_type.h kernel_log.h kernel_macros.h kernel_operator_list_tensor_intf.h
  impl/dav_c220/kernel_operator_reg_others_impl.h ascendc/host_api/tiling/template_argument.h tiling/template_argument.h
  lib/sigmoid/kernel_operator_sigmoid_intf.h graph/c_types.h)
foreach(function acos acosh asin asinh atan atanh axpy ceil clamp cos cosh erf erfc exp floor frac lgamma log power round
    sign sin sinh tan tanh trunc xor)
  list(APPEND paths lib/math/kernel_operator_${function}_intf.h lib/math/${function}.h adv_api/math/${function}.h)
endforeach()
foreach(path activation/gelu activation/sigmoid activation/silu activation/softmax activation/swish pad/broadcast
    activation/logsoftmax activation/simplesoftmax activation/softmaxflash activation/softmaxflashv2
    activation/softmaxflashv3 activation/softmaxgrad activation/geglu activation/reglu activation/swiglu pad/pad
    reduce/reduce reduce/sum reduce/mean index/arithprogression normalization/layernorm normalization/rmsnorm
    normalization/batchnorm normalization/deepnorm normalization/groupnorm normalization/layernormgrad
    normalization/layernormgradbeta normalization/normalize normalization/welfordfinalize filter/dropout
    quantization/ascend_quant quantization/ascend_dequant quantization/ascend_antiquant select/selectwithbytesmask
    sort/sort sort/topk transpose/confusion_transpose transpose/transdata)
  list(APPEND paths lib/${path}.h adv_api/${path}.h)
endforeach()
list(APPEND paths kernel_event.h stub_def.h stub_fun.h)
list(APPEND paths kernel_utils.h basic_api/kernel_basic_intf.h basic_api/kernel_vec_intf.h micro_api/kernel_micro_intf.h
  adv_api/math/fmod.h utils/std/algorithm.h std/algorithm.h utils/init_global_memory.h
  reg_compute/kernel_reg_compute_intf.h basic_api/reg_compute/kernel_reg_compute_intf.h utils/debug/asc_dump.h
  utils/debug/asc_printf.h utils/debug/asc_assert.h utils/std/type_traits.h utils/std/tuple.h)
foreach(name asc_simt asc_fp16 asc_bf16 asc_fp8 common_functions math_functions device_functions
    device_atomic_functions device_sync_functions device_warp_functions)
  list(APPEND paths simt_api/${name}.h)
endforeach()
foreach(path IN LISTS paths)
  file(CONFIGURE OUTPUT ${staged}/include/${path} CONTENT "${text}")
endforeach()
file(CONFIGURE OUTPUT ${staged}/include/kernel_tiling/kernel_tiling.h
  CONTENT "${text}// The library's tiling structs come from a tree of --with.\n")

foreach(shared cube_tiling.h kernel_tiling.h key_constants.h)
  configure_file(../host/include/tilecalc/${shared} ${staged}/include/tilecalc COPYONLY)
endforeach()
file(CONFIGURE OUTPUT ${staged}/include/tensor_api/tensor.h CONTENT "#error tilecalc does not provide the Tensor API\n")
foreach(path matmul_intf.h matmul/matmul_intf.h matmul/matmul.h matmul/tiling.h matmul/constant_tiling.h
    matrix/matmul/matmul.h matrix/matmul/tiling.h)
  foreach(folder lib adv_api)
    file(CONFIGURE OUTPUT ${staged}/include/${folder}/${path} CONTENT "${text}#include \"tilecalc/matmul.h\"\n")
  endforeach()
endforeach()

file(CONFIGURE OUTPUT ${staged}/include/acl/acl.h
  CONTENT "// Stands for CANN's header of this name.\n#include \"tilecalc/runtime_types.h\"\n")

# What a program with its own `main` finds before the host's headers.
foreach(path acl/acl.h acl/acl_rt.h acl/acl_base.h tikicpulib.h cpu_debug_launch.h)
  file(CONFIGURE OUTPUT ${staged}/program/${path}
    CONTENT "// Stands for CANN's header of this name.\n#include \"tilecalc/device_runtime.h\"\n")
endforeach()

# Nothing links this. It puts the headers, the hooks and the kernels of the examples and tests under the warnings and
# clang-tidy.
if(TILECALC_TESTS)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    runtime/*.cc ${PROJECT_SOURCE_DIR}/examples/*.cpp ${PROJECT_SOURCE_DIR}/test/*.cpp)
  list(FILTER sources INCLUDE REGEX "/runtime/|/op_kernel/|/kernels/programs/")
  add_library(kernel_sources OBJECT ${sources})
  list(FILTER sources INCLUDE REGEX "_950/")
  set_source_files_properties(${sources} PROPERTIES COMPILE_DEFINITIONS __NPU_ARCH__=3510)
  set_target_properties(kernel_sources PROPERTIES CXX_STANDARD 17)
  target_include_directories(kernel_sources PRIVATE include ${staged}/program ${staged}/include)
  target_compile_definitions(kernel_sources PRIVATE TILING_KEY_VAR=0 DTYPE_X=float)
  target_compile_options(kernel_sources PRIVATE -O0 -fno-sanitize=all -include tilecalc/ports.h -Wall -Wextra -Wshadow
    $<$<BOOL:${TILECALC_WERROR}>:-Werror>)
endif()
