include(${CMAKE_CURRENT_LIST_DIR}/objcfuzzTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/objcfuzzFunctions.cmake)
