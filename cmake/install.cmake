# The program finds the workers and the headers by their paths below its own prefix, so these folders are fixed.
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tilecalc/host_api ${PROJECT_BINARY_DIR}/share/tilecalc/kernel_api
  ${PROJECT_BINARY_DIR}/share/tilecalc/unit_test DESTINATION share/tilecalc)
install(DIRECTORY examples platforms docs/schemas DESTINATION share/tilecalc USE_SOURCE_PERMISSIONS
  PATTERN .clang-tidy EXCLUDE PATTERN __pycache__ EXCLUDE)
install(FILES app/completion/tilecalc.bash DESTINATION share/bash-completion/completions RENAME tilecalc)
install(FILES app/completion/_tilecalc DESTINATION share/zsh/site-functions)
install(FILES docs/tilecalc.1 DESTINATION share/man/man1)
install(FILES README.md README.zh-CN.md DESTINATION share/doc/tilecalc)
install(DIRECTORY docs DESTINATION share/doc/tilecalc PATTERN *.1 EXCLUDE PATTERN schemas EXCLUDE)
