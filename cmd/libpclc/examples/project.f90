! Makes three predictions lawful. Run it beside splitter.law.
program project
  use, intrinsic :: iso_c_binding
  use pclc
  implicit none

  integer(c_int64_t), parameter :: rows = 3
  real(c_double) :: feed(1, rows), predicted(2, rows), flows(2, rows)
  integer(c_int32_t) :: status(rows)
  integer(c_int64_t) :: row, j
  type(c_ptr) :: system, projector

  system = pclc_open("splitter.law" // c_null_char)
  if (.not. c_associated(system)) error stop pclc_text(pclc_error())
  projector = pclc_bind(system, pclc_options(threads=1))
  if (.not. c_associated(projector)) error stop pclc_text(pclc_error())

  feed(1, :) = [10d0, 1d0, -1d0]
  predicted = reshape([3.5d0, 7d0, -0.2d0, 1.1d0, 0.3d0, 0.5d0], shape(predicted))
  if (pclc_project(projector, rows, feed, predicted, flows, status) < 0) then
    error stop pclc_text(pclc_error())
  end if
  do row = 1, rows
    do j = 1, merge(2, 0, status(row) == 0)
      write (*, '(a, " = ", f5.3, ", ")', advance="no") &
        pclc_text(pclc_name(system, pclc_outputs, j - 1)), flows(j, row)
    end do
    write (*, '(a)') pclc_text(pclc_describe(projector, status(row)))
  end do

  call pclc_unbind(projector)
  call pclc_close(system)
end program
