# Which code nvcc makes. These are plain functions of lists of numbers, such as 86 for sm_86, so that they can be
# tested with no toolkit and no card.

# Code for a generation's first card runs on its others, but sm_86 has twice the float32 units of sm_80, and Jetson
# Orin runs only its own sm_87. The newest gets PTX too, for cards yet to come.
function(voxelscope_architectures_for_every_card result known processor)
  set(wanted "75|8[06]|90|[1-9][0-9]0")
  if(processor STREQUAL aarch64)
    string(APPEND wanted "|87")
  endif()
  list(FILTER known INCLUDE REGEX "^(${wanted})$")
  list(SORT known COMPARE NATURAL)
  list(POP_BACK known newest)
  list(TRANSFORM known APPEND -real)
  set(${result} ${known} ${newest} PARENT_SCOPE)
endfunction()

# A card that the toolkit does not know gets the PTX of the newest older one, which its driver compiles. With no
# card, it is the likeliest one for the processor, and PTX for any from Turing on.
function(voxelscope_architectures_for_cards result known processor cards)
  list(SORT known COMPARE NATURAL)
  set(chosen "")
  foreach(card IN LISTS cards)
    set(best "")
    foreach(code IN LISTS known)
      if(code EQUAL card AND code GREATER_EQUAL 75)
        set(best ${code})
      elseif(code LESS card AND code GREATER_EQUAL 75)
        set(best ${code}-virtual)
      endif()
    endforeach()
    list(APPEND chosen ${best})
  endforeach()
  list(REMOVE_DUPLICATES chosen)
  if(NOT chosen AND processor STREQUAL aarch64)
    set(chosen 75-virtual 87-real)
  elseif(NOT chosen)
    set(chosen 75-virtual 90-real)
  endif()
  set(${result} ${chosen} PARENT_SCOPE)
endfunction()
