# The toolchain of the packages: conda-forge's g++ and glibc 2.28, which `make package` puts in build/toolchain. The
# libraries are Debian's static ones. $TILECALC_ARCH is x86_64 or aarch64, and need not be this machine's.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR $ENV{TILECALC_ARCH})
set(CMAKE_CXX_COMPILER ${CMAKE_CURRENT_LIST_DIR}/../build/toolchain/bin/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu-g++)
set(CMAKE_CXX_FLAGS_INIT "-idirafter /usr/include") # after the old glibc's headers, which have the same names
set(CMAKE_LIBRARY_PATH /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
set(CMAKE_PREFIX_PATH ${CMAKE_LIBRARY_PATH}/cmake)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_LIBRARY_PATH}/pkgconfig:/usr/share/pkgconfig)
