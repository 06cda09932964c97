cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/../../cmake/Architectures.cmake)

set(cuda_12_4 50 52 53 60 61 62 70 72 75 80 86 87 89 90)

function(expect found wanted)
  if(NOT found STREQUAL wanted)
    message(SEND_ERROR "Got ${found} in place of ${wanted}")
  endif()
endfunction()

function(expect_for_cards processor cards wanted)
  voxelscope_architectures_for_cards(found "${cuda_12_4}" ${processor} "${cards}")
  expect("${found}" "${wanted}")
endfunction()

expect_for_cards(x86_64 "89;89" 89)
expect_for_cards(x86_64 120 90-virtual)
expect_for_cards(x86_64 "61;86;120" "86;90-virtual")
expect_for_cards(x86_64 61 "75-virtual;90-real")
expect_for_cards(aarch64 "" "75-virtual;87-real")

voxelscope_architectures_for_every_card(found "${cuda_12_4}" x86_64)
expect("${found}" "75-real;80-real;86-real;90")
voxelscope_architectures_for_every_card(found "120;100;${cuda_12_4}" aarch64)
expect("${found}" "75-real;80-real;86-real;87-real;90-real;100-real;120")
