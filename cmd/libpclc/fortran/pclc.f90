! Fortran 2018 bindings for projecting and predicting. pclc.h documents each function.
!
! Arrays are (width, rows). Text going in ends with c_null_char, and pclc_text
! turns text coming out into a Fortran string.
module pclc
  use, intrinsic :: iso_c_binding
  implicit none
  private :: strlen

  integer(c_int), parameter :: pclc_inputs = 0, pclc_predicted = 1, pclc_outputs = 2

  type, bind(c) :: pclc_options
    type(c_ptr) :: laws = c_null_ptr, without = c_null_ptr, params = c_null_ptr
    type(c_ptr) :: metric = c_null_ptr
    integer(c_size_t) :: metric_size = 0
    type(c_ptr) :: sigma = c_null_ptr
    integer(c_int64_t) :: threads = 0
  end type

  interface
    type(c_ptr) function pclc_error() bind(c)
      import
    end function

    type(c_ptr) function pclc_open(path) bind(c)
      import
      character(kind=c_char), intent(in) :: path(*)
    end function

    subroutine pclc_close(system) bind(c)
      import
      type(c_ptr), value :: system
    end subroutine

    integer(c_int64_t) function pclc_count(system, list) bind(c)
      import
      type(c_ptr), value :: system
      integer(c_int), value :: list
    end function

    type(c_ptr) function pclc_name(system, list, i) bind(c)
      import
      type(c_ptr), value :: system
      integer(c_int), value :: list
      integer(c_int64_t), value :: i
    end function

    type(c_ptr) function pclc_bind(system, options) bind(c)
      import
      type(c_ptr), value :: system
      type(pclc_options), intent(in) :: options
    end function

    subroutine pclc_unbind(projector) bind(c)
      import
      type(c_ptr), value :: projector
    end subroutine

    integer(c_int64_t) function pclc_project(projector, rows, inputs, predicted, outputs, &
                                             status, distance) bind(c)
      import
      type(c_ptr), value :: projector
      integer(c_int64_t), value :: rows
      real(c_double), intent(in) :: inputs(*), predicted(*)
      real(c_double), intent(out) :: outputs(*)
      integer(c_int32_t), intent(out), optional :: status(*)
      real(c_double), intent(out), optional :: distance(*)
    end function

    integer(c_int64_t) function pclc_predict(projector, rows, inputs, outputs, &
                                             status, distance, std) bind(c)
      import
      type(c_ptr), value :: projector
      integer(c_int64_t), value :: rows
      real(c_double), intent(in) :: inputs(*)
      real(c_double), intent(out) :: outputs(*)
      integer(c_int32_t), intent(out), optional :: status(*)
      real(c_double), intent(out), optional :: distance(*), std(*)
    end function

    type(c_ptr) function pclc_describe(projector, status) bind(c)
      import
      type(c_ptr), value :: projector
      integer(c_int32_t), value :: status
    end function

    integer(c_size_t) function strlen(text) bind(c)
      import
      type(c_ptr), value :: text
    end function
  end interface

contains

  function pclc_text(pointer) result(text)
    type(c_ptr), intent(in) :: pointer
    character(:), allocatable :: text
    character(kind=c_char), pointer :: chars(:)

    text = ""
    if (.not. c_associated(pointer)) return
    call c_f_pointer(pointer, chars, [strlen(pointer)])
    text = transfer(chars, repeat(" ", size(chars)))
  end function
end module
